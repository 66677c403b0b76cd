//! The functions that `worker.js` supplies, made safe.

use std::io::{self, Write};

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::studio::FileContent;

mod imports {
    #[link(wasm_import_module = "worker")]
    unsafe extern "C" {
        pub fn copy_input(to: *mut u8, length: usize);
        pub fn read_content(id: u64, start: u64, to: *mut u8, length: usize) -> bool;
        pub safe fn has_content(id: u64) -> bool;
        pub fn hold_content(id: u64, bytes: *const u8, length: usize);
        pub fn add_to_answer(bytes: *const u8, length: usize);
        pub fn publish_state(json: *const u8, length: usize);
        pub fn tell_news(json: *const u8, length: usize);
    }
}

/// The body of the answer that is being made.
pub struct AnswerBody;

impl Write for AnswerBody {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // SAFETY: the worker copies just these bytes.
        unsafe { imports::add_to_answer(bytes.as_ptr(), bytes.len()) };
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The JSON that comes with the call in hand.
pub fn input<T: DeserializeOwned>(length: usize) -> T {
    let json = input_bytes(length);
    serde_json::from_slice(&json).expect("the worker and the engine are built together")
}

/// The bytes that come with the call in hand.
pub fn input_bytes(length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    // SAFETY: the worker writes no more than `length` bytes.
    unsafe { imports::copy_input(bytes.as_mut_ptr(), length) };
    bytes
}

/// Content that the worker holds.
pub fn content(id: u64, length: u64) -> FileContent {
    FileContent::outside(id, length, move |range| {
        let length = usize::try_from(range.end - range.start);
        let mut bytes = vec![0; length.map_err(|_| io::ErrorKind::FileTooLarge)?];
        // SAFETY: the worker writes no more than `bytes.len()` bytes.
        if unsafe { imports::read_content(id, range.start, bytes.as_mut_ptr(), bytes.len()) } {
            return Ok(bytes);
        }
        Err(io::Error::other("it was moved, changed or deleted"))
    })
}

/// Gives the worker a copy of the content, unless it has one.
pub fn hand_over(content: &FileContent) {
    if !imports::has_content(content.id) {
        let bytes = content.bytes().expect("it is in memory");
        // SAFETY: the worker copies just these bytes.
        unsafe { imports::hold_content(content.id, bytes.as_ptr(), bytes.len()) };
    }
}

/// Sends the page a state.
pub fn publish(json: &str) {
    // SAFETY: the worker copies just these bytes.
    unsafe { imports::publish_state(json.as_ptr(), json.len()) };
}

/// Tells the worker some `News`, as it describes that.
pub fn tell(news: &Value) {
    let json = news.to_string();
    // SAFETY: the worker copies just these bytes.
    unsafe { imports::tell_news(json.as_ptr(), json.len()) };
}
