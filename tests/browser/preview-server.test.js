// The preview's server, as a client other than its own page meets it.
import assert from "node:assert/strict";
import { once } from "node:events";
import { Agent, get } from "node:http";
import { test } from "node:test";
import { AWKWARD } from "./checks.js";
import { startPreview } from "./harness.js";

test("the server refuses a foreign Host, and serves none of the deck's files", async (t) => {
  const { url, stop } = await startPreview("stool");
  t.after(stop);
  const { host, port } = new URL(url);
  // Unlike a browser or fetch, node:http sends the path and the Host header as they are given.
  const status = async (/** @type {string} */ path, name = host) => {
    const [response] = await once(get(url, { path, headers: { host: name }, agent: false }), "response");
    return response.resume().statusCode;
  };
  for (const path of ["/", "/state", "/rules.html"]) {
    for (const name of [host, `localhost:${port}`, "LocalHost:9000"]) assert.equal(await status(path, name), 200, name);
    for (const name of [`foreign.test:${port}`, "localhost.foreign.test"]) assert.equal(await status(path, name), 403, name);
  }
  for (const path of ["/deck.toml", "/../deck.toml", "/%2e%2e/deck.toml", "/pictures/../rules.md", "/art/joker.svg"]) {
    assert.equal(await status(path), 404, path);
  }
});

test("connections that open together and stay open are all answered", { timeout: 30_000 }, async (t) => {
  // A browser opens several at once for the pictures. A server may mishandle that only now and then.
  for (let round = 0; round < 10; round++) {
    const { url, stop } = await startPreview(AWKWARD);
    t.after(stop);
    const agent = new Agent({ keepAlive: true });
    t.after(() => agent.destroy());
    const answers = Array.from({ length: 6 }, () => once(get(url, { agent }), "response"));
    for (const [response] of await Promise.all(answers)) assert.equal(response.resume().statusCode, 200);
  }
});
