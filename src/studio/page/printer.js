// The printer test: its sheet, the readings from it, and the correction that they give.
import { caughtUp, change } from "./changes.js";
import { byId, onClick, part, setText } from "./dom.js";
import { attempt, download } from "./telling.js";

const form = /** @type {HTMLFormElement} */ (byId("readings"));
const test = /** @type {HTMLDetailsElement} */ (byId("printer"));

/** @param {import("./state.js").State} state */
export function showPrinter({ project }) {
  byId("calibration").hidden = project.printer === null;
  setText(byId("correction"), `In use: ${project.printer}`);
  setText(part(test, "summary"), project.printer === null ? "Printer test" : "Printer test (in use)");
}

export function focusPrinterTest() {
  test.open = true;
  part(test, "summary").focus();
  test.scrollIntoView();
}

onClick("test-sheet", (pressed) => download(pressed, "/calibration.pdf", "calibration.pdf"));
onClick("uncalibrate", (pressed) =>
  attempt(pressed, "Updating the sheets", async () => {
    await change("/uncalibrate");
    form.reset();
    form.querySelector(".told")?.remove();
  }),
);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  const typed = [...new FormData(form)].filter(([, value]) => value !== "");
  attempt(part(form, "button"), "Updating the sheets", async () => {
    await change("/calibrate", Object.fromEntries(typed.map(([name, value]) => [name, Number(value)])));
    await caughtUp();
    return ["Download the cards again, to have them corrected."];
  });
});
