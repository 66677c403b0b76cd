// Measures cutdeck.html as people use it: opened from the disk, in Chromium with a profile of its own.
// PHOTOS is a folder of at least 100 phone photos, such as phone_photos.py makes. Memory is read as Linux gives it.
//
//   npm ci --prefix tests/browser
//   CUTDECK=$PWD/target/release/cutdeck node benches/page.mjs PAGE.html PHOTOS [opening] [options] [photos] [memory]
import { copyFileSync, readFileSync, readdirSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { cutdeck, launchProfile, newFolder } from "../tests/browser/harness.js";

/**
 * @typedef {import("../tests/browser/harness.js").Page} Page
 * @typedef {Record<string, number>} Figures
 */

const RUNS = Number(process.env.RUNS ?? 5);
const SAMPLE_MS = 100;
const [file, folder, ...chosen] = process.argv.slice(2);
if (!folder) throw new Error("usage: page.mjs PAGE.html PHOTOS [case]…");
const address = pathToFileURL(file).href;

/** The paths of the first photos. @param {number} count */
function photos(count) {
  const names = readdirSync(folder).filter((name) => /\.(jpe?g|heic)$/i.test(name)).sort();
  if (names.length < count) throw new Error(`${folder} has fewer than ${count} photos`);
  return names.slice(0, count).map((name) => resolve(folder, name));
}

/**
 * Does some work in a browser that has never seen the page.
 * @param {(page: Page) => Promise<Figures>} work
 */
async function inNewBrowser(work) {
  const browser = await launchProfile(newFolder());
  browser.setDefaultTimeout(600_000);
  try {
    return await work(browser.pages()[0]);
  } finally {
    await browser.close();
  }
}

/**
 * Runs in the page. Gives the time since it was opened, once the pictures in view are loaded and one of them is new.
 * @param {string[]} old the sources of those that are not
 */
function shownAt(old) {
  const { top, bottom } = document.getElementById("table")?.getBoundingClientRect() ?? new DOMRect();
  const inView = [...document.images].filter((image) => {
    const box = image.getBoundingClientRect();
    return image.closest("#table") && box.bottom > top && box.top < Math.min(bottom, innerHeight);
  });
  return inView.every(({ dataset }) => dataset.load === "done") && inView.some(({ src }) => !old.includes(src)) && performance.now();
}

/** @type {(page: Page, old?: string[]) => Promise<number>} */
const shown = async (page, old = []) => Number(await (await page.waitForFunction(shownAt, old, { polling: 10 })).jsonValue());

/** Waits until the page has had nothing to do for a second. @param {Page} page */
async function settle(page) {
  const isBusy = () => page.locator('#progress-bar:not([hidden]), #table [data-load="pending"]').count();
  for (let quiet = 0; quiet < 5; quiet = (await isBusy()) ? 0 : quiet + 1) await page.waitForTimeout(200);
}

/**
 * Opens the page, and presses a game's tile as soon as that can be done.
 * @param {Page} page
 * @param {string} deck
 */
async function startGame(page, deck) {
  await page.addInitScript((deck) => {
    addEventListener("DOMContentLoaded", () => document.querySelector(`[data-deck="${deck}"]`)?.dispatchEvent(new Event("click")));
  }, deck);
  await page.goto(address);
  return shown(page);
}

/** @type {(page: Page, name: string) => Promise<void>} */
async function openTool(page, name) {
  const tool = page.locator(`[data-panel="${name}"]`);
  if ((await tool.getAttribute("aria-expanded")) !== "true") await tool.click();
}

/**
 * Chooses photos, and gives the time at which it did.
 * @param {Page} page
 * @param {ReturnType<Page["locator"]>} button
 * @param {number} count
 */
async function choosePhotos(page, button, count) {
  const [picker] = await Promise.all([page.waitForEvent("filechooser"), button.click()]);
  const chosenAt = performance.now();
  await picker.setFiles(photos(count));
  await page.locator("#photo-grid button").nth(count - 1).waitFor();
  return chosenAt;
}

/** @type {(page: Page, count: number) => Promise<number>} */
async function addPhotos(page, count) {
  await openTool(page, "photos");
  return choosePhotos(page, page.locator("#editor").getByRole("button", { name: "Add photos" }), count);
}

/** @param {Page} page */
async function downloadCards(page) {
  await openTool(page, "downloads");
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name: /^Cards cards\.pdf/ }).click()]);
  await download.path();
}

/** Each option, with the view that shows it. */
const OPTIONS = [
  { title: "paper", view: "sheets", control: '[name="paper"]', value: "letter" },
  { title: "large-print cards", view: "cards", control: '[name="editions"][value="large-print"]' },
  { title: "size of the rules", view: "rules", control: '[name="rules_size"]', value: "24" },
];

