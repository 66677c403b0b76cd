// Packs the studio's page and the engine into one file, for output/ready/refresh-page.
//
//   node bundle.js FOLDER_OF_WASM PAGE.html PRINTPDF_FOLDER [text that the file must not hold]…
import { createHash } from "node:crypto";
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { brotliCompressSync, constants, gzipSync } from "node:zlib";
import { build } from "esbuild";
import { imports } from "../../src/web/worker.js";

const MOST_BYTES = 12_000_000;
const BROTLI = { [constants.BROTLI_PARAM_QUALITY]: 11, [constants.BROTLI_PARAM_LGWIN]: 24 };
/** @type {Record<string, string>} */
const MEDIA_TYPES = { ".jpg": "image/jpeg", ".png": "image/png", ".svg": "image/svg+xml", ".webp": "image/webp" };

const root = fileURLToPath(new URL("../..", import.meta.url));
const pageFolder = join(root, "src/studio/page");
const webFolder = join(root, "src/web");

/** @type {import("esbuild").Plugin} */
const otherHost = {
  name: "the file's host in place of the preview's",
  setup(bundler) {
    const swapped = { path: join(webFolder, "host.js") };
    bundler.onResolve({ filter: /^\.\/host\.js$/ }, ({ resolveDir }) => (resolveDir === pageFolder ? swapped : undefined));
  },
};

/**
 * A script or a style sheet, with all that it imports.
 * @param {string} path
 */
async function bundled(path) {
  const options = { bundle: true, minify: true, absWorkingDir: root, plugins: [otherHost] };
  return (await build({ ...options, entryPoints: [path], write: false })).outputFiles[0].text.trim();
}

/**
 * Data that is not run. unpack.js reads it.
 * @param {string} name
 * @param {string} text
 */
const block = (name, text) => `<script type="text/plain" id="packed-${name}">${text}</script>`;
/** @param {Buffer} bytes */
const packed = (bytes) => gzipSync(bytes, { level: 9, memLevel: 9 }).toString("base64");

/** @param {string[]} scripts */
function policy(scripts) {
  const hashes = scripts.map((script) => `'sha256-${createHash("sha256").update(script).digest("base64")}'`);
  const rules = [
    "default-src 'none'",
    `script-src ${hashes.join(" ")} 'wasm-unsafe-eval'`,
    "worker-src blob:",
    "img-src blob: data:",
    // rules.html is under this policy too, when the page opens it.
    "style-src 'unsafe-inline'",
    "font-src data:",
    "base-uri 'none'",
    "form-action 'none'",
  ];
  return `<meta http-equiv="Content-Security-Policy" content="${rules.join("; ")}">`;
}

/** @param {string} name */
function dataUrl(name) {
  return `data:${MEDIA_TYPES[extname(name)]};base64,${readFileSync(join(pageFolder, name)).toString("base64")}`;
}

/** The engine comes last, so that the page is shown while it is still being read. */
async function singleFile() {
  const html = readFileSync(join(pageFolder, "page.html"), "utf8");
  const [stylesheet, module] = [/<link rel="stylesheet" href="\/(.+?)">\n/g, /<script type="module" src="\/(.+?)"><\/script>\n/g];
  /** @param {RegExp} tag */
  const named = (tag) => [...html.matchAll(tag)].map(([, name]) => join(pageFolder, name));
  const styles = await Promise.all(named(stylesheet).map(bundled));
  const scripts = await Promise.all([join(webFolder, "support.js"), ...named(module)].map(bundled));
  const end = [
    ...scripts.map((script) => `<script>${script}</script>`),
    block("worker", await bundled(join(webFolder, "worker.js"))),
    block("notices", packed(readFileSync(join(root, "NOTICES.txt")))),
    block("unpacker", packed(unpacker)),
    block("engine", brotliCompressSync(engine, { params: BROTLI }).toString("base64")),
  ];
  const bare = html
    .replace(stylesheet, "")
    .replace(module, "")
    .replace(/(<img [^>]*?src=")\/(.+?)"/g, (_, start, name) => `${start}${dataUrl(name)}"`);
  const unpacked = bare.match(/<(?:link|script|img) [^>]*?(?:href|src)="(?!data:).*/);
  if (unpacked) throw new Error(`page.html names a file that is not packed: ${unpacked}`);
  return bare
    .replace(/<meta charset.*\n/, (line) => `${line}${policy(scripts)}\n`)
    .replace("</head>", (tag) => `<style>${styles.join("")}</style>\n${tag}`)
    .replace("</body>", (tag) => `${end.join("\n")}\n${tag}`);
}

const [built, pagePath, printpdf, ...secrets] = process.argv.slice(2);
const [engine, unpacker] = ["engine", "unpacker"].map((name) => readFileSync(join(built, `${name}.wasm`)));
// printpdf holds a press profile for PDF/X, which cutdeck never writes. It is large, and Adobe's to license.
const profile = readFileSync(join(printpdf, "src/res/CoatedFOGRA39.icc"));
const profileAt = engine.indexOf(profile);
if (profileAt >= 0) engine.fill(0, profileAt, profileAt + profile.length);
for (const { module, name } of WebAssembly.Module.imports(new WebAssembly.Module(engine))) {
  if (module !== "worker" || !(name in imports)) throw new Error(`the engine needs ${module}.${name}, which worker.js lacks`);
}
const page = Buffer.from(await singleFile());
for (const secret of secrets) {
  if (engine.includes(secret) || unpacker.includes(secret) || page.includes(secret)) throw new Error(`the page would hold ${secret}`);
}
const size = `${(page.length / 1e6).toFixed(2)} MB`;
if (page.length > MOST_BYTES) throw new Error(`the page would be ${size}, which is over ${MOST_BYTES / 1e6} MB`);
writeFileSync(`${pagePath}.new`, page);
renameSync(`${pagePath}.new`, pagePath);
console.log(`${pagePath}: ${size}`);
