// The board under review: its corrections and settings, and the answer that follows from them.
// The other modules draw `state` and change it through these functions.

import { ask, turns } from "./api.js";
import { complain } from "./notices.js";

/** Milliseconds that a new board waits for its answer, so that the two appear together. */
const PATIENCE = 120;

export const state = {
  games: [],
  sheet: null,
  /** The corrected board, with its cells by `key`. */
  board: null,
  /** Oldest first: `{at, label, read}`, where `read` is the label that the reader gave. */
  corrections: [],
  /** Null while it is being worked out. */
  answer: null,
  step: 0,
  /** By game: what the user has typed or switched, and the shape of board that it was for. */
  settings: {},
  drawn: false,
  /** Whether the followed window has shown a board of this game that could be won. */
  wasWinnable: false,
};

export const key = (at) => `(${at})`;
export const game = () => state.games.find(({ name }) => name === state.sheet.game);
export const settings = () => state.settings[state.sheet.game].values;

const listeners = { board: [], answer: [], step: [] };
const nextTurn = turns();
/** What `state` is about to become, while the server is being asked. */
let wanted = null;

/** A new board implies a new answer, and a new answer a new step. */
export const on = (change, listener) => listeners[change].push(listener);

export function show(sheet, corrections = []) {
  state.wasWinnable = false;
  return review(sheet, corrections);
}

/** A later frame of the same window. A correction holds while its cell reads as it did. */
export function advance(sheet) {
  if (sheet.game !== wanted.sheet.game) return show(sheet);
  state.wasWinnable ||= state.answer?.status === "ok";
  const labels = labelsOf(sheet);
  return review(sheet, wanted.corrections.filter(({ at, read }) => labels.get(key(at)) === read));
}

export function correct(at, label) {
  const read = labelsOf(wanted.sheet).get(key(at));
  return review(wanted.sheet, [...wanted.corrections, { at, label, read }]);
}

export function undo() {
  if (wanted?.corrections.length) review(wanted.sheet, wanted.corrections.slice(0, -1));
}

export function set(name, value) {
  settings()[name] = value;
  review(wanted.sheet, wanted.corrections);
}

export function draw(drawn) {
  state.drawn = drawn;
  if (wanted) review(wanted.sheet, wanted.corrections);
}

export function goTo(step) {
  const count = state.answer?.hints.length;
  if (!count) return;
  state.step = Math.max(0, Math.min(step, count - 1));
  tell("step");
}

/** The unsure cells that the user has neither corrected nor confirmed. */
export const doubts = () => state.board.unsure.map(key);

/** Take up where this tab was before it was reloaded. False if there is nothing to take up. */
export async function resume() {
  const saved = JSON.parse(sessionStorage.getItem(location.search));
  const sheet = saved && (await ask("sheet", saved).catch(() => null));
  if (!sheet) return false;
  state.settings = saved.settings;
  await show(sheet, saved.corrections);
  return true;
}

async function review(sheet, corrections) {
  const signal = nextTurn();
  wanted = { sheet, corrections };
  const question = { sheet: sheet.id, corrections };
  const answering = ask(
    "answer",
    { ...question, settings: settingsFor(sheet), drawn: state.drawn },
    signal,
  ).catch(failure);
  let board;
  try {
    board = corrections.length ? await ask("board", question, signal) : sheet.board;
  } catch (error) {
    if (signal.aborted) return;
    complain(error);
    if (sheet !== state.sheet) return review(sheet, []);
    wanted = { sheet, corrections: state.corrections };
    // The turn that this one ended may have left the page waiting.
    state.answer ??= failure(error);
    return tell("answer", "step");
  }
  const early = await Promise.race([answering, new Promise((go) => setTimeout(go, PATIENCE))]);
  if (signal.aborted) return;

  const before = { hints: JSON.stringify(state.answer?.hints), step: state.step };
  const settle = (answer) => {
    state.answer = answer ?? null;
    state.step = JSON.stringify(answer?.hints) === before.hints ? before.step : 0;
  };
  Object.assign(state, { sheet, corrections, board: indexed(board, sheet) });
  sessionStorage.setItem(location.search, JSON.stringify({ ...question, settings: state.settings }));
  settle(early);
  tell("board", "answer", "step");
  if (early) return;
  answering.then((answer) => {
    if (signal.aborted) return;
    settle(answer);
    tell("answer", "step");
  });
}

/** Switches stay set for a game. Typed values, such as a total, go when the board changes shape. */
function settingsFor(sheet) {
  const shape = `${sheet.board.cells.length} ${sheet.board.cells.at(-1).at}`;
  const kept = state.settings[sheet.game];
  if (kept?.shape !== shape) {
    const switches = Object.entries(kept?.values ?? {}).filter(([, v]) => typeof v === "boolean");
    state.settings[sheet.game] = { shape, values: Object.fromEntries(switches) };
  }
  return state.settings[sheet.game].values;
}

function indexed(board, sheet) {
  const cells = new Map(board.cells.map((cell) => [key(cell.at), cell]));
  return { ...board, cells, picture: board.picture ?? sheet.board.picture };
}

const failure = ({ message }) => ({ status: "error", message, hints: [], remarks: [] });
const labelsOf = (sheet) => new Map(sheet.board.cells.map(({ at, label }) => [key(at), label]));

function tell(...changes) {
  for (const change of changes) for (const listener of listeners[change]) listener();
}
