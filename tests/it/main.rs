//! Tests that run the real program and read what it writes.

mod play;
mod support;
