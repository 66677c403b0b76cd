//! A hash of how something looks: a frame's items, with the content of their fonts and pictures.
//! The PDF writer stores equal frames once, `--changed` compares cards between builds, and the
//! preview uses fingerprints as addresses.
//!
//! Users' `.cutdeck-printed.json` files store them, so a release that draws a card differently
//! makes it count as changed, and what is hashed must not change unless the look does. A new field
//! therefore adds bytes, behind a letter of its own, only when it is not at its default.
//!
//! Every value is taken apart with no `..`, so that a new field does not compile until it is
//! hashed, or bound to `_` with the reason.

#[cfg(test)]
mod tests;

use std::fmt;

use xxhash_rust::xxh3::xxh3_128;

use super::{
    Clip, Compositing, Font, Frame, Glyph, GlyphRun, Group, Image, Item, Path, Recolor, Shape,
    SoftMask, Stroke, Typeface,
};
use crate::base::color::{Color, Course, Gradient, Paint, Ramp, Stop};
use crate::base::geom::{Point, Size, matrix};

/// Equal for things that look the same, on any machine and in any release.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Fingerprint(u128);

impl Fingerprint {
    pub fn of_bytes(bytes: &[u8]) -> Self {
        Self(xxh3_128(bytes))
    }

    /// This fingerprint extended by more data.
    pub fn and(self, bytes: &[u8]) -> Self {
        Self::of_bytes(&[&self.to_bytes(), bytes].concat())
    }

    /// The bytes to give [`Self::and`], to fold this fingerprint into another.
    pub fn to_bytes(self) -> [u8; 16] {
        self.0.to_le_bytes()
    }

    /// The one that gave these bytes.
    #[cfg(any(test, target_family = "wasm"))]
    pub fn from_bytes(bytes: [u8; 16]) -> Self {
        Self(u128::from_le_bytes(bytes))
    }

    /// Not cached: call [`Font::fingerprint`].
    pub(super) fn of_font(font: &Font) -> Self {
        let Font {
            data,
            index,
            coordinates,
            // These are read from the data.
            is_variable: _,
            name: _,
            units_per_em: _,
            cap_height: _,
            // These are caches.
            fingerprint: _,
            outlines: _,
            color_glyphs: _,
        } = font;
        let mut fingerprint = Self::of_bytes(data).and(&index.to_le_bytes());
        for rustybuzz::Variation { tag, value } in coordinates {
            fingerprint = fingerprint.and(&tag.to_bytes()).and(&value.to_le_bytes());
        }
        fingerprint
    }

    /// Not cached: call [`Frame::fingerprint`].
    pub(super) fn of_frame(frame: &Frame) -> Self {
        let Frame {
            size: Size { w, h },
            items,
            // Promises about the items, which draw nothing.
            is_picture: _,
            is_glyph: _,
            // Only for messages.
            file: _,
            // The cache of this result.
            fingerprint: _,
        } = frame;
        HashInput::hash(|input| {
            input.numbers(&[w.pt(), h.pt()]);
            input.items(items);
        })
    }

    /// The fingerprint of some items, wherever they are put.
    pub fn of_items(items: &[Item]) -> Self {
        HashInput::hash(|input| input.items(items))
    }

    /// The fingerprint of a gradient's colours, wherever they are put.
    pub fn of_ramp(ramp: &Ramp) -> Self {
        HashInput::hash(|input| input.ramp(ramp))
    }

    /// The fingerprint of this image once it is recoloured. The wording is
    /// part of the stored format, and does not follow the names in the code.
    pub(super) fn recolored(self, recolor: Recolor) -> Self {
        match recolor {
            Recolor::Grey => self.and(b"Grey"),
            Recolor::Tint(Color { rgb, alpha }) => {
                let [r, g, b] = rgb;
                let text = format!("Tint(Color {{ rgb: [{r}, {g}, {b}], alpha: {alpha} }})");
                self.and(text.as_bytes())
            }
        }
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}

/// The bytes that stand for a frame, gathered to be hashed in one call.
struct HashInput(Vec<u8>);

impl HashInput {
    fn hash(fill: impl FnOnce(&mut Self)) -> Fingerprint {
        let mut input = Self(Vec::with_capacity(4096));
        fill(&mut input);
        Fingerprint::of_bytes(&input.0)
    }

