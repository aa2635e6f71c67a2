// The buttons for corrections: undo them, save them as a board file, or teach them to the reader.

import { ask } from "./api.js";
import { byId, capital, counted, enable, html } from "./dom.js";
import { showError, dismiss, whileBusy, notify } from "./notices.js";
import { doubts, on, state, undo } from "./review.js";

let teaching = false;

function download() {
  if (!state.doc) return;
  const file = new Blob([state.answer?.file ?? state.board.file], { type: "application/json" });
  // With the picture's stem, the two make a pair for `puzzlepilot train`.
  const stem = state.doc.name.split(/[\\/]/).pop().replace(/\.\w{1,5}$/, "") || "board";
  const link = html("a", { href: URL.createObjectURL(file), download: `${stem}.json` });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

async function teach() {
  const { doc, corrections } = state;
  if (teaching) return;
  if (!doc.teachable) return notify("Only a screenshot of a game that learns can be taught", "warn");
  const unsure = doubts().length;
  const question = `${counted(unsure, "unsure cell")} will be taught as read. Teach anyway?`;
  if (unsure && !confirm(question)) return;
  teaching = true;
  dismiss();
  try {
    const taught = await whileBusy("Learning…", ask("teach", { document: doc.id, corrections }));
    notify(capital(taught.message), taught.clean ? "good" : "warn");
  } catch (error) {
    showError(error);
  } finally {
    teaching = false;
  }
}

on("board", () => {
  enable("undo", state.corrections.length > 0);
  enable("teach", state.doc.teachable);
});
byId("undo").addEventListener("click", undo);
byId("download").addEventListener("click", download);
byId("teach").addEventListener("click", teach);
