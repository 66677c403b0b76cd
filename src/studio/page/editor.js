// The panel in which the picked card's photo is chosen, framed, turned and captioned.
import { change, isChanging } from "./changes.js";
import { byId, setText } from "./dom.js";
import { panel } from "./editor-panel.js";
import { Framer } from "./editor-framer.js";
import { cardsOf, enableChoosing, listed, showPhotos } from "./editor-photos.js";
import { addressOf, edit } from "./editor-saving.js";
import { enablePicking } from "./picking.js";
import { findPicture, nameOf, onState, state as whole } from "./state.js";

/** @import { Edit, Photo, Place } from "./editor-saving.js" */
/** @import { Picture } from "./state.js" */

const caption = /** @type {HTMLInputElement} */ (byId("caption"));
const fileInput = /** @type {HTMLInputElement} */ (byId("file"));
const framer = new Framer((crop) => act("frame", { crop }));

/** The face that was picked, and its place. A face's id may change with its photo, so the place counts. */
let picked = { face: "", title: "", place: "" };
/** The place and the photo that the controls show, which is what a change is made to. */
let shown = { place: "", photo: "" };
let isTyping = false;

/**
 * @param {Edit} state
 * @param {Place | undefined} place
 */
function about({ places }, place) {
  if (!picked.face) return "Pick a card or a back to choose its picture, or drop a photo on it.";
  if (!place) return "This has no picture that a photo can replace.";
  if (place.sheet) return `This is a drawing from ${place.sheet}. Move that file out of the folder to use a photo.`;
  const alike = places.filter((other) => other === place || (other.photo && other.photo === place.photo));
  const own = place.is_back ? "the back" : picked.title;
  const all = cardsOf(alike);
  const others = all.filter((name) => name !== own);
  if (all.length > 1) return `This picture is ${others.length < all.length ? "also " : ""}on ${listed(others)}, and changes there too.`;
  return place.is_back ? "This picture is on every card with this back." : "No other card has this picture.";
}

/**
 * @param {Place} place
 * @param {Photo | undefined} photo
 */
function showFraming(place, photo) {
  byId("framing").hidden = !photo || !place.window;
  shown = { place: place.name, photo: photo?.path ?? "" };
  if (!photo || !place.window) return;
  framer.show(place.window, addressOf(photo, "large"));
  byId("whole").ariaPressed = String(photo.framing === "whole");
  byId("automatic").ariaPressed = String(photo.framing === "automatic");
  if (!isTyping) caption.value = photo.caption;
}

/** @param {Edit} state */
function showSteps({ places }) {
  if (!whole) return;
  const { steps, folder, writes } = whole.project;
  for (const way of /** @type {const} */ (["undo", "redo"])) {
    const button = byId(way);
    const step = steps[way];
    const cards = listed(cardsOf(places.filter(({ name }) => name === step?.place)));
    // A disabled button would lose the focus.
    button.ariaDisabled = String(!step);
    button.title = step ? `${button.textContent} ${step.name}: ${cards}` : "";
  }
  const rest = `${writes > 0 ? "Saved" : "Each change is saved"} in the folder “${folder}”.`;
  setText(byId("saved"), isChanging() ? "Saving…" : rest);
}

function show() {
  const state = edit();
  panel.hidden = !state;
  if (!state) return;
  const place = state.places.find(({ name }) => name === picked.place);
  const face = findPicture(picked.face)?.picture;
  if (face) picked.title = nameOf(face);
  setText(byId("editor-title"), picked.title || "Pictures");
  setText(byId("about"), about(state, place));
  showSteps(state);
  caption.maxLength = state.longest_caption;

  byId("choosing").hidden = !place || place.sheet !== null;
  if (!place) {
    byId("framing").hidden = true;
    return;
  }
  showPhotos(state, place);
  byId("clear").ariaDisabled = String(!place.can_clear);
  // A state from before the last change would make the photo jump back.
  if (place.name !== shown.place || !(isChanging() || framer.isBusy)) {
    showFraming(place, state.photos.find(({ path }) => path === place.photo));
  }
}

