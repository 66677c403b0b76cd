// `cutdeck preview --edit`, used as someone would who never opens art.toml.
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { after, test } from "node:test";
import { assertAccessible, open } from "./checks.js";
import { launchChromium, newFolder, startPreview } from "./harness.js";

/** @import { Page } from "playwright-core" */

const browser = await launchChromium();
after(() => browser.close());

const DECK = `name = "Pets"
card.back = "back.svg"
cards = [
  { name = "Ace", layout = "full", art = "a.svg" },
  { name = "Two", layout = "full", art = "b.svg" },
  { name = "Twin", layout = "full", art = "b.svg" },
  { name = "Coin", layout = "full", art = "c.svg", size = { shape = "circle", width = "50mm" } },
  { name = "Words", text = "No picture here." },
]
layouts.full.items = [{ picture = "{{ art }}" }]
`;

/** A wide PNG with one colour on the left and one on the right. @type {(left: string, right: string) => Promise<Buffer>} */
async function photo(left, right) {
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
  await page.setContent(`<html style="height: 100%; background: linear-gradient(90deg, ${left} 50%, ${right} 50%)">`);
  const png = await page.screenshot();
  await page.close();
  return png;
}
const PHOTOS = { "1.png": await photo("red", "blue"), "2.png": await photo("lime", "lime") };
const YELLOW = await photo("yellow", "yellow");

/**
 * @param {import("node:test").TestContext} t
 * @param {Record<string, Buffer | string>} files what the folder of photos starts with
 */
async function start(t, files = PHOTOS) {
  const deck = newFolder();
  const folder = join(deck, "photos");
  mkdirSync(folder);
  writeFileSync(join(deck, "deck.toml"), DECK);
  for (const name of ["a", "b", "c", "back"]) {
    writeFileSync(join(deck, `${name}.svg`), '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 5 7"><path d="M0 0H5V7H0"/></svg>');
  }
  for (const [name, bytes] of Object.entries(files)) writeFileSync(join(folder, name), bytes);
  const server = await startPreview(deck, { options: ["--photos", folder, "--edit"] });
  t.after(server.stop);
  const page = await open(t, browser, server.url);
  await page.getByText("Pick a card or a back").waitFor();
  const file = join(folder, "art.toml");
  return { page, folder, file, url: server.url, settings: () => (existsSync(file) ? readFileSync(file, "utf8") : "") };
}

/** @type {(page: Page, name: string | RegExp) => import("playwright-core").Locator} */
const button = (page, name) => page.getByRole("button", { name });

/**
 * Does something, and waits until it has been answered and the page shows it.
 * @param {Page} page
 * @param {() => Promise<unknown>} action
 */
async function saving(page, action) {
  const answered = page.waitForResponse((response) => response.request().method() === "POST");
  await action();
  await answered;
  await page.locator("#saved", { hasNotText: "Saving" }).waitFor();
}

/**
 * Waits until a card has this colour at a point, given in shares of its picture.
 * @param {Page} page
 * @param {string} card
 * @param {"red" | "blue" | "lime" | "yellow" | "black"} color
 */
async function shows(page, card, color, [x, y] = [0.5, 0.5]) {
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

/** @type {(page: Page, card: string, name: string, bytes: Buffer) => Promise<void>} */
async function drop(page, card, name, bytes) {
  const dataTransfer = await page.evaluateHandle(
    ({ name, bytes }) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], name));
      return transfer;
    },
    { name, bytes: [...bytes] },
  );
  await button(page, `Edit ${card}`).dispatchEvent("drop", { dataTransfer });
}

test("a photo that is in use is swapped, and the page says who shares a picture", async (t) => {
  const { page } = await start(t);
  await assertAccessible(page);
  await button(page, "Edit Words").click();
  await page.getByText("no picture that a photo can replace").waitFor();
  await button(page, "Edit Two").click();
  await page.getByText("also on Twin").waitFor();
  await button(page, "2.png On Two and Twin").and(page.locator("[aria-pressed=true]")).waitFor();
  await page.waitForFunction(() => /** @type {HTMLImageElement} */ (document.querySelector("#photos img")).naturalWidth > 0);
  await assertAccessible(page);

  await button(page, "1.png On Ace").click();
  await shows(page, "Ace", "lime");
  await button(page, "1.png On Two and Twin").waitFor();
  await button(page, "Take off").click();
  await button(page, "1.png Not used").waitFor();
  await shows(page, "Twin", "black");
  await shows(page, "Coin", "black");
});

