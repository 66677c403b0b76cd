// The reader's place on the table: one card, and where in the view it is. Whatever lays the table out anew puts it back.
import { between } from "./layout.js";

/**
 * @import { Slot } from "./layout.js"
 * @typedef {{top: number, height: number}} Viewport
 * @typedef {object} Place
 * @property {string} id of the card
 * @property {number} share how far down its row a point is, from 0 to 1
 * @property {number} at how far down the view that point is
 * @property {number} rowHeight
 * @property {number} viewHeight
 */

/** @type {(value: number, one: number, other: number) => number} */
const clamp = (value, one, other) => Math.min(Math.max(value, Math.min(one, other)), Math.max(one, other));

/**
 * The place of one slot: the point of it that is nearest the middle of the view.
 * @param {Slot} slot
 * @param {Viewport} view
 * @returns {Place}
 */
export function placeOf(slot, view) {
  const isAtTop = slot.top === 0 && view.top <= 0;
  const share = isAtTop ? 0 : clamp((view.top + view.height / 2 - slot.top) / slot.height, 0, 1);
  const at = isAtTop ? 0 : slot.top + share * slot.height - view.top;
  return { id: slot.picture.id, share, at, rowHeight: slot.height, viewHeight: view.height };
}

/**
 * The card that is most likely being looked at: a `chosen` one if it is in view, or else the first
 * or last at either end of the table, or else the one in the middle.
 * @param {Slot[]} slots
 * @param {Viewport} view
 * @param {string | undefined} chosen
 */
export function placeInView(slots, view, chosen) {
  const shown = between(slots, view.top, view.top + view.height);
  const last = slots.at(-1);
  if (!last || shown.length === 0) return undefined;

  const chosenSlot = shown.find(({ picture }) => picture.id === chosen);
  if (chosenSlot) return placeOf(chosenSlot, view);
  if (view.top <= 0) return placeOf(slots[0], view);
  if (view.top + view.height >= last.top + last.height - 1) return placeOf(last, view);
  const middle = view.top + view.height / 2;
  const row = between(shown, middle, middle + 1);
  return placeOf(row[row.length >> 1], view);
}

/**
 * Hands the place on to the nearest card that is left, if its own has gone.
 * @param {Place} place
 * @param {Slot[]} before
 * @param {Slot[]} after
 * @returns {Place}
 */
export function surviving(place, before, after) {
  const left = new Set(after.map(({ picture }) => picture.id));
  const index = before.findIndex(({ picture }) => picture.id === place.id);
  if (left.has(place.id) || index < 0) return place;
  // A card that is renamed has another id, but the same position.
  if (before.length === after.length) return { ...place, id: after[index].picture.id };
  const neighbours = [...before.slice(index), ...before.slice(0, index).reverse()];
  const nearest = neighbours.find(({ picture }) => left.has(picture.id));
  return nearest ? { ...place, id: nearest.picture.id } : place;
}

/**
 * How far to scroll to have `slot` at `place`. If the row or the view has changed size, as much of the row is shown as fits.
 * @param {Place} place
 * @param {Slot} slot
 * @param {number} viewHeight
 */
export function scrollFor(place, slot, viewHeight) {
  const above = place.share * slot.height;
  const below = slot.height - above;
  const isResized = slot.height !== place.rowHeight || viewHeight !== place.viewHeight;
  const at = isResized ? clamp(place.at, above, viewHeight - below) : place.at;
  return slot.top + above - at;
}
