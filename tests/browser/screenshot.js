// Makes the manual's pictures of the studio, docs/images/preview.png and studio.png: node tests/browser/screenshot.js
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { cutdeck, edit, launchChromium, newFolder, startPreview } from "./harness.js";

const deck = newFolder();
cutdeck("new", deck, "--from", "stool");
const more = "If two players tie, they swap hands and count again, and the one who dealt last goes first. ";
edit(join(deck, "deck.toml"), 'text = "Name the colour. Or,', `text = "Name the colour. ${more.repeat(5)}Or,`);

const browser = await launchChromium();

/**
 * @param {string} name
 * @param {string | undefined} file
 * @param {(page: import("./harness.js").Page) => Promise<void>} prepare
 */
async function shoot(name, file, prepare) {
  const { url, stop } = await startPreview(file, { cwd: file && deck, options: ["--paper", "a4"] });
  try {
    const page = await browser.newPage({ viewport: { width: 1280, height: 790 } });
    await page.goto(url);
    await prepare(page);
    await page.getByRole("heading", { level: 1 }).click();
    await page.waitForFunction(() => !document.querySelector('#table img:not([data-load="done"]), progress:not([hidden])'));
    await page.screenshot({ path: fileURLToPath(new URL(`../../docs/images/${name}.png`, import.meta.url)) });
  } finally {
    await stop();
  }
}

try {
  await shoot("preview", "deck.toml", async (page) => {
    await page.getByRole("button", { name: /^Show cards\.pdf/ }).waitFor();
    await page.getByRole("button", { name: "Show Joker" }).click();
  });
  await shoot("studio", undefined, async (page) => {
    await page.getByRole("button", { name: "Stool School" }).click();
    await page.getByRole("button", { name: "Edit Green 1" }).waitFor();
  });
} finally {
  await browser.close();
}
