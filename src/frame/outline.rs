//! Glyphs as paths, for PNG and SVG and for the lettering inside pictures of cards.
//!
//! This is the only file that uses rusttype, which cannot shape text and is no longer maintained.
//! A variable font is made static for it by the subsetter, a glyph at a time. The PDF writer makes
//! its fonts static in the same way, so both show the same shape.

use std::sync::{Arc, PoisonError};

use resvg::tiny_skia::{PathBuilder, PathSegment, Point};
use rustybuzz::ttf_parser;
use subsetter::GlyphRemapper;

use super::{Font, Frame, GlyphRun, Item, Path, Shape, map_leaves};
use crate::base::color::Paint;
use crate::base::diag::guard_decoder;
use crate::base::geom::{Transform, size};

struct OutlinePen(PathBuilder);

impl rusttype::OutlineBuilder for OutlinePen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to(x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.0.quad_to(x1, y1, x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.0.cubic_to(x1, y1, x2, y2, x, y);
    }

    fn close(&mut self) {
        self.0.close();
    }
}

/// ttf-parser gives y upwards, where rusttype gives it downwards.
impl ttf_parser::OutlineBuilder for OutlinePen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to(x, -y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to(x, -y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.0.quad_to(x1, -y1, x, -y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.0.cubic_to(x1, -y1, x2, -y2, x, -y);
    }

    fn close(&mut self) {
        self.0.close();
    }
}

impl Font {
    /// In font units with y downwards; `None` for a glyph with no ink, or a damaged one.
    pub fn outline(&self, glyph: u16) -> Option<Arc<Path>> {
        let lock = &self.outlines;
        if let Some(known) = lock
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .get(&glyph)
        {
            return known.clone();
        }
        let traced = guard_decoder(|| self.trace(glyph), |_| None).map(Arc::new);
        let mut known = lock.write().unwrap_or_else(PoisonError::into_inner);
        known.insert(glyph, traced.clone());
        traced
    }

    /// Whether filling the glyph's outline would leave a mark.
    pub fn has_ink(&self, glyph: u16) -> bool {
        // A TrueType instance has its default's contours, which are far quicker to read.
        if self.is_variable
            && let Some(contours) = self.face().tables().glyf
        {
            let mut pen = OutlinePen(PathBuilder::new());
            contours.outline(ttf_parser::GlyphId(glyph), &mut pen);
            return pen.0.finish().is_some_and(|path| encloses_area(&path));
        }
        self.outline(glyph).is_some_and(|path| encloses_area(&path))
    }

    fn trace(&self, glyph: u16) -> Option<Path> {
        if !self.is_variable {
            return trace_static(&self.data, self.index, glyph);
        }
        // Even the default instance needs this, since rusttype gives up on a glyph that varies in
        // many ways.
        let mut glyphs = GlyphRemapper::new();
        let in_subset = glyphs.remap(glyph);
        trace_static(&self.subset(&glyphs).ok()?, 0, in_subset)
    }
}

fn trace_static(file: &[u8], index: u32, glyph: u16) -> Option<Path> {
    let font = rusttype::Font::try_from_bytes_and_index(file, index)?;
    if usize::from(glyph) >= font.glyph_count() {
        return None;
    }
    let metrics = font.v_metrics_unscaled();
    let line_height = metrics.ascent - metrics.descent;
    let mut pen = OutlinePen(PathBuilder::new());
    if line_height == 0.0 {
        // rusttype would divide by it. Home-made icon fonts often have none.
        let face = ttf_parser::Face::parse(file, index).ok()?;
        face.outline_glyph(ttf_parser::GlyphId(glyph), &mut pen)?;
    } else {
        // rusttype scales a font by its line height, so this scale leaves its units as they are.
        font.glyph(rusttype::GlyphId(glyph))
            .scaled(rusttype::Scale::uniform(line_height))
            .build_outline(&mut pen);
    }
    pen.0.finish()
}

/// Colour fonts mark a glyph's extent with a bare diagonal or two dots, which enclose nothing.
fn encloses_area(outline: &Path) -> bool {
    let mut start = Point::zero();
    let mut last = Point::zero();
    for segment in outline.segments() {
        let points = match segment {
            PathSegment::MoveTo(to) => {
                start = to;
                last = to;
                continue;
            }
            PathSegment::LineTo(to) => &[to][..],
            PathSegment::QuadTo(a, to) => &[a, to],
            PathSegment::CubicTo(a, b, to) => &[a, b, to],
            PathSegment::Close => continue,
        };
        for &point in points {
            if (last - start).cross(point - start) != 0.0 {
                return true;
            }
            last = point;
        }
    }
    false
}

impl GlyphRun {
    /// Each glyph, with the transform that puts its outline in place.
    pub fn placed_glyphs(&self) -> impl Iterator<Item = (u16, Transform)> {
        let font = &self.typeface.font;
        let scale = self.size.pt() / font.units_per_em;
        let mut pen = 0.0;
        self.glyphs.iter().map(move |glyph| {
            let x = self.origin.x.pt() + (pen + f32::from(glyph.dx)) * scale;
            let y = self.origin.y.pt() - f32::from(glyph.dy) * scale;
            pen += f32::from(glyph.advance);
            let place = Transform::from_row(scale, 0.0, -self.typeface.lean() * scale, scale, x, y);
            (glyph.id, place)
        })
    }

    /// The whole run as one shape.
    pub fn to_shape(&self) -> Shape {
        let mut builder = PathBuilder::new();
        for (glyph, place) in self.placed_glyphs() {
            if !self.is_unseen()
                && let Some(outline) = self.typeface.font.outline(glyph)
                && let Some(placed) = Path::clone(&outline).transform(place)
            {
                builder.push_path(&placed);
            }
        }
        self.filled(super::shape::finish(builder))
    }

    /// A frame for each glyph, so that a document stores a letter's outline once.
    fn to_shared_glyphs(&self) -> Item {
        if self.is_unseen() || !matches!(self.paint, Paint::Solid(_)) {
            return Item::Shape(self.to_shape());
        }
        let mut items = Vec::with_capacity(self.glyphs.len());
        for (glyph, place) in self.placed_glyphs() {
            let at_origin = Transform {
                tx: 0.0,
                ty: 0.0,
                ..place
            };
            let outline = self.typeface.font.outline(glyph);
            if let Some(path) = outline.and_then(|own| Path::clone(&own).transform(at_origin)) {
                let shape = Item::Shape(self.filled(path));
                let frame = Arc::new(Frame::new(size(self.size, self.size), vec![shape]));
                let moved = Transform::from_translate(place.tx, place.ty);
                items.push(Item::transformed(moved, vec![Item::Shared(frame)]));
            }
        }
        Item::transformed(Transform::identity(), items)
    }

    fn filled(&self, path: Path) -> Shape {
        Shape {
            path,
            fill: Some(self.paint.clone()),
            even_odd: false,
            stroke: self.stroke().map(Box::new),
        }
    }
}

/// The same items with no text left in them, only shapes.
pub fn with_text_as_outlines(items: &[Item]) -> Vec<Item> {
    map_leaves(items, &|item| match item {
        Item::Text(run) => run.to_shared_glyphs(),
        Item::Shared(frame) if !frame.is_picture => {
            let outlined = with_text_as_outlines(&frame.items);
            Item::Shared(Arc::new(Frame::new(frame.size, outlined)))
        }
        other => other.clone(),
    })
}
