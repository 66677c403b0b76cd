// The controls' values, and whatever else a reload of this tab keeps.
import { byId } from "./dom.js";
import { isRulebook } from "./state.js";

/** @import { View } from "./state.js" */

export const controls = /** @type {HTMLFormElement} */ (byId("controls"));

/** Whether the table and a panel fit side by side. If not, the page scrolls as one. The style sheets have this size too. */
export const roomy = matchMedia("(width >= 56rem) and (height >= 34rem)");

/** @param {string} name */
export const control = (name) => /** @type {HTMLInputElement} */ (controls.elements.namedItem(name));

/** What the controls say now. */
export function settings() {
  return {
    view: /** @type {View | "hand"} */ (isRulebook() ? "rules" : control("view").value),
    search: control("search").value.trim(),
    onlyFaulty: !isRulebook() && control("faulty").checked,
    /** Pixels to a millimetre. */
    zoom: Number(control("zoom").value),
    hasGuides: control("guides").checked,
    sight: isRulebook() ? "full" : control("sight").value,
    /** 0 leaves it to the deck. */
    handSize: Math.floor(Number(control("size").value)),
    isLeftHanded: control("left").checked,
  };
}

/**
 * Saves what `current` gives when the page is left, and returns what was saved the last time.
 * @template T
 * @param {string} name
 * @param {() => T} current
 * @returns {T | undefined}
 */
export function keepOverReload(name, current) {
  try {
    const storage = sessionStorage;
    addEventListener("pagehide", () => storage.setItem(name, JSON.stringify(current())));
    return JSON.parse(storage.getItem(name) ?? "null") ?? undefined;
  } catch {
    // A browser that is set to block cookies refuses storage too.
    return undefined;
  }
}

/** A control that was left alone is left out, so that the hand's size goes on following the deck. */
const changedControls = () => [...new FormData(controls)].filter(([name, value]) => value !== control(name).defaultValue);

// Two cards then fit across a phone.
if (matchMedia("(pointer: coarse) and (width < 28rem)").matches) control("zoom").defaultValue = "2.4";
for (const [name, value] of keepOverReload("controls", changedControls) ?? []) {
  const input = control(name);
  if (input?.type === "checkbox") input.checked = true;
  else if (input) input.value = String(value);
}
controls.addEventListener("submit", (event) => event.preventDefault());
