// Shows what an option has changed: on the table, or under the option when the table is out of sight.
import { caughtUp } from "./changes.js";
import { element, setText } from "./dom.js";
import { load } from "./figure.js";
import { control, roomy, settings } from "./settings.js";
import { findPicture, nameOf, nextState, state } from "./state.js";
import { showAny } from "./table.js";
import { showView } from "./views.js";

/** @import { View } from "./state.js" */

const image = element("img", "");
const caption = element("small", "");
const sample = Object.assign(element("div", "", image, caption), { id: "sample" });
let sampled = "";
/** @type {Promise<unknown> | undefined} */
let latest;

/**
 * The sample comes late, when the user may be at another option, which must then stay where it is on screen.
 * @param {() => void} change
 */
function withoutMovingFocus(change) {
  const focused = document.querySelector("#options-panel :focus");
  const top = focused?.getBoundingClientRect().top ?? 0;
  change();
  const moved = (focused?.getBoundingClientRect().top ?? 0) - top;
  if (moved !== 0) scrollBy(0, moved);
}

/** Keeps the picture under the option up to date. */
export function showSample() {
  const picture = findPicture(sampled)?.picture;
  withoutMovingFocus(() => (sample.hidden = !picture));
  if (!picture) return;
  image.alt = picture.alt;
  setText(caption, nameOf(picture));
  load(sample, picture);
}

/**
 * Fails if the change does.
 * @param {HTMLElement} setting whose `data-view` is the view that it affects
 * @param {Promise<unknown>} changing
 */
export async function showResult(setting, changing) {
  latest = changing;
  control("view").value = setting.dataset.view ?? "";
  const view = /** @type {View} */ (settings().view);
  const before = new Set(state?.deck?.[view].map(({ url }) => url));
  showView();
  await changing;
  let after = await caughtUp();
  while (after.pending && (view === "sheets" || view === "rules")) after = await nextState();
  if (latest !== changing) return;

  const pictures = after.deck?.[view] ?? [];
  const changed = pictures.filter(({ url }) => !before.has(url)).map(({ id }) => id);
  if (roomy.matches) return showAny(new Set(changed));
  if (changed.length > 0 || findPicture(sampled)?.view !== view) sampled = changed[0] ?? pictures[0]?.id;
  showSample();
  withoutMovingFocus(() => setting.after(sample));
}
