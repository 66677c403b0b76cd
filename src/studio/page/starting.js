// What every way of starting shares: it waits for cutdeck, asks before work is lost, and ends in the workspace.
import { caughtUp, change } from "./changes.js";
import { byId, setText } from "./dom.js";
import { droppedFiles, pickedFiles } from "./editor-files.js";
import { openProblems, suggestPanel } from "./panels.js";
import { waitFor } from "./progress.js";
import { showScreen } from "./screens.js";
import { control } from "./settings.js";
import { state, updating } from "./state.js";
import { attempt, refuse } from "./telling.js";
import { showView } from "./views.js";

/**
 * @import { Brought } from "./host.js"
 * @import { Tool } from "./panels.js"
 * @import { Project } from "./state.js"
 */

const dialog = /** @type {HTMLDialogElement} */ (byId("losing"));

/**
 * Whether the user goes on, once offered to save. Nothing is asked if nothing would be lost.
 * @param {"deck" | "all"} replaced
 * @param {string} verb the button that goes on
 */
export async function mayReplace(replaced, verb) {
  const { project } = await waitFor(updating(), caughtUp());
  if (!project.has_own_files || (replaced === "deck" && !hasOwnDeck(project))) return true;
  let lost = replaced === "deck" ? "The cards that you made from your own file" : "The photos and cards that you have here";
  if (project.rulebook) lost = "The rules that you have here, and your changes to them,";
  setText(byId("loss"), `${lost} will be removed. If you save the project, you can open it again later.`);
  setText(byId("lose"), verb);
  dialog.querySelector(".told")?.remove();
  dialog.returnValue = "";
  dialog.showModal();
  await new Promise((closed) => dialog.addEventListener("close", closed, { once: true }));
  return dialog.returnValue === "lose";
}

/** @param {Project} project */
const hasOwnDeck = (project) => project.is_started && project.choices.deck === null;

/**
 * @param {Element} pressed where to say why it failed
 * @param {{replaces: "deck" | "all" | "nothing", name: string, tool: Tool | ""}} start what to call the wait, and any tool to begin with
 * @param {() => Promise<unknown>} work gives false if it has started nothing
 * @returns {Promise<boolean>} whether the new deck is shown
 */
export async function begin(pressed, { replaces, name, tool }, work) {
  const screen = /** @type {import("./screens.js").Screen} */ (document.body.dataset.screen);
  if (replaces !== "nothing" && !(await mayReplace(replaces, "Replace my work"))) return false;
  // The first state may have brought earlier work on screen.
  showScreen(screen);
  let isBegun = false;
  await attempt(pressed, name, async () => {
    if ((await work()) === false) return;
    byId("summary").hidden = true;
    control("view").value = "cards";
    control("search").value = "";
    control("faulty").checked = false;
    suggestPanel(tool);
    const { counts, project } = await caughtUp();
    // A start that could not be built may have been taken back.
    if (!project.is_started) return;
    showScreen("workspace");
    showView();
    if (counts.error > 0) openProblems();
    isBegun = true;
  });
  return isBegun;
}

/** Starting the game that is open would bring back its family wording. @param {string | undefined} deck */
export const turnTo = async (deck) => state?.project.choices.deck === deck || change("/start", { deck });

/**
 * Opens a picker.
 * @param {string} id of its input
 * @param {(files: Brought[]) => void} take
 */
export function pick(id, take) {
  const input = /** @type {HTMLInputElement} */ (byId(id));
  input.onchange = () => input.files?.length && take(pickedFiles(input));
  input.click();
}

/**
 * Takes files that are dropped anywhere on a screen.
 * @param {string} screen
 * @param {(event: DragEvent) => HTMLElement | undefined} targetOf the part that they would go to, if they are to be taken
 * @param {(target: HTMLElement, files: Brought[]) => void} take
 */
export function onDrop(screen, targetOf, take) {
  /** @type {HTMLElement | undefined} */
  let marked;
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    document.addEventListener(type, (event) => {
      if (document.body.dataset.screen !== screen || !event.dataTransfer?.types.includes("Files")) return;
      marked?.classList.remove("dropping");
      const target = (marked = targetOf(event));
      if (!target) return;
      event.preventDefault();
      target.classList.toggle("dropping", type === "dragover");
      if (type === "drop") droppedFiles(event.dataTransfer).then((files) => take(target, files), (why) => refuse(target, why.message));
    });
  }
}
