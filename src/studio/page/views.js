// Shows the view that the controls ask for.
import { byId, counted, onClick, setText } from "./dom.js";
import { discardHand, showHand } from "./hand.js";
import { find } from "./search.js";
import { control, controls, settings } from "./settings.js";
import { findPicture, isRulebook, state } from "./state.js";
import { reveal, showPictures } from "./table.js";

/** @import { Deck, State, View } from "./state.js" */

const NOUNS = { cards: "card", backs: "back", sheets: "sheet", rules: "rules page" };

/** Why the pictures may not match the files, or nothing if they do. */
function trouble() {
  if (isRulebook()) return state?.counts.error ? "The pages may be out of date until the errors are mended." : "";
  if (state?.stale && state.deck) return "Out of date: the deck cannot be read, so these are the last cards that could.";
  if (state?.deck && state.counts.error > 0 && settings().view === "rules") return "The rules may be out of date until the errors are mended.";
  return "";
}

/**
 * @param {string} status
 * @param {string} whyEmpty shown in place of the pictures, if there are none
 */
function showStatus(status, whyEmpty) {
  setText(byId("status"), status);
  setText(byId("nothing"), whyEmpty);
  byId("nothing").hidden = !whyEmpty;
}

/**
 * @param {Deck} deck
 * @param {View} view
 */
function showTable(deck, view) {
  const { search, onlyFaulty } = settings();
  const found = find(deck, view, { search, onlyFaulty });
  const noun = isRulebook() ? "page" : NOUNS[view];
  let whyEmpty = "";
  if (deck[view].length === 0 && state?.pending) whyEmpty = "Laying out the pages…";
  else if (deck[view].length === 0) whyEmpty = `There are no ${noun}s to show.`;
  else if (found.length === 0 && search) whyEmpty = `No ${onlyFaulty ? "faulty " : ""}${noun} matches “${search}”.`;
  else if (found.length === 0) whyEmpty = `No ${noun} is faulty.`;
  const kind = view === "cards" ? "different card" : noun;
  showStatus(`Showing ${found.length.toLocaleString("en")} of ${counted(deck[view].length, kind)}.`, whyEmpty);
  showPictures(JSON.stringify([view, search, onlyFaulty]), found);
}

export function showView() {
  const { view, hasGuides, sight } = settings();
  const deck = state?.deck ?? null;
  const isHand = view === "hand";
  const hasCards = view === "cards" || view === "backs";
  document.body.classList.toggle("guides", hasGuides);
  document.body.style.setProperty("--sight", sight === "full" ? "none" : `url(#${sight})`);
  byId("key").hidden = !hasGuides || !hasCards;
  byId("web-rules").hidden = view !== "rules" || !deck?.html;
  byId("guides").hidden = !hasCards;
  byId("filters").hidden = isHand;
  byId("dealing").hidden = !isHand;
  setText(byId("trouble"), trouble());

  if (isHand || !deck) showPictures("", []);
  const { size, total } = showHand(isHand ? deck : null);
  const lack = isRulebook() ? "no pages to show until the rules" : "no cards to show until the deck";
  if (!deck) showStatus("", state ? `There are ${lack} can be read. The problems say why.` : "");
  else if (!isHand) showTable(deck, view);
  else showStatus(`A hand of ${size} from ${counted(total, "card")}.`, total > 0 ? "" : "No card of this deck is dealt.");
}

/** @param {State} state */
export function showSights(state) {
  for (const { name, matrix } of state.sights) {
    const rows = matrix.map((row) => `${row.join(" ")} 0 0`);
    byId(name).firstElementChild?.setAttribute("values", `${rows.join(" ")} 0 0 0 1 0`);
  }
}

/**
 * Goes to a picture in its own view, and lifts the filters if they hide it.
 * @param {string} id
 */
export function goTo(id) {
  const found = findPicture(id);
  if (!found) return;
  control("view").value = found.view;
  showView();
  if (reveal(id)) return;
  control("search").value = "";
  control("faulty").checked = false;
  showView();
  reveal(id);
}

controls.addEventListener("input", showView);
onClick("deal", () => {
  discardHand();
  showView();
});
onClick("show-controls", (button) => (button.ariaExpanded = String(button.ariaExpanded !== "true")));
const resizing = new ResizeObserver(() => settings().view === "hand" && showView());
for (const other of [byId("view-bar"), byId("side")]) resizing.observe(other);
addEventListener("resize", () => settings().view === "hand" && showView());
