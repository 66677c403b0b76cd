// Does what a control asks, and says just after it what came of that.
import { allSent } from "./changes.js";
import { element } from "./dom.js";
import { get } from "./host.js";
import { waitFor } from "./progress.js";
import { onState } from "./state.js";

/** The controls whose work is under way. @type {WeakSet<Element>} */
const working = new WeakSet();

/** The controls that have given a file since the last change. @type {Set<Element>} */
const haveGiven = new Set();
let writes = 0;

/** @param {Element} control */
const anchorOf = (control) => control.closest(".buttons") ?? control;

/** @param {Element} control */
function removeMessage(control) {
  const next = anchorOf(control).nextElementSibling;
  if (next?.matches(".told")) next.remove();
}

// After a change, a file that was downloaded must not seem to have it.
onState(({ project }) => {
  if (project.writes === writes) return;
  writes = project.writes;
  haveGiven.forEach(removeMessage);
  haveGiven.clear();
});

/**
 * Puts a message after a control or its row of buttons, in place of the last one.
 * @param {Element} control
 * @param {HTMLElement} message
 */
function place(control, message) {
  removeMessage(control);
  anchorOf(control).after(message);
}

/**
 * @param {Element} control
 * @param {string} why
 */
export function refuse(control, why) {
  const message = element("p", "told refusal", why);
  message.role = "alert";
  place(control, message);
  message.scrollIntoView({ block: "nearest" });
}

/** For when their cause has gone. @param {ParentNode} within */
export function forgetRefusals(within = document) {
  for (const message of within.querySelectorAll(".told.refusal")) message.remove();
}

/**
 * A second press does nothing until the work of the first is done.
 * @param {Element} control
 * @param {string} name what to call the wait
 * @param {() => Promise<string[] | void>} work gives what to tell the user, or fails with the reason
 */
export async function attempt(control, name, work) {
  if (working.has(control)) return;
  working.add(control);
  const message = element("p", "told");
  message.ariaLive = "polite";
  place(control, message);
  try {
    message.textContent = (await waitFor(name, work()))?.filter(Boolean).join("\n") ?? "";
  } catch (why) {
    refuse(control, /** @type {Error} */ (why).message);
  }
  working.delete(control);
}

/**
 * Hands one of cutdeck's files to the browser.
 * @param {Element} control
 * @param {string} address
 * @param {string} name
 */
export function download(control, address, name) {
  return attempt(control, `Making ${name}`, async () => {
    await allSent();
    const { blob, remarks } = await get(address);
    const link = Object.assign(element("a", ""), { href: URL.createObjectURL(blob), download: name });
    link.click();
    haveGiven.add(control);
    // The browser may first ask where to put it.
    setTimeout(() => URL.revokeObjectURL(link.href), 600_000);
    return [`Look for ${name} in your downloads.`, ...remarks];
  });
}
