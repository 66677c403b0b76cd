// Sends the editor's changes to cutdeck, one at a time and in order.
import { onState, state } from "./state.js";

/**
 * @typedef {object} Window The box that a picture shows in.
 * @property {number} width
 * @property {number} height
 * @property {"rect" | "round" | "hex-flat" | "hex-pointed"} outline
 * @property {number[]} shown left, top, width and height, in shares of the photo as it is turned
 *
 * @typedef {object} Place One of the deck's pictures.
 * @property {string} name
 * @property {boolean} is_back
 * @property {string[]} faces the ids of the faces that open this place when they are picked
 * @property {string[]} cards the names of those that show it
 * @property {string | null} photo its path
 * @property {string | null} sheet the photo of a drawing sheet that fills it
 * @property {boolean} can_clear
 * @property {Window | null} window
 *
 * @typedef {{path: string, name: string, key: string, caption: string, framing: "automatic" | "whole" | "by hand"}} Photo
 * @typedef {{name: string, place: string}} Step
 *
 * @typedef {object} Edit
 * @property {string} token
 * @property {string} folder
 * @property {number} most_bytes
 * @property {number} longest_caption
 * @property {{writes: number, undo: Step | null, redo: Step | null}} steps
 * @property {Place[]} places
 * @property {Photo[]} photos
 */

/** Nothing if cutdeck has been started again without `--edit`. @returns {Edit | undefined} */
export const edit = () => state?.edit;

let queue = Promise.resolve("");
let unanswered = 0;
/** The state shows every change once it counts this many writes in this run. */
let awaited = { run: "", writes: 0 };

onState(({ run }) => {
  if (run !== awaited.run) awaited = { run, writes: 0 };
});

/** Whether some change is not yet in the state. */
export const isSaving = () => unanswered > 0 || (edit()?.steps.writes ?? 0) < awaited.writes;

/**
 * @param {string} address under `/edit/`
 * @param {BodyInit} body
 * @returns {Promise<string>} why it was refused, or nothing
 */
export function save(address, body = "") {
  unanswered += 1;
  queue = queue.then(() => post(address, body));
  return queue;
}

/**
 * @param {string} address
 * @param {BodyInit} body
 */
async function post(address, body) {
  try {
    const headers = { "X-Cutdeck-Token": edit()?.token ?? "" };
    const response = await fetch(`/edit/${address}`, { method: "POST", headers, body });
    if (!response.ok) return await response.text();
    awaited.writes = await response.json();
    return "";
  } catch {
    return "cutdeck did not answer, or the file could not be read.";
  } finally {
    unanswered -= 1;
  }
}

/**
 * @param {Photo} photo
 * @param {"small" | "large"} size
 */
export const addressOf = (photo, size) => `/edit/photo?key=${photo.key}&size=${size}`;
