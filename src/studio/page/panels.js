// Which panel is open beside the table, or above it. The problems open over a tool, which is back when they are gone.
import { byId, onClick, setText } from "./dom.js";
import { focusFirst } from "./screens.js";
import { keepOverReload, roomy } from "./settings.js";
import { isRulebook } from "./state.js";

/**
 * @import { State } from "./state.js"
 * @typedef {"photos" | "options" | "downloads" | "work"} Tool
 */

const side = byId("side");
const count = byId("count");
const buttons = [...document.querySelectorAll("nav button")].filter((it) => it !== count).map((it) => /** @type {HTMLElement} */ (it));

/** Each is undefined until it has been chosen. @type {{tool?: Tool | "", problems?: boolean}} */
let wanted = {};
wanted = keepOverReload("panels", () => wanted) ?? {};
let hasProblems = false;
/** What had the focus before the panel took it. @type {Element | null} */
let opener = null;

/** Above the table, the problems would push the cards away, so there they wait to be opened. Nor may they move text that is being typed. */
const areProblemsShown = () => hasProblems && (wanted.problems ?? (roomy.matches && !wanted.tool && !isRulebook()));

/** Whether the panel has room that is the table's again once the problems are mended. */
export const isSideBorrowed = () => !wanted.tool && !isRulebook();

function show() {
  const isProblems = areProblemsShown();
  byId("problems").hidden = !isProblems;
  count.ariaExpanded = String(isProblems);
  let title = isProblems ? "Problems" : "";
  for (const button of buttons) {
    const isOpen = !isProblems && button.dataset.panel === wanted.tool;
    byId(`${button.dataset.panel}-panel`).hidden = !isOpen;
    button.ariaExpanded = String(isOpen);
    if (isOpen) title = button.textContent;
  }
  if (title !== byId("side-title").textContent) byId("side-scroller").scrollTop = 0;
  setText(byId("side-title"), title);
  side.hidden = !title;
}

/** @param {typeof wanted} next */
function open(next) {
  const hadFocus = side.contains(document.activeElement);
  if (!hadFocus) opener = document.activeElement;
  wanted = next;
  show();
  if (hadFocus && document.activeElement?.checkVisibility() && side.contains(document.activeElement)) return;
  if (roomy.matches) byId("side-scroller").scrollTop = 0;
  else side.scrollIntoView();
  byId("side-title").focus({ preventScroll: true });
}

function close() {
  const button = document.querySelector('nav [aria-expanded="true"]');
  wanted = { tool: "", problems: areProblemsShown() ? false : wanted.problems };
  show();
  focusFirst([opener?.closest("#table") ? opener : button]);
}

/** Opens a tool, and takes the focus there. @param {Tool} tool */
export const openPanel = (tool) => open({ tool, problems: wanted.problems && undefined });

export const openProblems = () => open({ ...wanted, problems: true });

/** Has a tool open beside a new deck, if there is room. @param {Tool | ""} tool */
export function suggestPanel(tool) {
  wanted = { tool: roomy.matches ? tool : "" };
  show();
}

/** @param {boolean} areAny */
export function setHasProblems(areAny) {
  hasProblems = areAny;
  if (!areAny && wanted.problems) wanted.problems = undefined;
  show();
}

/** @param {State} state */
export function showPanels({ project }) {
  if (project.rulebook && (wanted.tool ?? "photos") === "photos") suggestPanel("");
  if (wanted.tool !== undefined) return;
  if (project.keeping === "folder") suggestPanel("photos");
  else if (project.can_start) suggestPanel("options");
}

for (const button of buttons) {
  button.addEventListener("click", () => (button.ariaExpanded === "true" ? close() : openPanel(/** @type {Tool} */ (button.dataset.panel))));
}
onClick("count", () => hasProblems && (areProblemsShown() ? close() : openProblems()));
onClick("close-side", close);
onClick("to-downloads", () => openPanel("downloads"));
onClick("to-problems", openProblems);
roomy.addEventListener("change", () => {
  show();
  if (side.contains(document.activeElement)) document.activeElement?.scrollIntoView({ block: "center" });
});
