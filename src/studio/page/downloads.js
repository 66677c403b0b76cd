// The files to download, how to print them, and the commands that give the same.
import { button, byId, element, onClick, part, redraw, setChildren, setText } from "./dom.js";
import { isRulebook, state } from "./state.js";
import { download } from "./telling.js";

/** @import { Download, State } from "./state.js" */

/** How many files of each group are shown before the rest are unfolded. */
const SHOWN = { cards: Infinity, rules: 2, extras: 2 };

/** Each file's row, which keeps its focus and its message from one state to the next. @type {Map<string, HTMLElement>} */
const rows = new Map();

/** @param {Download} file */
function rowFor({ name, url, title, about }) {
  const row = rows.get(name) ?? element("li", "", button("", (pressed) => download(pressed, url, name)));
  rows.set(name, row);
  redraw(part(row, "button"), [title, about], () => [`${title} `, element("small", "", about ? `${name}, ${about}` : name)]);
  return row;
}

/** @param {Download[]} files */
function showFiles(files) {
  for (const [group, shown] of Object.entries(isRulebook() ? { ...SHOWN, rules: Infinity } : SHOWN)) {
    const section = byId(`group-${group}`);
    const all = files.filter((file) => file.group === group).map(rowFor);
    const [first, rest] = section.querySelectorAll("ul");
    section.hidden = all.length === 0;
    setChildren(first, all.slice(0, shown));
    if (!rest) continue;
    setChildren(rest, all.slice(shown));
    part(section, "details").hidden = all.length <= shown;
  }
}

/**
 * @param {Download[]} files
 * @param {State["project"]} project
 */
function showCommands(files, project) {
  byId("save-first").hidden = !project.is_needed;
  const commands = [...new Set([project.command, ...files.map(({ command }) => command)])];
  const namesOf = (/** @type {string} */ command) => files.filter((file) => file.command === command).map(({ name }) => name);
  const entries = commands.map((command) => [namesOf(command).join(", "), command]);
  redraw(byId("command-list"), entries, () => entries.flatMap(([names, command]) => [element("dt", "", names), element("dd", "", command)]));
}

/** @param {State} state */
export function showDownloads({ deck, counts, project }) {
  const files = deck?.downloads ?? [];
  byId("downloads").hidden = files.length === 0;
  byId("no-downloads").hidden = files.length > 0;
  byId("to-problems").hidden = counts.error === 0;
  setText(byId("why-no-downloads"), counts.error > 0 ? "Mend the errors, and the files to print will be here." : "The files to print are not ready yet.");

  showFiles(files);
  const steps = deck?.steps ?? [];
  byId("printing").hidden = steps.length === 0;
  redraw(byId("steps"), steps, () => steps.map((step) => element("li", "", step)));
  showCommands(files, project);
}

onClick("download-all", (pressed) => state?.deck && download(pressed, "/all.zip", state.deck.zip_name));
