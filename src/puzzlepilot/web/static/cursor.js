// Pointing at a cell, by mouse or by keys, and saying what is known of it.

import { centre, frame } from "./board.js";
import { byId, capital, fill, html, placeNear } from "./dom.js";
import { pick } from "./picker.js";
import { doubts, key, on, state } from "./review.js";

const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const board = byId("board");
let chosen = null;
let hovered = null;

/** Open the choices for one cell. */
export function check(at) {
  chosen = at;
  hovered = null;
  targetOf(at).scrollIntoView({ block: "nearest", inline: "nearest" });
  pick(state.board.cells.get(at), targetOf(at).getBoundingClientRect());
  drawCursor();
}

const targetOf = (at) => board.querySelector(`[data-cell="${at}"]`);

function drawCursor() {
  const { cells } = state.board;
  if (!cells.has(chosen)) chosen = doubts()[0] ?? [...cells.keys()][cells.size >> 1];
  const [picking, typing] = [byId("picker").open, board.matches(":focus-visible")];
  fill("cursor", picking || typing ? [frame(cells.get(chosen)), frame(cells.get(chosen))] : []);
  const at = cells.has(hovered) ? hovered : typing ? chosen : null;
  byId("tip").hidden = picking || !at;
  if (!at) return;
  fill("tip", describe(at));
  placeNear(byId("tip"), targetOf(at).getBoundingClientRect());
}

function describe(at) {
  const { label, confidence } = state.board.cells.get(at);
  const read = state.corrections.find((correction) => key(correction.at) === at)?.read;
  const remark = state.answer?.remarks.find((one) => key(one.at) === at);
  const lines = [
    remark?.reason && capital(remark.reason),
    doubts().includes(at) &&
      `The reading is unsure${confidence < 0.99 ? ` (${Math.round(100 * confidence)}%)` : ""}`,
    read !== undefined && read !== label && `Corrected from ${read || "nothing"}`,
  ];
  const spans = lines.filter(Boolean).map((line) => html("span", {}, line));
  return [html("strong", {}, `${at} ${label || "nothing"}`), ...spans];
}

/** The nearest cell in a direction. Boards may be hexagonal or have gaps, so places decide. */
function neighbour([dx, dy]) {
  const { cells, side } = state.board;
  const [x, y] = centre(cells.get(chosen));
  let best = { at: chosen, cost: Infinity };
  for (const [at, cell] of cells) {
    const [cx, cy] = centre(cell);
    const ahead = (cx - x) * dx + (cy - y) * dy;
    const aside = (cx - x) * dy - (cy - y) * dx;
    // Of two equally near, take the one that the opposite key comes back from.
    const cost = ahead + 2 * Math.abs(aside) + Math.sign(aside) * (side / 20);
    if (ahead > side / 4 && Math.abs(aside) <= ahead && cost < best.cost) best = { at, cost };
  }
  return best.at;
}

board.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.altKey || event.metaKey) return;
  if (event.key in DIRECTIONS) {
    chosen = neighbour(DIRECTIONS[event.key]);
    hovered = null;
    targetOf(chosen).scrollIntoView({ block: "nearest", inline: "nearest" });
    drawCursor();
  } else if (event.key === "Enter") check(chosen);
  else if (event.key === "Escape") board.blur();
  else return;
  event.preventDefault();
});
// A click leaves the focus alone, so that the arrow keys go on stepping through the moves.
board.addEventListener("mousedown", (event) => event.preventDefault());
board.addEventListener("click", ({ target }) => target.dataset.cell && check(target.dataset.cell));
for (const kind of ["pointermove", "pointerleave"]) {
  board.addEventListener(kind, ({ target }) => {
    if (hovered === target.dataset.cell) return;
    hovered = target.dataset.cell;
    drawCursor();
  });
}
for (const kind of ["focus", "blur"]) board.addEventListener(kind, drawCursor);
byId("picker").addEventListener("close", drawCursor);
on("answer", drawCursor);
