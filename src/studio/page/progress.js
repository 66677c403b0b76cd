// Says what the page is waiting for, once the wait is long enough to notice.
import { isChanging } from "./changes.js";
import { byId, setText } from "./dom.js";
import { hostTrouble, isRulebook, state, updating } from "./state.js";

/** @import { Progress } from "./host.js" */

const TICK_MS = 100;
/** A wait of fewer ticks is not shown. */
const PATIENCE = 3;

const bar = /** @type {HTMLProgressElement} */ (byId("progress-bar"));
/** What the user has asked for and not yet got. @type {Set<{name: string}>} */
const tasks = new Set();
/** @type {Progress | null} */
let progress = null;
let ticks = 0;

/** @param {Progress | null} next */
export const setProgress = (next) => void (progress = next);

/**
 * @template T
 * @param {string} name what to call the wait, while cutdeck has no name for it
 * @param {Promise<T>} work
 */
export function waitFor(name, work) {
  const task = { name };
  tasks.add(task);
  return work.finally(() => tasks.delete(task));
}

function awaited() {
  const [task] = tasks;
  if (!state) return !hostTrouble && (task || document.body.dataset.screen === "opening") ? "Starting cutdeck" : "";
  if (progress || task) return progress?.stage ?? task.name;
  if (hostTrouble) return "";
  if (isChanging()) return updating();
  if (isRulebook()) return state.pending ? updating() : "";
  return state.pending ? "Making the sheets and rules" : "";
}

setInterval(() => {
  const name = awaited();
  ticks = name ? ticks + 1 : 0;
  bar.hidden = ticks < PATIENCE;
  setText(byId("stage-name"), bar.hidden ? "" : `${name}…`);
  if (progress?.total) bar.value = progress.done / progress.total;
  else bar.removeAttribute("value");
}, TICK_MS);
