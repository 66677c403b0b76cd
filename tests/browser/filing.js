// What the tests of cutdeck.html share. They are skipped unless CUTDECK_PAGE has its path.
import assert from "node:assert/strict";
import { test as anyTest } from "node:test";
import { browser, saved } from "./editing.js";
import { launchProfile } from "./harness.js";
import { FILE, MOUSE, User, isShowing } from "./studio.js";

/**
 * @import { TestContext } from "node:test"
 * @import { BrowserContext, Page } from "playwright-core"
 * @typedef {{page: Page, user: User}} Tab
 */

/** @type {(name: string, body: (t: TestContext) => Promise<void>) => void} */
export const test = (name, body) => void anyTest(name, { skip: !FILE && "CUTDECK_PAGE is not set" }, body);

/** @param {TestContext} t */
export async function privateWindow(t, locale = "en-GB") {
  const context = await browser.newContext({ viewport: { width: MOUSE.width, height: MOUSE.height }, locale });
  t.after(() => context.close());
  return context;
}

/** @type {(t: TestContext, profile: string) => Promise<BrowserContext>} */
export async function ordinaryWindow(t, profile) {
  const context = await launchProfile(profile);
  t.after(() => context.close());
  return context;
}

/**
 * Opens the file. The test fails if a script throws, or if the page asks for anything but itself.
 * @param {TestContext} t
 * @param {BrowserContext} context
 * @returns {Promise<Tab>}
 */
export async function openTab(t, context) {
  const page = await context.newPage();
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(`threw ${error.message}`));
  page.on("response", (response) => response.url() === FILE || /^(blob|data):/.test(response.url()) || faults.push(`got ${response.url()}`));
  t.after(() => assert.deepEqual(faults, []));
  await page.goto(FILE);
  return { page, user: new User(page, "mouse") };
}

/**
 * Makes a memory game from the gallery.
 * @param {Tab} tab
 * @param {string[]} photos their paths
 */
export async function startMemory({ page, user }, photos) {
  await user.bring("My photos", photos);
  await isShowing(page, "Memory");
  await saved(page);
}

/** @type {(tab: Tab, card: string, words: string) => Promise<void>} */
export async function caption({ page, user }, card, words) {
  await user.press(`Edit ${card}`);
  await user.type("Caption", words);
  await page.locator("figure.picked", { hasText: words }).waitFor();
  await saved(page);
  await user.press("All photos");
}

/** The bytes of cards.pdf. @param {Tab} tab */
export async function cardsOf({ user }) {
  await user.openTool("Download");
  return (await user.download(/^Cards cards\.pdf/)).bytes;
}
