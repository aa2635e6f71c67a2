// Following a window while the user plays in it.

import { ask, listen, latestOnly } from "./api.js";
import { offer } from "./dialogs.js";
import { byId, capital, setText } from "./dom.js";
import { showError, dismiss, whileBusy } from "./notices.js";
import { advance, show } from "./review.js";

/** One source of boards at a time: a followed window, or a file on its way. */
const newSignal = latestOnly();

/** Stop following or uploading, and return the abort signal for whatever loads the next board. */
export function stopLoading() {
  byId("live").hidden = byId("read-as").hidden = true;
  byId("review").classList.remove("stale");
  return newSignal();
}

export async function follow({ id, title }) {
  const signal = stopLoading();
  dismiss();
  report(false, `Looking at “${title}”…`);
  let take = show;
  try {
    for await (const { document: doc, waiting } of listen("follow", { window: id }, signal)) {
      if (signal.aborted) return;
      if (waiting) {
        report(false, `${capital(waiting)}. Waiting…`);
        continue;
      }
      take(doc);
      take = advance;
      report(true, `Following “${title}”. Nothing is clicked.`);
    }
  } catch (error) {
    if (signal.aborted) return;
    stopLoading();
    showError(error);
  }
}

function report(current, text) {
  byId("live").hidden = false;
  byId("live").className = `bar ${current ? "good" : "warn"}`;
  byId("review").classList.toggle("stale", !current);
  setText("live-text", text);
}

async function chooseWindow() {
  try {
    const { windows, limits } = await whileBusy("Listing windows…", ask("windows"));
    // This page shows a board too, and would follow itself.
    const others = windows.filter(({ title }) => !title.includes(document.title));
    const text = `The hint keeps up as you play, and nothing is clicked. ${capital(limits)}`;
    offer("Follow a window", text, others.map((one) => [one.title, () => follow(one)]));
  } catch (error) {
    showError(error);
  }
}

for (const id of ["follow", "welcome-follow"]) byId(id).addEventListener("click", chooseWindow);
byId("stop").addEventListener("click", stopLoading);
