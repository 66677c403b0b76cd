//! Turns a panic inside another crate's decoder into an ordinary failure.

use std::panic::{AssertUnwindSafe, catch_unwind};

/// Runs a decoder on a user's file. Decoders overlook some damage and panic, and `failure` then
/// gives the result instead, from a cause that can end a sentence about the file.
///
/// Whatever `decode` was changing when it panicked must not be used again.
pub fn guard_decoder<T>(decode: impl FnOnce() -> T, failure: impl FnOnce(&str) -> T) -> T {
    catch_unwind(AssertUnwindSafe(decode))
        .unwrap_or_else(|_| failure("it is damaged in a way that stops its decoder"))
}
