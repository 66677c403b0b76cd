// `cutdeck preview --edit`, used as someone would who never opens art.toml.
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { assertAccessible, open } from "./checks.js";
import { PHOTOS, YELLOW, browser, button, drop, openEditor, pickFiles, saving, says, shows, tabTo } from "./editing.js";
import { newFolder, startPreview } from "./harness.js";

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
  /** @param {string} port */
  const restart = async (port) => {
    const server = await startPreview(deck, { options: ["--photos", folder, "--edit", "--port", port] });
    t.after(server.stop);
    return server;
  };
  const server = await restart("0");
  const page = await open(t, browser, server.url);
  await says(page, "This game takes");
  const file = join(folder, "art.toml");
  return { page, folder, file, ...server, restart, settings: () => (existsSync(file) ? readFileSync(file, "utf8") : "") };
}

test("a photo that is in use is swapped, and the page says who shares a picture", async (t) => {
  const { page } = await start(t);
  await assertAccessible(page);
  await button(page, "Edit Words").click();
  await page.getByText("no picture that a photo can replace").waitFor();
  await button(page, "Edit Two").click();
  await says(page, "also on Twin");
  await button(page, "2.png On Two and Twin").and(page.locator("[aria-pressed=true]")).waitFor();
  await button(page, "Change photo").click();
  await page.waitForFunction(() => /** @type {HTMLImageElement} */ (document.querySelector("#photo-grid img")).naturalWidth > 0);
  await assertAccessible(page);

  await button(page, "1.png On Ace").click();
  await assertAccessible(page);
  await button(page, "Swap the two").click();
  await shows(page, "Ace", "lime");
  await button(page, "1.png On Two and Twin").waitFor();
  await button(page, "Take off").click();
  await button(page, "1.png Not on a card").waitFor();
  await shows(page, "Twin", "black");
  await shows(page, "Coin", "black");
});

test("a photo is dragged, zoomed and turned in a window of its card's shape", async (t) => {
  const { page, settings } = await start(t, { ...PHOTOS, "3.png": YELLOW, "art.toml": '# Mine\n[1]\nfocus = "0% 50%"\n' });
  await button(page, "Edit Ace").click();
  await page.locator("#stage").scrollIntoViewIfNeeded();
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
  await saving(page, () => page.getByRole("slider", { name: "Photo size" }).fill("2"));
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
  const steps = [settings()];
  /** @param {string} key */
  const step = async (key) => {
    await saving(page, () => keyboard.press(key));
    steps.push(settings());
  };

  await tabTo(page, '[aria-label="Edit Ace"]');
  await keyboard.press("Enter");
  await tabTo(page, "#photo-grid button");
  await keyboard.press("ArrowRight");
  await keyboard.press("Enter");
  await tabTo(page, "#swap");
  await step("Enter");
  await tabTo(page, "#caption", "Shift+Tab");
  await keyboard.type("<img src=x onerror=alert(1)>");
  await step("Enter");
  await tabTo(page, "#turn-left");
  await step("Space");
  await tabTo(page, "#stage", "Shift+Tab");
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
  const brought = newFolder();
  writeFileSync(join(brought, "letter.png"), "Dear Sam");
  writeFileSync(join(brought, "rex.png"), YELLOW);
  await drop(button(page, "Edit Twin"), [join(brought, "letter.png")]);
  await page.getByRole("alert").getByText(/Nothing was changed.*letter\.png/).waitFor();
  await assertAccessible(page);
  assert.deepEqual(readdirSync(folder), []);

  await drop(button(page, "Edit Twin"), [join(brought, "rex.png")]);
  await shows(page, "Two", "yellow");
  await says(page, `Saved in the folder “${folder}”.`);
  await page.getByRole("radio", { name: "Backs" }).check();
  await button(page, /^Edit Back/).first().click();
  await pickFiles(page, "Add a photo", { "Rex.png": PHOTOS["2.png"] });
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

test("the user's own file is left out, and never deleted", async (t) => {
  const { page, folder, settings } = await start(t);
  await button(page, "1.png On Ace").click();
  await button(page, "Leave photo out").click();
  await says(page, "Its file is still in your folder.");
  assert.deepEqual(readFileSync(join(folder, "1.png")), PHOTOS["1.png"]);
  assert.match(settings(), /\[1\]\nunused = true/);
  await button(page, "1.png Left out").click();
  await button(page, "Use it again").click();
  await says(page, "On Ace.");
});

test("a missing folder is made when that is asked for", async (t) => {
  const folder = join(newFolder(), "new");
  const server = await startPreview("stool", { options: ["--photos", folder, "--edit"] });
  t.after(server.stop);
  const page = await open(t, browser, server.url);
  await openEditor(page);
  await page.locator("#make-folder").click();
  await says(page, "This game takes up to 15 photos.");
  assert.deepEqual(readdirSync(folder), []);
});

test("a caption that is typed while cutdeck is away is saved once it is back", async (t) => {
  const { page, url, stop, restart, settings } = await start(t);
  await button(page, "Edit Ace").click();
  await stop();
  await page.getByText("cutdeck has stopped").waitFor();
  await page.getByLabel("Caption", { exact: true }).pressSequentially("Rex");
  await says(page, "cutdeck did not answer");
  await says(page, "Changes are not being saved.");
  await restart(new URL(url).port);
  await says(page, "Saved in the folder");
  assert.equal(await page.locator("#refusal").textContent(), "");
  assert.equal(settings(), '[1]\ncaption = "Rex"\n');
});

test("a page on another port can neither read the token nor write", async (t) => {
  const { page, folder, url } = await start(t);
  const token = await page.evaluate(async () => (await (await fetch("/state")).json()).token);
  const other = createServer((_, response) => response.setHeader("Content-Type", "text/html").end("<title>Other</title>"));
  await once(other.listen(0, "127.0.0.1"), "listening");
  const stranger = await browser.newPage();
  t.after(async () => {
    await stranger.close();
    other.close();
  });
  await stranger.goto(`http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (other.address()).port}/`);

  const details = { do: "turn", photo: join(folder, "1.png"), quarters: 1 };
  const body = `${JSON.stringify({ details, files: [] })}\n`;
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
