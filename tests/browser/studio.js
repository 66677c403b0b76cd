// What the tests of the studio's jobs share: a host, and a user who works its page in one way.
// With CUTDECK_PAGE set to the path of cutdeck.html, that file is the host. Otherwise `cutdeck preview` is.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { open } from "./checks.js";
import { browser } from "./editing.js";
import { newFolder, startPreview } from "./harness.js";

/**
 * @import { Locator, Page } from "playwright-core"
 * @typedef {{by: "mouse" | "keyboard" | "touch", width: number, height: number}} Way
 */

/** @type {Way} */
export const MOUSE = { by: "mouse", width: 1280, height: 800 };

/** The address of cutdeck.html, if that is the host. */
export const FILE = process.env.CUTDECK_PAGE ? pathToFileURL(process.env.CUTDECK_PAGE).href : "";

/** @param {import("node:test").TestContext} t */
async function startHost(t) {
  if (FILE) return FILE;
  const { url, stop } = await startPreview();
  t.after(stop);
  return url;
}

/**
 * Opens the gallery, with no work yet.
 * @param {import("node:test").TestContext} t
 * @param {Way} way
 */
export async function openStudio(t, { by, width, height } = MOUSE) {
  const isPhone = by === "touch";
  const page = await open(t, browser, await startHost(t), { viewport: { width, height }, hasTouch: isPhone, isMobile: isPhone, locale: "en-GB" });
  return { page, user: new User(page, by) };
}

/**
 * Writes files into a new folder, and returns their paths.
 * @param {Record<string, Buffer | string>} files
 */
export function onDisk(files) {
  const folder = newFolder();
  return Object.entries(files).map(([name, content]) => {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
    return join(folder, name);
  });
}

/** @type {(page: Page, name: string | RegExp) => Promise<void>} */
export const isShowing = (page, name) => page.getByRole("heading", { level: 1, name }).waitFor();

/** What has the focus can be seen, with nothing in front of it. @param {Page} page */
export async function assertFocusInSight(page) {
  const hidden = await page.evaluate(() => {
    const focused = document.activeElement ?? document.body;
    const { left, right, top, bottom } = focused.getBoundingClientRect();
    const found = document.elementFromPoint((left + right) / 2, (Math.max(top, 0) + Math.min(bottom, innerHeight)) / 2);
    return focused !== document.body && focused.contains(found) ? "" : focused.outerHTML.slice(0, 120);
  });
  assert.equal(hidden, "");
}

/** Finds controls by role and name, and works them with only the mouse, the keyboard or a finger. */
export class User {
  /**
   * @param {Page} page
   * @param {Way["by"]} by
   */
  constructor(page, by) {
    this.page = page;
    this.by = by;
  }

  /** Tabs to a control, or to its group if it is a radio button. @param {Locator} control */
  async #tabTo(control) {
    const target = await control.elementHandle();
    await control.waitFor();
    for (let presses = 0; presses < 80; presses++) {
      const key = await target.evaluate((target) => {
        const focused = document.activeElement ?? document.body;
        if (focused === target || (target.matches("[type=radio]") && focused.getAttribute("name") === target.getAttribute("name"))) return "";
        return focused.compareDocumentPosition(target) & Node.DOCUMENT_POSITION_FOLLOWING ? "Tab" : "Shift+Tab";
      });
      if (!key) return;
      await this.page.keyboard.press(key);
      await assertFocusInSight(this.page);
    }
    assert.fail(`Tab never reaches ${control}`);
  }

  /** @param {Locator} control */
  async #work(control, key = "Enter") {
    if (this.by !== "keyboard") return this.by === "touch" ? control.tap() : control.click();
    await this.#tabTo(control);
    await this.page.keyboard.press(key);
  }

  /** @param {string | RegExp} name */
  press(name) {
    const within = this.page.locator("dialog[open], body:not(:has(dialog[open]))");
    return this.#work(within.getByRole("button", { name }).last());
  }

  /** Opens a tool, unless it is open. @param {string} name */
  async openTool(name) {
    const tool = this.page.getByRole("navigation").getByRole("button", { name });
    if ((await tool.getAttribute("aria-expanded")) !== "true") await this.#work(tool);
  }

  /** @param {string} name */
  unfold(name) {
    return this.#work(this.page.locator("summary", { hasText: name }));
  }

  /** @param {string} name */
  tick(name) {
    return this.#work(this.page.getByRole("checkbox", { name }), "Space");
  }

  /** @param {string | RegExp} name */
  async choose(name) {
    const radio = this.page.getByRole("radio", { name });
    for (let presses = 0; presses < 5 && !(await radio.isChecked()); presses++) await this.#work(radio, "ArrowDown");
  }

  /**
   * @param {string} name
   * @param {string} label
   */
  async select(name, label) {
    const menu = this.page.getByRole("combobox", { name });
    if (this.by !== "keyboard") return void (await menu.selectOption({ label }));
    await this.#tabTo(menu);
    await this.page.keyboard.type(label);
  }

  /**
   * @param {string} name
   * @param {string} text
   */
  async type(name, text) {
    const field = this.page.getByRole("textbox", { name }).or(this.page.getByRole("spinbutton", { name }));
    await this.#work(field, "End");
    // A tap may set the caret after a key has selected the text.
    if (this.by === "touch") return field.fill(text);
    await this.page.keyboard.press("ControlOrMeta+A");
    await this.page.keyboard.insertText(text);
  }

  /**
   * Presses a button that opens a picker.
   * @param {string} name
   * @param {string | string[]} paths
   */
  async bring(name, paths) {
    const [picker] = await Promise.all([this.page.waitForEvent("filechooser"), this.press(name)]);
    await picker.setFiles(paths);
  }

  /** Presses a button that gives a file. @param {string | RegExp} name */
  async download(name) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press(name)]);
    const path = join(newFolder(), download.suggestedFilename());
    await download.saveAs(path);
    return { path, name: download.suggestedFilename(), bytes: readFileSync(path) };
  }
}
