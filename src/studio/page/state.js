// What cutdeck last said about the deck. Lengths are in millimetres.
import * as host from "./host.js";

/**
 * @typedef {"error" | "warning" | "note"} Severity
 * @typedef {"cards" | "backs" | "sheets" | "rules"} View
 * @typedef {"rect" | "circle" | "hex-flat" | "hex-pointed"} Outline
 *
 * @typedef {object} Mend A button that mends a problem. It has one of `post`, `control`, `photo` and `line`.
 * @property {string} label
 * @property {string} [post] the address of the change that it makes
 * @property {object} [details] of that change
 * @property {keyof Choices | "printer" | "add-photos"} [control] the control to go to
 * @property {string} [photo] the path of the photo to open in the editor
 * @property {"caption" | "framing" | "choice"} [part] the part of the editor to go to
 * @property {number} [line] the line of a rulebook's text to go to
 *
 * @typedef {object} Problem
 * @property {string} id
 * @property {Severity} severity
 * @property {string} kind as `check --json` gives it
 * @property {string} message what is wrong, as a plain sentence
 * @property {string | null} advice what to do about it
 * @property {Mend[]} mends
 * @property {string | null} text with its source, as the terminal shows it, if the user wrote that source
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
 * @typedef {{name: string, url: string, group: "cards" | "rules" | "extras", title: string, about: string | null, command: string}} Download
 *
 * @typedef {object} DeckFacts
 * @property {string} name
 * @property {string} language as a tag
 * @property {{name: string, description: string}[]} editions all that it has
 * @property {string | null} html the address of rules.html, which changes with it
 * @property {number} hand
 * @property {Download[]} downloads none while there is an error
 * @property {string} zip_name what to call `/all.zip`
 * @property {string[]} steps how to print the cards
 *
 * @typedef {Record<View, Picture[]> & DeckFacts} Deck
 *
 * @typedef {object} Choices `/choose` takes any of them.
 * @property {string | null} deck the name of a bundled deck
 * @property {string[]} editions
 * @property {string | null} title
 * @property {boolean} keep_back
 * @property {number} copies
 * @property {string} paper as `--paper` takes it
 * @property {"separate" | "duplex" | "fold" | "none"} sides
 * @property {"long" | "short"} flip
 * @property {number} rules_size
 * @property {"black-on-white" | "white-on-black" | "yellow-on-black"} rules_colors
 * @property {"portrait" | "landscape" | null} orientation of a rulebook's pages
 * @property {string | null} language of a rulebook, as a tag
 *
 * @typedef {object} Rulebook Rules that have no cards.
 * @property {string} file the name of what they were read from
 * @property {string | null} text their Markdown, unless that is a file on the disk
 * @property {string[]} findings what the reading left out or doubted
 *
 * @typedef {{name: string, place: string | null, photo: string | null}} Step
 *
 * @typedef {object} Project
 * @property {number} writes how many changes the page has made
 * @property {boolean} is_started whether there is a deck
 * @property {boolean} can_start whether another may be chosen, which it may not if the command named one
 * @property {Rulebook | null} rulebook set if the deck is one
 * @property {Choices} choices
 * @property {string | null} printer what the calibration does
 * @property {"browser" | "memory" | "folder"} keeping where the work is kept; with "folder", only the photos are there
 * @property {string | null} folder the folder of photos that the command named
 * @property {boolean} lacks_folder
 * @property {boolean} has_own_files whether photos or a deck would be lost with the project
 * @property {{undo: Step | null, redo: Step | null}} steps
 * @property {string} saved_name what to call `/project.zip`
 * @property {string} command the one that gives the same files
 * @property {boolean} is_needed whether that command reads the saved project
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
 * @property {string} token
 * @property {Project} project
 * @property {import("./editor-saving.js").Edit} edit
 */

/** @type {Severity[]} */
export const SEVERITIES = ["error", "warning", "note"];
/** @type {View[]} */
const VIEWS = ["cards", "backs", "sheets", "rules"];

/** @type {State | undefined} */
export let state;
/** Why cutdeck cannot go on, or nothing. */
export let hostTrouble = "";

/** @type {((state: State) => void)[]} */
const listeners = [];
/** @type {Map<string, {view: View, picture: Picture}>} */
const pictures = new Map();

/** Whether the work is a rulebook, which has no cards to speak of. */
export const isRulebook = () => Boolean(state?.project.rulebook);
/** What to call the wait for a change. */
export const updating = () => `Updating the ${isRulebook() ? "pages" : "cards"}`;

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

/** Those who wait for the next state. @type {((state: State) => void)[]} */
const waiting = [];

/** The next state, once the page has shown it. @returns {Promise<State>} */
export const nextState = () => new Promise((resolve) => waiting.push(resolve));

/** @param {State} next */
function accept(next) {
  state = next;
  pictures.clear();
  for (const view of VIEWS) {
    for (const picture of next.deck?.[view] ?? []) pictures.set(picture.id, { view, picture });
  }
  for (const listener of listeners) listener(next);
  for (const resolve of waiting.splice(0)) resolve(next);
}

/**
 * Follows the deck for as long as the page is open.
 * @param {() => void} onTrouble called when `hostTrouble` may have changed
 * @param {host.Listeners["onProgress"]} onProgress
 */
export function follow(onTrouble, onProgress) {
  host.follow({
    onState: accept,
    onProgress,
    onTrouble(trouble) {
      hostTrouble = trouble;
      onTrouble();
    },
  });
}
