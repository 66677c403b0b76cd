//! Small pieces of PDF syntax: compressed streams, arrays, boxes and strings.

use std::cell::RefCell;
use std::io::{self, Write};

use flate2::{Compression, write::ZlibEncoder};
use lopdf::{Dictionary, Object, Stream};

use crate::base::geom::{Length, Rect};
use crate::frame::Page;

thread_local! {
    // Setting one up takes about as long as compressing a page.
    static ENCODER: RefCell<ZlibEncoder<Vec<u8>>> =
        RefCell::new(ZlibEncoder::new(Vec::new(), Compression::new(2)));
}

/// Compresses for the `FlateDecode` filter.
pub fn deflate(bytes: &[u8]) -> Vec<u8> {
    let deflated: io::Result<_> = ENCODER.with_borrow_mut(|encoder| {
        encoder.write_all(bytes)?;
        encoder.reset(Vec::new())
    });
    deflated.expect("writing to memory cannot fail")
}

/// A stream whose content is already deflated.
pub fn deflated_stream(mut dictionary: Dictionary, deflated: Vec<u8>) -> Stream {
    dictionary.set("Filter", "FlateDecode");
    Stream::new(dictionary, deflated)
}

/// An array of real numbers.
pub fn numbers<const N: usize>(values: [f32; N]) -> Object {
    Object::Array(values.map(Object::Real).into())
}

/// A rectangle of a page as PDF gives it, with y upwards.
pub fn page_box(area: Rect, page: &Page) -> Object {
    let bottom = page.frame.size.h - area.bottom();
    let top = page.frame.size.h - area.y;
    numbers([area.x, bottom, area.right(), top].map(Length::pt))
}

/// The digits of a hexadecimal string. PDF/UA forbids a byte-order mark inside
/// mapped text, so a word joiner stands for it.
pub fn utf16_hex(text: &str) -> String {
    text.replace('\u{feff}', "\u{2060}")
        .encode_utf16()
        .map(|unit| format!("{unit:04X}"))
        .collect()
}
