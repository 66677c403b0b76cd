// The options: shows the project's choices, and changes one when its control is used.
import { caughtUp, change, isChanging } from "./changes.js";
import { byId, element, part, redraw, setText } from "./dom.js";
import { showResult, showSample } from "./result.js";
import { state } from "./state.js";
import { forgetRefusals, refuse } from "./telling.js";

/** @import { Choices, State, View } from "./state.js" */

const FAMILY = "family";
/** The editions that many decks have, in the order in which they are offered. @type {Record<string, {label: string, view: View}>} */
const KNOWN_EDITIONS = {
  "large-print": { label: "Large-print cards", view: "cards" },
  "low-ink": { label: "Low ink", view: "backs" },
  "ink-saver": { label: "No colour", view: "cards" },
};
/** Those that a rulebook's menu offers. */
const LANGUAGES = "bg ca cs da de el en es et fi fr hr hu is it lt lv nb nl pl pt ro ru sk sl sv tr uk".split(" ");
/** How long typing must pause before it is sent. */
const TYPING_MS = 400;

const form = /** @type {HTMLFormElement} */ (byId("choices"));
/** @param {string} name */
const field = (name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));
/** The field that is being typed in, which a state must not overwrite. @type {HTMLInputElement | undefined} */
let typedIn;
let typingTimer = 0;

/** A tag that the browser does not know stands for itself. @param {string} tag */
function languageName(tag) {
  try {
    return new Intl.DisplayNames("en", { type: "language" }).of(tag) ?? tag;
  } catch {
    return tag;
  }
}

/**
 * The deck's editions and any others that were asked for, in the order in which they apply.
 * @param {State} state
 */
function editionsOf({ deck, project }) {
  const own = deck?.editions ?? [];
  const others = project.choices.editions.filter((name) => !own.some((edition) => edition.name === name));
  const all = [...own, ...others.map((name) => ({ name, description: "" }))];
  return all.sort((one, other) => Number(other.name === FAMILY) - Number(one.name === FAMILY));
}

/** @param {{name: string, description: string}} edition */
function editionChoice({ name, description }) {
  const { label, view } = KNOWN_EDITIONS[name] ?? {};
  const box = Object.assign(element("input", ""), { type: "checkbox", name: "editions", value: name });
  const words = label ?? name.replace(/^./, (first) => first.toUpperCase()).replaceAll("-", " ");
  const choice = element("label", "choice", box, element("span", "", `${words} `, element("small", "", description)));
  choice.dataset.view = view ?? "cards";
  return choice;
}

/** @param {State} state */
function showEditions(state) {
  const all = editionsOf(state);
  const family = all.find(({ name }) => name === FAMILY);
  byId("wording").hidden = !family;
  setText(byId("family-about"), family?.description ?? "");

  const known = Object.keys(KNOWN_EDITIONS).flatMap((name) => all.filter((edition) => edition.name === name));
  const offered = [...new Set([...known, ...all])].filter((edition) => edition !== family);
  redraw(byId("editions"), offered, () => offered.map(editionChoice));
  const chosen = state.project.choices.editions;
  field("wording").value = chosen.includes(FAMILY) ? FAMILY : "original";
  for (const box of byId("editions").querySelectorAll("input")) box.checked = chosen.includes(box.value);
}

/**
 * A value that the command or a saved project gave joins a menu that lacks it.
 * @param {string} name
 * @param {string} value
 */
function showValue(name, value) {
  const control = form.elements.namedItem(name);
  if (control instanceof HTMLSelectElement && ![...control.options].some((option) => option.value === value)) {
    control.add(new Option({ rules_size: `${value} point`, language: languageName(value) }[name] ?? value, value));
  }
  if (control !== typedIn && field(name).value !== value) field(name).value = value;
}

/** @param {State} state */
export function showOptions(state) {
  showSample();
  // A state from before the last change would make a control jump back.
  if (isChanging()) return;
  const { choices } = state.project;
  for (const name of /** @type {const} */ (["title", "paper", "sides", "flip", "copies", "rules_size", "rules_colors"])) {
    showValue(name, String(choices[name] ?? ""));
  }
  const [page] = state.deck?.rules ?? [];
  showValue("orientation", choices.orientation ?? (page && page.width > page.height ? "landscape" : "portrait"));
  showValue("language", choices.language ?? state.deck?.language ?? "en");
  if (choices.title === null) field("title").placeholder = state.deck?.name ?? "";
  field("keep_back").checked = choices.keep_back;
  byId("keep-back").hidden = !choices.keep_back && state.edit.photos.length === 0;
  byId("flip").hidden = choices.sides === "fold" || choices.sides === "none";
  showEditions(state);
}

/**
 * What a control now asks for.
 * @param {HTMLInputElement} control
 * @param {State} state
 * @returns {Partial<Choices>}
 */
function choiceOf({ name, value, checked }, state) {
  if (name === "wording" || name === "editions") {
    const ticked = [field("wording").value, ...new FormData(form).getAll("editions")];
    return { editions: editionsOf(state).map((edition) => edition.name).filter((edition) => ticked.includes(edition)) };
  }
  if (name === "keep_back") return { keep_back: checked };
  return { [name]: name === "copies" || name === "rules_size" ? Number(value) : value };
}

/** @param {HTMLInputElement} control */
async function choose(control) {
  clearTimeout(typingTimer);
  if (!state) return;
  const setting = /** @type {HTMLElement} */ (control.closest("[data-view]"));
  forgetRefusals(form);
  try {
    if (!control.validity.valid) throw new Error("Type a whole number, 1 or more.");
    await showResult(setting, change("/choose", choiceOf(control, state)));
  } catch (why) {
    refuse(setting, /** @type {Error} */ (why).message);
  }
  showOptions(await caughtUp());
}

/** Takes the focus to the control of a choice. @param {keyof Choices} name */
export function focusOption(name) {
  const controls = [...form.querySelectorAll(`[name="${name}"]`)];
  const control = controls.find((it) => it.matches(":checked")) ?? controls[0] ?? part(form, "input");
  /** @type {HTMLElement} */ (control).focus();
  control.scrollIntoView({ block: "center" });
}

const languages = LANGUAGES.map((tag) => new Option(languageName(tag), tag));
field("language").append(...languages.sort((one, other) => one.text.localeCompare(other.text)));
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", (event) => {
  const control = /** @type {HTMLInputElement} */ (event.target);
  if (control.type !== "text" && control.type !== "number") return void choose(control);
  typedIn = control;
  clearTimeout(typingTimer);
  if (control.validity.valid) typingTimer = window.setTimeout(() => choose(control), TYPING_MS);
});
form.addEventListener("change", ({ target }) => {
  if (!typedIn || target !== typedIn) return;
  choose(typedIn);
  typedIn = undefined;
});
form.addEventListener("focusout", () => (typedIn = undefined));
