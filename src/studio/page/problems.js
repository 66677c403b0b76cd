// The count of problems, and the panel that lists them.
import { byId, counted, element, part, redraw, setChildren, setText } from "./dom.js";
import { excerpt, showCarets } from "./excerpt.js";
import { keepOverReload } from "./settings.js";
import { SEVERITIES, findPicture, nameOf } from "./state.js";

/** @import { Picture, Problem, State } from "./state.js" */

/** How many of a problem's cards are linked at first, and how many more at each click on "more". */
const FIRST_LINKS = 6;
const MORE_LINKS = 60;
/** Below the table, the panel would cover cards, so there it waits to be opened. */
const isBesideTable = matchMedia("(width >= 56rem)");

const panel = byId("problems");
const count = /** @type {HTMLButtonElement} */ (byId("count"));
/** @type {Map<string, HTMLElement>} */
let items = new Map();
/** Undefined until the reader has opened or folded the panel. @type {boolean | undefined} */
let wantsPanel = keepOverReload("panel", () => wantsPanel ?? null) ?? undefined;

/**
 * As "2 errors, 1 note", or nothing if there are none.
 * @param {State} state
 */
export function tally({ counts }) {
  const found = SEVERITIES.filter((severity) => counts[severity] > 0);
  return found.map((severity) => counted(counts[severity], severity)).join(", ");
}

function showPanel() {
  const wasHidden = panel.hidden;
  panel.hidden = items.size === 0 || !(wantsPanel ?? isBesideTable.matches);
  count.ariaExpanded = String(!panel.hidden);
  if (wasHidden) panel.querySelectorAll("pre").forEach(showCarets);
}

/** @param {boolean} isOpen */
function setOpen(isOpen) {
  wantsPanel = isOpen;
  showPanel();
}

/**
 * A button for each of the first few pictures, which page.js follows, and one for more.
 * @param {HTMLElement} links
 * @param {string[]} ids
 */
function showLinks(links, ids) {
  const limit = Number(links.dataset.limit ?? FIRST_LINKS);
  const pictures = ids.flatMap((id) => findPicture(id)?.picture ?? []);
  const named = pictures.slice(0, limit).map((picture) => ({ id: picture.id, name: nameOf(picture) }));
  const rest = pictures.length - named.length;
  redraw(links, [named, rest], () => {
    const buttons = named.map(link);
    if (rest > 0) buttons.push(element("button", "more", `${rest} more…`));
    return buttons;
  });
  links.onclick = ({ target }) => {
    if (!(target instanceof Element && target.matches(".more"))) return;
    links.dataset.limit = String(limit + MORE_LINKS);
    showLinks(links, ids);
    /** @type {HTMLElement} */ (links.children[limit]).focus();
  };
}

/** @param {{id: string, name: string}} picture */
function link({ id, name }) {
  const button = element("button", "", name);
  button.dataset.picture = id;
  button.ariaLabel = `Show ${name}`;
  return button;
}

/**
 * An edit above a problem changes its line number. The parts that do not show that are kept, with any selection in them.
 * @param {HTMLElement} within
 * @param {string} text
 */
function showText(within, text) {
  const parts = excerpt(text).map((made, index) => (made.isEqualNode(within.children.item(index)) ? within.children[index] : made));
  setChildren(within, parts);
}

/** @param {Problem} problem */
function itemFor(problem) {
  const item = items.get(problem.id) ?? element("li", "problem", element("div", "text"), element("div", "links"));
  item.tabIndex = -1;
  for (const severity of SEVERITIES) item.classList.toggle(severity, severity === problem.severity);
  showText(part(item, ".text"), problem.text ?? problem.message);
  showLinks(part(item, ".links"), problem.pictures);
  return item;
}

/**
 * Shows the count and the list. A problem that is as it was keeps its elements.
 * @param {State} state
 */
export function showProblems(state) {
  const worst = SEVERITIES.find((severity) => state.counts[severity] > 0);
  setText(count, tally(state) || "No problems");
  count.className = worst ?? "clean";
  count.disabled = !worst;

  const sources = new Set(panel.querySelectorAll("pre"));
  items = new Map(state.problems.map((problem) => [problem.id, itemFor(problem)]));
  setChildren(byId("problem-list"), [...items.values()]);
  const unlisted = SEVERITIES.reduce((sum, severity) => sum + state.counts[severity], 0) - state.problems.length;
  byId("unlisted").hidden = unlisted <= 0;
  setText(byId("unlisted"), `${unlisted} more will be listed as these are mended.`);

  showPanel();
  for (const source of panel.querySelectorAll("pre")) {
    if (!sources.has(source)) showCarets(source);
  }
}

/**
 * Opens the panel at a picture's problems.
 * @param {Picture} picture
 */
export function showProblemsOf({ faults }) {
  setOpen(true);
  const sought = new Set(faults.map(({ problem }) => problem));
  for (const [id, item] of items) item.classList.toggle("sought", sought.has(id));
  const first = part(panel, ".sought, #unlisted");
  first.scrollIntoView({ block: "nearest" });
  first.focus({ preventScroll: true });
}

count.addEventListener("click", () => setOpen(Boolean(panel.hidden)));
byId("fold").addEventListener("click", () => {
  setOpen(false);
  count.focus();
});
isBesideTable.addEventListener("change", showPanel);
