// The source and hints that the terminal gives for a problem, set for a narrow panel.
import { element } from "./dom.js";

const WHERE = /^ *--> /;
const SOURCE = /^ *\d* \||^\.\.\./;
const BLANK_SOURCE = /^ *\|$/;
const CARETS = /^( *\|[ |_]*)(\^[.^]*)(.*)$/;
const ASCII = /^[ -~]*$/;
const HINT = /^ *= /m;
/** What a terminal gives two columns. */
const WIDE = /^[\p{sc=Han}\u3000-\u30ff\uac00-\ud7a3\uff01-\uff60\p{Emoji_Presentation}]|\ufe0f/u;
const letters = new Intl.Segmenter();
const firstShown = new ResizeObserver((entries) => {
  for (const { target } of entries.filter(({ contentRect }) => contentRect.width > 0)) {
    showCarets(target);
    firstShown.unobserve(target);
  }
});

/**
 * One line of source. A letter that may come from another font is held to its columns.
 * @param {string} line
 */
function sourceLine(line) {
  const carets = CARETS.exec(line);
  if (carets) return [carets[1], element("b", "", carets[2]), carets[3]];
  if (ASCII.test(line)) return [line];
  return Array.from(letters.segment(line), ({ segment }) => {
    if (ASCII.test(segment)) return segment;
    const cell = element("span", "", segment);
    const columns = WIDE.test(segment) ? 2 : segment.replace(/[\p{Mn}\p{Cf}]/gu, "").length;
    cell.style.setProperty("--columns", String(columns));
    return cell;
  });
}

/** @param {string[]} lines */
function source(lines) {
  const block = element("pre", "");
  for (const line of lines) block.append(...sourceLine(line), "\n");
  block.normalize();
  // It may scroll, and must then do so by keyboard.
  block.tabIndex = 0;
  firstShown.observe(block);
  return block;
}

/**
 * The file and line, the source and the hints.
 * @param {string} text the problem as the terminal shows it
 */
export function excerpt(text) {
  const [quotation, ...hints] = text.split(HINT);
  const advice = hints.map((hint) => element("p", "advice", hint.trim().replace(/\n +/g, "\n")));
  const lines = quotation.split("\n");
  const where = lines.filter((line) => WHERE.test(line)).map((line) => element("p", "where", line.replace(WHERE, "")));
  const quoted = lines.filter((line) => SOURCE.test(line) && !BLANK_SOURCE.test(line));
  return quoted.length > 0 ? [...where, source(quoted), ...advice] : [...where, ...advice];
}

/**
 * Scrolls a long line of source sideways, if its ^^^ are out of sight.
 * @param {Element} block
 */
function showCarets(block) {
  const carets = block.querySelector("b");
  if (!carets) return;
  const start = carets.getBoundingClientRect().left - block.getBoundingClientRect().left;
  if (start > block.clientWidth * 0.8) block.scrollLeft += start - block.clientWidth / 2;
}
