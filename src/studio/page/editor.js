// The panel in which photos are added, placed, framed, captioned and removed. It shows all the
// photos, or one of them, or a card with the photos to choose from.
import { isChanging } from "./changes.js";
import { byId, element, part, redraw, setText } from "./dom.js";
import { upload } from "./editor-adding.js";
import { enableCaption, finishCaption, hasUnsentCaption, isTyping, showCaption } from "./editor-caption.js";
import { droppedFiles, pickedFiles } from "./editor-files.js";
import { Framer } from "./editor-framer.js";
import { panel, reveal, showPicture } from "./editor-panel.js";
import { enableChoosing, focusPhoto, loadImage, showPhotos } from "./editor-photos.js";
import { addressOf, edit, savingWords, send, tell, whenSending } from "./editor-saving.js";
import { aboutPlace, cardWords, needs, placesOf, removalWords, whereabouts } from "./editor-words.js";
import { enablePicking, markPicked } from "./picking.js";
import { findPicture, nameOf, onState, state } from "./state.js";

/**
 * @import { Edit, Photo, Place } from "./editor-saving.js"
 * @import { Brought } from "./host.js"
 * @import { Picture, Project } from "./state.js"
 *
 * @typedef {object} Selection A card, a photo, or neither.
 * @property {string} [place] the card's picture, or "" if it has none
 * @property {string} [face] the card's id, which may change with its photo
 * @property {string} [title] the card's name
 * @property {number} [rank] which of its place's faces it is
 * @property {string} [photo]
 */

const target = /** @type {HTMLSelectElement} */ (byId("target"));
const framer = new Framer((crop) => act("frame", { crop }), showSaving);

/** @type {Selection} */
let selection = {};
/** The place and the photo that the controls show, which is what a change is made to. @type {{place?: string, photo?: string}} */
let shown = {};
/** A choice that waits for the user to say whether to swap. @type {{place: string, photo: string} | undefined} */
let offer;
/** What to do once the state shows every change so far. @type {(() => void) | undefined} */
let whenShown;

/** @param {string | null | undefined} name */
const placeCalled = (name) => edit()?.places.find((place) => place.name === name);
/** @param {string | null | undefined} path */
const photoAt = (path) => edit()?.photos.find((photo) => photo.path === path);
const isCardPicked = () => selection.place !== undefined;

/** Whether a photo can be chosen for a place. @param {Place} place */
const takesPhotos = (place) => !place.sheet && (place.is_back || edit()?.game?.kind === "dealt");

/**
 * The selection that shows a place. A card that is made from a photo stands for that photo.
 * @param {Place} place
 * @returns {Selection}
 */
function selectionOf(place, face = place.faces[0]) {
  if (!takesPhotos(place) && place.photo) return { photo: place.photo };
  return { place: place.name, face, rank: place.faces.indexOf(face), title: cardWords([place]) };
}

/** @param {Selection} next */
function select(next) {
  finishChanges();
  selection = next;
  offer = undefined;
  show();
}

/** Shows all the photos, with the focus on the one that was open. */
function showAll() {
  const { photo } = shown;
  select({});
  if (!focusPhoto(photo)) byId("add").focus();
}

function goToChoice() {
  byId("choosing").scrollIntoView({ block: "start" });
  byId("photos-title").focus();
}

function showSaving() {
  if (!state) return;
  const [line, isSaving] = [byId("saved"), hasUnsentCaption() || framer.isBusy || isChanging()];
  // A shorter line would move the controls from under the pointer.
  line.style.minHeight = isSaving ? `${line.getBoundingClientRect().height}px` : "";
  setText(line, savingWords(state.project, isSaving));
}

/** @param {Project} project */
function showProject({ steps, lacks_folder, folder }) {
  for (const way of /** @type {const} */ (["undo", "redo"])) {
    const button = byId(way);
    // A disabled button would lose the focus.
    button.ariaDisabled = String(!steps[way]);
    button.title = steps[way] ? `${button.textContent} ${steps[way].name}` : "";
  }
  byId("folderless").hidden = !lacks_folder;
  setText(part(byId("folderless"), "span"), `There is no folder “${folder}” yet.`);
}

