// Makes the manual's pictures of the studio, in docs/images: node tests/browser/screenshot.js
import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { cutdeck, edit, launchChromium, newFolder, startPreview } from "./harness.js";

const deck = newFolder();
cutdeck("new", deck, "--from", "stool");
const more = "If two players tie, they swap hands and count again, and the one who dealt last goes first. ";
edit(join(deck, "deck.toml"), 'text = "Name the colour. Or,', `text = "Name the colour. ${more.repeat(5)}Or,`);

const RUMMY = `# Rummy

For two to six players. Be the first to lay down your whole hand.

## Setting up

- Deal **seven** each.
- Put the rest face down, and turn the top one over beside them.

## On your turn

1. Take one from either pile.
2. Lay down any sets or runs.
3. Throw one away.
`;

/** A folder with a spreadsheet and its pictures. */
function beasts() {
  const folder = newFolder();
  const rows = ["name,picture,speed,strength,cunning", "Fox,fox.svg,7,3,9", "Whale,whale.svg,4,10,6"];
  writeFileSync(join(folder, "Beasts.csv"), rows.join("\n"));
  for (const name of ["fox.svg", "whale.svg"]) copyFileSync(new URL(`../../docs/examples/trading-cards/art/${name}`, import.meta.url), join(folder, name));
  return folder;
}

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
  await shoot("studio-kinds", undefined, async (page) => {
    await page.getByRole("button", { name: "My spreadsheet" }).click();
    const [picker] = await Promise.all([page.waitForEvent("filechooser"), page.getByRole("button", { name: "Choose a folder" }).click()]);
    await picker.setFiles(beasts());
    await page.locator(".kinds:not(:has(.drawing))").waitFor();
  });
  await shoot("studio-rules", undefined, async (page) => {
    await page.getByRole("button", { name: "Make rules easier to read" }).click();
    await page.getByRole("textbox", { name: "paste the rules" }).fill(RUMMY);
    await page.getByRole("button", { name: "Make large print" }).click();
    await page.getByRole("img", { name: "Page 1." }).waitFor();
  });
} finally {
  await browser.close();
}