/** @param {string} why */
const refuse = (why) => setText(byId("refusal"), why && `Nothing was changed: ${why}`);

/**
 * @param {string} verb
 * @param {object} [details]
 * @param {import("./host.js").Brought[]} [files]
 */
async function send(verb, details, files) {
  const answer = change(`/edit/${verb}`, details, files);
  refuse("");
  show();
  await answer.catch((/** @type {Error} */ why) => refuse(why.message));
  show();
}

/**
 * @param {string} verb
 * @param {object} details
 */
function act(verb, details = {}) {
  finishChanges();
  send("do", { do: verb, ...shown, ...details });
}

/** Saves a movement or a caption that is under way, before anything else is done. */
function finishChanges() {
  framer.finish();
  if (!isTyping) return;
  isTyping = false;
  act("caption", { text: caption.value });
}

/** @param {File[]} files */
function add(files) {
  const mostBytes = edit()?.most_bytes ?? 0;
  const [file] = files;
  if (!file) return;
  finishChanges();
  if (!picked.place) refuse("drop the photo on a card that has a picture.");
  else if (files.length > 1) refuse("a card takes one photo. To add many, copy them into the folder.");
  else if (file.size > mostBytes) refuse(`${file.name} is over the limit of ${mostBytes >> 20} MB.`);
  else send("add", { place: picked.place }, [{ path: file.name, file }]);
}

/** @param {"undo" | "redo"} way */
function undoOrRedo(way) {
  finishChanges();
  if (isChanging() || whole?.project.steps[way]) send(way);
}

/** @param {Picture} face */
function pick(face) {
  finishChanges();
  const place = edit()?.places.find(({ faces }) => faces.includes(face.id));
  picked = { face: face.id, title: nameOf(face), place: place?.name ?? "" };
  refuse("");
  show();
}

/** @param {KeyboardEvent} event */
function shortcut(event) {
  const key = event.key.toLowerCase();
  if (key === "escape" && event.target instanceof Node && panel.contains(event.target)) {
    const card = /** @type {HTMLElement | null} */ (document.querySelector("figure.picked .paper"));
    (card ?? byId("table")).focus();
  }
  // A field has an undo of its own for what is being typed.
  const isInField = event.target instanceof Element && event.target.matches("[type=search], [type=number]");
  if (!(event.ctrlKey || event.metaKey) || isInField || isTyping || !["z", "y"].includes(key)) return;
  event.preventDefault();
  undoOrRedo(key === "y" || event.shiftKey ? "redo" : "undo");
}

const CLICKS = {
  undo: () => undoOrRedo("undo"),
  redo: () => undoOrRedo("redo"),
  "turn-left": () => act("turn", { quarters: 3 }),
  "turn-right": () => act("turn", { quarters: 1 }),
  whole: () => act("whole"),
  automatic: () => act("automatic"),
  clear: () => byId("clear").ariaDisabled === "false" && act("clear"),
  add: () => fileInput.click(),
};
for (const [id, handler] of Object.entries(CLICKS)) byId(id).addEventListener("click", handler);

caption.addEventListener("input", () => (isTyping = true));
caption.addEventListener("change", finishChanges);
caption.addEventListener("blur", finishChanges);
fileInput.addEventListener("change", () => {
  add([...(fileInput.files ?? [])]);
  fileInput.value = "";
});
panel.addEventListener("dragover", (event) => {
  event.preventDefault();
  panel.classList.add("dropping");
});
panel.addEventListener("dragleave", () => panel.classList.remove("dropping"));
panel.addEventListener("drop", (event) => {
  event.preventDefault();
  panel.classList.remove("dropping");
  add([...(event.dataTransfer?.files ?? [])]);
});
document.addEventListener("keydown", shortcut);

enableChoosing((photo) => act("choose", { photo }));
enablePicking({
  onPick(face) {
    pick(face);
    panel.scrollTop = 0;
    byId("editor-title").focus();
  },
  onDrop(face, files) {
    pick(face);
    add(files);
  },
});
onState(show);
