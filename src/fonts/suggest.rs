//! Searches the installed fonts for one that has the characters which a deck's fonts lack.

use resvg::usvg::fontdb::{Database, FaceInfo, Language};
use rustybuzz::ttf_parser::Face;
use unicode_script::{Script, UnicodeScript};

use super::axes;
use super::installed::family_name;

/// An installed family to fall back on.
pub struct FontSuggestion<'a> {
    pub family: &'a str,
    pub has_all: bool,
}

/// The family that has most of the characters. Of equals it takes one made for the deck's
/// `language`, then a small one, and then a Noto Sans, which matches the bundled fallback.
pub fn family_with<'a>(
    characters: &[char],
    language: &str,
    installed: &'a Database,
) -> Option<FontSuggestion<'a>> {
    let region = HanRegion::of(characters, language);
    let mut faces: Vec<&FaceInfo> = installed.faces().collect();
    // On macOS, a name that starts with a dot is that of a font for the system's own use.
    faces.retain(|face| !family_name(face).starts_with('.'));
    faces.sort_by_key(|face| {
        let name = family_name(face);
        (
            region.is_some_and(|region| !region.suits(face)),
            name.contains("CJK"),
            !name.starts_with("Noto Sans"),
            name,
            face.weight.0.abs_diff(axes::REGULAR),
        )
    });
    faces.dedup_by_key(|face| family_name(face));

    let mut best = None;
    let mut most = 0;
    for face in faces {
        let count = |data: &[u8], index| count_drawn(characters, data, index);
        let drawn = installed.with_face_data(face.id, count).unwrap_or(0);
        if drawn > most {
            best = Some(face);
            most = drawn;
        }
        if most == characters.len() {
            break;
        }
    }
    Some(FontSuggestion {
        family: family_name(best?),
        has_all: most == characters.len(),
    })
}

/// How many of the characters the font has as plain outlines or as coloured layers.
fn count_drawn(characters: &[char], data: &[u8], index: u32) -> usize {
    let Ok(face) = Face::parse(data, index) else {
        return 0;
    };
    let tables = face.tables();
    if tables.colr.is_none() && (tables.sbix.is_some() || tables.svg.is_some()) {
        return 0;
    }
    let glyphs = characters.iter().filter_map(|&c| face.glyph_index(c));
    let is_drawn = |glyph| face.is_color_glyph(glyph) || face.glyph_bounding_box(glyph).is_some();
    glyphs
        .filter(|&glyph| glyph.0 != 0 && is_drawn(glyph))
        .count()
}

/// The places that share Han characters, and each draw them in their own way.
#[derive(Clone, Copy, PartialEq, Debug)]
enum HanRegion {
    Japan,
    Korea,
    China,
    Taiwan,
    HongKong,
}

impl HanRegion {
    /// `None` unless the characters are East Asian. A deck in another language is judged by them.
    fn of(characters: &[char], language: &str) -> Option<Self> {
        let has = |script| characters.iter().any(|c| c.script() == script);
        let by_script = if has(Script::Hiragana) || has(Script::Katakana) {
            Self::Japan
        } else if has(Script::Hangul) {
            Self::Korea
        } else if characters.iter().any(|&c| goes_with_han(c)) {
            Self::China
        } else {
            return None;
        };
        Some(Self::of_language(language).unwrap_or(by_script))
    }

    fn of_language(language: &str) -> Option<Self> {
        let language = language.to_ascii_lowercase();
        let parts: Vec<&str> = language.split(['-', '_']).collect();
        let has = |part| parts.contains(&part);
        match parts[0] {
            "ja" => Some(Self::Japan),
            "ko" => Some(Self::Korea),
            "yue" => Some(Self::HongKong),
            "zh" if has("hans") => Some(Self::China),
            "zh" if has("hk") || has("mo") => Some(Self::HongKong),
            "zh" if has("tw") || has("hant") => Some(Self::Taiwan),
            "zh" => Some(Self::China),
            _ => None,
        }
    }

    /// Whether the font is made for this region: it has the region's code in its name,
    /// or a second name in its language.
    fn suits(self, face: &FaceInfo) -> bool {
        let (code, own_language) = match self {
            Self::Japan => ("JP", Language::Japanese_Japan),
            Self::Korea => ("KR", Language::Korean_Korea),
            Self::China => ("SC", Language::Chinese_PeoplesRepublicOfChina),
            Self::Taiwan => ("TC", Language::Chinese_Taiwan),
            Self::HongKong => ("HK", Language::Chinese_HongKongSAR),
        };
        face.families.iter().any(|(name, language)| {
            *language == own_language || name.split(' ').any(|word| word == code)
        })
    }
}

/// Han, kana, and the punctuation and full-width forms that are set with them.
pub fn goes_with_han(character: char) -> bool {
    let is_letter = matches!(
        character.script(),
        Script::Han | Script::Hiragana | Script::Katakana | Script::Bopomofo
    );
    is_letter || matches!(character, '\u{3000}'..='\u{30ff}' | '\u{ff00}'..='\u{ffef}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_language_chooses_the_region_and_failing_that_the_script() {
        let cases = [
            ("山", "ja", Some(HanRegion::Japan)),
            ("山", "zh-Hant-HK", Some(HanRegion::HongKong)),
            ("山", "zh-TW", Some(HanRegion::Taiwan)),
            ("山", "en", Some(HanRegion::China)),
            ("山の", "en", Some(HanRegion::Japan)),
            ("산", "en", Some(HanRegion::Korea)),
            ("ש", "ja", None),
        ];
        for (text, language, region) in cases {
            let characters: Vec<char> = text.chars().collect();
            assert_eq!(HanRegion::of(&characters, language), region, "{text}");
        }
    }
}
