// Where each picture lies on the table, in pixels. Worked out here, so that only those near the view need exist.

/**
 * @import { Picture } from "./state.js"
 * @typedef {object} Slot
 * @property {Picture} picture
 * @property {number} top of its row, which has the gap above it and the caption below
 * @property {number} height of its row
 * @property {number} x of the picture
 * @property {number} y
 * @property {number} scale pixels to a millimetre
 */

const GAP = 16;
const CAPTION = 46;
/** Room above each row for a badge. */
const HEADROOM = 6;
/** Pages are drawn smaller than cards, so that two fit side by side. */
const PAGE_SCALE = 0.8;

/**
 * The size that shows, in millimetres.
 * @param {Picture} picture
 * @param {boolean} showsBleed
 */
export function shownSize({ width, height, bleed = 0 }, showsBleed) {
  const cut = showsBleed ? 0 : 2 * bleed;
  return { width: width - cut, height: height - cut };
}

/**
 * @param {Picture[]} pictures
 * @param {{zoom: number, hasGuides: boolean}} looks
 * @param {number} room
 */
function breakIntoRows(pictures, { zoom, hasGuides }, room) {
  const rows = [];
  let row;
  for (const picture of pictures) {
    const size = shownSize(picture, hasGuides);
    const scale = Math.min(picture.outline ? zoom : zoom * PAGE_SCALE, room / size.width);
    const width = size.width * scale;
    const height = size.height * scale;
    if (!row || row.width + GAP + width > room) {
      row = { width: -GAP, height: 0, cells: /** @type {{picture: Picture, x: number, scale: number}[]} */ ([]) };
      rows.push(row);
    }
    row.cells.push({ picture, x: row.width + GAP, scale });
    row.width += GAP + width;
    row.height = Math.max(row.height, height);
  }
  return rows;
}

/**
 * Rows are made for the table's `fullWidth`. While a panel leaves it only `width`, the pictures shrink
 * within their rows, so that none comes into view or leaves it.
 * @param {Picture[]} pictures
 * @param {{zoom: number, hasGuides: boolean}} looks
 * @param {{width: number, fullWidth: number}} table
 * @returns {Slot[]}
 */
export function layOut(pictures, looks, { width, fullWidth }) {
  const rows = breakIntoRows(pictures, looks, fullWidth - 2 * GAP);
  const widest = rows.reduce((most, row) => Math.max(most, row.width), 0);
  const shrink = Math.min(1, (width - 2 * GAP) / widest);
  const left = (width - widest * shrink) / 2;

  const slots = [];
  let top = 0;
  for (const row of rows) {
    const height = Math.round(GAP + HEADROOM + row.height + CAPTION);
    const y = Math.round(top + GAP + HEADROOM + (row.height * (1 - shrink)) / 2);
    for (const { picture, x, scale } of row.cells) {
      slots.push({ picture, top, height, x: Math.round(left + x * shrink), y, scale: scale * shrink });
    }
    top += height;
  }
  return slots;
}

/**
 * The slots whose rows reach between two heights.
 * @param {Slot[]} slots
 * @param {number} from
 * @param {number} to
 */
export const between = (slots, from, to) => slots.filter(({ top, height }) => top < to && top + height > from);

/**
 * The slot that a key goes to. On a page, which may be taller than the view, Up and Down are left to scroll.
 * @param {Slot[]} slots
 * @param {Slot} from
 * @param {string} key
 * @returns {Slot | undefined}
 */
export function neighbour(slots, from, key) {
  const index = slots.indexOf(from);
  const inRowAt = (/** @type {number} */ y) => {
    const row = from.picture.outline ? between(slots, y, y + 1) : [];
    return row.findLast(({ x }) => x <= from.x) ?? row[0];
  };
  const targets = {
    ArrowLeft: slots[index - 1],
    ArrowRight: slots[index + 1],
    ArrowUp: inRowAt(from.top - 1),
    ArrowDown: inRowAt(from.top + from.height),
    Home: slots[0],
    End: slots.at(-1),
  };
  return targets[/** @type {keyof typeof targets} */ (key)];
}
