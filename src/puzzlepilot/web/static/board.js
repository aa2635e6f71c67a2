// Drawing on the picture: the reading, the solver's remarks, and the current move.

import { byId, fill, setText, svg } from "./dom.js";
import { doubts, draw, key, on, state } from "./review.js";

/** A cell's side on the screen. Below the least, the board scrolls. */
const LEAST_SIDE = 13;
const MOST_SIDE = 110;
/** The width of a bold letter, as a share of its height. */
const LETTER = 0.64;

export const centre = ({ box }) => [(box[0] + box[2]) / 2, (box[1] + box[3]) / 2];

export function frame({ box: [left, top, right, bottom] }, attributes = {}, inset = 0) {
  const [width, height] = [right - left - 2 * inset, bottom - top - 2 * inset];
  const rx = state.board.side / 8;
  return svg("rect", { x: left + inset, y: top + inset, width, height, rx, ...attributes });
}

function drawBoard() {
  const { size: [width, height], side, cells } = state.board;
  byId("board").setAttribute("viewBox", `0 0 ${width} ${height}`);
  byId("picture").setAttribute("width", width);
  byId("picture").setAttribute("height", height);
  const sizes = {
    aspect: width / height,
    cell: `${side}px`,
    least: `${(width * LEAST_SIDE) / side}px`,
    most: `${(width * MOST_SIDE) / side}px`,
  };
  for (const [name, value] of Object.entries(sizes)) {
    byId("stage").style.setProperty(`--${name}`, value);
  }

  const unsure = new Set(doubts());
  const corrected = correctedCells();
  const targets = [...cells].map(([at, cell]) => {
    const kind = unsure.has(at) ? "unsure" : corrected.has(at) ? "corrected" : "";
    return frame(cell, { class: kind, "data-cell": at }, side / 28);
  });
  const signs = [...unsure].map((at) => {
    const [, top, right] = cells.get(at).box;
    return badge([right - signSize() / 2, top + signSize() / 2], "?");
  });
  fill("cells", [...targets, ...signs]);
  drawLabels();
}

function correctedCells() {
  const { corrections, board } = state;
  const changed = corrections.filter(({ at, read }) => board.cells.get(key(at))?.label !== read);
  return new Set(changed.map(({ at }) => key(at)));
}

function drawLabels() {
  const { cells, choices } = state.board;
  // A game lists the plainest choice first. Writing that on every cell would bury the rest.
  const plain = choices.map(([, [first]]) => (first.length > 2 ? first : null));
  const corrected = correctedCells();
  const shown = byId("show-labels").checked;
  const tags = [];
  for (const [at, cell] of cells) {
    const words = cell.label.split(" ").filter((word, index) => word !== plain[index]);
    if (corrected.has(at)) tags.push({ cell, text: cell.label || "nothing", kind: "corrected" });
    else if (shown && words.join("")) tags.push({ cell, text: words.join(" "), kind: "" });
  }
  fill("labels", tags.map((one, index) => tag(one, [tags[index - 1], tags[index + 1]])));
  const unsaid = plain.filter(Boolean).join(", ");
  const rule = shown && unsaid ? ` Where no tag says otherwise: ${unsaid}.` : "";
  setText("legend-cells", `Click a cell to correct it.${rule}`);
}

/** A word along a cell's lower edge. A short one keeps to the corner, clear of the cell's sign. */
function tag({ cell, text, kind }, neighbours) {
  const { side, pitch } = state.board;
  const [, , right, bottom] = cell.box;
  const apart = pitch > 1.3 * side;
  const [room, tallest] = apart ? roomUnder(cell, neighbours) : [pitch, signSize()];
  const size = Math.min(tallest, room / (LETTER * text.length + 0.5));
  const [width, height] = [size * (LETTER * text.length + 0.5), size * 1.25];
  const x = text.length > 2 ? centre(cell)[0] : right - width / 2;
  const y = bottom + (apart ? height : -height) / 2;
  return svg(
    "g",
    { class: kind },
    svg("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: size / 4 }),
    svg("text", { x, y, "font-size": size }, text),
  );
}

/** The width and the height of writing that fits in the gap under a cell of a sparse board. */
function roomUnder(cell, neighbours) {
  const { side, pitch, size } = state.board;
  const [x] = centre(cell);
  const beside = neighbours.filter((other) => other?.cell.at[0] === cell.at[0]);
  const gaps = beside.map((other) => Math.abs(centre(other.cell)[0] - x));
  const height = Math.min(Math.max(...size) / 50, (pitch - side) / 1.25);
  return [Math.min(2 * x, 2 * (size[0] - x), ...gaps), Math.max(signSize(), height)];
}

/** The height of small writing: the more cells there are across, the more of one it takes. */
function signSize() {
  const { side, size } = state.board;
  return Math.max(0.16 * side, Math.min(Math.max(...size) / 58, 0.34 * side));
}

const corner = ({ box }, inset = 0.6 * signSize()) => [box[0] + inset, box[1] + inset];

function badge([x, y], text) {
  const r = 0.9 * signSize();
  const sign = svg("text", { x, y, "font-size": r * (text.length > 1 ? 1.1 : 1.4) }, text);
  return svg("g", {}, svg("circle", { cx: x, cy: y, r }), sign);
}

function drawAnswer() {
  const { answer, board } = state;
  const picture = answer?.picture ?? board.picture;
  if (byId("picture").getAttribute("href") !== picture) {
    byId("picture").setAttribute("href", picture);
  }
  const remarks = answer && !answer.picture ? answer.remarks : [];
  fill("remarks", remarks.filter(({ at, mark }) => mark && board.cells.has(key(at))).map(remark));
  setText("legend-marks", remarks.length ? "Point at a mark for its meaning." : "");
}

function remark({ at, mark, tone }) {
  const { cells, side } = state.board;
  const cell = cells.get(key(at));
  const [x, y] = centre(cell);
  const size = side * Math.min(0.44, 0.8 / (LETTER * mark.length));
  const text = svg("text", { x, y, "font-size": size }, mark);
  return svg("g", { class: tone }, frame(cell, {}, side / 12), text);
}

function drawStep() {
  const { answer, board, step } = state;
  const hints = answer?.hints ?? [];
  const cellsOf = (some) =>
    some.flatMap((hint) => hint.cells.map((at) => board.cells.get(key(at)))).filter(Boolean);

  const ahead = new Set(cellsOf(hints.slice(step)));
  const now = cellsOf(hints.slice(step, step + 1));
  const behind = answer?.ranked || answer?.picture ? [] : cellsOf(hints.slice(0, step));
  fill("done", [...new Set(behind)].filter((cell) => !ahead.has(cell)).map((cell) => frame(cell)));

  const ring = (kind) => now.map((cell) => frame(cell, kind, now.length > 1 ? board.side / 24 : 0));
  const rings = [...ring({ class: "edge" }), ...ring({})];
  if (now.length < 2 || answer.picture) return fill("move", rings);
  // Lines between many cells would cross each other and the cells; the numbers are enough.
  const points = now.map((cell) => corner(cell)).join(" ");
  const path = now.length > 3 ? [] : [{ class: "edge", points }, { points }];
  const numbers = now.map((cell, index) => badge(corner(cell), `${index + 1}`));
  fill("move", [...path.map((line) => svg("polyline", line)), ...rings, ...numbers]);
}

on("board", drawBoard);
on("answer", drawAnswer);
on("step", drawStep);
byId("show-labels").addEventListener("change", () => state.board && drawLabels());
byId("show-drawn").addEventListener("change", ({ target }) => draw(target.checked));
