// Which screen the page shows, and where the focus goes when what had it is taken away.
import { byId } from "./dom.js";
import { keepOverReload } from "./settings.js";
import { state } from "./state.js";

/**
 * @import { State } from "./state.js"
 * @typedef {"opening" | "gallery" | "list" | "cards" | "asking" | "rulebook" | "workspace"} Screen
 */

const { dataset } = document.body;
let wasStarted = false;

// The page is written to open at the gallery, which needs no state. A reload of the workspace waits for its own.
if (keepOverReload("screen", () => dataset.screen) === "workspace") dataset.screen = "opening";

/** Focuses the first of these that can be seen. @param {Iterable<Element | null | undefined>} candidates */
export function focusFirst(candidates) {
  const first = [...candidates].find((it) => it?.checkVisibility());
  if (first instanceof HTMLElement) first.focus();
}

/** @param {Screen} screen */
export function showScreen(screen) {
  if (dataset.screen === screen) return;
  // The browser's Back button then leads to the gallery, and not out of the page.
  if (dataset.screen === "gallery" && !history.state && state?.project.can_start !== false) history.pushState("begun", "");
  dataset.screen = screen;
  for (const told of document.querySelectorAll(".sheet .told")) told.remove();
  scrollTo(0, 0);
  focusFirst(document.querySelectorAll("h1"));
}

addEventListener("popstate", () => {
  if (state?.project.can_start !== false) showScreen(history.state && state?.project.is_started ? "workspace" : "gallery");
});

/** Goes to the workspace when a deck comes, and to the gallery when it goes. @param {State} state */
export function followProject({ project }) {
  const screen = project.is_started ? "workspace" : "gallery";
  document.body.classList.toggle("has-rulebook", project.rulebook !== null);
  if (dataset.screen === "opening") dataset.screen = screen;
  // Someone who has begun on something of their own is not taken away from it.
  else if (project.is_started !== wasStarted && (dataset.screen === "gallery" || dataset.screen === "workspace")) showScreen(screen);
  wasStarted = project.is_started;
}

/**
 * If `change` removes or hides what has the focus, gives that to the nearest thing that is left.
 * @param {() => void} change
 */
export function keepingFocus(change) {
  const focused = document.activeElement;
  const around = [focused?.closest(".problem"), focused?.closest("details")?.querySelector("summary")];
  const isOnTable = byId("table").contains(focused);
  change();
  const now = document.activeElement;
  if (!focused || focused === document.body || (now !== document.body && now?.checkVisibility())) return;
  if (isOnTable) byId("table").focus({ preventScroll: true });
  else focusFirst([...around, byId("side-title"), ...document.querySelectorAll("h1")]);
}
