//! Colour glyphs from a font's COLR table. Each is written as an SVG and read like any picture, so
//! that most become plain shapes, and those with masks or blending are painted.

mod gradient;
mod layer;
mod painter;

use std::sync::PoisonError;

use rustybuzz::ttf_parser::{GlyphId, RgbaColor};

use crate::base::color::Color;
use crate::base::diag::guard_decoder;
use crate::base::geom::{point, pt};
use crate::fonts::OwnFonts;
use crate::frame::{ColorGlyph, Font, Frame, Palette, Recolor, Typeface};
use crate::picture::svg;
use crate::source::Place;
use painter::GlyphPainter;

/// The glyph in its colours, for text of the colour `foreground`. `None` if the typeface prints in
/// one colour, or if the glyph has no layers or has some that cannot be drawn exactly.
pub fn color_glyph(typeface: &Typeface, glyph: u16, foreground: Color) -> Option<ColorGlyph> {
    let palette = typeface.palette?;
    let font = &typeface.font;
    let key = (glyph, palette, foreground);
    let known = || {
        let lock = font.color_glyphs.lock();
        lock.unwrap_or_else(PoisonError::into_inner)
    };
    if let Some(drawn) = known().get(&key) {
        return drawn.clone();
    }
    let drawn = guard_decoder(|| draw(font, glyph, palette, foreground), |_| None);
    known().insert(key, drawn.clone());
    drawn
}

fn draw(font: &Font, glyph: u16, palette: Palette, foreground: Color) -> Option<ColorGlyph> {
    let face = font.face();
    let mut painter = GlyphPainter::new(font, face.variation_coordinates(), palette);
    let [red, green, blue] = foreground.rgb;
    let foreground = RgbaColor::new(red, green, blue, foreground.alpha);
    face.paint_color_glyph(GlyphId(glyph), 0, foreground, &mut painter)?;
    let (text, bounds) = painter.finish()?;

    let name = Place::bundled(&format!("glyph {glyph} of {}", font.name));
    let drawing = svg::load(text.as_bytes(), &name, None, &OwnFonts::default()).ok()?;
    Some(ColorGlyph {
        frame: Frame::glyph(drawing.size, drawing.items),
        corner: point(pt(bounds.x()), pt(bounds.y())),
    })
}

/// A colour of the font, as an SVG has it.
fn css(color: RgbaColor, palette: Palette) -> String {
    let mut color = Color {
        rgb: [color.red, color.green, color.blue],
        alpha: color.alpha,
    };
    if palette == Palette::Grey {
        color = Recolor::greyed(color);
    }
    let [red, green, blue] = color.rgb;
    format!("#{red:02x}{green:02x}{blue:02x}{:02x}", color.alpha)
}