/**
 * @param {Edit} board
 * @param {Place | undefined} place
 * @param {Photo | undefined} photo
 */
function showHeading(board, place, photo) {
  let [title, about] = ["Your photos", needs(board)];
  if (isCardPicked()) {
    if (place && !place.faces.includes(selection.face ?? "")) selection.face = place.faces[selection.rank ?? 0];
    const face = findPicture(selection.face ?? "")?.picture;
    if (face) selection.title = nameOf(face);
    title = selection.title ?? "";
    about = aboutPlace(board, place, title);
  } else if (photo) {
    [title, about] = [photo.name, `${whereabouts(board, photo)}.`];
  } else if (board.photos.length > 0 && board.game) {
    about += " Pick a card or a photo to change it.";
  }
  setText(byId("editor-title"), title);
  setText(byId("about"), about);
  markPicked(isCardPicked() ? selection.face : place?.faces[0]);
}

/**
 * @param {Place | undefined} place
 * @param {Photo | undefined} photo
 */
function showPhoto(place, photo) {
  const window = photo?.is_sheet ? undefined : place?.window;
  shown = { place: place?.name, photo: photo?.path };
  byId("framing").hidden = !photo || !window;
  byId("whole-photo").hidden = !photo || Boolean(window);
  for (const id of ["captioning", "turning"]) byId(id).hidden = !photo || photo.is_sheet;
  byId("removing").hidden = !photo;
  loadImage(byId("whole-photo"), photo && !window ? addressOf(photo, "large") : "");
  if (!photo) return;

  if (window) framer.show(window, addressOf(photo, "large"));
  byId("whole").ariaPressed = String(photo.framing === "whole");
  byId("automatic").ariaPressed = String(photo.framing === "automatic");
  showCaption(photo, place?.name);
  byId("clear").hidden = !place?.can_clear || !(isCardPicked() || place.is_back);
  const [label, removal] = removalWords(photo);
  setText(byId("remove"), label);
  setText(byId("removal"), removal);
}

/**
 * The way from a photo that is open to a card.
 * @param {Edit} board
 * @param {Photo | undefined} photo
 */
function showPlacing(board, photo) {
  const isOpen = photo && !photo.is_sheet && !isCardPicked();
  const places = isOpen ? board.places.filter((place) => takesPhotos(place) && place.photo !== photo.path) : [];
  const choices = places.map((place) => [place.name, cardWords([place], 1) + (place.photo ? "" : " (no photo yet)")]);
  redraw(target, choices, () => choices.map(([value, words]) => Object.assign(element("option", "", words), { value })));
  byId("placing").hidden = places.length === 0;
  target.hidden = places.length === 1;
  setText(byId("put"), places.length === 1 ? `Put it on ${cardWords(places, 1)}` : "Put it there");
}

/** @param {Edit} board */
function showOffer(board) {
  const [place, photo] = [placeCalled(offer?.place), photoAt(offer?.photo)];
  byId("offer").hidden = !place || !photo;
  if (!place || !photo) return;
  const others = placesOf(board, photo);
  const mustDiffer = Boolean(board.game?.is_distinct) && !place.is_back && others.some((other) => !other.is_back);
  const reason = mustDiffer ? " This game is played by telling its pictures apart, so a photo cannot be on two cards." : "";
  setText(byId("offer-words"), `That photo is already on ${cardWords(others)}.${reason}`);
  setText(byId("swap"), place.photo ? "Swap the two" : "Move it here");
  // There is nothing to swap with if it is in several places, or must stay where it is.
  byId("swap").hidden = !mustDiffer && (others.length > 1 || !(place.photo || others[0]?.can_clear));
  byId("share").hidden = mustDiffer;
}

