//! Reads back the text of a frame from its glyphs, so that a search finds just what is printed.

use unicode_bidi::ParagraphBidiInfo;
use unicode_script::{Script, UnicodeScript};

use super::{Frame, GlyphRun, Item};

impl Frame {
    /// Its text in the order in which it is drawn, with single spaces between the words. A word
    /// that is hyphenated across two lines is given again at the end, whole.
    pub fn words(&self) -> String {
        let mut reader = TextExtractor::default();
        reader.items(&self.items);
        reader.end_line();
        reader.text += &reader.rejoined;
        Vec::from_iter(reader.text.split_whitespace()).join(" ")
    }
}

#[derive(Default)]
struct TextExtractor<'a> {
    text: String,
    /// Each word that is hyphenated across two lines, without its hyphen.
    rejoined: String,
    /// The runs that follow one another on the present baseline.
    line: Vec<&'a GlyphRun>,
}

impl<'a> TextExtractor<'a> {
    fn items(&mut self, items: &'a [Item]) {
        for item in items {
            match item {
                Item::Text(run) => self.run(run),
                Item::Group(group) if !group.is_edging => self.items(&group.items),
                Item::Shared(frame) if !frame.is_picture => self.items(&frame.items),
                Item::Tagged(_, items) => self.items(items),
                _ => {}
            }
        }
    }

    fn run(&mut self, run: &'a GlyphRun) {
        if self.line.last().is_some_and(|last| !last.touches(run)) {
            self.end_line();
        }
        self.line.push(run);
    }

    fn end_line(&mut self) {
        self.line
            .sort_by(|a, b| a.origin.x.pt().total_cmp(&b.origin.x.pt()));
        let mut line = String::new();
        for run in self.line.drain(..) {
            run.spell(&mut line);
        }
        let line = reordered(&line);
        let unhyphened = self.text.strip_suffix('-');
        if let Some(before) = unhyphened.filter(|text| text.ends_with(char::is_alphabetic)) {
            let is_apart = |c: char| !c.is_alphabetic();
            self.rejoined.push(' ');
            self.rejoined.extend(before.rsplit(is_apart).next());
            self.rejoined.extend(line.split(is_apart).next());
        } else if !(self.text.ends_with(is_unspaced) && line.starts_with(is_unspaced)) {
            self.text.push(' ');
        }
        self.text += &line;
    }
}

impl GlyphRun {
    /// Whether one of the two starts where the other ends, as when a word changes its style.
    fn touches(&self, other: &Self) -> bool {
        let meets = |left: &Self, right: &Self| {
            let advances = left.glyphs.iter().map(|glyph| f32::from(glyph.advance));
            let advance: f32 = advances.sum();
            let end = left.origin.x + left.size * (advance / left.typeface.font.units_per_em);
            (right.origin.x - end).pt().abs() < left.size.pt() * 0.15
        };
        let is_level = (self.origin.y - other.origin.y).pt().abs() < self.size.pt() * 0.6;
        is_level && (meets(self, other) || meets(other, self))
    }

    /// Adds its characters from left to right.
    fn spell(&self, line: &mut String) {
        let mut done = 0;
        for cluster in &self.clusters {
            let single = &self.glyphs[done..cluster.glyphs.start];
            line.extend(single.iter().map(|glyph| glyph.character));
            // A cluster is in reading order already, so this cancels the reordering of the whole
            // line.
            *line += &reordered(&cluster.text);
            done = cluster.glyphs.end;
        }
        line.extend(self.glyphs[done..].iter().map(|glyph| glyph.character));
    }
}

/// Reverses each right-to-left run, which converts between printed order and reading order.
fn reordered(text: &str) -> String {
    if text.is_ascii() {
        return text.to_owned();
    }
    let paragraph = ParagraphBidiInfo::new(text, None);
    paragraph.reorder_line(0..text.len()).into_owned()
}

/// Whether the character's script breaks lines where there is no space.
fn is_unspaced(character: char) -> bool {
    use Script::{Han, Hiragana, Katakana, Khmer, Lao, Myanmar, Thai};
    [Han, Hiragana, Katakana, Khmer, Lao, Myanmar, Thai].contains(&character.script())
}
