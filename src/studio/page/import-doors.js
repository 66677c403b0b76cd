// The ways by which the user's own files come in. The way that was taken says what they are, or else the page asks.
import { ask } from "./asking.js";
import { button, byId, element, onClick, setText } from "./dom.js";
import { makePairs, startImport } from "./importing.js";
import { areDocuments, openRules } from "./rulebook.js";
import { showScreen } from "./screens.js";
import { onDrop, pick } from "./starting.js";
import { refuse } from "./telling.js";

/** @import { Brought } from "./host.js" */

/** Parts the front of a typed flash card from its back. */
const DASH = /\s+[-–—]+\s+(?=\S)/;

/** The one that is chosen on the screen for finished cards. @type {Brought | undefined} */
let deckList;

/** @param {Brought} [list] */
function setDeckList(list) {
  deckList = list;
  setText(byId("deck-list-name"), list ? `“${list.path}” will be used. Now choose the cards.` : "");
  byId("drop-deck-list").hidden = !list;
}

/**
 * Takes finished cards. A text file that is picked out with them is their deck list.
 * @param {Element} pressed
 * @param {Brought[]} brought
 */
export function bringCards(pressed, brought) {
  // A list that was chosen on an earlier visit is not in sight.
  if (document.body.dataset.screen !== "cards") setDeckList();
  const texts = brought.filter(({ path }) => /^[^/]*\.txt$/i.test(path));
  if (texts.length === 1) setDeckList(texts[0]);
  const files = brought.filter((file) => file !== deckList);
  if (files.length > 0) startImport(pressed, { files, door: "cards", answers: {}, list: deckList });
  else showScreen("cards");
}

/**
 * Takes files that came by no way for rules or for finished cards.
 * @param {Element} pressed
 * @param {Brought[]} files
 * @param {"list" | "page"} door
 */
export function bringFiles(pressed, files, door) {
  if (!areDocuments(files)) startImport(pressed, { files, door, answers: {} });
  else if (files.some(({ path }) => /^[^/]*\.pdf$/i.test(path))) askWhatPdfIs(files);
  else openRules(pressed, files);
}

/**
 * @param {Element} pressed
 * @param {Brought[]} files none, to play with those that are here
 */
export function bringPhotos(pressed, files) {
  if (areDocuments(files)) bringFiles(pressed, files, "page");
  else makePairs(pressed, { files, door: "page", answers: {} });
}

/** @param {Brought[]} files */
function askWhatPdfIs(files) {
  /** @type {(door: string, name: string, about: string, take: (pressed: Element) => void) => Element} */
  const way = (door, name, about, take) => {
    const tile = button("", take);
    tile.className = "tile";
    tile.append(...[...byId(door).querySelectorAll("img")].map((it) => it.cloneNode()), element("strong", "", name), " ", element("span", "", about));
    return element("li", "", tile);
  };
  const cards = way("from-cards", "Cards to print", "Put them on sheets for my paper", (pressed) => startImport(pressed, { files, door: "cards", answers: {} }));
  const rules = way("from-rules", "Rules to read", "Make them large print", (pressed) => openRules(pressed, files));
  const name = files.length === 1 ? `“${files[0].path}”` : "A PDF";
  ask("Cards or rules?", `${name} could be either.`, element("ul", "tiles kinds", cards, rules));
}

/** @type {(pressed: Element, files: Brought[]) => void} */
const bringList = (pressed, files) => bringFiles(pressed, files, "list");

onClick("leave-list", () => showScreen("gallery"));
onClick("pick-list", (pressed) => pick("list-files", (files) => bringList(pressed, files)));
onClick("pick-list-folder", (pressed) => pick("list-folder", (files) => bringList(pressed, files)));
onDrop("list", () => byId("pick-list"), bringList);
byId("pasting").addEventListener("submit", (event) => {
  event.preventDefault();
  const pressed = event.submitter ?? byId("pasted");
  const lines = /** @type {HTMLTextAreaElement} */ (byId("pasted")).value.split("\n").filter((line) => line.trim());
  const whole = lines.filter((line) => !DASH.test(line));
  // Cells that are pasted from a spreadsheet come with tabs.
  const hasBacks = whole.length <= lines.length / 2 && !lines.some((line) => line.includes("\t"));
  if (hasBacks && whole.length > 0) {
    return refuse(pressed, `“${whole[0]}” has no back. Put one after a dash, with a space on each side of the dash.`);
  }
  const file = new Blob([lines.map((line) => (hasBacks ? line.trim().replace(DASH, "\t") : line)).join("\n")]);
  // The dashes have said which kind it is.
  startImport(pressed, { files: [{ path: "My cards.txt", file }], door: "list", answers: hasBacks ? { as: "flash" } : {} });
});

onClick("leave-cards", () => showScreen("gallery"));
onClick("pick-cards", (pressed) => pick("cards-files", (files) => bringCards(pressed, files)));
onClick("pick-cards-folder", (pressed) => pick("cards-folder", (files) => bringCards(pressed, files)));
onClick("pick-deck-list", () => pick("deck-list-file", ([list]) => setDeckList(list)));
onClick("drop-deck-list", () => {
  byId("pick-deck-list").focus();
  setDeckList();
});
onDrop("cards", () => byId("pick-cards"), bringCards);
onDrop("asking", () => byId("asked-about"), (target, files) => bringFiles(target, files, "page"));
