// Lets the editor have a card's face picked, or a file dropped on it.
import { byId, part } from "./dom.js";
import { findPicture, nameOf } from "./state.js";

/** @import { Picture } from "./state.js" */

const table = byId("table");
let isEnabled = false;
/** @type {string | undefined} */
let picked;

/**
 * The picture in whose figure `target` is.
 * @param {EventTarget | null} target
 */
export function pictureAt(target) {
  const figure = target instanceof Element ? target.closest("figure") : null;
  return findPicture(figure?.dataset.id ?? "")?.picture;
}

/**
 * Makes a face a button, once picking is enabled.
 * @param {HTMLElement} figure
 * @param {Picture} picture
 */
export function makePickable(figure, picture) {
  if (!isEnabled || !picture.outline) return;
  const paper = part(figure, ".paper");
  paper.role = "button";
  paper.tabIndex = 0;
  paper.ariaLabel = `Edit ${nameOf(picture)}`;
  paper.ariaDescription = picture.alt;
  figure.classList.toggle("picked", picture.id === picked);
}

function makeAllPickable() {
  for (const figure of table.querySelectorAll("figure")) {
    const picture = pictureAt(figure);
    if (picture) makePickable(figure, picture);
  }
}

/** The pickable paper that an event happened on. @param {Event} event */
const paperOf = ({ target }) => /** @type {HTMLElement | null} */ (target instanceof Element ? target.closest(".paper[role]") : null);

/**
 * Picks the face that an event happened on. Focusing it makes it the card that the table keeps in view.
 * @param {Event} event
 */
function pick(event) {
  const paper = paperOf(event);
  const picture = pictureAt(paper);
  if (!paper || !picture) return undefined;
  event.preventDefault();
  picked = picture.id;
  paper.focus({ preventScroll: true });
  makeAllPickable();
  return picture;
}

/** @param {HTMLElement | null} paper */
function markDropTarget(paper) {
  for (const figure of table.querySelectorAll("figure")) figure.classList.toggle("dropping", figure.contains(paper));
}

/**
 * From now on a face is picked by a click, Enter or Space, and takes dropped files.
 * @param {{onPick: (picture: Picture) => void, onDrop: (picture: Picture, files: File[]) => void}} handlers
 */
export function enablePicking({ onPick, onDrop }) {
  isEnabled = true;
  makeAllPickable();

  const choose = (/** @type {Event} */ event) => {
    const picture = pick(event);
    if (picture) onPick(picture);
  };
  table.addEventListener("click", choose);
  table.addEventListener("keydown", (event) => {
    if (event.key === "Enter" || event.key === " ") choose(event);
  });

  // A file that just misses a card must not be opened in place of the page.
  table.addEventListener("dragover", (event) => {
    event.preventDefault();
    const paper = paperOf(event);
    if (event.dataTransfer) event.dataTransfer.dropEffect = paper ? "copy" : "none";
    markDropTarget(paper);
  });
  table.addEventListener("dragleave", () => markDropTarget(null));
  table.addEventListener("drop", (event) => {
    event.preventDefault();
    markDropTarget(null);
    const files = [...(event.dataTransfer?.files ?? [])];
    const picture = files.length > 0 && pick(event);
    if (picture) onDrop(picture, files);
  });
}
