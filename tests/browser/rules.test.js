// rules.html, opened from the disk as a player would open it.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { AWKWARD, assertAccessible, assertPicturesDraw, open } from "./checks.js";
import { cutdeck, launchChromium, newFolder } from "./harness.js";

const browser = await launchChromium();
after(() => browser.close());

/**
 * @param {import("node:test").TestContext} t
 * @param {string} deck
 */
function openRules(t, deck) {
  const output = newFolder();
  cutdeck("build", deck, "--only", "rules", "--output", output);
  const [id] = readdirSync(output).filter((name) => !name.startsWith("."));
  return open(t, browser, pathToFileURL(join(output, id, "rules.html")).href);
}

for (const [name, deck] of Object.entries({ snap: "snap", stool: "stool", thrones: "thrones", awkward: AWKWARD })) {
  test(`the ${name} rules are self-contained, accessible and follow dark mode`, async (t) => {
    const page = await openRules(t, deck);
    await assertPicturesDraw(page);
    await assertAccessible(page);
    for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
      await page.emulateMedia({ colorScheme });
      const isLight = await page.evaluate(() => {
        const { color, backgroundColor } = getComputedStyle(document.body);
        const light = (/** @type {string} */ rgb) => rgb.match(/\d+/g)?.every((channel) => Number(channel) > 127);
        return { ink: light(color), paper: light(backgroundColor) };
      });
      assert.deepEqual(isLight, { ink: colorScheme === "dark", paper: colorScheme === "light" });
    }
  });
}

test("markup in the rules and on cards stays text", async (t) => {
  const page = await openRules(t, AWKWARD);
  assert.equal(await page.title(), "</title><script>alert(‘name’)</script>");
  const text = await page.locator("main").innerText();
  for (const typed of [
    `Inline <script>alert(‘rules’)</script> & “double” ‘single’.`,
    "<img src=x onerror=alert(2)>",
    "“Quoted” heading",
    "</pre><script>alert('code')</script>",
    "<s>Notes</s>",
    "“><img src=x onerror=alert(1)>",
    `<script>alert(‘card’)</script> & “double” ‘single’`,
    "A script link",
  ]) {
    assert.ok(text.includes(typed), typed);
  }
  assert.equal(await page.locator("script, s, [onerror], [onclick], a:not([href^='#'])").count(), 0);
  await page.getByRole("link", { name: "a heading link" }).click();
  assert.equal(await page.locator(":target").innerText(), "Six columns");
});

test("a six-column table is stacked, and is still a table to a screen reader", async (t) => {
  const table = (await openRules(t, AWKWARD)).getByRole("table").first();
  assert.equal(await table.getByRole("columnheader").count(), 6);
  const lefts = await table.getByRole("cell").evaluateAll((cells) => cells.map((cell) => cell.getBoundingClientRect().x));
  assert.deepEqual(lefts, Array(12).fill(lefts[0]));
});

test("on a zoomed phone, a glossary's labels are whole and above their values", async (t) => {
  const page = await openRules(t, "stool");
  for (const width of [320, 160]) {
    await page.setViewportSize({ width, height: 400 });
    const cells = await page.locator("table:last-of-type tbody td").evaluateAll((all) =>
      all.map((cell) => {
        const [label, value] = [...cell.children].map((part) => part.getBoundingClientRect());
        const line = parseFloat(getComputedStyle(cell).lineHeight);
        return { isAbove: label.bottom <= value.top, lines: Math.round(label.height / line) };
      }),
    );
    assert.deepEqual(cells, Array(32).fill({ isAbove: true, lines: 1 }));
  }
});
