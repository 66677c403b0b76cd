// Reads what the build packed into the file.

/** @param {string} base64 */
export function decoded(base64) {
  // @ts-expect-error It is newer than the types, and than some browsers.
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(base64);
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

/**
 * @param {string} packed gzip, in base64
 * @param {string} type
 */
export function unpacked(packed, type) {
  const stream = new Response(decoded(packed)).body?.pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream, { headers: { "Content-Type": type } });
}

/**
 * The text of one of the blocks at the end of the file, once all of that is read.
 * @param {"worker" | "unpacker" | "engine" | "notices"} name
 */
export async function block(name) {
  if (document.readyState === "loading") {
    await new Promise((resume) => document.addEventListener("DOMContentLoaded", resume));
  }
  return document.getElementById(`packed-${name}`)?.textContent ?? "";
}
