// The box that holds a rulebook's text. What is typed stays in it until cutdeck has it, whatever else happens.
import { change } from "./changes.js";
import { byId, onClick, part, setText } from "./dom.js";
import { showPageAt } from "./rulebook-place.js";
import { showScreen } from "./screens.js";
import { keepOverReload } from "./settings.js";
import { refuse } from "./telling.js";

/** @import { State } from "./state.js" */

/** How long typing must pause before it is sent, and how long it may go on without that. */
const PAUSE_MS = 300;
const LONGEST_MS = 3000;

const box = /** @type {HTMLTextAreaElement} */ (byId("rules-text"));
const untaken = byId("untaken");
/** The box on the screen where rules are started. */
export const pasted = /** @type {HTMLTextAreaElement} */ (byId("pasted-rules"));

/** What the text was read from. */
let file = "";
/** Whether the box has been typed in since it was filled, and whether cutdeck lacks any of that. */
let isEdited = false;
let isUnsent = false;
let unanswered = 0;
/** A state has the text that was last sent once it counts this many writes in this run. */
let awaited = { run: "", writes: 0 };
let timer = 0;
/** When typing that is still to be sent began. @type {number | undefined} */
let since;

async function send() {
  clearTimeout(timer);
  since = undefined;
  if (!isUnsent) return;
  const text = box.value;
  unanswered += 1;
  try {
    awaited.writes = (await change("/rulebook/write", { file }, [{ path: "rules.md", file: new Blob([text]) }])).writes;
    isUnsent = box.value !== text || unanswered > 1;
    showUntaken("");
  } catch (why) {
    showUntaken(`Your last changes are only in this box, and not in the pages. ${/** @type {Error} */ (why).message}`);
  }
  unanswered -= 1;
}

/** @param {string} why */
function showUntaken(why) {
  if (!why && untaken.contains(document.activeElement)) box.focus();
  untaken.hidden = !why;
  setText(part(untaken, "p"), why);
}

/** Texts do not queue up behind a slow build. */
function sendSoon() {
  clearTimeout(timer);
  since ??= performance.now();
  const wait = unanswered === 0 && performance.now() - since > LONGEST_MS ? 0 : PAUSE_MS;
  timer = window.setTimeout(() => (unanswered > 0 ? sendSoon() : send()), wait);
}

/** Offers the typed text as a new start, since the rules that it belongs to have gone. */
function rescue() {
  pasted.value = [pasted.value, box.value].filter(Boolean).join("\n\n");
  isUnsent = isEdited = false;
  showUntaken("");
  showScreen("rulebook");
  refuse(pasted, "cutdeck no longer has the rules that you were changing, so here is your text. Press “Make large print” to go on with it.");
}

/** @param {State} state */
export function showText({ run, pending, project, deck }) {
  const { rulebook, keeping, writes } = project;
  const isNewRun = run !== awaited.run;
  if (isNewRun) awaited = { run, writes: 0 };
  // What was kept only in memory went with the run before.
  isUnsent ||= isNewRun && isEdited && keeping !== "browser";
  if (isUnsent && (rulebook?.file !== file || rulebook.text === null)) rescue();
  // In a browser a new run may follow from this very text, which is then not sent again unasked.
  else if (isNewRun && (untaken.hidden || keeping !== "browser")) send();

  box.lang = deck?.language ?? "";
  if (isUnsent || writes < awaited.writes) return;
  file = rulebook?.file ?? "";
  // A text box has only line feeds.
  const text = rulebook?.text?.replace(/\r\n?/g, "\n") ?? "";
  if (box.value !== text) {
    box.value = text;
    box.setSelectionRange(0, 0);
    box.scrollTop = 0;
    isEdited = false;
  } else if (!pending && document.activeElement === box) {
    // The table is given its new pages after this.
    queueMicrotask(() => showPageAt(box));
  }
}

/** Selects a line, counted from 1. @param {number} number */
export function goToLine(number) {
  const lines = box.value.split("\n").slice(0, number);
  const end = lines.join("\n").length;
  // The browser scrolls to a caret when the box takes the focus, but not to a selection.
  const start = end - (lines.at(-1)?.length ?? 0);
  box.setSelectionRange(start, start);
  box.focus();
  box.setSelectionRange(start, end);
}

const kept = keepOverReload("rulebook", () => ({ file, typed: isUnsent ? box.value : null, pasted: pasted.value }));
pasted.value = kept?.pasted ?? "";
if (typeof kept?.typed === "string") {
  [file, box.value] = [kept.file, kept.typed];
  isEdited = isUnsent = true;
}

// A file with a NUL in it is refused as no text. Markdown reads one as this mark.
for (const typedIn of [box, pasted]) {
  typedIn.addEventListener("input", () => {
    if (typedIn.value.includes("\0")) typedIn.value = typedIn.value.replaceAll("\0", "\uFFFD");
  });
}
box.addEventListener("input", () => {
  isEdited = isUnsent = true;
  sendSoon();
});
// Whatever is pressed next, such as a download, then has the text.
box.addEventListener("blur", send);
for (const type of ["click", "keyup"]) box.addEventListener(type, () => isUnsent || showPageAt(box));
document.addEventListener("visibilitychange", send);
addEventListener("beforeunload", (event) => {
  if (isUnsent) event.preventDefault();
});
onClick("send-again", send);
