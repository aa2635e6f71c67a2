// The board under review: its corrections and settings, and the answer that follows from them.
// The other modules draw `state` and change it through these functions.

import { ask, latestOnly } from "./api.js";
import { showError } from "./notices.js";

/** Milliseconds that a new board waits for its answer, so that the two appear together. */
const ANSWER_WAIT = 120;

export const state = {
  games: [],
  /** The open document: the board as it was read, with its picture. */
  doc: null,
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
export const game = () => state.games.find(({ name }) => name === state.doc.game);
export const settings = () => state.settings[state.doc.game].values;

const listeners = { board: [], answer: [], step: [] };
const newSignal = latestOnly();
/** What `state` is about to become, while the server is being asked. */
let pending = null;

/** A new board implies a new answer, and a new answer a new step. */
export const on = (change, listener) => listeners[change].push(listener);

export function show(doc, corrections = []) {
  state.wasWinnable = false;
  return review(doc, corrections);
}

/** A later frame of the same window. A correction holds while its cell reads as it did. */
export function advance(doc) {
  if (doc.game !== pending.doc.game) return show(doc);
  state.wasWinnable ||= state.answer?.status === "ok";
  const labels = labelsOf(doc);
  return review(doc, pending.corrections.filter(({ at, read }) => labels.get(key(at)) === read));
}

export function correct(at, label) {
  const read = labelsOf(pending.doc).get(key(at));
  return review(pending.doc, [...pending.corrections, { at, label, read }]);
}

export function undo() {
  if (pending?.corrections.length) review(pending.doc, pending.corrections.slice(0, -1));
}

export function set(name, value) {
  settings()[name] = value;
  review(pending.doc, pending.corrections);
}

export function draw(drawn) {
  state.drawn = drawn;
  if (pending) review(pending.doc, pending.corrections);
}

export function goTo(step) {
  const count = state.answer?.hints.length;
  if (!count) return;
  state.step = Math.max(0, Math.min(step, count - 1));
  emit("step");
}

/** The unsure cells that the user has neither corrected nor confirmed. */
export const doubts = () => state.board.unsure.map(key);

/** Take up where this tab was before it was reloaded. False if there is nothing to take up. */
export async function resume() {
  const saved = JSON.parse(sessionStorage.getItem(location.search));
  const doc = saved && (await ask("document", saved).catch(() => null));
  if (!doc) return false;
  state.settings = saved.settings;
  await show(doc, saved.corrections);
  return true;
}

async function review(doc, corrections) {
  const signal = newSignal();
  pending = { doc, corrections };
  const query = { document: doc.id, corrections };
  const answering = ask(
    "answer",
    { ...query, settings: settingsFor(doc), drawn: state.drawn },
    signal,
  ).catch(failure);
  let board;
  try {
    board = corrections.length ? await ask("board", query, signal) : doc.board;
  } catch (error) {
    if (signal.aborted) return;
    showError(error);
    if (doc !== state.doc) return review(doc, []);
    pending = { doc, corrections: state.corrections };
    // This call aborted an earlier request, for whose answer the page may still be waiting.
    state.answer ??= failure(error);
    return emit("answer", "step");
  }
  const early = await Promise.race([answering, new Promise((go) => setTimeout(go, ANSWER_WAIT))]);
  if (signal.aborted) return;

  const before = { hints: JSON.stringify(state.answer?.hints), step: state.step };
  const takeAnswer = (answer) => {
    state.answer = answer ?? null;
    state.step = JSON.stringify(answer?.hints) === before.hints ? before.step : 0;
  };
  Object.assign(state, { doc, corrections, board: indexed(board, doc) });
  sessionStorage.setItem(location.search, JSON.stringify({ ...query, settings: state.settings }));
  takeAnswer(early);
  emit("board", "answer", "step");
  if (early) return;
  answering.then((answer) => {
    if (signal.aborted) return;
    takeAnswer(answer);
    emit("answer", "step");
  });
}

/** Switches stay set for a game. Typed values, such as a total, go when the board changes shape. */
function settingsFor(doc) {
  const shape = `${doc.board.cells.length} ${doc.board.cells.at(-1).at}`;
  const kept = state.settings[doc.game];
  if (kept?.shape !== shape) {
    const switches = Object.entries(kept?.values ?? {}).filter(([, v]) => typeof v === "boolean");
    state.settings[doc.game] = { shape, values: Object.fromEntries(switches) };
  }
  return state.settings[doc.game].values;
}

function indexed(board, doc) {
  const cells = new Map(board.cells.map((cell) => [key(cell.at), cell]));
  return { ...board, cells, picture: board.picture ?? doc.board.picture };
}

const failure = ({ message }) => ({ status: "error", message, hints: [], remarks: [] });
const labelsOf = (doc) => new Map(doc.board.cells.map(({ at, label }) => [key(at), label]));

function emit(...changes) {
  for (const change of changes) for (const listener of listeners[change]) listener();
}
