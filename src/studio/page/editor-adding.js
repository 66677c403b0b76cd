// Sends the photos among the files that the user brings, and tells what became of them all.
import { counted } from "./dom.js";
import { reveal } from "./editor-panel.js";
import { edit, send, showTold, tell } from "./editor-saving.js";
import { listed } from "./editor-words.js";
import { state } from "./state.js";

/** @import { Brought } from "./host.js" */

/** What systems leave in folders, of which nobody needs to hear. */
const CLUTTER = /(^|\/)(\.|thumbs\.db$|desktop\.ini$)/i;
const SETTINGS = /(^|\/)art\.toml$/i;

/** @param {Brought[]} files */
const namesOf = (files) => listed(files.map(({ path }) => `“${path.split("/").at(-1)}”`));

/**
 * The files to send, and a line on each kind that is not sent.
 * @param {Brought[]} brought
 */
function sorted(brought) {
  const { extensions = [], most_bytes = 0 } = edit() ?? {};
  /** @type {Record<"photos" | "settings" | "others" | "large", Brought[]>} */
  const kinds = { photos: [], settings: [], others: [], large: [] };
  for (const one of brought.filter(({ path }) => !CLUTTER.test(path))) {
    const isPhoto = extensions.includes(one.path.split(".").at(-1)?.toLowerCase() ?? "");
    if (!isPhoto && !SETTINGS.test(one.path)) kinds.others.push(one);
    else if (one.file.size > most_bytes) kinds.large.push(one);
    else kinds[isPhoto ? "photos" : "settings"].push(one);
  }
  const { photos, settings, others, large } = kinds;
  const remarks = [];
  if (others.length > 0) remarks.push(`Not ${others.length > 1 ? "pictures" : "a picture"}, so not added: ${namesOf(others)}.`);
  if (large.length > 0) remarks.push(`Over the limit of ${most_bytes >> 20} MB, so not added: ${namesOf(large)}.`);
  return { photos, settings, remarks };
}

/**
 * Adds files to the photos. Gives whether any was sent and taken.
 * @param {Brought[]} brought
 * @param {string} [place] where a single photo is to go
 */
export async function upload(brought, place) {
  const { photos, settings, remarks } = sorted(brought);
  reveal();
  if (photos.length === 0) {
    tell(remarks, "There was no photo to add.");
    showTold();
    return false;
  }
  if (state?.project.lacks_folder && !(await send("folder"))) return false;
  const sending = send("add", { place }, [...photos, ...settings]);
  tell([`Adding ${counted(photos.length, "photo")}…`]);
  const answer = await sending;
  if (!answer) return false;
  tell([...answer, ...remarks]);
  showTold();
  return true;
}
