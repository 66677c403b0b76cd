//! The operators for runs of text.

use super::{ContentWriter, changes};
use crate::export::number;
use crate::export::pdf::fonts::UsedFont;
use crate::export::pdf::objects::utf16_hex;
use crate::export::pdf::resource::Resource;
use crate::frame::{Glyph, GlyphRun, Stroke};

impl ContentWriter<'_> {
    /// Fills and strokes the run, as text that can be selected if it is in one colour.
    pub fn run(&mut self, run: &GlyphRun) {
        let Some(color) = run.paint.as_solid() else {
            return self.shape(&run.to_shape());
        };
        let stroke = run.stroke();
        self.with_alpha(color.alpha, color.alpha, |writer| {
            writer.opaque_run(run, stroke.as_ref());
        });
    }

    fn opaque_run(&mut self, run: &GlyphRun, stroke: Option<&Stroke>) {
        let Some(font) = self.census.font(run.typeface.font.fingerprint()) else {
            return;
        };
        self.set_fill(&run.paint);
        let (begin, end) = match stroke {
            // Rendering mode 3 is to draw nothing.
            _ if run.is_unseen() => ("BT 3 Tr", "0 Tr ET"),
            Some(stroke) => {
                self.set_stroke(stroke);
                // Rendering mode 2 is to fill and then stroke.
                ("BT 2 Tr", "0 Tr ET")
            }
            None => ("BT", "ET"),
        };
        self.op([], begin);
        if changes(&mut self.state.font, (font, run.size.pt())) {
            self.name(Resource::Font(font));
            self.op([run.size.pt()], "Tf");
        }
        let x = run.origin.x.pt();
        let y = run.origin.y.pt();
        self.op([1.0, 0.0, run.typeface.lean(), -1.0, x, y], "Tm");
        self.clusters(run, &self.census.fonts[font]);
        self.op([], end);
    }

    /// Writes all the glyphs. Where they do not spell their text one by one,
    /// the text is given beside them for copying.
    fn clusters(&mut self, run: &GlyphRun, font: &UsedFont) {
        let mut done = 0;
        for cluster in &run.clusters {
            if font.spells(run, cluster) {
                continue;
            }
            self.glyphs(&run.glyphs[done..cluster.glyphs.start], run, font);
            let text = utf16_hex(&cluster.text);
            self.text(format_args!("/Span<</ActualText<FEFF{text}>>>BDC\n"));
            self.glyphs(&run.glyphs[cluster.glyphs.clone()], run, font);
            self.op([], "EMC");
            done = cluster.glyphs.end;
        }
        self.glyphs(&run.glyphs[done..], run, font);
    }

    fn glyphs(&mut self, glyphs: &[Glyph], run: &GlyphRun, font: &UsedFont) {
        let per_em = run.typeface.font.units_per_em;
        for level in glyphs.chunk_by(|a, b| a.dy == b.dy) {
            let rise = f32::from(level[0].dy) * run.size.pt() / per_em;
            if rise != 0.0 {
                self.op([rise], "Ts");
            }
            self.glyph_array(level, font, per_em);
            self.op([], if rise == 0.0 { "TJ" } else { "TJ 0 Ts" });
        }
    }

    /// Strings of glyph codes, with a number between them wherever the font's
    /// own widths would put the next glyph in the wrong place.
    fn glyph_array(&mut self, glyphs: &[Glyph], font: &UsedFont, per_em: f32) {
        // How far, in font units, the viewer's pen is ahead of where the next glyph goes.
        let mut ahead = 0;
        self.out.extend_from_slice(b"[(");
        for glyph in glyphs {
            self.step_back(ahead - i32::from(glyph.dx), per_em);
            let (code, width) = font.code_and_width(glyph.id);
            self.glyph_code(code);
            ahead = i32::from(glyph.dx) + i32::from(width) - i32::from(glyph.advance);
        }
        self.step_back(ahead, per_em);
        self.out.extend_from_slice(b")]");
    }

    /// Breaks the open string to move the pen left by this many font units.
    fn step_back(&mut self, units: i32, per_em: f32) {
        if units == 0 {
            return;
        }
        let thousandths = (units as f32 * 10_000.0 / per_em).round() / 10.0;
        self.out.push(b')');
        number::push(&mut self.out, thousandths);
        // No space is needed after the number.
        self.out.pop();
        self.out.push(b'(');
    }

    fn glyph_code(&mut self, code: u16) {
        for byte in code.to_be_bytes() {
            match byte {
                b'(' | b')' | b'\\' => self.out.extend([b'\\', byte]),
                b'\r' => self.out.extend(b"\\r"),
                _ => self.out.push(byte),
            }
        }
    }
}
