//! Unpacks the engine. Browsers unpack only gzip, with which the page would be a third larger.
//!
//! This function is linked into a small module of its own, and is no part of the engine.

use super::worker;

/// Answers with the Brotli stream of `length` bytes, unpacked. Returns whether it was whole.
#[unsafe(no_mangle)]
extern "C" fn unpack(length: usize) -> bool {
    let packed = worker::input_bytes(length);
    let mut reader = brotli_decompressor::Decompressor::new(&packed[..], super::CHUNK_BYTES);
    std::io::copy(&mut reader, &mut super::answer_body()).is_ok()
}
