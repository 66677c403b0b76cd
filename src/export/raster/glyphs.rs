//! Paints text from masks, each made once for a glyph at a size and a
//! quarter-pixel offset.

use std::sync::{Arc, PoisonError, RwLock};

use resvg::tiny_skia::{FillRule, Mask, Pixmap};
use rustc_hash::FxHashMap;

use super::onto_layer;
use super::pixels::{faded, over, scale};
use crate::base::color::Color;
use crate::base::geom::{Transform, matrix};
use crate::frame::{Fingerprint, Font, GlyphRun};

const STEPS_PER_PIXEL: f32 = 4.0;

/// A glyph's coverage, and where its top left corner is from the pixel that
/// the glyph stands in.
struct GlyphMask {
    mask: Mask,
    left: i64,
    top: i64,
}

#[derive(PartialEq, Eq, Hash)]
struct GlyphKey {
    font: Fingerprint,
    glyph: u16,
    /// The bits of its transform within a pixel.
    transform: [u32; 6],
}

/// The masks made so far; `None` for a glyph with no ink.
#[derive(Default)]
pub struct GlyphCache(RwLock<FxHashMap<GlyphKey, Option<Arc<GlyphMask>>>>);

impl GlyphCache {
    /// Fills the run's glyphs in one colour. It draws no stroke.
    pub fn paint(&self, run: &GlyphRun, color: Color, transform: Transform, canvas: &mut Pixmap) {
        for (glyph, place) in run.placed_glyphs() {
            let place = transform.pre_concat(place);
            let x = nearest_step(place.tx);
            let y = nearest_step(place.ty);
            let within_pixel = Transform {
                tx: x - x.floor(),
                ty: y - y.floor(),
                ..place
            };
            if let Some(mask) = self.mask(&run.typeface.font, glyph, within_pixel) {
                mask.paint(x.floor() as i64, y.floor() as i64, color, canvas);
            }
        }
    }

    fn mask(&self, font: &Font, glyph: u16, transform: Transform) -> Option<Arc<GlyphMask>> {
        let key = GlyphKey {
            font: font.fingerprint(),
            glyph,
            transform: matrix(transform).map(f32::to_bits),
        };
        let known = self.0.read().unwrap_or_else(PoisonError::into_inner);
        if let Some(mask) = known.get(&key) {
            return mask.clone();
        }
        drop(known);

        let mask = GlyphMask::new(font, glyph, transform).map(Arc::new);
        let mut known = self.0.write().unwrap_or_else(PoisonError::into_inner);
        known.insert(key, mask.clone());
        mask
    }
}

fn nearest_step(position: f32) -> f32 {
    (position * STEPS_PER_PIXEL).round() / STEPS_PER_PIXEL
}

impl GlyphMask {
    fn new(font: &Font, glyph: u16, transform: Transform) -> Option<Self> {
        let outline = font.outline(glyph)?;
        let bounds = outline.bounds().transform(transform)?.round_out()?;
        let mut mask = Mask::new(bounds.width() + 2, bounds.height() + 2)?;
        let local = onto_layer(transform, bounds);
        mask.fill_path(&outline, FillRule::Winding, true, local);
        Some(Self {
            mask,
            left: bounds.x().into(),
            top: bounds.y().into(),
        })
    }

    /// Paints the glyph standing in pixel (`x`, `y`), as far as it is on the canvas.
    fn paint(&self, x: i64, y: i64, color: Color, canvas: &mut Pixmap) {
        let width = i64::from(canvas.width());
        let height = i64::from(canvas.height());
        let [r, g, b] = color.rgb;
        let target = canvas.data_mut().as_chunks_mut::<4>().0;
        let rows = self.mask.data().chunks(self.mask.width() as usize);
        for (y, row) in (y + self.top..).zip(rows) {
            if !(0..height).contains(&y) {
                continue;
            }
            for (x, &coverage) in (x + self.left..).zip(row) {
                if coverage == 0 || !(0..width).contains(&x) {
                    continue;
                }
                let ink = faded([r, g, b, 255], scale(coverage, color.alpha));
                let below = &mut target[(y * width + x) as usize];
                *below = over(ink, *below);
            }
        }
    }
}
