// What the tests of the preview share: decks to show, and ways to read the page.
import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after } from "node:test";
import { open } from "./checks.js";
import { cutdeck, launchChromium, newFolder, startPreview } from "./harness.js";

/** @import { Page } from "playwright-core" */

export const browser = await launchChromium();
after(() => browser.close());

/** More than any card has room for. */
export const TOO_LONG = "and so on ".repeat(90);

/** The starter deck, with one more card from a spreadsheet: 16 different cards. */
export function starterDeck() {
  const folder = newFolder();
  cutdeck("new", folder);
  writeFileSync(join(folder, "more.csv"), "name,kind,text\nEclipse,special,Skip a turn.\n");
  appendFileSync(join(folder, "deck.toml"), '\n[[cards]]\nfrom = "more.csv"\n');
  return join(folder, "deck.toml");
}

/**
 * The path of a new deck file.
 * @param {string} toml all but its name
 */
export function deckOf(toml) {
  const file = join(newFolder(), "deck.toml");
  writeFileSync(file, `name = "Trial"\n${toml}\n`);
  return file;
}

/**
 * "Card 1" and so on, which share a text.
 * @param {number} count
 */
export const numbered = (count) => `[[cards]]\neach = { n = "1..${count}" }\nname = "Card {{ n }}"\ntext = "Shared words"\n`;

/**
 * A card for a deck file.
 * @param {string} name
 * @param {string} text
 */
export const card = (name, text) => `[[cards]]\nname = "${name}"\ntext = "${text}"\n`;

/**
 * Previews a deck for one test.
 * @param {import("node:test").TestContext} t
 * @param {string} deck
 * @param {string[]} options
 */
export async function preview(t, deck, ...options) {
  const server = await startPreview(deck, { options });
  t.after(server.stop);
  const page = await open(t, browser, server.url);
  await page.locator("#count[class]").waitFor();
  return { page, ...server };
}

/** Waits until the page has answered a scroll or a change of size. @param {Page} page */
export const settle = (page) => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

/** @type {(page: Page, name: string) => Promise<void>} */
export async function show(page, name) {
  await page.getByRole("radio", { name, exact: true }).check();
  await page.getByText("Laying out").waitFor({ state: "hidden" });
}

/** Those of the pictures near the view. @param {Page} page */
export const captions = (page) => page.locator("figcaption").allTextContents();

/** @type {(page: Page, text: string | RegExp) => Promise<void>} */
export const statusSays = (page, text) => page.getByRole("status").filter({ hasText: text }).waitFor();

/**
 * The figure whose caption ends with this.
 * @param {Page} page
 * @param {string} name
 */
export const figureOf = (page, name) => page.locator("figure", { has: page.locator("figcaption", { hasText: new RegExp(`${name}$`) }) });

/**
 * The names of the cards whose middles can be seen, with nothing in front of them.
 * @param {Page} page
 */
export async function inView(page) {
  await settle(page);
  return page.locator("#pictures figure").evaluateAll((figures) => {
    const seen = figures.filter((figure) => {
      const { x, y, width, height } = figure.children[0].getBoundingClientRect();
      return figure.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    });
    return seen.map((figure) => figure.querySelector("figcaption")?.textContent.replace(/^\d+ × /, "") ?? "");
  });
}

/**
 * @param {Page} page
 * @param {number} share of the way from the table's top to its end
 */
export async function scrollTo(page, share) {
  await settle(page);
  await page.locator("#table").evaluate((table, share) => {
    const scroller = table.scrollHeight > table.clientHeight ? table : document.documentElement;
    scroller.scrollTo(0, share * (scroller.scrollHeight - scroller.clientHeight));
  }, share);
  await settle(page);
}

/** Waits until every picture near the view has loaded. @param {Page} page */
export const loaded = (page) => page.waitForFunction(() => !document.querySelector('#table img:not([data-load="done"])'));

/**
 * Makes a change, and waits until a picture's address has followed it.
 * @param {import("playwright-core").Locator} figure
 * @param {() => void} change
 */
export async function redrawn(figure, change) {
  const address = await figure.locator("img").getAttribute("src");
  change();
  await figure.locator(`img:not([src="${address}"])`).waitFor();
}

/**
 * How a picture looks once it has loaded.
 * @param {Page} page
 * @param {string} name
 */
export async function look(page, name) {
  await figureOf(page, name).locator('[data-load="done"]').waitFor();
  return pixelsOf(figureOf(page, name).locator(".paper"));
}

/**
 * What is on screen, scaled down, as RGBA.
 * @param {import("playwright-core").Locator} locator
 */
export async function pixelsOf(locator) {
  const png = await locator.screenshot();
  return locator.page().evaluate(async (base64) => {
    const file = new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))]);
    const small = await createImageBitmap(file, { resizeWidth: 48, resizeHeight: 64, resizeQuality: "high" });
    const canvas = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(48, 64).getContext("2d"));
    canvas.drawImage(small, 0, 0);
    return [...canvas.getImageData(0, 0, 48, 64).data];
  }, png.toString("base64"));
}

/**
 * Chromium does not smooth edges in quite the same way each time, so small differences do not count.
 * @type {(one: number[], other: number[]) => boolean}
 */
export const alike = (one, other) => one.every((value, index) => Math.abs(value - other[index]) <= 10);

/** Where something is on screen. @param {import("playwright-core").Locator} locator */
export const boxOf = (locator) => locator.evaluate((element) => /** @type {DOMRect} */ (element.getBoundingClientRect().toJSON()));
