//! Chooses the font for an SVG's text.

use std::sync::Arc;

use resvg::usvg::fontdb::{Database, Family, ID, Query, Source, Weight};
use resvg::usvg::roxmltree::Document;
use resvg::usvg::{Font, FontData, FontFamily, FontKey, FontResolver};
use rustybuzz::ttf_parser::Face;

use super::remarks::Remarks;
use crate::fonts::{BODY_FAMILY, OwnFonts};
use crate::source::Place;

// The fonts that browsers use for the generic families on Windows, macOS and Linux.
const SERIF: &[&str] = &[
    "Times New Roman",
    "Times",
    "Liberation Serif",
    "DejaVu Serif",
    "Noto Serif",
];
const MONOSPACE: &[&str] = &[
    "Consolas",
    "Menlo",
    "DejaVu Sans Mono",
    "Liberation Mono",
    "Noto Sans Mono",
    "Courier New",
];
const CURSIVE: &[&str] = &["Comic Sans MS", "Apple Chancery", "Comic Neue"];
const FANTASY: &[&str] = &["Impact", "Papyrus"];

/// The fonts that one SVG's text can be set in. The default has none.
#[derive(Default)]
pub struct SvgFonts(Arc<Database>);

impl SvgFonts {
    /// Installed fonts are slow to list, so they are included only if the text may need one.
    pub fn for_document(xml: &Document, own: &OwnFonts, file: &Place) -> Self {
        if !xml.descendants().any(|node| node.has_tag_name("text")) {
            return Self::default();
        }
        let text = xml.input_text();
        let names_a_font = text.contains("font-family") || text.contains("font:");
        let installed = (names_a_font || !text.is_ascii()).then(|| file.world().installed_fonts());
        Self(own.database(installed))
    }

    /// What usvg asks for fonts. It remarks on each font and character that is missing.
    pub fn resolver<'a>(&'a self, remarks: &'a Remarks) -> impl FontResolver + 'a {
        let database = &self.0;
        SvgFontChooser { database, remarks }
    }
}

/// A face's key is its position in the database.
struct SvgFontChooser<'a> {
    database: &'a Database,
    remarks: &'a Remarks,
}

impl SvgFontChooser<'_> {
    fn substitute(&self, font: &Font) -> Option<ID> {
        let is_generic = |family: &&FontFamily| !matches!(family, FontFamily::Named(_));
        match font.families().iter().find(is_generic) {
            Some(kind) => {
                let doubt = format!("no {kind} font is installed, so another stands in");
                self.remarks.doubt(doubt);
            }
            None => self
                .remarks
                .missing_font(font.families().first()?.to_string()),
        }
        styled(BODY_FAMILY, font, self.database)
    }
}

impl FontResolver for SvgFontChooser<'_> {
    fn select_font(&self, font: &Font) -> Option<FontKey> {
        let mut families = font.families().iter();
        let found = families.find_map(|family| find(family, font, self.database));
        let id = found.or_else(|| self.substitute(font))?;
        let position = self.database.faces().position(|face| face.id == id)?;
        Some(FontKey(position as u64))
    }

    fn select_fallback(&self, character: char, _: &Font, tried: &[FontKey]) -> Option<FontKey> {
        let glyph = |data: &[u8], index| Face::parse(data, index).ok()?.glyph_index(character);
        let has_glyph = |id| self.database.with_face_data(id, glyph).flatten().is_some();
        let mut faces = (0..).map(FontKey).zip(self.database.faces());
        let found = faces.find(|(key, face)| !tried.contains(key) && has_glyph(face.id));
        if found.is_none() {
            let code = u32::from(character);
            let loss = format!("no font has the character {character} (U+{code:04X})");
            self.remarks.loss(loss);
        }
        found.map(|(key, _)| key)
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        let face = self.database.faces().nth(key.0 as usize)?;
        if let Source::Binary(data) = &face.source {
            let (data, index) = (data.clone(), face.index);
            return Some(FontData { data, index });
        }
        let copy = |data: &[u8], index| FontData::new(data.to_vec(), index);
        self.database.with_face_data(face.id, copy)
    }
}

fn find(family: &FontFamily, font: &Font, database: &Database) -> Option<ID> {
    let candidates = match family {
        FontFamily::SansSerif => &[BODY_FAMILY],
        FontFamily::Serif => SERIF,
        FontFamily::Monospace => MONOSPACE,
        FontFamily::Cursive => CURSIVE,
        FontFamily::Fantasy => FANTASY,
        FontFamily::Named(name) => return named(name, font, database),
    };
    candidates
        .iter()
        .find_map(|name| styled(name, font, database))
}

/// Case does not matter. Illustrator names a face by its PostScript name, and Inkscape has names
/// of its own for the generic families.
fn named(name: &str, font: &Font, database: &Database) -> Option<ID> {
    let mut families = database.faces().flat_map(|face| &face.families);
    if let Some((known, _)) = families.find(|(known, _)| known.eq_ignore_ascii_case(name)) {
        return styled(known, font, database);
    }
    if let Some(face) = database.faces().find(|face| face.post_script_name == name) {
        return Some(face.id);
    }
    let generic = match name.to_ascii_lowercase().as_str() {
        "sans" | "sans-serif" => FontFamily::SansSerif,
        "serif" => FontFamily::Serif,
        "monospace" => FontFamily::Monospace,
        _ => return None,
    };
    find(&generic, font, database)
}

fn styled(family: &str, font: &Font, database: &Database) -> Option<ID> {
    database.query(&Query {
        families: &[Family::Name(family)],
        weight: Weight(font.weight()),
        stretch: font.stretch().into(),
        style: font.style().into(),
    })
}
