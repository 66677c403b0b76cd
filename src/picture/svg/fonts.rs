//! Chooses the font for an SVG's text.

use resvg::usvg::fontdb::{Database, Family, ID, Query, Weight};
use resvg::usvg::{Font, FontFamily, FontSelectionFn};

use rustybuzz::ttf_parser::Face;

use super::remarks;
use crate::fonts::BODY_FAMILY;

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

/// Takes the first of a text's families that is there, and says so when none is.
pub fn selector() -> FontSelectionFn<'static> {
    Box::new(|font, database| {
        let mut families = font.families().iter();
        if let Some(found) = families.find_map(|family| find(family, font, database)) {
            doubt_weight(found, font, database);
            return Some(found);
        }
        let is_named = |family: &FontFamily| matches!(family, FontFamily::Named(_));
        match font.families().iter().find(|family| !is_named(family)) {
            Some(kind) => {
                remarks::doubt(format!("no {kind} font is installed, so another stands in"));
            }
            None => remarks::missing_font(font.families().first()?.to_string()),
        }
        styled(BODY_FAMILY, font, database)
    })
}

/// usvg draws a variable font only at its default weight, which may be far from the one asked for.
fn doubt_weight(chosen: ID, font: &Font, database: &Database) {
    let Some(face) = database.face(chosen) else {
        return;
    };
    if face.weight.0.abs_diff(font.weight()) < 100 {
        return;
    }
    let is_variable =
        |data: &[u8], index| Face::parse(data, index).is_ok_and(|it| it.is_variable());
    if database.with_face_data(chosen, is_variable) == Some(true) {
        remarks::doubt(format!(
            "the variable font {} prints at weight {}, not {}",
            face.post_script_name,
            face.weight.0,
            font.weight()
        ));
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
