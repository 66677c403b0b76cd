//! Chooses a font of a chain for each character, and says where that was not the one asked for.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::emoji::{Presentation, is_text_sign, sequences};
use super::repertoire::{Repertoire, is_blank_by_nature, is_invisible, prints_in_color};
use super::shaper::is_mark;
use crate::fonts::{ChainLink, FontFinding, GlyphDefect, UnprintableChar};
use crate::frame::{Fingerprint, Font, Glyph};

/// The fonts that one thread has shaped with.
#[derive(Default)]
pub struct Repertoires<'a>(FxHashMap<Fingerprint, Repertoire<'a>>);

impl<'a> Repertoires<'a> {
    /// The font's repertoire, which is made on first use.
    pub fn of(&mut self, font: &'a Font) -> &mut Repertoire<'a> {
        let known = self.0.entry(font.fingerprint());
        known.or_insert_with(|| Repertoire::new(font))
    }
}

/// The bytes of a text that are set in one font of a chain.
pub struct FontRun {
    /// `None` for characters that no font can print.
    pub font: Option<usize>,
    pub bytes: Range<usize>,
}

/// The choice of fonts for one text, which improves as shaping shows what would be blank.
pub struct FontChooser<'a, 'r> {
    pub repertoires: &'r mut Repertoires<'a>,
    chain: &'a [ChainLink],
    /// Characters that a font of the chain lists, but does not show.
    blanks: FxHashMap<(usize, char), GlyphDefect>,
}

impl<'a, 'r> FontChooser<'a, 'r> {
    /// A chooser that trusts each font's character map, until `rule_out_blanks` says otherwise.
    pub fn new(chain: &'a [ChainLink], repertoires: &'r mut Repertoires<'a>) -> Self {
        Self {
            repertoires,
            chain,
            blanks: FxHashMap::default(),
        }
    }

    /// Gives each character the first font that has it.
    pub fn choose(&mut self, text: &str) -> Vec<FontRun> {
        // One font for all of a word's letters looks better than a patch for its one accent.
        let letters = text.chars().filter(|&c| c.is_alphabetic() || is_mark(c));
        let all_fonts = 0..self.chain.len();
        let has_letters = |&font: &usize| letters.clone().all(|c| self.lack(font, c).is_none());
        let preferred = all_fonts.clone().find(has_letters);

        let presented = self.by_presentation(text);

        let mut runs: Vec<FontRun> = Vec::new();
        for (at, c) in text.char_indices() {
            let font_of_base = match runs.last() {
                Some(last) if is_mark(c) => last.font,
                _ => None,
            };
            let font_of_sign = presented.get(at).copied().flatten();
            let mut candidates = font_of_sign
                .into_iter()
                .chain(font_of_base)
                .chain(preferred)
                .chain(all_fonts.clone());
            let font = candidates.find(|&font| self.lack(font, c).is_none());
            let bytes = at..at + c.len_utf8();
            match runs.last_mut() {
                Some(last) if last.font == font => last.bytes.end = bytes.end,
                _ => runs.push(FontRun { font, bytes }),
            }
        }
        runs
    }

    /// For each byte, the font that its sign needs to come out as an emoji, or as text. It is empty
    /// where the usual order of fonts will do for all the text.
    fn by_presentation(&mut self, text: &str) -> Vec<Option<usize>> {
        let mut fonts = Vec::new();
        let is_in_color = |link: &ChainLink| link.typeface.palette.is_some();
        if !text.is_ascii() || self.chain.iter().any(is_in_color) {
            for bytes in sequences(text) {
                let font = self.font_for_sign(&text[bytes.clone()]);
                fonts.resize(bytes.end, font);
            }
        }
        fonts
    }

