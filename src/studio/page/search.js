// Which pictures a search finds.
import { nameOf } from "./state.js";

/** @import { Deck, Picture, View } from "./state.js" */

/** Accents, the vowel points of Hebrew and Arabic, apostrophes and unseen characters. Other scripts' marks spell. */
const IGNORED = /[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u064b-\u065f\u0670]|['’\u0640\p{Default_Ignorable_Code_Point}]/gu;
/** Letters whose accent is not a character of its own. @type {Record<string, string>} */
const PLAIN = { Æ: "AE", Ð: "D", Đ: "D", Ħ: "H", Ł: "L", Ø: "O", Œ: "OE" };
/** A script that does not set its words apart, so that one may start at any letter. */
const UNSPACED = ["Han", "Hiragana", "Katakana", "Hangul", "Thai", "Lao", "Khmer", "Myanmar", "Tibetan"]
  .map((script) => `\\p{sc=${script}}`)
  .join("");
/** A number, one unspaced letter or symbol, or a word. */
const TOKEN = new RegExp(`\\p{N}+|[${UNSPACED}\\p{S}]|(?:(?![${UNSPACED}])[\\p{L}\\p{M}])+`, "gu");

/**
 * Text as it is compared: its tokens in capitals without accents, each with a space on both sides.
 * @param {string} text
 */
export function fold(text) {
  const bare = text.normalize("NFKD").replace(IGNORED, "").normalize("NFC").toLowerCase().toUpperCase();
  const plain = bare.replace(/[ÆÐĐĦŁØŒ]/g, (letter) => PLAIN[letter]);
  return ` ${plain.match(TOKEN)?.join(" ") ?? ""} `;
}

/**
 * What folded text must hold to match: a number must be whole, but a word need only start so.
 * @param {string} typed
 */
function needle(typed) {
  const folded = fold(typed);
  return /\p{N} $/u.test(folded) ? folded : folded.trimEnd();
}

/** @type {WeakMap<Picture, {name: string, all: string}>} */
const folded = new WeakMap();

/** @param {Picture} picture */
export function textOf(picture) {
  let text = folded.get(picture);
  if (!text) {
    // A page's caption is a file name and a number, which are not printed on it.
    const name = picture.outline ? fold(nameOf(picture)) : "";
    text = { name, all: name + fold(picture.words) };
    folded.set(picture, text);
  }
  return text;
}

/**
 * The pictures that have these words side by side, those named so first; failing that, those that have them all.
 * @param {Picture[]} pictures
 * @param {string} search
 */
function matching(pictures, search) {
  const phrase = needle(search);
  // Punctuation alone has no tokens.
  if (!phrase) return pictures.filter(({ words }) => words.includes(search));

  const found = pictures.filter((picture) => textOf(picture).all.includes(phrase));
  const rank = (/** @type {Picture} */ picture) => (textOf(picture).name.includes(phrase) ? 0 : 1);
  if (found.length > 0) return found.sort((one, other) => rank(one) - rank(other));

  const terms = search.split(/\s+/).map(needle);
  return pictures.filter((picture) => terms.every((term) => textOf(picture).all.includes(term)));
}

/**
 * The backs or sheets of the cards that match, or those that match by their own words.
 * @param {Deck} deck
 * @param {"backs" | "sheets"} view
 * @param {string} search
 */
function matchingThroughCards(deck, view, search) {
  const faces = matching(view === "backs" ? [...deck.cards, ...deck.backs] : deck.cards, search);
  // A sheet has many cards' words, which must not add up to a match when one card is meant.
  if (faces.length === 0) return matching(deck[view], search);
  const ids = new Set(faces.map(({ id }) => id));
  return deck[view].filter((picture) => ids.has(picture.id) || picture.cards.some((id) => ids.has(id)));
}

/**
 * The pictures of one view that pass the filters.
 * @param {Deck} deck
 * @param {View} view
 * @param {{search: string, onlyFaulty: boolean}} filters
 */
export function find(deck, view, { search, onlyFaulty }) {
  let found = deck[view];
  if (search && (view === "backs" || view === "sheets")) found = matchingThroughCards(deck, view, search);
  else if (search) found = matching(found, search);
  return onlyFaulty ? found.filter(({ faults }) => faults.length > 0) : found;
}
