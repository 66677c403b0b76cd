// A problem's text from the terminal, set for a narrow panel: the prose wraps, and the source does not.
import { element } from "./dom.js";

const WHERE = /^ *--> /;
const SOURCE = /^ *\d* \||^\.\.\./;
const BLANK_SOURCE = /^ *\|$/;
const CARETS = /^( *\|[ |_]*)(\^[.^]*)(.*)$/;
const ASCII = /^[ -~]*$/;
const ADVICE = /^ *= /;
/** What a terminal gives two columns. */
const WIDE = /^[\p{sc=Han}\u3000-\u30ff\uac00-\ud7a3\uff01-\uff60\p{Emoji_Presentation}]|\ufe0f/u;
const letters = new Intl.Segmenter();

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
  return block;
}

/**
 * The title, the file and line, the source and the hints.
 * @param {string} text
 */
export function excerpt(text) {
  const title = [];
  const where = [];
  const quoted = [];
  const advice = [];
  for (const line of text.split("\n")) {
    if (ADVICE.test(line)) advice.push(line.replace(ADVICE, ""));
    else if (advice.length > 0) advice[advice.length - 1] += `\n${line.trim()}`;
    else if (WHERE.test(line)) where.push(element("p", "where", line.replace(WHERE, "")));
    else if (!SOURCE.test(line)) title.push(line.trim());
    else if (!BLANK_SOURCE.test(line)) quoted.push(line);
  }
  const [severity, message] = title.join("\n").split(/(?<=^\w+:)/);
  const parts = [element("p", "title", element("strong", "", severity), message ?? ""), ...where];
  const hints = advice.map((hint) => element("p", "advice", hint));
  return quoted.length > 0 ? [...parts, source(quoted), ...hints] : [...parts, ...hints];
}

/**
 * Scrolls a long line of source sideways, if its ^^^ are out of sight.
 * @param {HTMLPreElement} block
 */
export function showCarets(block) {
  const carets = block.querySelector("b");
  if (!carets) return;
  const start = carets.getBoundingClientRect().left - block.getBoundingClientRect().left;
  if (start > block.clientWidth * 0.8) block.scrollLeft += start - block.clientWidth / 2;
}
