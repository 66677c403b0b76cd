// The gallery of ways to start. Its tiles are in page.html, so that they show before cutdeck is running.
import { change } from "./changes.js";
import { byId, onClick, setText } from "./dom.js";
import { upload } from "./editor-adding.js";
import { importFiles } from "./importing.js";
import { openPanel } from "./panels.js";
import { areRules, openRules } from "./rulebook.js";
import { showScreen } from "./screens.js";
import { begin, onDrop, pick } from "./starting.js";
import { state } from "./state.js";
import { openProject } from "./work.js";

/**
 * @import { Brought } from "./host.js"
 * @import { State } from "./state.js"
 */

/** Starting the game that is open would bring back its family wording. @param {string | undefined} deck */
const turnTo = async (deck) => state?.project.choices.deck === deck || change("/start", { deck });

/** @param {Brought[]} files none, to play with those that are here */
async function startWithPhotos(files) {
  const isBegun = await begin(byId("from-photos"), { replaces: "deck", name: "Adding the photos", tool: "photos" }, async () => {
    if (files.length > 0 && !(await upload(files))) throw new Error(byId("refusal").textContent);
    await turnTo("memory");
  });
  // The panel says what became of the files.
  if (isBegun) openPanel("photos");
}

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
onClick("from-photos", () => (state?.edit.photos.length ? startWithPhotos([]) : pick("photo-files", startWithPhotos)));
onClick("from-list", () => showScreen("list"));
onClick("from-rules", () => showScreen("rulebook"));
onClick("from-project", (tile) => pick("project-file", (files) => openProject(tile, files)));
onClick("to-gallery", () => showScreen("gallery"));
onClick("resume", () => showScreen("workspace"));

/** @type {Record<string, (tile: HTMLElement, files: Brought[]) => void>} */
const DROPS = { "from-photos": (_, files) => startWithPhotos(files), "from-list": importFiles, "from-rules": openRules, "from-project": openProject };
onDrop(
  "gallery",
  ({ target }) => byId((target instanceof Element && target.closest(".own .tile")?.id) || "from-photos"),
  (tile, files) => (areRules(files) ? openRules(byId("from-rules"), files) : DROPS[tile.id](tile, files)),
);
