// Keeps the page that has the caret's words in view beside the text.
import { fold, textOf } from "./search.js";
import { roomy } from "./settings.js";
import { state } from "./state.js";
import { keepNear } from "./table.js";

/** How many words on each side of the caret are looked for. */
const WORDS = 4;
/** More characters than those take. */
const REACH = 200;

/** The caret that was last followed. A reader who has scrolled away from it since is left there. */
let followed = -1;

/** @param {HTMLTextAreaElement} box */
export function showPageAt({ value, selectionStart: caret }) {
  if (!roomy.matches || caret === followed) return;
  followed = caret;
  const near = (/** @type {number} */ from, /** @type {number} */ to) => fold(value.slice(Math.max(from, 0), to)).trim().split(" ");
  const start = caret - (/\S*$/.exec(value.slice(Math.max(caret - REACH, 0), caret))?.[0].length ?? 0);
  const [before, after] = [near(start - REACH, start).slice(-WORDS), near(start, start + REACH).slice(0, WORDS)];

  const pages = state?.deck?.rules ?? [];
  // The same words may be on several pages, such as a heading that is in the contents.
  const distance = (/** @type {number} */ index) => Math.abs((index + 0.5) / pages.length - caret / value.length);
  for (const words of [[...before, ...after], after, before]) {
    const phrase = ` ${words.join(" ").trim()} `;
    const found = [...pages.keys()].filter((index) => textOf(pages[index]).all.includes(phrase));
    if (found.length > 0) return keepNear(pages[found.sort((one, other) => distance(one) - distance(other))[0]].id);
  }
}
