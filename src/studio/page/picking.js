// Lets the editor have a card's face picked, and files dropped on it or anywhere else.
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

/** Outlines the face with this id, and no other. @param {string | undefined} id */
export function markPicked(id) {
  if (id === picked) return;
  picked = id;
  makeAllPickable();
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
  paper.focus({ preventScroll: true });
  return picture;
}

/** @param {DragEvent} event */
const hasFiles = ({ dataTransfer }) => Boolean(dataTransfer?.types.includes("Files"));

/** Shows where a drop would go: on a card, or among the photos. @param {DragEvent} [event] */
function markDropTarget(event) {
  const paper = event ? paperOf(event) : null;
  byId("editor").classList.toggle("dropping", Boolean(event) && !paper);
  for (const figure of table.querySelectorAll("figure")) figure.classList.toggle("dropping", figure.contains(paper));
}

/**
 * From now on a face is picked by a click, Enter or Space, and the page takes dropped files.
 * @param {{onPick: (picture: Picture) => void, onDrop: (picture: Picture | undefined, dropped: DataTransfer | null) => void}} handlers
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

  // These come last, so that a part of the page can take a drop for itself.
  addEventListener("dragover", (event) => {
    if (event.defaultPrevented || !hasFiles(event)) return;
    event.preventDefault();
    markDropTarget(event);
  });
  addEventListener("dragleave", () => markDropTarget());
  addEventListener("drop", (event) => {
    markDropTarget();
    if (event.defaultPrevented || !hasFiles(event)) return;
    event.preventDefault();
    onDrop(pick(event), event.dataTransfer);
  });
}