test("a photo is dragged, zoomed and turned in a window of its card's shape", async (t) => {
  const { page, settings } = await start(t, { ...PHOTOS, "3.png": YELLOW, "art.toml": '# Mine\n[1]\nfocus = "0% 50%"\n' });
  await button(page, "Edit Ace").click();
  const window = await page.locator("#ground").boundingBox();
  const whole = await page.locator("#framed").boundingBox();
  assert.ok(window && whole);
  assert.ok(Math.abs(window.width / window.height - 2.5 / 3.5) < 0.01);
  assert.ok(Math.abs(whole.x - window.x) < 1 && Math.abs(whole.width / whole.height - 14 / 9) < 0.01);

  await page.mouse.move(window.x + 100, window.y + 50);
  await page.mouse.down();
  await page.mouse.move(window.x - 300, window.y + 50, { steps: 4 });
  await saving(page, () => page.mouse.up());
  assert.equal(settings(), '# Mine\n[1]\ncrop = "54.08% 0% 45.92% 100%"\n');
  await shows(page, "Ace", "blue", [0.1, 0.5]);
  await saving(page, () => page.getByRole("slider", { name: "Zoom in" }).fill("2"));
  assert.match(settings(), /25% 22\.96% 50%"/);

  await button(page, "Turn right").click();
  await shows(page, "Ace", "red", [0.5, 0.2]);
  await saving(page, () => button(page, "Show all").click());
  assert.equal(settings(), '# Mine\n[1]\nrotate = 90\nfit = "contain"\n');
  await saving(page, () => button(page, "Automatic").click());
  assert.equal(settings(), "# Mine\n[1]\nrotate = 90\n");

  await button(page, "Edit Coin").click();
  assert.match((await page.locator("#window").getAttribute("d")) ?? "", /A42 42/);
});

test("it all works by keyboard, and each step is undone and redone", async (t) => {
  const { page, settings } = await start(t);
  const { keyboard } = page;
  /** @param {string} selector */
  const tabTo = async (selector, key = "Tab") => {
    for (let presses = 0; presses < 20; presses++) {
      await keyboard.press(key);
      if (await page.locator(`${selector}:focus`).count()) return;
    }
    assert.fail(`Tab never reaches ${selector}`);
  };
  const steps = [settings()];
  /** @param {string} key */
  const step = async (key) => {
    await saving(page, () => keyboard.press(key));
    steps.push(settings());
  };

  await tabTo('[aria-label="Edit Ace"]');
  await keyboard.press("Enter");
  await tabTo("#photos button");
  await keyboard.press("ArrowRight");
  await step("Enter");
  await tabTo("#caption", "Shift+Tab");
  await keyboard.type("<img src=x onerror=alert(1)>");
  await step("Enter");
  await tabTo("#turn-left", "Shift+Tab");
  await step("Space");
  await tabTo("#stage", "Shift+Tab");
  await step("+");
  await step("ArrowLeft");
  assert.equal(new Set(steps).size, 6);
  assert.match(settings(), /\[2\]\nreplaces = "a"\ncaption = "<img src=x onerror=alert\(1\)>"\nrotate = 270\ncrop = /);

  for (const earlier of steps.slice(0, -1).reverse()) {
    await saving(page, () => keyboard.press("Control+z"));
    assert.equal(settings(), earlier);
  }
  await saving(page, () => keyboard.press("Control+Shift+z"));
  assert.equal(settings(), steps[1]);
  await keyboard.press("Escape");
  assert.equal(await page.locator(":focus").getAttribute("aria-label"), "Edit Ace");
});

test("an empty folder takes dropped and chosen files, and says why it refuses one", async (t) => {
  const { page, folder } = await start(t, {});
  await drop(page, "Ace", "letter.png", Buffer.from("Dear Sam"));
  await page.getByRole("alert").getByText(/Nothing was changed.*letter\.png/).waitFor();
  await assertAccessible(page);
  assert.deepEqual(readdirSync(folder), []);

  await drop(page, "Ace", "rex.png", YELLOW);
  await shows(page, "Ace", "yellow");
  await page.getByRole("radio", { name: "Backs" }).check();
  await button(page, /^Edit Back/).first().click();
  const chooser = page.waitForEvent("filechooser");
  await button(page, "Add a photo").click();
  await (await chooser).setFiles({ name: "Rex.png", mimeType: "image/png", buffer: PHOTOS["2.png"] });
  await shows(page, "Back", "lime");
  assert.deepEqual(readdirSync(folder).sort(), ["Rex (2).png", "art.toml", "rex.png"]);

  await saving(page, () => button(page, "Undo").click());
  assert.deepEqual(readdirSync(folder).sort(), ["art.toml", "rex.png"]);
  assert.deepEqual(readFileSync(join(folder, "rex.png")), YELLOW);
});

test("a change by hand shows in the panel, and is not undone", async (t) => {
  const { page, file, settings } = await start(t);
  await button(page, "Edit Ace").click();
  await saving(page, () => button(page, "Turn right").click());
  writeFileSync(file, '[1]\ncaption = "By hand"\n');
  await page.waitForFunction(() => /** @type {HTMLInputElement} */ (document.getElementById("caption")).value === "By hand");
  await button(page, "Undo").click();
  await page.getByRole("alert").getByText("changed outside this page").waitFor();
  assert.equal(settings(), '[1]\ncaption = "By hand"\n');
});

test("a page on another port can neither read the token nor write", async (t) => {
  const { page, folder, url } = await start(t);
  const token = await page.evaluate(async () => (await (await fetch("/state")).json()).edit.token);
  const other = createServer((_, response) => response.setHeader("Content-Type", "text/html").end("<title>Other</title>"));
  await once(other.listen(0, "127.0.0.1"), "listening");
  const stranger = await browser.newPage();
  t.after(async () => {
    await stranger.close();
    other.close();
  });
  await stranger.goto(`http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (other.address()).port}/`);

  const body = JSON.stringify({ do: "turn", place: "a", photo: join(folder, "1.png"), quarters: 1 });
  const request = { method: "POST", body, headers: { "X-Cutdeck-Token": token } };
  const outcomes = await stranger.evaluate(
    async ({ url, request }) => {
      const tries = [fetch(`${url}state`), fetch(`${url}edit/do`, request), fetch(`${url}edit/do`, { ...request, mode: "no-cors" })];
      return (await Promise.allSettled(tries)).map(({ status }) => status);
    },
    { url, request },
  );
  assert.deepEqual(outcomes, ["rejected", "rejected", "rejected"]);
  await stranger.setContent(`<form method="post" action="${url}edit/undo"><button>Go</button></form>`);
  await button(stranger, "Go").click();
  await stranger.getByText("Only this run's own page").waitFor();
  assert.deepEqual(readdirSync(folder).sort(), ["1.png", "2.png"]);

  // The same request from the page itself is taken.
  assert.equal(await page.evaluate(async (request) => (await fetch("/edit/do", request)).status, request), 200);
});
