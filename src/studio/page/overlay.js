// What is drawn over a picture: its guides, and the places of its faults. Lengths are in millimetres.

/** @import { Picture } from "./state.js" */

/**
 * What cuts a round or hexagonal card out of the box round its trim, as a CSS `clip-path`.
 * @param {Picture} picture
 */
export function clipPath({ width, height, bleed = 0, outlines }) {
  if (!outlines) return "none";
  const share = (/** @type {number} */ at, /** @type {number} */ length) => `${(100 * (at - bleed)) / (length - 2 * bleed)}%`;
  return `polygon(${outlines.trim.map(([x, y]) => `${share(x, width)} ${share(y, height)}`).join()})`;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {Element[]} children
 */
export function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/**
 * The path round a picture, `inset` from its edges.
 * @param {Picture} picture
 * @param {number} inset
 */
const box = ({ width, height }, inset) => `M${inset} ${inset}H${width - inset}V${height - inset}H${inset}Z`;

/** @param {Picture} picture */
function guides(picture) {
  const { bleed = 0, safe: margin = 0, outlines } = picture;
  const trim = outlines ? `M${outlines.trim.join(" ")}Z` : box(picture, bleed);
  const safe = outlines ? `M${outlines.safe.join(" ")}Z` : box(picture, bleed + margin);
  return shape(
    "g",
    { class: "guide" },
    shape("path", { class: "bleed", d: box(picture, 0) + trim }),
    shape("path", { class: "halo", d: trim + safe }),
    shape("path", { class: "trim", d: trim }),
    shape("path", { class: "safe", d: safe }),
  );
}

/**
 * The contents of an SVG element as large as the picture.
 * @param {Picture} picture
 */
export function overlay(picture) {
  const drawn = picture.outline ? [guides(picture)] : [];
  const bleed = picture.bleed ?? 0;
  for (const { severity, area } of picture.faults) {
    if (!area) continue;
    const bounds = { x: area[0] + bleed, y: area[1] + bleed, width: area[2], height: area[3] };
    const halo = shape("rect", { class: "halo", ...bounds });
    drawn.push(shape("g", { class: `fault ${severity}` }, halo, shape("rect", { class: "area", ...bounds })));
  }
  return drawn;
}
