// What both pages are held to.
import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import axe from "axe-core";

/** @import { Browser, Page } from "playwright-core" */

/** A deck whose text is full of markup and long words. */
export const AWKWARD = fileURLToPath(new URL("awkward", import.meta.url));

const DESKTOP = { width: 1280, height: 900 };
/** A desktop window at 400% zoom, which is how WCAG measures reflow. */
const NARROW = { width: 320, height: 256 };

/**
 * Opens a page for one test, which fails if a script throws, a dialog opens or a request goes to an
 * address that does not start with `url`. Such a request is stopped before it is sent.
 * @param {import("node:test").TestContext} t
 * @param {Browser} browser
 * @param {string} url
 * @param {import("playwright-core").BrowserContextOptions} [device]
 */
export async function open(t, browser, url, device) {
  const page = await browser.newPage({ viewport: DESKTOP, ...device });
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(`threw ${error.message}`));
  page.on("dialog", (dialog) => {
    faults.push(`opened a dialog: ${dialog.message()}`);
    return dialog.dismiss();
  });
  await page.context().route(
    ({ href }) => !href.startsWith(url),
    (route) => {
      faults.push(`asked for ${route.request().url()}`);
      return route.abort();
    },
  );
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  return page;
}

/**
 * No axe violations and no sideways scrolling, as the page is now.
 * @param {Page} page
 * @param {object} where what to name the state by, if it fails
 */
export async function assertAccessibleNow(page, where = {}) {
  if (await page.evaluate(() => !("axe" in window))) await page.evaluate(axe.source);
  const found = await page.evaluate(async () => {
    const { violations } = await axe.run({ resultTypes: ["violations"], preload: false });
    const { scrollWidth, clientWidth } = document.documentElement;
    return {
      violations: violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 120)}`)),
      overflow: scrollWidth - clientWidth,
    };
  });
  assert.deepEqual({ ...where, ...found }, { ...where, violations: [], overflow: 0 });
}

/**
 * The same in light and dark mode, wide and narrow.
 * @param {Page} page
 */
export async function assertAccessible(page) {
  for (const viewport of [NARROW, DESKTOP]) {
    await page.setViewportSize(viewport);
    for (const colorScheme of /** @type {const} */ (["dark", "light"])) {
      await page.emulateMedia({ colorScheme });
      await assertAccessibleNow(page, { colorScheme, width: viewport.width });
    }
  }
}

/**
 * Expects the page to have pictures, each of which draws something and finds all that it refers to.
 * @param {Page} page
 */
export async function assertPicturesDraw(page) {
  const broken = await page.evaluate(() => {
    const unresolved = [...document.querySelectorAll("use")].filter(
      (use) => !document.getElementById(use.href.baseVal.slice(1)),
    );
    const empty = [...document.querySelectorAll("svg")].filter((svg) => svg.getBBox().width === 0);
    return [...unresolved, ...empty].map((element) => element.outerHTML);
  });
  assert.deepEqual(broken, []);
  assert.ok((await page.locator("svg").count()) > 0);
}