    fn bytes(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn numbers(&mut self, numbers: &[f32]) {
        for number in numbers {
            self.bytes(&number.to_le_bytes());
        }
    }

    fn items(&mut self, items: &[Item]) {
        for item in items {
            match item {
                Item::Text(run) => self.run(run),
                Item::Shape(shape) => self.shape(shape),
                Item::Image(image) => self.image(image),
                Item::Group(group) => self.group(group),
                Item::Shared(frame) => {
                    self.bytes(b"F");
                    self.bytes(&frame.fingerprint().to_bytes());
                }
                // The reading structure and its links are not seen.
                Item::Tagged(_, items) => self.items(items),
                Item::Link(_, _) => {}
            }
        }
        self.bytes(b".");
    }

    fn run(&mut self, run: &GlyphRun) {
        let GlyphRun {
            typeface,
            size,
            paint,
            origin: Point { x, y },
            glyphs,
            // Text for copying and searching, which is not seen.
            clusters: _,
        } = run;
        self.bytes(b"T");
        self.typeface(typeface);
        self.paint(Some(paint));
        self.numbers(&[size.pt(), x.pt(), y.pt(), glyphs.len() as f32]);
        for glyph in glyphs {
            self.glyph(glyph);
        }
    }

    fn typeface(&mut self, typeface: &Typeface) {
        let Typeface {
            font,
            embolden,
            slant,
            palette,
        } = typeface;
        // Such a run is invisible, and pictures beside it show its glyphs.
        if palette.is_some() {
            self.bytes(b"U");
        }
        self.bytes(&[u8::from(*embolden), u8::from(*slant)]);
        self.bytes(&font.fingerprint().to_bytes());
    }

    fn glyph(&mut self, glyph: &Glyph) {
        let Glyph {
            id,
            advance,
            dx,
            dy,
            // Text for copying and searching, which is not seen.
            character: _,
        } = *glyph;
        let fields = [id as i16, advance, dx, dy].map(i16::to_le_bytes);
        self.bytes(fields.as_flattened());
    }

    fn shape(&mut self, shape: &Shape) {
        let Shape {
            path,
            fill,
            even_odd,
            stroke,
        } = shape;
        self.bytes(b"S");
        self.path(path, *even_odd);
        self.paint(fill.as_ref());
        match stroke {
            Some(stroke) => self.stroke(stroke),
            None => self.paint(None),
        }
    }

    fn stroke(&mut self, stroke: &Stroke) {
        let Stroke {
            paint,
            width,
            cap,
            join,
            miter_limit,
            dashes,
            dash_offset,
        } = stroke;
        self.paint(Some(paint));
        self.bytes(&[*cap as u8, *join as u8]);
        self.numbers(&[width.pt(), *miter_limit, *dash_offset]);
        self.numbers(dashes);
    }

    /// The first byte says which kind of paint follows.
    fn paint(&mut self, paint: Option<&Paint>) {
        match paint {
            None => self.bytes(&[0; 5]),
            Some(&Paint::Solid(Color { rgb, alpha })) => {
                let [r, g, b] = rgb;
                self.bytes(&[1, r, g, b, alpha]);
            }
            Some(Paint::Gradient(gradient)) => {
                let Gradient { ramp, transform } = &**gradient;
                self.bytes(&[2]);
                self.ramp(ramp);
                self.numbers(&matrix(*transform));
            }
        }
    }

    fn ramp(&mut self, ramp: &Ramp) {
        let Ramp { course, stops } = ramp;
        match *course {
            Course::Linear => self.bytes(b"L"),
            Course::Radial { centre } => {
                self.bytes(b"R");
                self.numbers(&[centre]);
            }
        }
        self.numbers(&[stops.len() as f32]);
        for &Stop { offset, color } in stops {
            self.numbers(&[offset]);
            self.paint(Some(&color.into()));
        }
    }

    fn path(&mut self, path: &Path, even_odd: bool) {
        self.numbers(&[path.len() as f32, f32::from(even_odd)]);
        self.0.extend(path.verbs().iter().map(|verb| *verb as u8));
        for point in path.points() {
            self.numbers(&[point.x, point.y]);
        }
    }

    fn image(&mut self, image: &Image) {
        let Image {
            fingerprint,
            // The image's own fingerprint covers these.
            data: _,
            recolor: _,
            // Only for messages.
            name: _,
            // These change only what is stored of its hidden part.
            is_cropped: _,
            bleed: _,
            // Changes only how exactly it is stored.
            is_used_as_photo: _,
            // These are caches.
            thumbnail: _,
            damage: _,
        } = image;
        self.bytes(b"I");
        self.bytes(&fingerprint.to_bytes());
    }

    fn group(&mut self, group: &Group) {
        let Group {
            transform,
            clip,
            opacity,
            compositing,
            // Only for the checks.
            is_edging: _,
            items,
        } = group;
        self.bytes(b"G");
        self.numbers(&matrix(*transform));
        if *opacity < 1.0 {
            self.bytes(b"O");
            self.numbers(&[*opacity]);
        }
        if let Some(Compositing { blend, mask }) = compositing.as_deref() {
            self.bytes(b"B");
            self.bytes(blend.pdf_name().as_bytes());
            if let Some(SoftMask { items, is_alpha }) = mask {
                self.bytes(&[b'M', u8::from(*is_alpha)]);
                self.items(items);
            }
        }
        if let Some(Clip { path, even_odd }) = clip {
            self.path(path, *even_odd);
        }
        self.items(items);
    }
}
