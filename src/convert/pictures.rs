//! The pictures of a Word document or a web page, as files that the engine reads.

use std::io::Cursor;

use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::PngEncoder;
use image::{ImageFormat, ImageReader};
use resvg::usvg::roxmltree::{Document, ParsingOptions};

use super::Draft;
use super::passage::Passage;
use crate::base::diag::guard_decoder;
use crate::base::geom::{Extent, Length, Size, pt};
use crate::base::limits;

/// A picture in a format that can be printed.
#[derive(Clone)]
pub struct RulebookPicture {
    bytes: Vec<u8>,
    extension: &'static str,
    /// Its width and height. `None` for an SVG.
    pub pixels: Option<(u32, u32)>,
}

/// How a document shows a picture whose file it keeps whole.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PictureEdits {
    /// The shares that are cut from the left, the top, the right and the bottom.
    pub crop: [f64; 4],
    /// Left to right, and top to bottom.
    pub flips: [bool; 2],
    /// Clockwise.
    pub quarter_turns: u8,
}

impl RulebookPicture {
    /// `None` if the engine could not read it.
    pub fn new(bytes: Vec<u8>) -> Option<Self> {
        let Ok(format) = image::guess_format(&bytes) else {
            return is_svg(&bytes).then_some(Self {
                bytes,
                extension: "svg",
                pixels: None,
            });
        };
        let reader = ImageReader::with_format(Cursor::new(&bytes), format);
        let (width, height) = guard_decoder(|| reader.into_dimensions().ok(), |_| None)?;
        (u64::from(width) * u64::from(height) <= limits::PIXELS).then_some(Self {
            bytes,
            extension: format.extensions_str().first()?,
            pixels: Some((width, height)),
        })
    }

    /// The picture as it is shown. `None` if it cannot be decoded, or nothing is left of it.
    pub fn edited(self, edits: PictureEdits) -> Option<Self> {
        if edits == PictureEdits::default() {
            return Some(self);
        }
        let whole = guard_decoder(|| image::load_from_memory(&self.bytes).ok(), |_| None)?;
        let cut = |side: usize, length: u32| {
            (edits.crop[side].clamp(0.0, 1.0) * f64::from(length)).round() as u32
        };
        let (left, top) = (cut(0, whole.width()), cut(1, whole.height()));
        let width = whole.width().checked_sub(left + cut(2, whole.width()))?;
        let height = whole.height().checked_sub(top + cut(3, whole.height()))?;
        let mut shown = whole.crop_imm(left, top, width, height).into_rgba8();
        if edits.flips[0] {
            image::imageops::flip_horizontal_in_place(&mut shown);
        }
        if edits.flips[1] {
            image::imageops::flip_vertical_in_place(&mut shown);
        }
        for _ in 0..edits.quarter_turns {
            shown = image::imageops::rotate90(&shown);
        }
        let mut bytes = Vec::new();
        let written = match image::guess_format(&self.bytes) {
            Ok(ImageFormat::Jpeg) => {
                JpegEncoder::new_with_quality(&mut bytes, 92).encode_image(&shown)
            }
            _ => shown.write_with_encoder(PngEncoder::new(&mut bytes)),
        };
        written.ok().and_then(|()| Self::new(bytes))
    }

    /// Adds it to a passage: as a symbol if it may stand in the line and is no taller than one.
    pub fn place(
        self,
        description: String,
        size: Option<Size>,
        is_in_line: bool,
        passage: &mut Passage,
        draft: &mut Draft,
    ) {
        const TALLEST_SYMBOL: Length = pt(26.0);
        let is_small =
            size.is_some_and(|it| it.h <= TALLEST_SYMBOL && it.w <= TALLEST_SYMBOL * 3.0);
        let number = draft.picture_count() + 1;
        if is_small && is_in_line {
            let name = format!("symbol-{number}.{}", self.extension);
            return (passage.words).push(draft.symbol(&name, self.bytes, description));
        }
        let name = format!("picture-{number}.{}", self.extension);
        let mut figure = draft.figure(&name, self.bytes, description);
        figure.width = size.map(|size| Extent {
            fixed: size.w.min(pt(limits::LENGTH / 2.0)),
            share: 0.0,
        });
        passage.add_figure(figure);
    }
}

fn is_svg(bytes: &[u8]) -> bool {
    let options = ParsingOptions {
        allow_dtd: true,
        nodes_limit: limits::SVG_ELEMENTS as u32,
        ..ParsingOptions::default()
    };
    let text = str::from_utf8(bytes).unwrap_or_default();
    let document = Document::parse_with_options(text, options);
    document.is_ok_and(|it| {
        it.root_element()
            .has_tag_name(("http://www.w3.org/2000/svg", "svg"))
    })
}
