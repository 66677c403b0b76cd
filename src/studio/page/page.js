// The studio's page: hands each state to its parts, and joins them to each other.
import { byId, onClick, setText } from "./dom.js";
import { showDownloads } from "./downloads.js";
import "./editor.js";
import { showGallery } from "./gallery.js";
import { showOptions } from "./options.js";
import { openPanel, showPanels } from "./panels.js";
import { pictureAt } from "./picking.js";
import { showPrinter } from "./printer.js";
import { showProblems, showProblemsOf, tally } from "./problems.js";
import { setProgress } from "./progress.js";
import { showRulebook } from "./rulebook.js";
import { followRules } from "./rules-tab.js";
import { followProject, keepingFocus } from "./screens.js";
import { follow, hostTrouble, onState, state } from "./state.js";
import { forgetRefusals } from "./telling.js";
import { goTo, showSights, showView } from "./views.js";
import { showWork } from "./work.js";

function showHeader() {
  const name = state?.deck?.name ?? "cutdeck";
  const news = hostTrouble ? "needs attention" : state && tally(state);
  setText(byId("name"), name);
  document.title = news ? `(${news}) ${name}` : name;

  const trouble = byId("host-trouble-text");
  if (trouble.textContent && !hostTrouble) forgetRefusals();
  setText(trouble, hostTrouble);
  if (state) showWork(state);
  for (const other of byId("host-trouble").querySelectorAll("button, .told")) other.toggleAttribute("hidden", !hostTrouble || !state?.project.is_started);
}

byId("problems").addEventListener("click", ({ target }) => {
  if (target instanceof HTMLElement && target.dataset.picture) goTo(target.dataset.picture);
});
byId("table").addEventListener("click", ({ target }) => {
  const picture = target instanceof Element && target.matches(".badge") && pictureAt(target);
  if (picture) showProblemsOf(picture);
});
byId("editor").addEventListener("reveal", () => openPanel("photos"));
document.addEventListener("show-picture", (event) => goTo(/** @type {CustomEvent<string>} */ (event).detail));
onClick("skip", () => byId("table").focus());

const PARTS = [followProject, showHeader, showGallery, showRulebook, showPanels, showOptions, showPrinter, showDownloads, showProblems, showSights, showView, followRules];
onState((next) => keepingFocus(() => PARTS.forEach((show) => show(next))));
follow(() => keepingFocus(showHeader), setProgress);
