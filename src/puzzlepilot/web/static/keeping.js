// What becomes of the corrections: taken back, saved as a board file, or taught to the reader.

import { ask } from "./api.js";
import { byId, capital, counted, enable, html } from "./dom.js";
import { complain, dismiss, during, notify } from "./notices.js";
import { doubts, on, state, undo } from "./review.js";

let teaching = false;

function download() {
  if (!state.sheet) return;
  const file = new Blob([state.answer?.file ?? state.board.file], { type: "application/json" });
  // With the picture's stem, the two make a pair for `puzzlepilot train`.
  const stem = state.sheet.name.split(/[\\/]/).pop().replace(/\.\w{1,5}$/, "") || "board";
  const link = html("a", { href: URL.createObjectURL(file), download: `${stem}.json` });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

async function teach() {
  const { sheet, corrections } = state;
  if (teaching) return;
  if (!sheet.teachable) return notify("Only a screenshot of a game that learns can be taught", "warn");
  const unsure = doubts().length;
  const question = `${counted(unsure, "unsure cell")} will be taught as read. Teach anyway?`;
  if (unsure && !confirm(question)) return;
  teaching = true;
  dismiss();
  try {
    const taught = await during("Learning…", ask("teach", { sheet: sheet.id, corrections }));
    notify(capital(taught.message), taught.clean ? "good" : "warn");
  } catch (error) {
    complain(error);
  } finally {
    teaching = false;
  }
}

on("board", () => {
  enable("undo", state.corrections.length > 0);
  enable("teach", state.sheet.teachable);
});
byId("undo").addEventListener("click", undo);
byId("download").addEventListener("click", download);
byId("teach").addEventListener("click", teach);