    /// `None` where the usual order of fonts will do.
    fn font_for_sign(&mut self, sign: &str) -> Option<usize> {
        let chain = self.chain;
        let is_in_color = |font: &usize| chain[*font].typeface.palette.is_some();
        let has_sign = |&font: &usize| sign.chars().all(|c| self.lack(font, c).is_none());
        let mut fonts = (0..chain.len()).filter(has_sign);
        let presentation = Presentation::of(sign);
        if presentation == Presentation::Emoji {
            // The few emoji of the bundled text fonts are in another style and lack sequences, so
            // the emoji font is preferred, except for signs such as ♥, which it draws hatched.
            let is_apt = |font: &usize| {
                let link = &chain[*font];
                link.is_chosen || link.is_bundled_emoji() && !is_text_sign(sign)
            };
            let fonts = Vec::from_iter(fonts);
            let in_color = fonts.iter().copied().find(is_in_color);
            return in_color.or_else(|| fonts.into_iter().find(is_apt));
        }
        let first = fonts.next().filter(is_in_color)?;
        if first == 0 && presentation == Presentation::Plain {
            return None;
        }
        fonts.find(|font| !is_in_color(font))
    }

    /// Rules the font out for any character that its glyphs leave blank, and says if there is one.
    pub fn rule_out_blanks(&mut self, font: usize, glyphs: &[Glyph]) -> bool {
        let known = self.blanks.len();
        let typeface = &self.chain[font].typeface;
        for (character, cause) in self.repertoire(font).blanks(glyphs, typeface) {
            self.blanks.insert((font, character), cause);
        }
        self.blanks.len() > known
    }

    /// Adds a finding for each character of the run that is missing, or in a font not asked for.
    pub fn find_lacks(&mut self, text: &str, run: &FontRun, findings: &mut Vec<FontFinding>) {
        for character in text[run.bytes.clone()].chars() {
            let Some(used) = run.font else {
                findings.extend(self.best_reason(character).map(FontFinding::Missing));
                continue;
            };
            if self.chain[used].is_fallback || is_blank_by_nature(character) {
                continue;
            }
            for passed in 0..used {
                // A fallback is not expected to have everything, nor a text font to have emoji,
                // but each must show what it lists.
                let should_have = passed == 0 && !self.chain[used].is_bundled_emoji();
                if self.chain[passed].is_chosen
                    && let Some(lack) = self.lack(passed, character)
                    && (should_have || lack.cause != GlyphDefect::Absent)
                {
                    let used = self.chain[used].origin;
                    findings.push(FontFinding::StandIn { lack, used });
                }
            }
        }
    }

    /// Adds a finding for each of the font's glyphs that loses its colours.
    pub fn find_colors(&mut self, font: usize, glyphs: &[Glyph], findings: &mut Vec<FontFinding>) {
        let origin = self.chain[font].origin;
        let typeface = &self.chain[font].typeface;
        let repertoire = self.repertoire(font);
        for glyph in glyphs {
            if repertoire.is_in_color(glyph.id)
                && !prints_in_color(glyph.id, typeface)
                && !is_blank_by_nature(glyph.character)
            {
                findings.push(FontFinding::OneColor {
                    font: origin,
                    character: glyph.character,
                });
            }
        }
    }

    /// Why no font prints the character. A font that lists it has the most telling reason.
    fn best_reason(&mut self, character: char) -> Option<UnprintableChar> {
        let fonts = (0..self.chain.len()).rev();
        let lacks = fonts.filter_map(|font| self.lack(font, character));
        lacks.max_by_key(|lack| lack.cause)
    }

    /// `None` if, for all that is known, the font can print the character.
    fn lack(&mut self, font: usize, character: char) -> Option<UnprintableChar> {
        let cause = if is_invisible(character) {
            return None;
        } else if !(self.chain[font].covers)(character)
            || self.repertoire(font).glyph(character).is_none()
        {
            GlyphDefect::Absent
        } else {
            *self.blanks.get(&(font, character))?
        };
        Some(UnprintableChar {
            cause,
            font: self.chain[font].origin,
            character,
        })
    }

    fn repertoire(&mut self, font: usize) -> &mut Repertoire<'a> {
        self.repertoires.of(&self.chain[font].typeface.font)
    }
}
