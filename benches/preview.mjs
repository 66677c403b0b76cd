// Times the live preview: from saving a deck to the changed pictures having loaded in the page.
// The photos are made by phone_photos.py, which needs Pillow and its scenes.
//
//   npm ci --prefix tests/browser
//   CUTDECK=$PWD/target/release/cutdeck node benches/preview.mjs [stool] [photos] [600]
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { cutdeck, edit, launchChromium, newFolder, startPreview } from "../tests/browser/harness.js";

/**
 * @typedef {import("../tests/browser/harness.js").Page} Page
 *
 * @typedef {object} Case
 * @property {string} title
 * @property {string} text the words in the deck file that each save changes
 * @property {number} changed how many of the first pictures in view they are on
 * @property {(deck: string) => string[]} prepare fills the deck's folder, and returns the preview's options
 */

const SAVES = 20;

/** @type {Record<string, Case>} */
const CASES = {
  stool: {
    title: "56 cards, one of which changes",
    text: "Hard little pellets, and hard work",
    changed: 1,
    prepare(deck) {
      cutdeck("new", deck, "--from", "stool");
      return [];
    },
  },
  photos: {
    title: "28 photos of 12 megapixels, whose cards all change",
    text: "{{ name if kind != 'value' }}",
    changed: Infinity,
    prepare(deck) {
      cutdeck("new", deck, "--from", "stool");
      const photos = newFolder();
      execFileSync("python3", [fileURLToPath(new URL("phone_photos.py", import.meta.url)), photos, "28"]);
      return ["--photos", photos];
    },
  },
  600: {
    title: "600 cards, which all change",
    text: "Draw two cards, and then give one away.",
    changed: Infinity,
    prepare(deck) {
      const cards = `each = { n = "1..600" }\nname = "Card {{ n }}"\ntext = "${this.text}"`;
      writeFileSync(join(deck, "deck.toml"), `name = "Many"\n[[cards]]\n${cards}\n`);
      return [];
    },
  },
};

/**
 * Runs in the page, and leaves it at the top with every picture having been in view.
 * @param {Element} table
 */
async function scrollThrough(table) {
  const isLoaded = () => [...document.images].every((image) => image.complete);
  const tops = [];
  for (let top = 0; top < table.scrollHeight; top += table.clientHeight) tops.push(top);
  for (const top of [...tops, 0]) {
    table.scrollTop = top;
    do await new Promise((resolve) => setTimeout(resolve, 50));
    while (!isLoaded());
  }
}

/**
 * Runs in the page. The promise is wrapped so that the caller gets it before it settles.
 * @param {Element} table
 * @param {number} count
 * @returns {{loadedAt: Promise<number>}} by the wall clock, which the page shares with this script
 */
function nextLoads(table, count) {
  const bottom = table.getBoundingClientRect().bottom;
  const inView = [...table.querySelectorAll("img")].filter((image) => image.getBoundingClientRect().top < bottom);
  if (inView.length === 0) throw new Error("no picture is in view");
  const loads = inView.slice(0, count).map((image) => new Promise((resolve) => image.addEventListener("load", resolve)));
  const loadedAt = new Promise((resolve, reject) => {
    Promise.all(loads).then(() => resolve(Date.now()));
    setTimeout(() => reject(new Error("the pictures did not change")), 30_000);
  });
  return { loadedAt };
}

/**
 * @param {Page} page
 * @param {string} deckFile
 * @param {Case} benchmark
 * @returns {Promise<number[]>} the milliseconds that each save took to show
 */
async function timeSaves(page, deckFile, { text, changed }) {
  const times = [];
  let previous = text;
  for (let save = 1; save <= SAVES; save++) {
    const next = await page.locator("#table").evaluateHandle(nextLoads, changed);
    // It is new each time, so that no cache holds its pictures.
    const words = `${save} ${text}`;
    const savedAt = Date.now();
    edit(deckFile, previous, words);
    previous = words;
    times.push((await next.evaluate(({ loadedAt }) => loadedAt)) - savedAt);
    // Lets the update finish, and lands the saves at different points between cutdeck's looks at the files.
    await page.waitForTimeout(1000 + 7 * save);
  }
  return times;
}

/**
 * @param {Page} page
 * @param {Case} benchmark
 */
async function measure(page, benchmark) {
  const deck = newFolder();
  const { url, stop } = await startPreview(deck, { options: benchmark.prepare(deck) });
  try {
    await page.goto(url);
    await page.locator("#table img").first().waitFor();
    await page.locator("#table").evaluate(scrollThrough);
    let fetched = 0;
    page.on("request", (request) => (fetched += Number(request.url().includes("/pictures/"))));
    const times = (await timeSaves(page, join(deck, "deck.toml"), benchmark)).sort((a, b) => a - b);
    const median = (times[(SAVES - 1) >> 1] + times[SAVES >> 1]) / 2;
    const fetches = `${(fetched / SAVES).toFixed(1)} pictures fetched for each`;
    console.log(`${benchmark.title}: median ${median.toFixed(0)} ms, worst ${times.at(-1)} ms; ${fetches}`);
  } finally {
    await stop();
  }
}

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(CASES);
const browser = await launchChromium();
try {
  console.log(`From a save to the pictures in view, over ${SAVES} saves`);
  for (const name of names) {
    const page = await browser.newPage();
    await measure(page, CASES[name]);
    await page.close();
  }
} finally {
  await browser.close();
}
