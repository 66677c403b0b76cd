// Added to rules.html in the preview: loads the page again when a save changes it.
import { follow, onState } from "./state.js";

const shown = document.querySelector("script[data-shown]")?.getAttribute("data-shown");

onState(({ deck }) => {
  if (deck?.html && deck.html !== shown) location.reload();
});
follow(() => {});