function show() {
  if (!state) return;
  const board = state.edit;
  if (!photoAt(selection.photo) && !isCardPicked()) selection = {};
  let place = placeCalled(selection.place);
  const photo = photoAt(selection.photo ?? place?.photo ?? place?.sheet);
  if (photo && !isCardPicked()) [place] = placesOf(board, photo);
  const isChoosing = isCardPicked() && place !== undefined && takesPhotos(place);
  const isAll = !isCardPicked() && !photo;

  panel.hidden = false;
  showProject(state.project);
  showHeading(board, place, photo);
  // A state from before the last change would make the photo jump back.
  const isSame = place?.name === shown.place && photo?.path === shown.photo;
  if (!isSame || !(isChanging() || framer.isBusy)) showPhoto(place, photo);
  showPlacing(board, photo);
  showOffer(board);
  byId("ways").hidden = isAll;
  byId("change-photo").hidden = !isChoosing || !photo;
  byId("choosing").hidden = !isAll && !isChoosing;
  byId("choice-heading").hidden = isAll;
  byId("adding").hidden = !isAll;
  showPhotos(board, isChoosing ? place : undefined);
  showSaving();

  const next = isChanging() ? undefined : whenShown;
  if (next) whenShown = undefined;
  next?.();
}

/**
 * Goes on once a change has been made, and the state shows it.
 * @param {Promise<unknown>} answer
 * @param {() => void} next
 */
async function after(answer, next) {
  tell([]);
  if (!(await answer)) return;
  whenShown = next;
  show();
}

/**
 * @param {string} verb
 * @param {object} details
 */
function act(verb, details = {}) {
  finishChanges();
  return send("do", { do: verb, ...shown, ...details });
}

/** Saves a movement or a caption that is under way, before anything else is done. */
function finishChanges() {
  framer.finish();
  finishCaption();
}

/**
 * Puts a photo at a place, or first asks what is to become of it where it is.
 * @param {string} place
 * @param {string} photo
 */
function choose(place, photo) {
  const places = edit()?.places.filter((other) => other.photo === photo && takesPhotos(other)) ?? [];
  if (places.some(({ name }) => name === place)) return;
  offer = { place, photo };
  if (places.length === 0) return settle("choose");
  show();
  byId("offer-words").focus();
  byId("offer").scrollIntoView({ block: "nearest" });
}

/** Carries out the choice that is on offer, or drops it. @param {"choose" | "share"} [verb] */
function settle(verb) {
  const chosen = offer;
  offer = undefined;
  show();
  if (isCardPicked()) focusPhoto(chosen?.photo);
  else byId("editor-title").focus();
  if (!chosen || !verb) return;
  after(act(verb, chosen), () => {
    const place = placeCalled(chosen.place);
    if (place) tell([`The photo is now on ${cardWords([place])}.`]);
  });
}

function removeOrRestore() {
  const photo = photoAt(shown.photo);
  if (!photo) return;
  const { name, is_unused, is_copy } = photo;
  after(act(is_unused ? "restore" : "remove"), () => {
    if (is_unused) return;
    if (!isCardPicked()) select({});
    tell([is_copy ? `Removed “${name}”.` : `“${name}” is left out. Its file is still in your folder.`]);
    byId("editor-title").focus();
  });
}

/**
 * Shows the card or the photo that a step changed, and says what was done.
 * @param {"undo" | "redo"} way
 */
function undoOrRedo(way) {
  finishChanges();
  if (!isChanging() && !state?.project.steps[way]) return;
  const pressed = /** @type {HTMLElement | null} */ (document.activeElement);
  after(send(way), () => {
    const step = state?.project.steps[way === "undo" ? "redo" : "undo"];
    if (!step) return;
    const place = placeCalled(step.place) ?? edit()?.places.find(({ photo }) => photo && photo === step.photo);
    const isShown = place ? place.name === shown.place : step.photo === shown.photo;
    if (!isShown) select(place ? selectionOf(place) : { photo: step.photo ?? undefined });
    const face = selection.face ?? place?.faces[0];
    reveal();
    if (face) showPicture(face);
    tell([`${way === "undo" ? "Undid" : "Redid"} ${step.name}${place ? `, on ${cardWords([place], 1)}` : ""}.`]);
    if (panel.contains(pressed)) (pressed?.checkVisibility() ? pressed : byId(way)).focus();
  });
}

