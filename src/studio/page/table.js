// The table of pictures. Only those near the view are elements, and those in it load first.
import { byId, part, setChildren } from "./dom.js";
import { abandon, blankFigure, fill, isLoading, load } from "./figure.js";
import { between, layOut } from "./layout.js";
import { pictureAt } from "./picking.js";
import { placeInView, placeOf, scrollFor, surviving } from "./place.js";
import { keepOverReload, settings } from "./settings.js";

/**
 * @import { Slot } from "./layout.js"
 * @import { Place } from "./place.js"
 * @import { Picture } from "./state.js"
 */

/** How far beyond the view a picture is still near it, as a share of its height. */
const NEAR = 0.5;

const table = byId("table");
const container = byId("pictures");

/** What is on the table: a view, with the filters on it. */
let selection = "";
/** @type {Picture[]} */
let pictures = [];
/** @type {Slot[]} */
let slots = [];
/** @type {Map<string, HTMLElement>} */
let figures = new Map();
/** The card that was last clicked, focused or linked to. @type {string | undefined} */
let chosen;
/** Where the table was last known to be scrolled to. Any other position is the reader's doing. */
let knownTop = 0;
/** The place in each selection, so that clearing a search goes back. @type {Record<string, Place | undefined>} */
const places = keepOverReload("places", () => places) ?? {};

const viewport = () => ({ top: table.scrollTop, height: table.clientHeight });
/** @param {string | undefined} id */
const slotOf = (id) => slots.find(({ picture }) => picture.id === id);

function noticeScroll() {
  // A table that has grown taller may have been scrolled by the browser, to keep its end at the bottom.
  const furthest = table.scrollHeight - table.clientHeight;
  if (Math.abs(table.scrollTop - Math.min(knownTop, furthest)) < 1) return;
  knownTop = table.scrollTop;
  places[selection] = placeInView(slots, viewport(), chosen);
}

/**
 * Puts pictures on the table, keeping the place that this selection had.
 * @param {string} nextSelection
 * @param {Picture[]} nextPictures
 */
export function showPictures(nextSelection, nextPictures) {
  noticeScroll();
  if (nextSelection !== selection) slots = [];
  selection = nextSelection;
  pictures = nextPictures;
  arrange();
}

function arrange() {
  const before = slots;
  const panelWidth = part(document.body, "main").clientWidth - table.offsetWidth;
  slots = layOut(pictures, settings(), { width: table.clientWidth, fullWidth: table.clientWidth + panelWidth });
  const last = slots.at(-1);
  container.style.height = `${last ? last.top + last.height : 0}px`;

  if (last) restorePlace(before);
  knownTop = table.scrollTop;
  draw();
}

/** @param {Slot[]} before */
function restorePlace(before) {
  const known = places[selection];
  const place = known && surviving(known, before, slots);
  const slot = slotOf(place?.id);
  if (place && slot) {
    table.scrollTop = scrollFor(place, slot, table.clientHeight);
    places[selection] = place;
    return;
  }
  if (before.length === 0) table.scrollTop = 0;
  places[selection] = placeInView(slots, viewport(), chosen);
}

/** The slots that need a figure. The focused one does wherever it is, and its neighbours, for Tab to go on from. */
function wantedSlots() {
  const { top, height } = viewport();
  const near = new Set(between(slots, top - NEAR * height, top + height + NEAR * height));
  const focusedId = pictureAt(document.activeElement)?.id;
  const focused = slots.findIndex(({ picture }) => picture.id === focusedId);
  return slots.filter((slot, index) => near.has(slot) || (focused >= 0 && Math.abs(index - focused) <= 1));
}

function draw() {
  const before = figures;
  figures = new Map();
  for (const slot of wantedSlots()) {
    const figure = before.get(slot.picture.id) ?? blankFigure();
    before.delete(slot.picture.id);
    fill(figure, slot.picture, slot);
    figures.set(slot.picture.id, figure);
  }
  for (const figure of before.values()) abandon(figure);
  setChildren(container, [...figures.values()]);
  loadImages();
}

function loadImages() {
  const { top, height } = viewport();
  let isBusy = false;
  for (const { picture } of between(slots, top, top + height)) {
    const figure = figures.get(picture.id);
    if (!figure) continue;
    load(figure, picture);
    isBusy ||= isLoading(figure);
  }
  if (isBusy) return;
  for (const figure of figures.values()) {
    const picture = pictureAt(figure);
    if (picture) load(figure, picture);
  }
}

/**
 * Scrolls to a picture and focuses it, if it is on the table.
 * @param {string} id
 */
export function reveal(id) {
  const slot = slotOf(id);
  if (!slot) return false;
  const { top, height } = viewport();
  const isInView = slot.top >= top && slot.top + slot.height <= top + height;
  if (!isInView) table.scrollTop = slot.top + (slot.height - height) / 2;
  draw();
  const figure = figures.get(id);
  const target = /** @type {HTMLElement | undefined} */ (figure?.querySelector("[role=button]") ?? figure);
  target?.focus({ preventScroll: true });
  choose(id);
  return true;
}

/** Makes this the card that is kept in view. @param {string | undefined} id */
function choose(id) {
  const slot = slotOf(id);
  if (!slot) return;
  chosen = id;
  knownTop = table.scrollTop;
  places[selection] = placeOf(slot, viewport());
}

table.addEventListener("scroll", () => {
  noticeScroll();
  draw();
});
container.addEventListener("focusin", ({ target }) => {
  choose(pictureAt(target)?.id);
  draw();
});
container.addEventListener("click", ({ target }) => choose(pictureAt(target)?.id));
// These do not bubble, and the image's own listeners must run first.
for (const type of ["load", "error"]) container.addEventListener(type, () => setTimeout(loadImages), { capture: true });
new ResizeObserver(() => {
  noticeScroll();
  arrange();
}).observe(table);
