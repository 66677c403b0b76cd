// What cutdeck says of the photos, how changes to them are sent, and what became of those.
import { change } from "./changes.js";
import { byId, element, setText } from "./dom.js";
import "./editor-panel.js";
import { hostTrouble, onState, state } from "./state.js";

/**
 * @import { Brought } from "./host.js"
 * @import { Project } from "./state.js"
 *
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
 * @typedef {object} Photo
 * @property {string} path
 * @property {string} name its path within the folder
 * @property {string} key changes whenever its thumbnail would
 * @property {string} caption
 * @property {"automatic" | "whole" | "by hand"} framing
 * @property {boolean} is_copy whether removing it deletes it, which is never done to the user's own file
 * @property {boolean} is_unused
 * @property {boolean} is_sheet
 *
 * @typedef {object} Game What the deck does with photos.
 * @property {"dealt" | "made"} kind they go on its pictures, or its cards are made from them
 * @property {boolean} [needs_all]
 * @property {boolean} [is_distinct]
 *
 * @typedef {object} Edit
 * @property {string[]} extensions those of pictures
 * @property {number} most_bytes
 * @property {number} longest_caption
 * @property {Game | null} game
 * @property {Place[]} places
 * @property {Photo[]} photos
 */

/** Whether a change was refused while cutdeck was away. That is not worth saying once it is back. */
let wasAway = false;
/** @type {() => void} */
let onSending = () => {};

export const edit = () => state?.edit;

/**
 * @param {Photo} photo
 * @param {"small" | "large"} size
 */
export const addressOf = (photo, size) => `/thumbnails/${photo.key}-${size}.jpg`;

/** @param {() => void} listener called when a change is sent, and when it is answered */
export function whenSending(listener) {
  onSending = listener;
}

/**
 * Says what became of a change, in place of what was said before.
 * @param {string[]} remarks
 * @param {string} [refusal]
 */
export function tell(remarks, refusal = "") {
  byId("remarks").replaceChildren(...remarks.map((remark) => element("p", "", remark)));
  setText(byId("refusal"), refusal);
  wasAway = false;
}

/** Scrolls to what was last said, if anything was. */
export function showTold() {
  const told = ["refusal", "remarks"].map(byId).find(({ textContent }) => textContent);
  told?.scrollIntoView({ block: "nearest" });
}

/**
 * Makes a change. Gives cutdeck's remarks, or nothing once it has said why the change was refused.
 * @param {string} verb
 * @param {object} [details]
 * @param {Brought[]} [files]
 */
export async function send(verb, details, files) {
  const answer = change(`/edit/${verb}`, details, files);
  setText(byId("refusal"), "");
  onSending();
  try {
    return (await answer).remarks;
  } catch (why) {
    tell([], `Nothing was changed. ${/** @type {Error} */ (why).message}`);
    wasAway = Boolean(hostTrouble);
    showTold();
    return undefined;
  } finally {
    onSending();
  }
}

/**
 * Where the photos are kept, and whether all that was done to them is there yet.
 * @param {Project} project
 * @param {boolean} isSaving
 */
export function savingWords({ keeping, folder, writes }, isSaving) {
  if (hostTrouble) return "Changes are not being saved.";
  if (isSaving) return "Saving…";
  const saved = writes > 0 ? "Saved" : "Each change is saved";
  if (keeping === "folder") return `${saved} in the folder “${folder}”.`;
  if (keeping === "browser") return `${saved} in this browser.`;
  const kept = "Kept only until cutdeck stops.";
  return folder ? `${kept} The folder “${folder}” stays as it is.` : kept;
}

onState(() => {
  if (wasAway && !hostTrouble) tell([]);
});
