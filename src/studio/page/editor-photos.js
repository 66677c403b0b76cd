// The photos as a grid of buttons, which is one stop for Tab and is crossed by the arrow keys.
import { byId, element, part, setChildren, setText } from "./dom.js";
import { addressOf } from "./editor-saving.js";
import { placesOf, whereabouts } from "./editor-words.js";
import { sourceOf } from "./host.js";

/** @import { Edit, Place } from "./editor-saving.js" */

const grid = byId("photo-grid");
/** By each photo's path. @type {Map<string, HTMLButtonElement>} */
let buttons = new Map();
/** What each image is showing or fetching. @type {WeakMap<Element, {address: string, fetching: AbortController}>} */
const asked = new WeakMap();

/**
 * Gives an image the picture at an address, or none. One that fails is asked for again the next time.
 * @param {Element} image
 * @param {string} address
 */
export async function loadImage(image, address) {
  if (asked.get(image)?.address === address) return;
  asked.get(image)?.fetching.abort();
  const request = { address, fetching: new AbortController() };
  asked.set(image, request);
  const attribute = image instanceof SVGElement ? "href" : "src";
  image.removeAttribute(attribute);
  if (!address) return;
  const forget = () => asked.get(image) === request && asked.delete(image);
  image.addEventListener("error", forget, { once: true });
  const source = await sourceOf(address, request.fetching.signal).catch(() => "");
  if (!source) forget();
  else if (asked.get(image) === request) image.setAttribute(attribute, source);
}

/** The thumbnails that are in view. No other is asked for. @type {Set<Element>} */
const inView = new Set();

/** @param {Element} image */
const loadThumbnail = (image) => loadImage(image, image.getAttribute("data-address") ?? "");

const watcher = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    if (isIntersecting) {
      inView.add(target);
      loadThumbnail(target);
    } else if (inView.delete(target) && !target.hasAttribute("src")) {
      loadImage(target, "");
    }
  }
});

/** @param {string} path */
function newButton(path) {
  const thumbnail = element("img", "");
  thumbnail.alt = "";
  thumbnail.draggable = false;
  watcher.observe(thumbnail);
  const button = element("button", "", element("span", "photo-tile", thumbnail), element("span", "photo-name"), " ", element("span", "photo-use"));
  button.type = "button";
  button.value = path;
  return button;
}

/**
 * @param {Edit} edit
 * @param {Place | undefined} place the one that a photo is being chosen for
 */
export function showPhotos(edit, place) {
  const photos = edit.photos.filter((photo) => !(place && photo.is_sheet));
  const earlier = buttons;
  buttons = new Map();
  for (const photo of photos) {
    const button = earlier.get(photo.path) ?? newButton(photo.path);
    earlier.delete(photo.path);
    buttons.set(photo.path, button);
    const use = whereabouts(edit, photo, 1);
    const name = photo.caption || photo.name;
    setText(part(button, ".photo-name"), name);
    // A card that is made from a photo is called what the photo is.
    setText(part(button, ".photo-use"), use === `On ${name}` ? "On its own cards" : use);
    button.classList.toggle("used", placesOf(edit, photo).length > 0);
    button.classList.toggle("left-out", photo.is_unused);
    button.ariaPressed = place ? String(photo.path === place.photo) : null;
    const image = part(button, "img");
    image.dataset.address = addressOf(photo, "small");
    if (inView.has(image)) loadThumbnail(image);
  }
  for (const gone of earlier.values()) {
    watcher.unobserve(part(gone, "img"));
    inView.delete(part(gone, "img"));
  }
  const all = [...buttons.values()];
  setChildren(grid, all);
  grid.hidden = all.length === 0;
  const focused = all.find((button) => button === document.activeElement);
  makeTabStop(focused ?? buttons.get(place?.photo ?? "") ?? all.find(({ tabIndex }) => tabIndex === 0) ?? all[0]);
}

/** Moves the focus to a photo, or else to the grid's stop. Returns whether there was one. */
export function focusPhoto(path = "") {
  const button = buttons.get(path) ?? [...buttons.values()].find(({ tabIndex }) => tabIndex === 0);
  makeTabStop(button);
  button?.focus();
  return Boolean(button);
}

/** @param {HTMLButtonElement | undefined} stop */
function makeTabStop(stop) {
  for (const button of buttons.values()) button.tabIndex = button === stop ? 0 : -1;
}

/** @param {KeyboardEvent} event */
function moveFocus(event) {
  const all = [...buttons.values()];
  const columns = all.filter((button) => button.offsetTop === all[0].offsetTop).length;
  const at = all.findIndex((button) => button === event.target);
  /** @type {Record<string, number>} */
  const targets = { ArrowLeft: at - 1, ArrowRight: at + 1, ArrowUp: at - columns, ArrowDown: at + columns, Home: 0, End: all.length - 1 };
  const next = all[targets[event.key]];
  if (!next) return;
  event.preventDefault();
  focusPhoto(next.value);
}

/** @param {(path: string) => void} onChoose */
export function enableChoosing(onChoose) {
  grid.addEventListener("keydown", moveFocus);
  grid.addEventListener("click", ({ target }) => {
    const button = target instanceof Element && target.closest("button");
    if (button) onChoose(button.value);
  });
}