/** @param {Picture} face */
function pick(face) {
  const place = edit()?.places.find(({ faces }) => faces.includes(face.id));
  tell([]);
  select(place ? selectionOf(place, face.id) : { place: "", face: face.id, title: nameOf(face) });
}

/**
 * Adds files to the photos, and says in the panel what became of them. A single photo goes on the
 * card that is picked, if `isForCard`.
 * @param {Brought[]} brought
 */
export async function addPhotos(brought, isForCard = false) {
  const place = isForCard && brought.length === 1 ? placeCalled(selection.place) : undefined;
  if (place && takesPhotos(place)) finishChanges();
  else select({});
  await upload(brought, selection.place);
}

/** Opens the picker, and adds what is chosen in it. */
export function pickPhotos() {
  select({});
  byId("photo-picker").click();
}

/**
 * Opens a photo in the panel, and moves the focus to a part of that.
 * @param {string} path
 * @param {"caption" | "framing" | "choice"} [part]
 */
export function openPhoto(path, part = "framing") {
  const place = edit()?.places.find(({ photo }) => photo === path);
  select(place ? selectionOf(place) : { photo: path });
  reveal();
  if (part === "choice" && isCardPicked()) return goToChoice();
  const id = { caption: "caption", framing: "stage", choice: "remove" }[part];
  byId(byId(id).checkVisibility() ? id : "editor-title").focus();
}

/** @param {KeyboardEvent} event */
function shortcut(event) {
  const { target: at, key, ctrlKey, metaKey, shiftKey } = event;
  if (!(at instanceof Element) || at.closest("dialog") || !byId("table").checkVisibility()) return;
  if (key === "Escape" && panel.contains(at)) escape();
  // A field has an undo of its own for what is being typed.
  const isInField = at.id === "caption" ? isTyping() : at.matches("textarea, [type=text], [type=search], [type=number]");
  const letter = key?.toLowerCase();
  if (!(ctrlKey || metaKey) || isInField || !["z", "y"].includes(letter)) return;
  event.preventDefault();
  undoOrRedo(letter === "y" || shiftKey ? "redo" : "undo");
}

/** Goes back: from a question to the photos, from a card's photo to the card, or from a photo to all. */
function escape() {
  if (offer) return settle();
  if (selection.photo) return showAll();
  if (selection.face) showPicture(selection.face);
}

const CLICKS = {
  "all-photos": showAll,
  "change-photo": goToChoice,
  add: pickPhotos,
  "add-here": () => byId("photo-picker").click(),
  "add-folder": () => byId("folder-picker").click(),
  "make-folder": () => after(send("folder"), () => byId("add").focus()),
  undo: () => undoOrRedo("undo"),
  redo: () => undoOrRedo("redo"),
  "turn-left": () => act("turn", { quarters: 3 }),
  "turn-right": () => act("turn", { quarters: 1 }),
  whole: () => act("whole"),
  automatic: () => act("automatic"),
  clear: () => after(act("clear"), () => byId("editor-title").focus()),
  remove: removeOrRestore,
  put: () => choose(target.value, shown.photo ?? ""),
  swap: () => settle("choose"),
  share: () => settle("share"),
  "no-offer": () => settle(),
};
for (const [id, handler] of Object.entries(CLICKS)) byId(id).addEventListener("click", handler);
for (const picker of panel.querySelectorAll("input")) {
  if (picker.type === "file") picker.addEventListener("change", () => picker.value && addPhotos(pickedFiles(picker), true));
}
document.addEventListener("keydown", shortcut);
addEventListener("pagehide", () => framer.finish());

enableCaption(showSaving);
enableChoosing((photo) => {
  if (selection.place) return choose(selection.place, photo);
  tell([]);
  select({ photo });
  byId("editor-title").focus();
});
enablePicking({
  onPick(face) {
    pick(face);
    reveal();
    byId("editor-title").focus();
  },
  onDrop(face, dataTransfer) {
    if (face) pick(face);
    const add = (/** @type {Brought[]} */ brought) => addPhotos(brought, Boolean(face));
    droppedFiles(dataTransfer).then(add, (/** @type {Error} */ why) => tell([], why.message));
  },
});
whenSending(show);
onState(show);
