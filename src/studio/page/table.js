// The table of pictures. Only those near the view are elements, and those in it load first.
import { byId, setChildren } from "./dom.js";
import { abandon, blankFigure, fill, isLoading, load } from "./figure.js";
import { between, layOut, neighbour } from "./layout.js";
import { pictureAt } from "./picking.js";
import { isSideBorrowed } from "./panels.js";
import { placeInView, placeOf, scrollFor, surviving } from "./place.js";
import { keepOverReload, roomy, settings } from "./settings.js";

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
/** What was last known to be scrolled, and how far. Any other position is the reader's doing. */
let known = { scroller: /** @type {Element} */ (table), top: 0 };
/** Whether the reader is past the table's top. In a page that scrolls as one, they may be above it, and are left there. */
let isWithin = false;
isWithin = keepOverReload("within", () => isWithin) ?? false;
/** The place in each selection, so that clearing a search goes back. @type {Record<string, Place | undefined>} */
const places = keepOverReload("places", () => places) ?? {};

const scroller = () => (roomy.matches ? table : document.documentElement);
/** The part of the table that is in view. */
const viewport = () => ({ top: roomy.matches ? table.scrollTop : -container.getBoundingClientRect().top, height: scroller().clientHeight });
/** @param {number} top */
const scrollTo = (top) => scroller().scrollBy(0, top - viewport().top);
/** @param {string | undefined} id */
const slotOf = (id) => slots.find(({ picture }) => picture.id === id);

function rememberScroll() {
  known = { scroller: scroller(), top: scroller().scrollTop };
  if (slots.length > 0) isWithin = viewport().top > 0;
}

function noticeScroll() {
  const { scrollTop, scrollHeight, clientHeight } = scroller();
  // A view that has grown taller may have been scrolled by the browser, to keep its end at the bottom.
  if (known.scroller !== scroller() || Math.abs(scrollTop - Math.min(known.top, scrollHeight - clientHeight)) < 1) return;
  rememberScroll();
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

function rearrange() {
  noticeScroll();
  arrange();
}

function arrange() {
  if (table.clientWidth === 0) return;
  const before = slots;
  const panelWidth = isSideBorrowed() ? byId("workspace").clientWidth - table.offsetWidth : 0;
  slots = layOut(pictures, settings(), { width: table.clientWidth, fullWidth: table.clientWidth + panelWidth });
  const last = slots.at(-1);
  container.style.height = `${last ? last.top + last.height : 0}px`;

  if (last && (roomy.matches || isWithin)) restorePlace(before);
  rememberScroll();
  draw();
}

/** @param {Slot[]} before */
function restorePlace(before) {
  const kept = places[selection];
  const place = kept && surviving(kept, before, slots);
  const slot = slotOf(place?.id);
  if (place && slot) {
    scrollTo(scrollFor(place, slot, viewport().height));
    places[selection] = place;
    return;
  }
  if (before.length === 0) scrollTo(0);
  places[selection] = placeInView(slots, viewport(), chosen);
}

/** The slots that need a figure. The focused and the chosen one do wherever they are, for the focus to stay or come back. */
function wantedSlots() {
  const { top, height } = viewport();
  const near = new Set(between(slots, top - NEAR * height, top + height + NEAR * height));
  const focusedId = pictureAt(document.activeElement)?.id;
  return slots.filter((slot) => near.has(slot) || [focusedId, chosen].includes(slot.picture.id));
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

/** @param {Slot} slot */
function isInView(slot) {
  const { top, height } = viewport();
  return slot.top >= top && slot.top + slot.height <= top + height;
}

/** @param {Slot} slot */
function bringIntoView(slot) {
  if (!isInView(slot)) scrollTo(slot.top + Math.min(0, slot.height - viewport().height) / 2);
  choose(slot.picture.id);
  draw();
}

/**
 * Scrolls to the first of some pictures, unless one of them is in view.
 * @param {Set<string>} ids
 */
export function showAny(ids) {
  const wanted = slots.filter(({ picture }) => ids.has(picture.id));
  if (wanted.length > 0 && !wanted.some(isInView)) bringIntoView(wanted[0]);
}

/**
 * Scrolls to a picture, unless some of it is near the middle of the view.
 * @param {string} id
 */
export function keepNear(id) {
  const { top, height } = viewport();
  const slot = slotOf(id);
  if (slot && between([slot], top + height / 4, top + (height * 3) / 4).length === 0) bringIntoView(slot);
}

/**
 * Scrolls to a picture and focuses it, if it is on the table.
 * @param {string} id
 */
export function reveal(id) {
  const slot = slotOf(id);
  if (!slot) return false;
  bringIntoView(slot);
  const figure = figures.get(id);
  const target = /** @type {HTMLElement | undefined} */ (figure?.querySelector("[role=button]") ?? figure);
  target?.focus({ preventScroll: true });
  return true;
}

/** Makes this the card that is kept in view. @param {string | undefined} id */
function choose(id) {
  const slot = slotOf(id);
  if (!slot) return;
  chosen = id;
  rememberScroll();
  places[selection] = placeOf(slot, viewport());
}

/** Makes the pictures one stop for Tab: the one that has the focus or last had it, or else the first in view. */
function leaveOneTabStop() {
  const { top, height } = viewport();
  const shown = between(slots, top, top + height).map(({ picture }) => picture.id);
  const stop = pictureAt(document.activeElement)?.id ?? shown.find((id) => id === chosen) ?? shown[0] ?? slots[0]?.picture.id;
  for (const [id, figure] of figures) {
    for (const control of figure.querySelectorAll("[role=button], button")) control.setAttribute("tabindex", id === stop ? "0" : "-1");
  }
}

/** @param {KeyboardEvent} event */
function moveByKey(event) {
  const from = slotOf(pictureAt(event.target)?.id);
  const to = from && !event.altKey && neighbour(slots, from, event.key);
  if (!to) return;
  event.preventDefault();
  reveal(to.picture.id);
}

history.scrollRestoration = "manual";
for (const scrolled of [table, window]) {
  scrolled.addEventListener("scroll", () => {
    noticeScroll();
    draw();
  });
}
document.addEventListener("keydown", ({ key }) => key === "Tab" && leaveOneTabStop());
container.addEventListener("keydown", moveByKey);
container.addEventListener("focusin", ({ target }) => {
  choose(pictureAt(target)?.id);
  draw();
});
container.addEventListener("click", ({ target }) => choose(pictureAt(target)?.id));
// These do not bubble, and the image's own listeners must run first.
for (const type of ["load", "error"]) container.addEventListener(type, () => setTimeout(loadImages), { capture: true });
// The table takes the room that these leave, and in a page that scrolls as one, they move it.
const resizing = new ResizeObserver(rearrange);
for (const other of document.querySelectorAll("body > header, #side, #manuscript, #view-bar, #status-bar")) resizing.observe(other);
addEventListener("resize", rearrange);
