// Does what the button under a problem says.
import { caughtUp, change } from "./changes.js";
import { openPhoto, pickPhotos } from "./editor.js";
import { focusOption } from "./options.js";
import { openPanel } from "./panels.js";
import { focusPrinterTest } from "./printer.js";
import { goToLine } from "./rulebook-text.js";
import { updating } from "./state.js";
import { attempt } from "./telling.js";

/**
 * @param {import("./state.js").Mend} mend
 * @param {Element} pressed
 */
export function mend({ post, details, control, photo, part, line }, pressed) {
  if (post) {
    attempt(pressed, updating(), async () => {
      const { remarks } = await change(post, details);
      await caughtUp();
      return remarks;
    });
  } else if (line) {
    goToLine(line);
  } else if (photo) {
    openPanel("photos");
    openPhoto(photo, part);
  } else if (control === "add-photos") {
    openPanel("photos");
    pickPhotos();
  } else if (control) {
    openPanel("options");
    if (control === "printer") focusPrinterTest();
    else focusOption(control);
  }
}
