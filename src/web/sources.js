// Object URLs of pictures, by address. An image that has loaded does not need its URL any more.

const MOST_BYTES = 32 << 20;
const MOST_PICTURES = 500;
/** Time enough for an image to load from a URL that it was given. */
const LOADING_MS = 10_000;

/** The least recently used is first. @type {Map<string, {url: string, size: number}>} */
const sources = new Map();
let bytes = 0;

/** @param {string} address */
export function knownSource(address) {
  const source = sources.get(address);
  if (sources.delete(address) && source) sources.set(address, source);
  return source?.url;
}

/**
 * @param {string} address
 * @param {Blob} blob
 */
export function addSource(address, blob) {
  for (const [oldest, { url, size }] of sources) {
    if (bytes < MOST_BYTES && sources.size < MOST_PICTURES) break;
    sources.delete(oldest);
    bytes -= size;
    setTimeout(() => URL.revokeObjectURL(url), LOADING_MS);
  }
  const url = URL.createObjectURL(blob);
  sources.set(address, { url, size: blob.size });
  bytes += blob.size;
  return url;
}

export function clearSources() {
  for (const { url } of sources.values()) URL.revokeObjectURL(url);
  sources.clear();
  bytes = 0;
}
