// Starts on another game's rules, and shows what reading them found.
import { change } from "./changes.js";
import { byId, counted, element, onClick, part, redraw, setText } from "./dom.js";
import { pasted, showText } from "./rulebook-text.js";
import { showScreen } from "./screens.js";
import { begin, onDrop, pick } from "./starting.js";
import { isRulebook } from "./state.js";

/**
 * @import { Brought } from "./host.js"
 * @import { State } from "./state.js"
 */

/** Files that may be rules. Of these, only a PDF may be cards too. cutdeck says what to do with those that it cannot read. */
const DOCUMENT = /\.(pdf|docx?|odt|rtf|html?|md|markdown)$/i;

/** Whether they are documents, apart from any folder that came with them. @param {Brought[]} files */
export function areDocuments(files) {
  const loose = files.filter(({ path }) => !path.includes("/"));
  return loose.length > 0 && loose.every(({ path }) => DOCUMENT.test(path));
}

/**
 * @param {Element} pressed
 * @param {Brought[]} files
 * @param {{is_pasted?: boolean}} [details]
 */
export function openRules(pressed, files, details = {}) {
  return begin(pressed, { replaces: "all", name: "Reading the rules", tool: "" }, () => change("/rulebook/read", details, files));
}

/** @param {State} state */
export function showRulebook(state) {
  showText(state);
  const { file = "", text, findings = [] } = state.project.rulebook ?? {};
  for (const id of ["proofread", "rules-text", "writing"]) byId(id).hidden = text === null;
  byId("followed").hidden = text !== null;
  setText(byId("followed"), `Proofread “${file}” in your own editor. The pages follow each time that you save it.`);

  const box = byId("findings");
  box.hidden = findings.length === 0;
  setText(part(box, "summary"), `${counted(findings.length, "thing")} to check in “${file}”`);
  redraw(part(box, "ul"), findings, () => findings.map((finding) => element("li", "", finding)));
}

onClick("leave-rulebook", () => showScreen("gallery"));
onClick("pick-rules", (pressed) => pick("rules-files", (files) => openRules(pressed, files)));
onClick("pick-rules-folder", (pressed) => pick("rules-folder", (files) => openRules(pressed, files)));
onDrop("rulebook", () => byId("pick-rules"), openRules);
// There are no cards for a dropped file to be a photo on.
onDrop("workspace", () => (isRulebook() ? byId("manuscript-title") : undefined), openRules);
byId("pasting-rules").addEventListener("submit", async (event) => {
  event.preventDefault();
  const text = pasted.value;
  const isBegun = await openRules(event.submitter ?? pasted, [{ path: "Pasted rules", file: new Blob([text]) }], { is_pasted: true });
  if (isBegun && pasted.value === text) pasted.value = "";
});
