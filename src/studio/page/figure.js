// One picture as an element: its paper, its caption, and a badge if it has problems.
import { counted, element, part, redraw, setText } from "./dom.js";
import { sourceOf } from "./host.js";
import { clipPath, overlay, shape } from "./overlay.js";
import { makePickable } from "./picking.js";
import { SEVERITIES, nameOf, state } from "./state.js";

/** @import { Picture } from "./state.js" */

/**
 * What each image was last asked to show, and in which state.
 * @type {WeakMap<HTMLImageElement, {url: string, state: unknown, asking: AbortController}>}
 */
const requests = new WeakMap();

/** A figure with nothing in it yet. */
export function blankFigure() {
  const image = element("img", "");
  image.draggable = false;
  image.addEventListener("load", () => (image.dataset.load = "done"));
  image.addEventListener("error", () => (image.dataset.load = "failed"));
  const paper = element("div", "paper", element("div", "stock", image), shape("svg", { "aria-hidden": "true" }));
  const figure = element("figure", "", paper, element("button", "badge"), element("figcaption", ""));
  figure.tabIndex = -1;
  return figure;
}

/** @param {HTMLElement} figure */
const imageOf = (figure) => /** @type {HTMLImageElement} */ (part(figure, "img"));

/** @param {HTMLElement} figure */
export const isLoading = (figure) => imageOf(figure).dataset.load === "pending";

/**
 * Fetches the figure's image, if it is not the one shown. The browser keeps the old one up until then.
 * One that failed is tried once more with each new state, and so after a restart.
 * @param {HTMLElement} figure
 * @param {Picture} picture
 */
export function load(figure, { url }) {
  const image = imageOf(figure);
  const last = requests.get(image);
  const isRetry = image.dataset.load === "failed" && last?.state !== state;
  if (last?.url === url && !isRetry) return;
  last?.asking.abort();
  const asking = new AbortController();
  requests.set(image, { url, state, asking });
  image.dataset.load = "pending";
  sourceOf(url, asking.signal).then(
    (source) => asking.signal.aborted || image.setAttribute("src", source),
    () => asking.signal.aborted || image.dispatchEvent(new Event("error")),
  );
}

/**
 * Gives up on an image that is no longer wanted, so that it does not hold up those that are.
 * @param {HTMLElement} figure
 */
export function abandon(figure) {
  requests.get(imageOf(figure))?.asking.abort();
  imageOf(figure).removeAttribute("src");
}

/**
 * Shows everything about a picture but its image.
 * @param {HTMLElement} figure
 * @param {Picture} picture
 * @param {{x: number, y: number, scale: number}} position
 */
export function fill(figure, picture, { x, y, scale }) {
  const { width, height, bleed = 0, outlines } = picture;
  const lengths = { "--width": width, "--height": height, "--margin": bleed, "--mm": `${scale}px`, left: `${x}px`, top: `${y}px` };
  for (const [name, value] of Object.entries(lengths)) figure.style.setProperty(name, String(value));
  figure.classList.toggle("shaped", Boolean(outlines));
  figure.style.setProperty("--outline", clipPath(picture));
  figure.dataset.id = picture.id;

  imageOf(figure).alt = picture.alt;
  const caption = part(figure, "figcaption");
  setText(caption, picture.caption);
  caption.title = picture.caption;
  markFaults(figure, picture);
  makePickable(figure, picture);
}

/**
 * @param {HTMLElement} figure
 * @param {Picture} picture
 */
function markFaults(figure, picture) {
  const { width, height, bleed, safe, outline, faults } = picture;
  const worst = SEVERITIES.find((level) => faults.some(({ severity }) => severity === level));
  for (const level of SEVERITIES) figure.classList.toggle(level, level === worst);

  const svg = part(figure, "svg");
  svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
  redraw(svg, [width, height, bleed, safe, outline, faults], () => overlay(picture));

  const badge = part(figure, ".badge");
  badge.hidden = !worst;
  if (!worst) return;
  const isMixed = faults.some(({ severity }) => severity !== worst);
  const count = counted(new Set(faults.map(({ problem }) => problem)).size, isMixed ? "problem" : worst);
  setText(badge, count);
  badge.ariaLabel = `${count} on ${nameOf(picture)}`;
}
