// The folder's photos as a grid of buttons, which is one stop for Tab and is crossed by the arrow keys.
import { byId, element, part, setChildren, setText } from "./dom.js";
import { addressOf } from "./editor-saving.js";

/** @import { Edit, Photo, Place } from "./editor-saving.js" */

/** How many cards are named before the rest are counted. */
const NAMED = 4;

/** @type {Map<string, HTMLButtonElement>} */
let buttons = new Map();

/** As in "Red 1, Red 2 and the back". @param {string[]} names */
export function listed(names) {
  const shown = names.length > NAMED + 1 ? [...names.slice(0, NAMED), `${names.length - NAMED} more`] : names;
  return new Intl.ListFormat("en-GB").format(shown);
}

/** The cards that show these places. @param {Place[]} places */
export const cardsOf = (places) => [...new Set(places.flatMap((place) => (place.is_back ? ["the back"] : place.cards)))];

/** @param {Photo} photo */
function newButton(photo) {
  const thumbnail = element("img", "");
  thumbnail.alt = "";
  thumbnail.loading = "lazy";
  thumbnail.draggable = false;
  thumbnail.src = addressOf(photo, "small");
  const button = element("button", "", thumbnail, element("span", "", photo.name), element("span", "use"));
  button.type = "button";
  button.value = photo.path;
  return button;
}

/**
 * @param {Edit} edit
 * @param {Place} picked
 */
export function showPhotos({ photos, places }, picked) {
  buttons = new Map(photos.map((photo) => [photo.key, buttons.get(photo.key) ?? newButton(photo)]));
  for (const [index, button] of [...buttons.values()].entries()) {
    const { path } = photos[index];
    const own = places.filter((place) => place.photo === path);
    const use = own.length > 0 ? `On ${listed(cardsOf(own)) || "a picture that is not printed"}` : "Not used";
    setText(part(button, ".use"), use);
    button.title = `${path}\n${use}`;
    button.classList.toggle("used", own.length > 0);
    button.ariaPressed = String(path === picked.photo);
  }
  setChildren(byId("photos"), [...buttons.values()]);
  byId("no-photos").hidden = photos.length > 0;

  const all = [...buttons.values()];
  const focused = all.find((button) => button === document.activeElement);
  makeTabStop(focused ?? all.find((button) => button.value === picked.photo) ?? all[0]);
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
  makeTabStop(next);
  next.focus();
}

/** @param {(path: string) => void} onChoose */
export function enableChoosing(onChoose) {
  byId("photos").addEventListener("keydown", moveFocus);
  byId("photos").addEventListener("click", ({ target }) => {
    const button = target instanceof Element && target.closest("button");
    if (button) onChoose(button.value);
  });
}
