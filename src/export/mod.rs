//! Makes the content of each output file. Nothing here touches the disk.
//!
//! - [`pdf`], [`png`] and [`svg`] write frames just as they were laid out.
//! - [`html`], [`docx`] and [`text`] write the rules from their parsed blocks, for the reader's
//!   own program to lay out.
//! - [`brf`] writes braille labels, for an embosser.
//! - [`cutter`] writes the outlines of a sheet's cards for a cutting machine, and sets cards out
//!   for a Cricut.
//! - [`tts`] sets cards in Tabletop Simulator's grids, and writes the saved object that refers
//!   to them.

pub mod brf;
pub mod cutter;
pub mod docx;
pub mod html;
mod number;
pub mod pdf;
pub mod png;
mod raster;
mod screen;
pub mod svg;
pub mod text;
pub mod tts;

pub use screen::ScreenImages;

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::base::geom::Size;
use crate::frame::Frame;

/// Text made safe inside an HTML or XML element or attribute.
pub fn escape(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '&' => out.push_str("&amp;"),
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '"' => out.push_str("&quot;"),
            c if c.is_control() && c != '\n' => out.push(' '),
            c => out.push(c),
        }
    }
    out
}

/// An address that holds the file itself.
fn data_url(media_type: &str, bytes: &[u8]) -> String {
    let encoded = BASE64_STANDARD.encode(bytes);
    format!("data:{media_type};base64,{encoded}")
}

/// The frame, scaled to fit `room`.
fn fitted(frame: &Arc<Frame>, room: Size) -> Frame {
    let shown = frame.size.scaled(frame.size.scale_to_fit(room));
    Frame::new(shown, vec![frame.placed(shown.rect())])
}
