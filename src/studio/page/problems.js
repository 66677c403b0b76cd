// The count of problems, and the panel that lists them.
import { button, byId, counted, element, part, redraw, setChildren, setText } from "./dom.js";
import { excerpt } from "./excerpt.js";
import { mend } from "./mends.js";
import { openProblems, setHasProblems } from "./panels.js";
import { SEVERITIES, findPicture, nameOf } from "./state.js";

/** @import { Picture, Problem, State } from "./state.js" */

/** How many of a problem's cards are linked at first, and how many more at each click on "more". */
const FIRST_LINKS = 6;
const MORE_LINKS = 60;

const panel = byId("problems");
const count = byId("count");
/** @type {Map<string, HTMLElement>} */
let items = new Map();

/**
 * As "2 errors, 1 note", or nothing if there are none.
 * @param {State} state
 */
export function tally({ counts }) {
  const found = SEVERITIES.filter((severity) => counts[severity] > 0);
  return found.map((severity) => counted(counts[severity], severity)).join(", ");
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
  const made = element("button", "", name);
  made.dataset.picture = id;
  made.ariaLabel = `Show ${name}`;
  return made;
}

/**
 * An edit above a problem changes its line number. The parts that do not show that are kept, with any selection in them.
 * @param {HTMLElement} within
 * @param {Problem} problem
 */
function showText(within, { severity, message, text, advice }) {
  const title = element("p", "title", element("strong", "", `${severity[0].toUpperCase()}${severity.slice(1)}:`), ` ${message}`);
  const all = [title, ...(advice ? [element("p", "advice", advice)] : []), ...excerpt(text ?? "")];
  const parts = all.map((made, index) => (made.isEqualNode(within.children.item(index)) ? within.children[index] : made));
  setChildren(within, parts);
}

/** @param {Problem} problem */
function itemFor(problem) {
  const item = items.get(problem.id) ?? element("li", "problem", element("div", "text"), element("div", "mends buttons"), element("div", "links"));
  item.tabIndex = -1;
  for (const severity of SEVERITIES) item.classList.toggle(severity, severity === problem.severity);
  showText(part(item, ".text"), problem);
  redraw(part(item, ".mends"), problem.mends, () => problem.mends.map((it) => button(it.label, (pressed) => mend(it, pressed))));
  showLinks(part(item, ".links"), problem.pictures);
  return item;
}

/**
 * Shows the count and the list. A problem that is as it was keeps its elements.
 * @param {State} state
 */
export function showProblems(state) {
  const worst = SEVERITIES.find((severity) => state.counts[severity] > 0);
  // A rulebook may still have things to check.
  setText(count, tally(state) || (state.project.rulebook ? "No errors" : "No problems"));
  count.className = worst ?? "clean";
  count.ariaDisabled = String(!worst);

  items = new Map(state.problems.map((problem) => [problem.id, itemFor(problem)]));
  setChildren(byId("problem-list"), [...items.values()]);
  const unlisted = SEVERITIES.reduce((sum, severity) => sum + state.counts[severity], 0) - state.problems.length;
  byId("unlisted").hidden = unlisted <= 0;
  setText(byId("unlisted"), `${unlisted} more will be listed as these are mended.`);

  setHasProblems(items.size > 0);
}

/**
 * Opens the panel at a picture's problems.
 * @param {Picture} picture
 */
export function showProblemsOf({ faults }) {
  openProblems();
  const sought = new Set(faults.map(({ problem }) => problem));
  for (const [id, item] of items) item.classList.toggle("sought", sought.has(id));
  const first = part(panel, ".sought, #unlisted");
  first.scrollIntoView({ block: "nearest" });
  first.focus({ preventScroll: true });
}
