// Where boards come from: the clipboard, a drop, a chosen file, or a game's own dealer.

import { ask, upload } from "./api.js";
import { offer } from "./dialogs.js";
import { button, byId, fill } from "./dom.js";
import { stopLoading } from "./live.js";
import { dismiss, whileBusy, notify } from "./notices.js";
import { show, state } from "./review.js";

const dealt = new Map();
/** Reads the last file or text again, as the game that it is given. */
let readAs = null;

/** On failure the board that was open stays, with its corrections. */
export async function load(name, fetchDocument) {
  const signal = stopLoading();
  dismiss();
  try {
    const doc = await whileBusy(`Reading ${name}…`, fetchDocument(signal));
    byId("picker").close();
    await show(doc);
  } catch (error) {
    const reason = error.message.replace("--game NAME", "“Read as…”");
    if (!signal.aborted) notify(`Cannot read ${name}: ${reason}`, "bad");
  }
}

/** Bring a file or a text, and let the user name its game afterwards. */
function loadUpload(name, send, game = "") {
  const loading = load(name, (signal) => send(game, signal));
  readAs = (chosen) => loadUpload(name, send, chosen);
  byId("read-as").hidden = false;
  return loading;
}

export function showExamples() {
  fill("welcome-examples", examples().map(([title, deal]) => button({}, deal, title)));
}

function examples() {
  const deal = (game) => {
    const seed = (dealt.get(game) ?? 0) + 1;
    dealt.set(game, seed);
    load("an example", (signal) => ask("example", { game, seed }, signal));
  };
  return state.games.filter(({ deals }) => deals).map(({ name, title }) => [title, () => deal(name)]);
}

async function openFiles([file, ...others]) {
  await loadUpload(file.name, async (game, signal) => {
    // Sending a folder would fail just as if the server had gone.
    await file.slice(0, 1).arrayBuffer().catch(() => Promise.reject(new Error("it is not a file")));
    return upload(file, file.name, game, signal);
  });
  if (others.length && byId("notice").hidden) {
    notify(`The page takes one file at a time; this is ${file.name}`, "warn");
  }
}

function receive(event, transfer) {
  const text = transfer.getData("text/plain");
  if (transfer.files.length) openFiles(transfer.files);
  else if (event.target.matches?.("input[type=text]")) return;
  else if (text) loadUpload("the text", (game, signal) => upload(text, "Pasted board", game, signal));
  else notify("That holds no picture and no text", "bad");
  event.preventDefault();
}

document.addEventListener("paste", (event) => receive(event, event.clipboardData));
document.addEventListener("drop", (event) => {
  byId("dropping").hidden = true;
  receive(event, event.dataTransfer);
});
document.addEventListener("dragover", (event) => {
  event.preventDefault();
  byId("dropping").hidden = false;
});
document.addEventListener("dragleave", ({ relatedTarget }) => {
  if (!relatedTarget) byId("dropping").hidden = true;
});

byId("file").addEventListener("change", ({ target }) => {
  if (target.files.length) openFiles(target.files);
  target.value = ""; // Or the same file could not be chosen again.
});
for (const id of ["open", "welcome-open"]) {
  byId(id).addEventListener("click", () => byId("file").click());
}
byId("read-as").addEventListener("click", () => {
  const games = state.games.map(({ name, title }) => [title, () => readAs(name)]);
  offer("Read as", "Which game does it show?", games);
});
byId("example").addEventListener("click", () => offer("Try an example", "", examples()));
