// What cutdeck says of the photos, and of the places for them.
import { state } from "./state.js";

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
 *
 * @typedef {object} Edit
 * @property {string[]} extensions those of pictures
 * @property {number} most_bytes
 * @property {number} longest_caption
 * @property {Place[]} places
 * @property {Photo[]} photos
 */

export const edit = () => state?.edit;

/**
 * @param {Photo} photo
 * @param {"small" | "large"} size
 */
export const addressOf = (photo, size) => `/thumbnails/${photo.key}-${size}.png`;
