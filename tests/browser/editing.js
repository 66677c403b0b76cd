// What the tests of the editor share: photos, and ways to use the panel that need no server.
import assert from "node:assert/strict";
import { after } from "node:test";
import { launchChromium } from "./harness.js";

/** @import { Page } from "playwright-core" */

export const browser = await launchChromium();
after(() => browser.close());

/** A wide PNG with one colour on the left and one on the right. @type {(left: string, right: string, height?: number) => Promise<Buffer>} */
export async function photo(left, right, height = 900) {
  const page = await browser.newPage({ viewport: { width: 1400, height } });
  await page.setContent(`<html style="height: 100%; background: linear-gradient(90deg, ${left} 50%, ${right} 50%)">`);
  const png = await page.screenshot();
  await page.close();
  return png;
}
export const PHOTOS = { "1.png": await photo("red", "blue"), "2.png": await photo("lime", "lime") };
export const YELLOW = await photo("yellow", "yellow");

/** @type {(page: Page, name: string | RegExp) => import("playwright-core").Locator} */
export const button = (page, name) => page.getByRole("button", { name }).filter({ visible: true });

/** Waits until the page shows every change that has been begun. @param {Page} page */
export const saved = (page) => page.locator("#saved", { hasNotText: "Saving" }).waitFor();

/**
 * Does something, and waits until the page shows it.
 * @param {Page} page
 * @param {() => Promise<unknown>} action
 */
export async function saving(page, action) {
  await action();
  await saved(page);
}

/** @type {(page: Page, words: string | RegExp) => Promise<void>} */
export const says = (page, words) => page.locator("#editor").getByText(words).filter({ visible: true }).first().waitFor();

/** @param {Page} page */
export async function openEditor(page) {
  const tool = page.getByRole("button", { name: "Photos", exact: true });
  if ((await tool.getAttribute("aria-expanded")) !== "true") await tool.click();
}

/**
 * Chooses files in the picker that a button of the panel opens.
 * @param {Page} page
 * @param {string} name
 * @param {Record<string, Buffer> | string} files or a folder
 */
export async function pickFiles(page, name, files) {
  const chooser = page.waitForEvent("filechooser");
  await page.locator("#editor").getByRole("button", { name }).press("Enter");
  const chosen = typeof files === "string" ? files : Object.entries(files).map(([name, buffer]) => ({ name, mimeType: "", buffer }));
  await (await chooser).setFiles(chosen);
}

/**
 * Drops files or folders from the disk on the middle of something, as the system would.
 * @param {import("playwright-core").Locator} target
 * @param {string[]} files
 */
export async function drop(target, files) {
  await target.scrollIntoViewIfNeeded();
  const box = await target.boundingBox();
  assert.ok(box);
  const session = await target.page().context().newCDPSession(target.page());
  const where = { x: box.x + box.width / 2, y: box.y + box.height / 2, data: { items: [], files, dragOperationsMask: 1 } };
  for (const type of /** @type {const} */ (["dragEnter", "dragOver", "drop"])) await session.send("Input.dispatchDragEvent", { type, ...where });
}

/**
 * @param {Page} page
 * @param {string} selector
 */
export async function tabTo(page, selector, key = "Tab") {
  for (let presses = 0; presses < 40; presses++) {
    await page.keyboard.press(key);
    if (await page.locator(`${selector}:focus`).count()) return;
  }
  assert.fail(`Tab never reaches ${selector}`);
}

/**
 * Waits until a card has this colour at a point, given in shares of its picture.
 * @param {Page} page
 * @param {string} card
 * @param {"red" | "blue" | "lime" | "yellow" | "black"} color
 */
export async function shows(page, card, color, [x, y] = [0.5, 0.5]) {
  const wanted = { red: "1,0,0", blue: "0,0,1", lime: "0,1,0", yellow: "1,1,0", black: "0,0,0" }[color];
  await page.waitForFunction(
    ({ card, wanted, x, y }) => {
      const image = document.querySelector(`[aria-label^="Edit ${card}"] img`);
      if (!(image instanceof HTMLImageElement) || !image.complete || image.naturalWidth === 0) return false;
      const context = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(100, 100).getContext("2d"));
      context.drawImage(image, 0, 0, 100, 100);
      const [red, green, blue] = context.getImageData(x * 100, y * 100, 1, 1).data;
      return [red, green, blue].map((level) => Math.round(level / 255)).join() === wanted;
    },
    { card, wanted, x, y },
  );
}
