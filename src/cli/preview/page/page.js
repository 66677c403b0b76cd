// The preview page. Text from the deck is only ever set as text, never as markup.

/**
 * @typedef {{url: string, caption: string, width: number, height: number,
 *   bleed?: number, safe?: number, words?: string, outlines?: Record<"trim" | "safe", number[][]>}} Picture
 * @typedef {"cards" | "backs" | "sheets" | "rules"} View
 * @typedef {Record<View, Picture[]> & {name: string, html: string | null}} Deck
 * @typedef {{severity: "error" | "warning" | "note", text: string}} Problem
 * @typedef {{version: number, deck: Deck | null, problems: Problem[],
 *   sights: {name: string, matrix: number[][]}[]}} State
 */

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const controls = /** @type {HTMLFormElement} */ (byId("controls"));

/** @type {State} */
let state = { version: 0, deck: null, problems: [], sights: [] };
let stopped = false;

/**
 * @param {string} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/**
 * Points a figure at a picture. Reusing the figure keeps the old image up until the new one has loaded.
 * @param {HTMLElement} figure
 * @param {Picture} picture
 */
function fill(figure, picture) {
  const image = /** @type {HTMLImageElement} */ (figure.querySelector("img"));
  image.loading = "lazy";
  image.alt = picture.words ?? "A page";
  if (image.getAttribute("src") !== picture.url) image.src = picture.url;
  /** @type {HTMLElement} */ (figure.lastElementChild).textContent = picture.caption;
  figure.className = picture.bleed ? "card" : "page";
  const { width, height, bleed = 0, safe = 0 } = picture;
  for (const [name, value] of Object.entries({ width, height, bleed, safe })) {
    figure.style.setProperty(`--${name}`, String(value));
  }
  showOutlines(figure, picture);
}

/**
 * Cuts a round or hexagonal card out, and gives it guides of its own shape.
 * @param {HTMLElement} figure
 * @param {Picture} picture
 */
function showOutlines(figure, { width, height, outlines }) {
  figure.querySelector("svg")?.remove();
  if (!outlines) return;
  figure.className = "shaped";
  const corners = outlines.trim.map(([x, y]) => `${(100 * x) / width}% ${(100 * y) / height}%`);
  figure.style.setProperty("--trim", `polygon(${corners.join()})`);

  const svg = "http://www.w3.org/2000/svg";
  const guides = document.createElementNS(svg, "svg");
  guides.setAttribute("viewBox", `0 0 ${width} ${height}`);
  guides.setAttribute("aria-hidden", "true");
  for (const [name, points] of Object.entries(outlines)) {
    for (const className of ["halo", name]) {
      const line = guides.appendChild(document.createElementNS(svg, "polygon"));
      line.setAttribute("class", className);
      line.setAttribute("points", points.join(" "));
    }
  }
  figure.firstElementChild?.append(guides);
}

function showPictures() {
  const chosen = new FormData(controls);
  const view = /** @type {View} */ (chosen.get("view"));
  const terms = String(chosen.get("search")).toLowerCase().split(/\s+/);
  const all = state.deck?.[view] ?? [];
  const shown = all.filter(({ caption, words = "" }) => {
    const text = `${caption} ${words}`.toLowerCase();
    return terms.every((term) => text.includes(term));
  });
  const table = byId("pictures");
  table.className = chosen.has("guides") ? "guides" : "";
  table.style.setProperty("--zoom", `${chosen.get("zoom")}px`);
  table.style.setProperty("--sight", chosen.get("sight") === "full" ? "none" : `url(#${chosen.get("sight")})`);
  const figures = /** @type {HTMLElement[]} */ ([...table.children]);
  figures.slice(shown.length).forEach((figure) => figure.remove());
  shown.forEach((picture, index) => {
    const blank = () => element("figure", "", element("div", "paper", element("img", "")), element("figcaption", ""));
    fill(figures[index] ?? table.appendChild(blank()), picture);
  });
  byId("web-rules").hidden = view !== "rules" || !state.deck?.html;
  const note = trouble();
  byId("status").textContent = state.deck ? `Showing ${shown.length} of ${all.length}. ${note}`.trim() : note;
  byId("status").className = note ? "error" : "";
}

/** Why the pictures may not match the files, or nothing if they do. */
function trouble() {
  if (stopped) return "cutdeck has stopped. This page will go on when it is back.";
  if (!state.problems.some(({ severity }) => severity === "error")) return "";
  return `The deck has errors${state.deck ? ", so this is the last good version" : ""}.`;
}

function showState() {
  document.title = byId("name").textContent = state.deck?.name ?? "cutdeck preview";
  for (const { name, matrix } of state.sights) {
    const rows = matrix.map((row) => `${row.join(" ")} 0 0`);
    byId(name).firstElementChild?.setAttribute("values", `${rows.join(" ")} 0 0 0 1 0`);
  }
  const errorsFirst = ["error", "warning", "note"].flatMap((kind) => state.problems.filter(({ severity }) => severity === kind));
  byId("problems").replaceChildren(...errorsFirst.map(({ severity, text }) => element("pre", severity, text)));
  byId("problems").hidden = state.problems.length === 0;
  showPictures();
}

controls.addEventListener("input", ({ target }) => {
  // Another view starts at its top, and without the last one's images stretched to its sizes.
  if (target instanceof HTMLInputElement && target.name === "view") {
    byId("pictures").replaceChildren();
    byId("table").scrollTo(0, 0);
  }
  showPictures();
});
controls.addEventListener("submit", (event) => event.preventDefault());

// The server holds each request until the deck changes.
for (;;) {
  try {
    state = await (await fetch(`/state?after=${state.version}`)).json();
    stopped = false;
  } catch {
    state.version = 0;
    stopped = true;
  }
  showState();
  if (stopped) await new Promise((resume) => setTimeout(resume, 1000));
}
