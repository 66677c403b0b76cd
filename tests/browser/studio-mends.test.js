// The buttons under a problem.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { test } from "node:test";
import { open } from "./checks.js";
import { PHOTOS, browser } from "./editing.js";
import { startPreview } from "./harness.js";
import { User, isShowing, onDisk, openStudio } from "./studio.js";

/**
 * Presses a button in the list of problems.
 * @param {User} user
 * @param {string | RegExp} name
 */
async function mend(user, name) {
  const button = user.page.getByRole("button", { name, includeHidden: true }).first();
  await button.waitFor({ state: "attached" });
  if (!(await button.isVisible())) await user.page.locator("#count").click();
  await button.click();
}

/** @type {(page: import("playwright-core").Page) => Promise<void>} */
const hasNoError = (page) => page.locator("#count", { hasNotText: "error" }).waitFor();

test("a game that has too few photos can be played with its own pictures", async (t) => {
  const { page, user } = await openStudio(t);
  await user.bring("My photos", onDisk(PHOTOS));
  await isShowing(page, "Memory");
  await user.press("All games");
  await user.press("Sausage Snap");
  await mend(user, "Use the game’s own pictures");
  await isShowing(page, "Sausage Snap");
  await hasNoError(page);
});

test("each button goes to what mends its problem, or mends it", async (t) => {
  const tall = await browser.newPage({ viewport: { width: 700, height: 4000 } });
  const settings = '[1]\ncaption = "Rex 中"\n\n[gone]\ncaption = "Tom"\n';
  const [art] = onDisk({ "art.toml": settings, ...PHOTOS, "tall.png": await tall.screenshot() });
  await tall.close();
  const { url, stop } = await startPreview("stool", { options: ["--photos", dirname(art), "--edit", "--paper", "3x5", "--sides", "fold"] });
  t.after(stop);
  const page = await open(t, browser, url);
  const user = new User(page, "mouse");

  await mend(user, "Change the caption");
  assert.equal(await page.locator("#caption:focus").inputValue(), "Rex 中");
  await mend(user, "Frame the photo");
  await page.locator("#stage:focus").waitFor();
  await mend(user, "Forget them");
  await page.getByRole("button", { name: "Forget them", includeHidden: true }).waitFor({ state: "detached" });
  assert.doesNotMatch(readFileSync(art, "utf8"), /gone/);
  await mend(user, "Use backs on pages of their own");
  await hasNoError(page);
});
