//! Finds which of a page's fonts a glyph is in, since the interpreter does not say.

use hayro::hayro_interpret::InterpreterSettings;
use hayro::hayro_syntax::object::{Array, Dict, Name};
use hayro::hayro_syntax::page::Resources;
use hayro_font::{Font, FontCache, FontGlyph, GlyphIdentifier, OutlineGlyph};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::source::pdf::fonts_within;

const BOLD: [&str; 8] = [
    "bold", "black", "heavy", "demi", "-medi", "-bd", "cmbx", "sfbx",
];
const ITALIC: [&str; 6] = ["ital", "obli", "-it", "boldit", "cmti", "sfti"];
/// Fonts whose letters are pictures.
const PICTORIAL: [&str; 5] = ["dings", "dingbat", "icon", "pict", "ornament"];
/// Fonts whose letters are letters, though they never make a word.
const MATHEMATICAL: [&str; 4] = ["math", "cmmi", "cmsy", "symbol"];

/// What a font's name says of it.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct FontTraits {
    /// The same for a family's bold and italic fonts, and 0 if the font is not known.
    pub family: u64,
    pub is_bold: bool,
    pub is_italic: bool,
    pub is_pictorial: bool,
    pub is_mathematical: bool,
}

impl FontTraits {
    fn of(font: &Dict) -> Self {
        let name = font.get::<Name>("BaseFont");
        let name = name
            .map(|it| it.as_str().to_lowercase())
            .unwrap_or_default();
        // A subset's name starts with six letters and a plus.
        let name = name.rsplit('+').next().unwrap_or_default();
        let has = |words: &[&str]| words.iter().any(|word| name.contains(word));
        let descendant = font.get::<Array>("DescendantFonts");
        let descendant = descendant.and_then(|fonts| fonts.iter::<Dict>().next());
        let descriptor = descendant
            .as_ref()
            .unwrap_or(font)
            .get::<Dict>("FontDescriptor");
        let number = |key| descriptor.as_ref().and_then(|it| it.get::<f32>(key));
        let family = name.split(['-', ',']).next().unwrap_or_default();
        Self {
            family: xxh3_64(
                family
                    .trim_end_matches("mt")
                    .trim_end_matches("ps")
                    .as_bytes(),
            ),
            is_bold: has(&BOLD) || number("FontWeight") >= Some(600.0),
            is_italic: has(&ITALIC) || number("ItalicAngle").is_some_and(|it| it != 0.0),
            is_pictorial: has(&PICTORIAL),
            is_mathematical: has(&MATHEMATICAL),
        }
    }
}

/// The fonts of one page.
#[derive(Default)]
pub struct FontFinder<'a> {
    cache: FontCache<'a>,
    fonts: Vec<(Font<'a>, FontTraits)>,
    found: FxHashMap<GlyphIdentifier, FontTraits>,
    /// Whether some font is one of TeX's bitmaps, which name the glyph of code 66 just `a66`.
    has_tex_bitmaps: bool,
}

impl<'a> FontFinder<'a> {
    /// Turns to a page with these resources. What it finds must not depend on which
    /// pages this thread had before.
    pub fn start_page(&mut self, resources: &Resources<'a>) {
        *self = Self {
            cache: self.cache.clone(),
            ..Self::default()
        };
        let settings = InterpreterSettings::default();
        for font in fonts_within(resources) {
            let glyphs = font.get::<Dict>("CharProcs").unwrap_or_default();
            self.has_tex_bitmaps |= ["a97", "a101"].iter().any(|name| glyphs.contains_key(name));
            let loaded = self
                .cache
                .font(&font, &settings.font_resolver, &settings.cmap_resolver);
            self.fonts
                .extend(loaded.map(|it| (it, FontTraits::of(&font))));
        }
    }

    /// The text of a glyph that does not give any, where TeX's usual encodings agree on it.
    pub fn bitmap_text(&self, code: u32) -> Option<String> {
        let character = char::from_u32(code).filter(|_| self.has_tex_bitmaps)?;
        match code {
            27..=31 => Some(["ff", "fi", "fl", "ffi", "ffl"][code as usize - 27].to_owned()),
            _ => (character.is_ascii_alphanumeric() || "!%&'()+,-./:;=?[]".contains(character))
                .then(|| character.into()),
        }
    }

    /// The traits of the font that has this glyph.
    pub fn traits(&mut self, glyph: &OutlineGlyph) -> FontTraits {
        let found = self.found.entry(glyph.identifier());
        *found.or_insert_with_key(|wanted| {
            let has_it = |font: &Font| match font.glyph(glyph.glyph_id(), glyph.char_code()) {
                FontGlyph::Outline(own) => own.identifier() == *wanted,
                FontGlyph::Type3(_) => false,
            };
            let font = self.fonts.iter().find(|(font, _)| has_it(font));
            font.map(|(_, traits)| *traits).unwrap_or_default()
        })
    }
}
