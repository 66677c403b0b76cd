//! Letter spacing: room added after each letter of a shaped word.

use unicode_script::{Script, UnicodeScript};

use super::shaper::{ShapedWord, WordRun};
use crate::frame::{Cluster, Glyph, Typeface};

/// Whether the text has letters that join, or hang from one line, and so must stay together.
pub fn is_joined(text: &str) -> bool {
    !text.is_ascii() && text.chars().any(|c| joins(c.script()))
}

fn joins(script: Script) -> bool {
    use Script::*;
    matches!(
        script,
        Adlam
            | Arabic
            | Bengali
            | Devanagari
            | Gurmukhi
            | Hanifi_Rohingya
            | Mandaic
            | Mongolian
            | Nko
            | Phags_Pa
            | Syloti_Nagri
            | Syriac
            | Tibetan
    )
}

/// Moves whatever follows `glyph` along by `ems`, as nearly as its font's units allow, and says
/// by how much.
pub fn widen(glyph: &mut Glyph, typeface: &Typeface, ems: f32) -> f32 {
    let per_em = typeface.font.units_per_em;
    let before = glyph.advance;
    glyph.advance = before.saturating_add((ems * per_em).round() as i16);
    (f32::from(glyph.advance) - f32::from(before)) / per_em
}

impl ShapedWord {
    /// The same with `ems` after each letter. A letter's marks stay on it.
    pub(super) fn spaced(&self, ems: f32, rtl: bool) -> Self {
        let mut word = self.clone();
        for part in &mut word.parts {
            part.space_out(ems);
            // PDF readers put a right-to-left span's text in the wrong order.
            if !rtl {
                part.merge_clusters();
            }
        }
        word.width = word.parts.iter().map(|part| part.width).sum();
        word
    }
}

impl WordRun {
    fn space_out(&mut self, ems: f32) {
        let mut clusters = self.clusters.iter().peekable();
        let mut start = 0;
        while start < self.glyphs.len() {
            let cluster = clusters.next_if(|cluster| cluster.glyphs.start == start);
            let end = cluster.map_or(start + 1, |cluster| cluster.glyphs.end);
            self.width += widen(&mut self.glyphs[end - 1], &self.typeface, ems);
            start = end;
        }
    }

    /// Makes all the glyphs one cluster, or a PDF reader would take each spaced letter for a word.
    fn merge_clusters(&mut self) {
        if self.glyphs.iter().all(|glyph| glyph.character == ' ') {
            return;
        }
        let mut text = String::new();
        let mut done = 0;
        for cluster in &self.clusters {
            let alone = &self.glyphs[done..cluster.glyphs.start];
            text.extend(alone.iter().map(|glyph| glyph.character));
            text.push_str(&cluster.text);
            done = cluster.glyphs.end;
        }
        text.extend(self.glyphs[done..].iter().map(|glyph| glyph.character));
        self.clusters = vec![Cluster {
            glyphs: 0..self.glyphs.len(),
            text,
        }];
    }
}
