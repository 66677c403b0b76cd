// The preview page: shows the view that the controls ask for, and joins the table to the problems.
import { byId, counted, element, redraw, setText } from "./dom.js";
import "./editor.js";
import { discardHand, showHand } from "./hand.js";
import { pictureAt } from "./picking.js";
import { showProblems, showProblemsOf, tally } from "./problems.js";
import { find } from "./search.js";
import { control, controls, settings } from "./settings.js";
import { findPicture, follow, hostTrouble, onState, state } from "./state.js";
import { reveal, showPictures } from "./table.js";

/** @import { Deck, Download, State, View } from "./state.js" */

const NOUNS = { cards: "card", backs: "back", sheets: "sheet", rules: "rules page" };

/** Why the pictures may not match the files, or nothing if they do. */
function trouble() {
  if (hostTrouble) return hostTrouble;
  if (state?.stale && state.deck) return "Out of date: the deck cannot be read, so these are the last cards that could.";
  if (state?.deck && state.counts.error > 0 && settings().view === "rules") return "The rules may be out of date until the errors are mended.";
  return "";
}

function showTrouble() {
  setText(byId("trouble"), trouble());
  const name = state?.deck?.name ?? "cutdeck preview";
  const news = hostTrouble ? "stopped" : state && tally(state);
  setText(byId("name"), name);
  document.title = news ? `(${news}) ${name}` : name;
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
  const noun = NOUNS[view];
  let whyEmpty = "";
  if (deck[view].length === 0 && state?.pending) whyEmpty = "Laying out the pages…";
  else if (deck[view].length === 0) whyEmpty = `There are no ${noun}s to show.`;
  else if (found.length === 0 && search) whyEmpty = `No ${onlyFaulty ? "faulty " : ""}${noun} matches “${search}”.`;
  else if (found.length === 0) whyEmpty = `No ${noun} is faulty.`;
  showStatus(`Showing ${found.length.toLocaleString("en")} of ${counted(deck[view].length, noun)}.`, whyEmpty);
  showPictures(JSON.stringify([view, search, onlyFaulty]), found);
}

function showView() {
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
  showTrouble();

  if (isHand || !deck) showPictures("", []);
  const { size, total } = showHand(isHand ? deck : null);
  if (!deck) showStatus("", state ? "There are no cards to show until the deck can be read. The problems say why." : "");
  else if (!isHand) showTable(deck, view);
  else showStatus(`A hand of ${size} from ${counted(total, "card")}.`, total > 0 ? "" : "No card of this deck is dealt.");
}

/** @param {Download} download */
function downloadItem({ name, url, about }) {
  const link = element("a", "", name, element("small", "", about ?? ""));
  link.href = url;
  link.download = name;
  return element("li", "", link);
}

/** @param {State} state */
function showState(state) {
  for (const { name, matrix } of state.sights) {
    const rows = matrix.map((row) => `${row.join(" ")} 0 0`);
    byId(name).firstElementChild?.setAttribute("values", `${rows.join(" ")} 0 0 0 1 0`);
  }
  const downloads = state.deck?.downloads ?? [];
  const none = state.counts.error > 0 ? "Mend the errors, and the PDFs will be here." : "There are no PDFs yet.";
  redraw(byId("downloads"), [downloads, none], () => (downloads.length > 0 ? downloads.map(downloadItem) : [element("li", "none", none)]));
  showProblems(state);
  showView();
}

/**
 * Goes to a picture in its own view, and lifts the filters if they hide it.
 * @param {string} id
 */
function goTo(id) {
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
byId("deal").addEventListener("click", () => {
  discardHand();
  showView();
});
byId("show-controls").addEventListener("click", () => {
  const button = byId("show-controls");
  button.ariaExpanded = String(button.ariaExpanded !== "true");
});
byId("problems").addEventListener("click", ({ target }) => {
  if (target instanceof HTMLElement && target.dataset.picture) goTo(target.dataset.picture);
});
byId("table").addEventListener("click", ({ target }) => {
  const picture = target instanceof Element && target.matches(".badge") && pictureAt(target);
  if (picture) showProblemsOf(picture);
});
new ResizeObserver(() => {
  if (settings().view === "hand") showView();
}).observe(byId("table"));

onState(showState);
follow(showTrouble, () => {});
