// Makes a deck of a spreadsheet or a list, and says what became of its columns.
import { change } from "./changes.js";
import { button, byId, element, onClick } from "./dom.js";
import { openPanel } from "./panels.js";
import { showScreen } from "./screens.js";
import { begin, mayReplace, onDrop, pick } from "./starting.js";
import { state } from "./state.js";
import { attempt } from "./telling.js";

/** @import { Brought, ImportSummary } from "./host.js" */

const summaryBox = byId("summary");

/**
 * @param {Brought[]} files
 * @param {ImportSummary | undefined} summary
 */
function showSummary(files, summary) {
  if (!summary) return;
  const { headline, places, choices, other_sheets } = summary;
  const rows = places.flatMap(([place, columns]) => [element("dt", "", place), element("dd", "", columns)]);
  const notes = choices.map((choice) => element("p", "", choice));
  const sheets = other_sheets.map((sheet) => button(`Use “${sheet}” instead`, (pressed) => useSheet(pressed, files, sheet)));
  summaryBox.replaceChildren(element("h3", "", headline), element("dl", "", ...rows), ...notes, ...sheets);
  summaryBox.hidden = false;
  openPanel("options");
}

/**
 * @param {Element} pressed
 * @param {Brought[]} files
 * @param {string} sheet
 */
async function useSheet(pressed, files, sheet) {
  // The deck is only the file's, but photos may have been put on it since.
  if (state?.edit.photos.length && !(await mayReplace("all", "Replace my work"))) return;
  attempt(pressed, "Reading the sheet", async () => showSummary(files, (await change("/import", { sheet }, files)).summary));
}

/**
 * @param {Element} pressed
 * @param {Brought[]} files
 */
export async function importFiles(pressed, files) {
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
  const file = new Blob([/** @type {HTMLTextAreaElement} */ (byId("pasted")).value]);
  importFiles(event.submitter ?? byId("pasted"), [{ path: "My cards.txt", file }]);
});
