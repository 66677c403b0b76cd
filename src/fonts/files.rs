//! Fonts that a deck gives by path.

use std::sync::Arc;

use rustybuzz::ttf_parser::Face;
use subsetter::GlyphRemapper;

use super::axes;
use super::faces::FontStyle;
use crate::base::diag::{Diagnostic, Result, error};
use crate::base::limits;
use crate::frame::Font;
use crate::source::Place;

const EXTENSIONS: [&str; 6] = ["ttf", "otf", "ttc", "otc", "woff", "woff2"];

/// What may end the name of a family's upright face.
const UPRIGHT_ENDINGS: [&str; 3] = ["-Regular", "-Roman", "-Upright"];
/// What a variable font's name may have after its style, as in `Lora-Italic[wght].ttf`.
const AXES_MARKS: [&str; 3] = ["[", "-Variable", "-VF"];

/// One face of a font file.
pub struct FontFile {
    pub file: Place,
    index: u32,
}

impl FontFile {
    /// Reads a path, with `#2` after it for a face of a collection. `None` for a family's name.
    pub fn named(name: &str, home: &Place) -> Option<Self> {
        let (path, index) = split_index(name).unwrap_or((name, 0));
        let file = home.join(path);
        let is_path = path.contains(['/', '\\']) || EXTENSIONS.contains(&file.extension().as_str());
        is_path.then_some(Self { file, index })
    }

    /// The file beside this one that holds another style of the family.
    pub fn sibling(&self, style: FontStyle) -> Option<Self> {
        let names = sibling_names(&self.file.name(), &UPRIGHT_ENDINGS, style.file_suffixes());
        self.first_beside(&names)
    }

    /// The file beside this one that holds the weight called `word`, such as "SemiBold".
    pub fn weight_sibling(&self, word: &str, italic: bool) -> Option<Self> {
        let weights = axes::WEIGHT_NAMES.map(|(word, _)| format!("-{word}"));
        let mut endings = Vec::from(UPRIGHT_ENDINGS);
        endings.extend(weights.iter().map(String::as_str));

        // Some foundries write "Semibold".
        let spellings = [
            word.to_owned(),
            word[..1].to_owned() + &word[1..].to_lowercase(),
        ];
        let slant = if italic { "Italic" } else { "" };
        let suffixes = spellings.map(|word| (word + slant).replace("RegularItalic", "Italic"));
        let suffixes = suffixes.each_ref().map(String::as_str);
        self.first_beside(&sibling_names(&self.file.name(), &endings, &suffixes))
    }

    fn first_beside(&self, names: &[String]) -> Option<Self> {
        let mut files = names.iter().map(|name| self.file.parent().join(name));
        let file = files.find(Place::is_file)?;
        Some(Self { file, ..*self })
    }

    /// The face, at regular weight and normal width if it is variable.
    pub fn load(&self) -> Result<Arc<Font>> {
        let data = self.file.read(limits::ASSET_BYTES)?;
        if has_only_pictures(&data, self.index) {
            return Err(only_pictures(&self.file.to_string()));
        }
        let font = Font::new(data.into(), self.index).ok_or_else(|| self.unusable())?;
        // Subsetting reads tables that parsing does not, so a trial finds damage early.
        font.subset(&GlyphRemapper::new())
            .map_err(|_| self.unusable())?;
        let font = axes::at_normal_width(&font);
        Ok(axes::at_weight(&font, axes::REGULAR))
    }

    fn unusable(&self) -> Diagnostic {
        let file = &self.file;
        error!(
            UnsupportedFormat,
            "`{file}` is not a font that can be printed"
        )
        .hint("use a TTF, OTF or collection with outlines; WOFF does not work")
    }
}

/// Whether the font's glyphs are all bitmaps or SVG drawings, as some emoji fonts' are.
pub fn has_only_pictures(data: &[u8], index: u32) -> bool {
    let Ok(face) = Face::parse(data, index) else {
        return false;
    };
    let tables = face.tables();
    let has_pictures = tables.cbdt.is_some() || tables.sbix.is_some() || tables.svg.is_some();
    has_pictures && !Font::has_outlines(&face)
}

/// The error for a font that [`has_only_pictures`].
pub fn only_pictures(name: &str) -> Diagnostic {
    error!(
        UnsupportedFormat,
        "`{name}` is not a font that can be printed: its glyphs are colour pictures"
    )
    .hint(
        "use a COLR font, such as Twemoji Mozilla or the COLRv1 build of Noto Color Emoji, \
         or a font in one colour, such as Noto Emoji, or use an {icon}",
    )
}

fn split_index(name: &str) -> Option<(&str, u32)> {
    let (path, index) = name.rsplit_once('#')?;
    Some((path, index.parse().ok()?))
}

/// Families are shipped as Name-Regular.ttf, Name-Bold.ttf and so on.
fn sibling_names(upright: &str, endings: &[&str], suffixes: &[&str]) -> Vec<String> {
    let stem_end = upright.rfind('.').unwrap_or(upright.len());
    let marks = AXES_MARKS.iter().filter_map(|mark| upright.find(mark));
    let mut names = Vec::new();
    for style_end in [stem_end].into_iter().chain(marks.min()) {
        let (stem, rest) = upright.split_at(style_end);
        let family = endings.iter().find_map(|ending| stem.strip_suffix(ending));
        for suffix in suffixes {
            names.push(format!("{}-{suffix}{rest}", family.unwrap_or(stem)));
        }
    }
    names
}
