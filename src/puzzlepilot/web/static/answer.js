// The answer in words: the verdict, the list of moves, and what is in doubt.

import { check } from "./cursor.js";
import { button, byId, capital, counted, enable, fill, html, setText } from "./dom.js";
import { doubts, game, goTo, key, on, state } from "./review.js";

const MOST_DOUBTS = 8;

function verdict() {
  const { answer, wasWinnable } = state;
  if (!answer) return "Solving…";
  if (answer.status === "error") return "Cannot be solved as it stands";
  if (answer.status === "undecided") return "Undecided";
  if (answer.status === "unsolvable") {
    const words = wasWinnable && !answer.ranked ? "This board can no longer be won" : "No solution";
    return doubts().length ? `${words}, if it was read right` : words;
  }
  if (!answer.count) return "Nothing left to play";
  if (!answer.ranked) return `${counted(answer.count, "move")} to play`;
  return `${counted(answer.count, "choice")}, best first`;
}

/** A solver's message names flags, and here those are fields. */
function forThePage(message) {
  return message.replace(/--([a-z-]+)/g, (flag, name) =>
    game().settings.some((setting) => setting.name === name.replaceAll("-", "_"))
      ? `the setting “${capital(name.replaceAll("-", " "))}”`
      : flag,
  );
}

function showBoard() {
  byId("welcome").hidden = true;
  byId("review").hidden = false;
  setText("game", game().title);
  setText("name", state.doc.name);

  const unsure = doubts();
  const checked = state.corrections.map(({ at }) => key(at));
  const notes = state.doc.notes.filter((note) => !checked.some((at) => note.startsWith(at)));
  byId("doubts").hidden = !unsure.length && !notes.length;
  setText("unsure-text", unsure.length ? `${counted(unsure.length, "unsure cell")} to check` : "");
  const entry = (at) => button({}, () => check(at), `${at} ${state.board.cells.get(at).label}`);
  fill("unsure", unsure.slice(0, MOST_DOUBTS).map(entry));
  fill("notes", notes.map((note) => html("li", {}, capital(note))));
  byId("unsure").hidden = !unsure.length;
  byId("notes").hidden = !notes.length;
}

function showAnswer() {
  const { answer } = state;
  const hints = answer?.hints ?? [];
  byId("summary").dataset.status = answer?.status ?? "busy";
  setText("verdict", verdict());
  setText("message", capital(forThePage(answer?.message ?? "")));
  setText("text", answer?.text ?? "");
  byId("as-text").hidden = !answer?.text;
  byId("stepper").hidden = !hints.length;
  byId("hints").hidden = hints.length < 2;
  const entry = ({ text }, index) =>
    button({ tabindex: -1 }, () => goTo(index), html("small", {}, `${index + 1}`), text);
  fill("hints", hints.map((hint, index) => html("li", {}, entry(hint, index))));
}

function showStep() {
  const { answer, step } = state;
  if (!answer?.hints.length) return;
  setText("place", `${answer.ranked ? "Choice" : "Move"} ${step + 1} of ${answer.count}`);
  setText("hint", answer.hints[step].text);
  enable("previous", step > 0);
  enable("next", step < answer.hints.length - 1);

  const list = byId("hints");
  const entry = list.children[step].firstChild;
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  entry.setAttribute("aria-current", "step");
  if (list.contains(document.activeElement)) entry.focus({ preventScroll: true });
  // Only the list scrolls: in a small window the board must stay in view.
  const lowest = entry.offsetTop + 2 * entry.offsetHeight - list.clientHeight;
  list.scrollTop = Math.min(Math.max(list.scrollTop, lowest), entry.offsetTop - entry.offsetHeight);
}

on("board", showBoard);
on("answer", showAnswer);
on("step", showStep);
byId("previous").addEventListener("click", () => goTo(state.step - 1));
byId("next").addEventListener("click", () => goTo(state.step + 1));