/** @type {(page: Page, suffix: string) => Promise<Figures>} */
async function timeOptions(page, suffix) {
  /** @type {Figures} */
  const figures = {};
  await openTool(page, "options");
  for (const { title, view, control, value } of OPTIONS) {
    await page.locator(`[name="view"][value="${view}"]`).check();
    await settle(page);
    const { old, changedAt } = await page.locator(control).evaluate((/** @type {HTMLInputElement} */ control, value) => {
      const before = { old: [...document.images].map(({ src }) => src), changedAt: performance.now() };
      if (value) control.value = value;
      else control.checked = true;
      control.dispatchEvent(new Event("input", { bubbles: true }));
      return before;
    }, value);
    figures[`A change of ${title} shown${suffix}`] = (await shown(page, old)) - changedAt;
  }
  return figures;
}

/** The time that the command takes for the same photos. @param {string[]} options */
function timeCommand(...options) {
  const copies = newFolder();
  for (const photo of photos(15)) copyFileSync(photo, join(copies, basename(photo)));
  const begunAt = performance.now();
  cutdeck("build", "stool", "--edition", "family", "--photos", copies, "--output", newFolder(), ...options);
  return performance.now() - begunAt;
}

/** The proportional set size, in MB, of all the processes under this one. @returns {number} */
function memoryUnder(process = "self") {
  /** A process may end while it is being read. @param {string} name */
  const read = (name) => readFileSync(`/proc/${process}/${name}`, "utf8");
  try {
    const children = readdirSync(`/proc/${process}/task`).flatMap((task) => read(`task/${task}/children`).match(/\d+/g) ?? []);
    const own = process === "self" ? 0 : Number(/^Pss: +(\d+)/m.exec(read("smaps_rollup"))?.[1] ?? 0) * 1024e-6;
    return children.reduce((sum, child) => sum + memoryUnder(child), own);
  } catch (error) {
    if (process === "self") throw error;
    return 0;
  }
}

/**
 * @param {string} title
 * @param {(page: Page) => Promise<unknown>} fill leads from the gallery to a game with the photos in it
 */
const peakMemory = (title, fill) =>
  inNewBrowser(async (page) => {
    await page.goto(address);
    await page.waitForTimeout(3000);
    const idle = memoryUnder();
    let peak = idle;
    const sampling = setInterval(() => (peak = Math.max(peak, memoryUnder())), SAMPLE_MS);
    try {
      await fill(page);
      await settle(page);
      await downloadCards(page);
    } finally {
      clearInterval(sampling);
    }
    return { [`Peak memory, 100 photos on ${title}`]: peak, [`The same on ${title}, above the idle gallery`]: peak - idle };
  });

/** @type {Record<string, {unit: string, runs: number, run: () => Promise<Figures>}>} */
const CASES = {
  opening: {
    unit: "ms",
    runs: RUNS,
    run: () =>
      inNewBrowser(async (page) => {
        const cards = await startGame(page, "stool");
        const gallery = await page.evaluate(() => performance.getEntriesByName("first-contentful-paint")[0].startTime);
        return { "The gallery shown": gallery, "The cards of stool shown, from opening": cards };
      }),
  },
  options: {
    unit: "ms",
    runs: RUNS,
    run: async () => ({
      ...(await inNewBrowser(async (page) => {
        await startGame(page, "stool");
        return timeOptions(page, "");
      })),
      ...(await inNewBrowser(async (page) => {
        await startGame(page, "stool");
        await addPhotos(page, 15);
        return timeOptions(page, ", with 15 photos");
      })),
    }),
  },
  photos: {
    unit: "ms",
    runs: RUNS,
    run: async () => ({
      ...(await inNewBrowser(async (page) => {
        await startGame(page, "stool");
        await settle(page);
        const chosenAt = await addPhotos(page, 15);
        await downloadCards(page);
        return { "15 photos, from choosing them to cards.pdf": performance.now() - chosenAt };
      })),
      "The command, for all its files": timeCommand(),
      "The command, for cards.pdf alone": timeCommand("--only", "cards"),
    }),
  },
  memory: {
    unit: "MB",
    runs: 1,
    run: async () => ({
      ...(await peakMemory("stool", async (page) => {
        await page.locator('[data-deck="stool"]').click();
        await addPhotos(page, 100);
      })),
      ...(await peakMemory("memory", (page) => choosePhotos(page, page.locator("#from-photos"), 100))),
    }),
  },
};

console.log(`The file: ${(statSync(file).size / 1e6).toFixed(2)} MB`);
for (const name of chosen.length > 0 ? chosen : Object.keys(CASES)) {
  const { unit, runs, run } = CASES[name];
  const results = [];
  while (results.length < runs) results.push(await run());
  for (const title of Object.keys(results[0])) {
    const sorted = results.map((figures) => Math.round(figures[title])).sort((a, b) => a - b);
    const median = (sorted[(runs - 1) >> 1] + sorted[runs >> 1]) / 2;
    console.log(`${title}: ${runs > 1 ? `median ${median} ${unit}, worst ${sorted.at(-1)}` : median} ${unit}`);
  }
}
