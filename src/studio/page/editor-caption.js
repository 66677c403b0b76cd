// The caption's field, which is saved as it is typed. One spell of typing is one step to undo.
import { byId } from "./dom.js";
import { edit, send } from "./editor-saving.js";
import { hostTrouble, onState } from "./state.js";

/**
 * @import { Photo } from "./editor-saving.js"
 * @typedef {{photo: string, place?: string, text: string, typing: number}} Draft
 */

const PAUSE_MS = 500;
/** A reload may come before the last letters are saved, so the tab keeps them until they are. */
const DRAFT_KEY = "cutdeck-caption";

const field = /** @type {HTMLInputElement} */ (byId("caption"));
/** What the field is for. @type {{photo: string, place?: string}} */
let subject = { photo: "" };
/** The number of this spell of typing, or 0 between spells. */
let typing = 0;
/** What has been typed, until cutdeck has it. @type {Draft | undefined} */
let draft = storedDraft();
/** @type {Draft | undefined} */
let sent;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let timer;

function storedDraft() {
  try {
    return JSON.parse(sessionStorage.getItem(DRAFT_KEY) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/** @param {Draft | undefined} next */
function setDraft(next) {
  draft = next;
  try {
    if (next) sessionStorage.setItem(DRAFT_KEY, JSON.stringify(next));
    else sessionStorage.removeItem(DRAFT_KEY);
  } catch {
    // Without storage, the save on leaving the page has to do.
  }
}

async function save() {
  clearTimeout(timer);
  timer = undefined;
  if (!draft || draft === sent) return;
  const own = (sent = draft);
  const answer = await send("do", { do: "caption", ...own });
  if (!answer && hostTrouble) sent = undefined;
  else if (draft === own) setDraft(undefined);
}

/** Whether the field holds words that have not been handed on. */
export const hasUnsentCaption = () => Boolean(draft) && draft !== sent;

/** Whether Ctrl-Z is for the field's own undo. */
export const isTyping = () => typing > 0;

/** Saves what has been typed, and ends the spell. */
export function finishCaption() {
  typing = 0;
  save();
}

/**
 * @param {Photo} photo
 * @param {string | undefined} place
 */
export function showCaption({ path, caption }, place) {
  if (path !== subject.photo) finishCaption();
  subject = { photo: path, place };
  field.maxLength = edit()?.longest_caption ?? 0;
  if (draft?.photo === path) field.value = draft.text;
  else if (!typing) field.value = caption;
}

/** @param {() => void} onInput */
export function enableCaption(onInput) {
  field.addEventListener("input", () => {
    typing ||= Date.now();
    setDraft({ ...subject, text: field.value, typing });
    clearTimeout(timer);
    timer = setTimeout(save, PAUSE_MS);
    onInput();
  });
  field.addEventListener("change", finishCaption);
  field.addEventListener("blur", finishCaption);
  document.addEventListener("visibilitychange", save);
  addEventListener("pagehide", save);

  // What was typed before a reload, or while cutdeck was away.
  onState(({ edit: { photos } }) => {
    if (!draft || timer) return;
    if (photos.some(({ path }) => path === draft?.photo)) save();
    else setDraft(undefined);
  });
}
