// What cutdeck last said about the deck. Lengths are in millimetres.

/**
 * @typedef {"error" | "warning" | "note"} Severity
 * @typedef {"cards" | "backs" | "sheets" | "rules"} View
 * @typedef {"rect" | "circle" | "hex-flat" | "hex-pointed"} Outline
 *
 * @typedef {object} Problem
 * @property {string} id
 * @property {Severity} severity
 * @property {string} kind as `check --json` gives it
 * @property {string} message
 * @property {string} text as the terminal shows it
 * @property {string[]} pictures
 *
 * @typedef {object} Fault A problem on one picture.
 * @property {string} problem
 * @property {Severity} severity
 * @property {number[] | null} area left, top, width and height, from the corner of the trim
 *
 * @typedef {object} Picture A face of a card, or a page. Only a face has the keys from `bleed` on.
 * @property {string} id the same from one edit to the next
 * @property {string} url
 * @property {string} caption
 * @property {string} alt
 * @property {string} words what is printed on it
 * @property {number} width with the bleed
 * @property {number} height
 * @property {string[]} cards the fronts that a back or a sheet belongs to
 * @property {Fault[]} faults
 * @property {number} [bleed]
 * @property {number} [safe]
 * @property {number} [count]
 * @property {boolean} [is_dealt]
 * @property {Outline} [outline]
 * @property {Record<"trim" | "safe", number[][]>} [outlines] the corners of a round or hexagonal face
 *
 * @typedef {{name: string, url: string, about: string | null}} Download
 * @typedef {Record<View, Picture[]> & {name: string, html: string | null, hand: number, downloads: Download[]}} Deck
 *
 * @typedef {object} State
 * @property {number} version
 * @property {string} run differs after a restart
 * @property {Record<Severity, number>} counts
 * @property {Problem[]} problems the worst first, and perhaps not all that are counted
 * @property {{name: string, matrix: number[][]}[]} sights
 * @property {boolean} stale the deck could not be read, so these are the last cards that could
 * @property {boolean} pending the sheets and rules are still those of the save before
 * @property {Deck | null} deck
 * @property {any} [edit] for the editor, with `--edit`
 */

/** @type {Severity[]} */
export const SEVERITIES = ["error", "warning", "note"];
/** @type {View[]} */
const VIEWS = ["cards", "backs", "sheets", "rules"];
const RETRY_MS = 1000;

/** @type {State | undefined} */
export let state;
export let isStopped = false;

/** @type {((state: State) => void)[]} */
const listeners = [];
/** @type {Map<string, {view: View, picture: Picture}>} */
const pictures = new Map();

/** A picture, and the view that has it. @param {string} id */
export const findPicture = (id) => pictures.get(id);
/** The caption without the number of copies. @param {Picture} picture */
export const nameOf = (picture) => picture.caption.replace(/^\d+ × /, "");

/**
 * Calls `listener` with the state now, if there is one, and whenever it changes.
 * @param {(state: State) => void} listener
 */
export function onState(listener) {
  listeners.push(listener);
  if (state) listener(state);
}

/** @param {State} next */
function accept(next) {
  state = next;
  pictures.clear();
  for (const view of VIEWS) {
    for (const picture of next.deck?.[view] ?? []) pictures.set(picture.id, { view, picture });
  }
  for (const listener of listeners) listener(next);
}

/**
 * The server holds the request until its state is other than version `seen`, or a while has passed.
 * @param {number} seen
 * @returns {Promise<State | undefined>} nothing if cutdeck does not answer
 */
async function stateAfter(seen) {
  try {
    const response = await fetch(`/state?after=${seen}`);
    return await response.json();
  } catch {
    return undefined;
  }
}

/**
 * Follows the deck for as long as the page is open.
 * @param {() => void} onStop called when cutdeck does not answer
 */
export async function follow(onStop) {
  for (;;) {
    const seen = isStopped ? undefined : state;
    const next = await stateAfter(seen?.version ?? 0);
    isStopped = !next;
    if (!next) {
      onStop();
      await new Promise((resume) => setTimeout(resume, RETRY_MS));
    } else if (next.version !== seen?.version || next.run !== seen.run) {
      accept(next);
    }
  }
}
