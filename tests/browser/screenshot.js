// Makes docs/images/preview.png, the manual's picture of the preview: node tests/browser/screenshot.js
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { cutdeck, edit, launchChromium, newFolder, startPreview } from "./harness.js";

const deck = newFolder();
cutdeck("new", deck, "--from", "stool");
const more = "If two players tie, they swap hands and count again, and the one who dealt last goes first. ";
edit(join(deck, "deck.toml"), 'text = "Name the colour. Or,', `text = "Name the colour. ${more.repeat(5)}Or,`);

const browser = await launchChromium();
const { url, stop } = await startPreview("deck.toml", { cwd: deck });
try {
  const page = await browser.newPage({ viewport: { width: 1280, height: 790 } });
  await page.goto(url);
  await page.getByRole("button", { name: /^Show cards\.pdf/ }).waitFor();
  await page.getByRole("button", { name: "Show Joker" }).click();
  await page.locator("h1").click();
  await page.waitForFunction(() => [...document.images].every(({ dataset }) => dataset.load === "done"));
  await page.screenshot({ path: fileURLToPath(new URL("../../docs/images/preview.png", import.meta.url)) });
} finally {
  await stop();
  await browser.close();
}
