//! Which characters a font has, and whether its glyphs for them would leave a mark.

use encoding_rs::{Encoding, MACINTOSH, WINDOWS_1252};
use rustc_hash::FxHashMap;
use rustybuzz::Face;
use rustybuzz::ttf_parser::cmap::Subtable;
use rustybuzz::ttf_parser::{GlyphId, PlatformId};

use crate::base::color::Color;
use crate::fonts::GlyphDefect;
use crate::frame::{Font, Glyph, Typeface};
use crate::picture::color_glyph;

/// A symbol font keeps the glyph for a typed byte this far up, among the private characters.
const SYMBOL_PAGE: u32 = 0xf000;

/// A font made ready for shaping.
pub struct Repertoire<'a> {
    pub face: Face<'a>,
    font: &'a Font,
    char_map: CharMap<'a>,
    has_color: bool,
    /// Whether each glyph met so far has an outline.
    inked: FxHashMap<u16, bool>,
}

/// The table by which the shaper finds a character's glyph.
enum CharMap<'a> {
    Unicode,
    Symbol(Subtable<'a>),
    MacRoman(Subtable<'a>),
}

impl<'a> CharMap<'a> {
    /// The table that rustybuzz would choose.
    fn of(face: &Face<'a>) -> Self {
        let Some(cmap) = face.tables().cmap else {
            return Self::Unicode;
        };
        let first_encoding = |platform| {
            let mut tables = cmap.subtables.into_iter();
            tables.find(|table| table.platform_id == platform && table.encoding_id == 0)
        };
        if let Some(table) = first_encoding(PlatformId::Windows) {
            return Self::Symbol(table);
        }
        let has_unicode = cmap.subtables.into_iter().any(|table| table.is_unicode());
        match first_encoding(PlatformId::Macintosh) {
            Some(table) if !has_unicode => Self::MacRoman(table),
            _ => Self::Unicode,
        }
    }
}

impl<'a> Repertoire<'a> {
    /// Parses the font's shaping tables.
    pub fn new(font: &'a Font) -> Self {
        let face = Face::from_face(font.face());
        let tables = face.tables();
        let has_pictures = tables.svg.is_some() || tables.sbix.is_some() || tables.cbdt.is_some();
        Self {
            font,
            char_map: CharMap::of(&face),
            has_color: tables.colr.is_some() || has_pictures,
            inked: FxHashMap::default(),
            face,
        }
    }

    /// The glyph that the font lists for a character, before shaping changes it.
    pub fn glyph(&self, character: char) -> Option<u16> {
        let glyph = match &self.char_map {
            CharMap::Unicode => self.face.glyph_index(character),
            CharMap::Symbol(table) => table.glyph_index(self.as_listed(character).into()),
            CharMap::MacRoman(table) => table.glyph_index(byte_in(MACINTOSH, character)?),
        };
        glyph.map(|glyph| glyph.0).filter(|&id| id != 0)
    }

    /// The character under which the font lists this one. Only a symbol font's differ.
    pub fn as_listed(&self, character: char) -> char {
        let CharMap::Symbol(table) = &self.char_map else {
            return character;
        };
        let Some(byte) = byte_in(WINDOWS_1252, character) else {
            return character;
        };
        let is_listed = |code: &u32| table.glyph_index(*code).is_some_and(|glyph| glyph.0 != 0);
        let code = [SYMBOL_PAGE + byte, byte].into_iter().find(is_listed);
        match code.and_then(char::from_u32) {
            Some(listed) if !is_invisible(character) => listed,
            _ => character,
        }
    }

    /// Whether the font's ligatures make pictures: its letters are blank and only spell the names
    /// of icons, or it is a colour font with no letters.
    pub fn joins_into_pictures(&mut self) -> bool {
        match self.glyph('a') {
            Some(glyph) => !self.has_ink(glyph),
            None => self.has_color,
        }
    }

    /// The icon that the font keeps at a character that shaping would remove. A font of letters
    /// may draw joiners and direction marks too, but only for editors to show.
    pub fn hidden_icon(&mut self, character: char) -> Option<u16> {
        if !is_blank_by_nature(character) || character.is_whitespace() || character.is_control() {
            return None;
        }
        let is_selector = matches!(character, '\u{fe00}'..='\u{fe0f}');
        if !is_selector && self.glyph('a').is_some_and(|letter| self.has_ink(letter)) {
            return None;
        }
        self.glyph(character).filter(|&glyph| self.has_ink(glyph))
    }

    /// The characters that these shaped glyphs would fail to show.
    pub fn blanks(&mut self, glyphs: &[Glyph], typeface: &Typeface) -> Vec<(char, GlyphDefect)> {
        let mut blanks = Vec::new();
        let shows_nothing = !glyphs.iter().any(|glyph| self.shows(glyph.id, typeface));
        for &Glyph { id, character, .. } in glyphs {
            if id == 0 && !is_invisible(character) {
                blanks.push((character, GlyphDefect::Absent));
            } else if self.shows(id, typeface) || is_blank_by_nature(character) {
                continue;
            } else if self.is_in_color(id) {
                blanks.push((character, GlyphDefect::Color));
            } else if shows_nothing || self.glyph(character) == Some(id) {
                // An empty glyph that shaping put in is a spacer, beside one that draws for both.
                blanks.push((character, GlyphDefect::Empty));
            }
        }
        blanks
    }

    /// Whether the font has coloured layers or a picture for the glyph.
    pub fn is_in_color(&self, glyph: u16) -> bool {
        let glyph = GlyphId(glyph);
        self.has_color
            && (self.face.is_color_glyph(glyph)
                || self.face.glyph_svg_image(glyph).is_some()
                || self.face.glyph_raster_image(glyph, u16::MAX).is_some())
    }

    fn shows(&mut self, glyph: u16, typeface: &Typeface) -> bool {
        prints_in_color(glyph, typeface) || self.has_ink(glyph)
    }

    fn has_ink(&mut self, glyph: u16) -> bool {
        let known = self.inked.entry(glyph);
        *known.or_insert_with(|| self.font.has_ink(glyph))
    }
}

/// Whether the glyph has coloured layers that the typeface will print.
pub fn prints_in_color(glyph: u16, typeface: &Typeface) -> bool {
    color_glyph(typeface, glyph, Color::BLACK).is_some()
}

/// The character's code in an encoding of one byte to a character.
fn byte_in(encoding: &'static Encoding, character: char) -> Option<u32> {
    let mut buffer = [0; 4];
    let (bytes, _, is_unmapped) = encoding.encode(character.encode_utf8(&mut buffer));
    (!is_unmapped).then(|| bytes[0].into())
}

/// Joiners, direction marks, variation selectors and the soft hyphen: they need no glyph.
pub fn is_invisible(c: char) -> bool {
    matches!(
        c,
        '\u{ad}'
            | '\u{34f}'
            | '\u{61c}'
            | '\u{200b}'..='\u{200f}'
            | '\u{202a}'..='\u{202e}'
            | '\u{2060}'..='\u{206f}'
            | '\u{fe00}'..='\u{fe0f}'
            | '\u{feff}'
    )
}

/// Spaces, fillers and the like, which show nothing in any font.
pub fn is_blank_by_nature(c: char) -> bool {
    let is_filler = matches!(
        c,
        '\u{115f}'..='\u{1160}'
            | '\u{17b4}'..='\u{17b5}'
            | '\u{180b}'..='\u{180f}'
            | '\u{2800}'
            | '\u{3164}'
            | '\u{ffa0}'
            | '\u{fff9}'..='\u{fffc}'
            | '\u{e0000}'..='\u{e0fff}'
    );
    is_filler || c.is_whitespace() || c.is_control() || is_invisible(c)
}
