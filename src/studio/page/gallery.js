// The gallery of ways to start. Its tiles are in page.html, so that they show before cutdeck is running.
import { byId, onClick, setText } from "./dom.js";
import { bringCards, bringFiles, bringPhotos } from "./import-doors.js";
import { areDocuments, openRules } from "./rulebook.js";
import { showScreen } from "./screens.js";
import { begin, onDrop, pick, turnTo } from "./starting.js";
import { state } from "./state.js";
import { openProject } from "./work.js";

/**
 * @import { Brought } from "./host.js"
 * @import { State } from "./state.js"
 */

/** @param {State} state */
export function showGallery({ project, deck }) {
  byId("to-gallery").hidden = !project.can_start;
  byId("resume").hidden = !project.is_started;
  setText(byId("resume"), `Back to ${deck?.name ?? "my work"}`);
}

for (const tile of document.querySelectorAll("button")) {
  const { deck } = tile.dataset;
  if (deck) tile.addEventListener("click", () => begin(tile, { replaces: "deck", name: "Making the cards", tool: "options" }, () => turnTo(deck)));
}
onClick("from-photos", (tile) => (state?.edit.photos.length ? bringPhotos(tile, []) : pick("photo-files", (files) => bringPhotos(tile, files))));
onClick("from-list", () => showScreen("list"));
onClick("from-cards", () => showScreen("cards"));
onClick("from-rules", () => showScreen("rulebook"));
onClick("from-project", (tile) => pick("project-file", (files) => openProject(tile, files)));
onClick("to-gallery", () => showScreen("gallery"));
onClick("resume", () => showScreen("workspace"));

/** @type {Record<string, (tile: HTMLElement, files: Brought[]) => void>} */
const DROPS = {
  "from-photos": bringPhotos,
  "from-list": (tile, files) => bringFiles(tile, files, "list"),
  "from-cards": bringCards,
  "from-rules": openRules,
  "from-project": (tile, files) => (areDocuments(files) ? bringFiles(tile, files, "page") : openProject(tile, files)),
};

/** Takes what is dropped beside the tiles. @type {(typeof DROPS)[string]} */
function takeAnything(target, files) {
  if (files.length === 1 && /\.zip$/i.test(files[0].path)) openProject(target, files);
  else bringFiles(target, files, "page");
}

onDrop(
  "gallery",
  ({ target }) => byId((target instanceof Element && target.closest(".own .tile")?.id) || "own"),
  (target, files) => (DROPS[target.id] ?? takeAnything)(target, files),
);
