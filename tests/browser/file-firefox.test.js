// The main jobs in Firefox, which Playwright cannot drive as Debian ships it.
import assert from "node:assert/strict";
import { existsSync, readFileSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import puppeteer from "puppeteer-core";
import { PHOTOS } from "./editing.js";
import { test } from "./filing.js";
import { cutdeckIn, findBrowser, newFolder } from "./harness.js";
import { FILE, onDisk } from "./studio.js";

/** @import { Page } from "puppeteer-core" */

/** @type {(page: Page, selector: string) => Promise<void>} */
const press = (page, selector) => page.locator(selector).click();

/** @type {(page: Page, words: string) => Promise<unknown>} */
const says = (page, words) => page.waitForFunction((words) => document.body.innerText.includes(words), {}, words);

/** @type {(page: Page, name: string) => Promise<void>} */
async function openTool(page, name) {
  if (!(await page.$(`[data-panel="${name}"][aria-expanded="true"]`))) await press(page, `[data-panel="${name}"]`);
}

/**
 * Presses a button, and gives the file that Firefox then saves.
 * @param {Page} page
 * @param {string} selector
 * @param {string} folder
 * @param {string} name
 */
async function download(page, selector, folder, name) {
  const path = join(folder, name);
  rmSync(path, { force: true });
  await press(page, selector);
  const isWhole = () => existsSync(path) && readFileSync(path).length > 0 && !readdirSync(folder).some((it) => it.endsWith(".part"));
  for (let looks = 0; looks < 600 && !isWhole(); looks++) await setTimeout(100);
  return readFileSync(path);
}

test("in Firefox: start, choose, add photos, caption, download and come back", async (t) => {
  const folder = newFolder();
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: findBrowser("FIREFOX", "firefox-esr", "firefox"),
    defaultViewport: { width: 1280, height: 800 },
    // Its PDF viewer would come up in a tab in front of the page.
    extraPrefsFirefox: { "pdfjs.disabled": true, "browser.download.folderList": 2, "browser.download.dir": folder },
  });
  t.after(() => browser.close());
  const page = await browser.newPage();
  /** @type {unknown[]} */
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  await page.goto(FILE);
  await press(page, '[data-deck="playing-cards"]');
  await page.waitForSelector('#table img[data-load="done"]');
  await page.select('[name="paper"]', "a3");
  await page.waitForSelector('#table img[data-load="done"][alt^="cards.pdf"]');

  await openTool(page, "photos");
  await press(page, '[name="view"][value="cards"]');
  const photos = onDisk(PHOTOS);
  const picker = await page.$("input#photo-picker");
  await picker?.uploadFile(...photos);
  await says(page, "Added 2 photos.");
  photos.forEach((path) => rmSync(path));
  await press(page, "#photo-grid button");
  await page.type("#caption", "Grandma");
  await says(page, "Saved in this browser.");

  await openTool(page, "downloads");
  const cards = await download(page, "#group-cards button", folder, "cards.pdf");
  await press(page, "#commands summary");
  const [, ...args] = await page.$eval("#command-list dd", ({ textContent }) => textContent.split(" "));
  await download(page, "#commands [data-saves]", folder, args[1]);
  cutdeckIn(folder, [...args, "--output", "out"]);
  assert.ok(readFileSync(join(folder, "out/playing-cards/cards.pdf")).equals(cards), "the command gives the same cards");

  await page.reload();
  await page.waitForSelector('#table img[data-load="done"]');
  assert.equal(await page.$eval('select[name="paper"]', ({ value }) => value), "a3");
  await openTool(page, "photos");
  await says(page, "Grandma");
  await openTool(page, "downloads");
  assert.ok((await download(page, "#group-cards button", folder, "cards.pdf")).equals(cards), "the cards are the same after a reload");

  await press(page, '[name="view"][value="rules"]');
  const opening = browser.waitForTarget((target) => target.url().startsWith("blob:") && target.type() === "page");
  await press(page, "#web-rules");
  await says(await (await opening).asPage(), "Playing Cards");
  assert.deepEqual(errors, []);
});
