// Says where the work is kept, and saves, opens and forgets it.
import { caughtUp, change } from "./changes.js";
import { byId, onClick, setText } from "./dom.js";
import { begin, mayReplace, pick } from "./starting.js";
import { hostTrouble, state } from "./state.js";
import { attempt, download, refuse } from "./telling.js";

/**
 * @import { Brought } from "./host.js"
 * @import { Project, State } from "./state.js"
 */

/** @param {Project} project */
function whereKept({ keeping, folder }) {
  if (keeping === "browser") {
    return hostTrouble || "In this browser, on this device, and nowhere else. It is here when you come back, unless the window is a private one or the browser’s data is cleared.";
  }
  if (keeping === "folder") return `Changes to the photos are saved at once in the folder “${folder}”. The options last only until cutdeck stops.`;
  const untouched = folder ? `The folder “${folder}” is not changed.` : "Nothing is written to your computer.";
  return `What you do in this page lasts only until cutdeck stops. ${untouched}`;
}

/** @param {State} state */
export function showWork({ project }) {
  setText(byId("keeping"), whereKept(project));
  byId("unkept").hidden = project.keeping !== "memory" || !project.has_own_files;
  byId("open-project").hidden = !project.can_start || project.folder !== null;
}

/**
 * @param {Element} pressed
 * @param {Brought[]} files
 */
export function openProject(pressed, files) {
  if (files.length !== 1) refuse(pressed, "A saved project is one ZIP file. Choose that file, without unpacking it.");
  else begin(pressed, { replaces: "all", name: "Opening the project", tool: "options" }, () => change("/open", {}, files));
}

for (const button of document.querySelectorAll("[data-saves]")) {
  button.addEventListener("click", async () => {
    // The file must have the last change, and its name, unless cutdeck cannot catch up.
    if (!hostTrouble) await caughtUp();
    if (state) download(button, "/project.zip", state.project.saved_name);
  });
}
onClick("open-project", (pressed) => pick("project-file", (files) => openProject(pressed, files)));
onClick("forget", async (pressed) => {
  if (!(await mayReplace("all", "Forget my work"))) return;
  await attempt(pressed, "Forgetting the work", async () => {
    await change("/forget");
    const { project } = await caughtUp();
    return project.is_started ? ["What you did in this page is forgotten."] : [];
  });
});
