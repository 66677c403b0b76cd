// Makes a deck of a spreadsheet or a list, and says what became of its columns.
import { change } from "./changes.js";
import { button, byId, element, onClick } from "./dom.js";
import { openPanel } from "./panels.js";
import { areRules, openRules } from "./rulebook.js";
import { showScreen } from "./screens.js";
import { begin, mayReplace, onDrop, pick } from "./starting.js";
import { state } from "./state.js";
import { attempt, refuse } from "./telling.js";

/** @import { Brought, ImportSummary } from "./host.js" */

/** Parts the front of a typed flash card from its back. */
const DASH = /\s+[-–—]+\s+(?=\S)/;

const summaryBox = byId("summary");

/**
 * @param {Brought[]} files
 * @param {ImportSummary | undefined} summary
 * @param {string[]} [known] all the file's sheets, once one has been chosen
 */
function showSummary(files, summary, known) {
  if (!summary) return;
  const { headline, places, choices, part, other_sheets } = summary;
  const all = known ?? [...new Set([...(part ? [part] : []), ...other_sheets])];
  const rows = places.flatMap(([place, columns]) => [element("dt", "", place), element("dd", "", columns)]);
  const notes = choices.map((choice) => element("p", "", choice));
  const others = all.filter((sheet) => sheet !== part);
  const sheets = others.map((sheet) => button(`Use “${sheet}” instead`, (pressed) => useSheet(pressed, files, sheet, all)));
  summaryBox.replaceChildren(element("h3", "", part ? `${headline}, “${part}”` : headline), element("dl", "", ...rows), ...notes, ...sheets);
  summaryBox.hidden = false;
  openPanel("options");
}

/**
 * @param {Element} pressed
 * @param {Brought[]} files
 * @param {string} sheet
 * @param {string[]} all
 */
async function useSheet(pressed, files, sheet, all) {
  // The deck is only the file's, but photos may have been put on it since.
  if (state?.edit.photos.length && !(await mayReplace("all", "Replace my work"))) return;
  attempt(pressed, "Reading the sheet", async () => showSummary(files, (await change("/import", { sheet }, files)).summary, all));
}

/**
 * @param {Element} pressed
 * @param {Brought[]} files
 */
export async function importFiles(pressed, files) {
  if (areRules(files)) return openRules(pressed, files);
  /** @type {ImportSummary | undefined} */
  let summary;
  await begin(pressed, { replaces: "all", name: "Reading the list", tool: "options" }, async () => {
    ({ summary } = await change("/import", {}, files));
  });
  showSummary(files, summary);
}

onClick("leave-list", () => showScreen("gallery"));
onClick("pick-list", (pressed) => pick("list-files", (files) => importFiles(pressed, files)));
onClick("pick-list-folder", (pressed) => pick("list-folder", (files) => importFiles(pressed, files)));
onDrop("list", () => byId("pick-list"), importFiles);
byId("pasting").addEventListener("submit", (event) => {
  event.preventDefault();
  const pressed = event.submitter ?? byId("pasted");
  const lines = /** @type {HTMLTextAreaElement} */ (byId("pasted")).value.split("\n").filter((line) => line.trim());
  const whole = lines.filter((line) => !DASH.test(line));
  // Cells that are pasted from a spreadsheet come with tabs.
  const hasBacks = whole.length <= lines.length / 2 && !lines.some((line) => line.includes("\t"));
  if (hasBacks && whole.length > 0) {
    return refuse(pressed, `“${whole[0]}” has no back. Put one after a dash, with a space on each side of the dash.`);
  }
  const file = new Blob([lines.map((line) => (hasBacks ? line.trim().replace(DASH, "\t") : line)).join("\n")]);
  importFiles(pressed, [{ path: "My cards.txt", file }]);
});
