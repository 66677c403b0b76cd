//! Loads each family that `[fonts]` names, and reports what it cannot.

use std::sync::Arc;

use rustybuzz::ttf_parser::Permissions;

use super::files::FontFile;
use super::{FontFaces, FontStyle, axes, bundled, installed};
use crate::base::diag::{Report, Span, note};
use crate::deck::FamilyChoice;
use crate::frame::Font;
use crate::source::Place;

/// Finds fonts by name, or by their paths from the deck's folder `home`.
pub struct FontLoader<'a> {
    pub home: &'a Place,
    pub report: &'a Report,
}

impl FontLoader<'_> {
    /// The regular face's family, with any other face that the deck gives put in its place.
    pub fn family(&self, choice: &FamilyChoice) -> Option<FontFaces> {
        let regular = choice.regular.as_ref()?;
        let mut faces = self.named(regular)?;
        let given = [&choice.bold, &choice.italic, &choice.bold_italic];
        let slots = [&mut faces.bold, &mut faces.italic, &mut faces.bold_italic];
        for ((&style, given), face) in FontStyle::ALL[1..].iter().zip(given).zip(slots) {
            let found = match given {
                Some(given) => self.named(given).map(|family| family.regular),
                None => self.sibling(regular, style),
            };
            if let Some(font) = found {
                *face = Some(axes::in_style(font, style));
            }
        }
        if !choice.licensed {
            self.check_licence(&faces, regular);
        }
        Some(faces.completed_from_axes())
    }

    /// A file, a bundled family or an installed one.
    fn named(&self, (name, span): &(String, Span)) -> Option<FontFaces> {
        let loaded = if let Some(file) = FontFile::named(name, self.home) {
            file.load().map(FontFaces::only)
        } else if let Some(family) = bundled::named(name) {
            Ok(family.faces())
        } else {
            installed::family(name, self.home.world().installed_fonts())
        };
        self.report.ok(loaded.map_err(|fault| fault.at(span)))
    }

    /// The face for this style that lies beside the regular one's file.
    fn sibling(&self, (name, span): &(String, Span), style: FontStyle) -> Option<Arc<Font>> {
        let sibling = FontFile::named(name, self.home)?.sibling(style)?;
        let fault = match sibling.load() {
            Ok(font) => return Some(font),
            Err(fault) => fault,
        };
        let key = style.key();
        let unused = note!(
            FontSubstituted,
            "`{}` is not used for {} text: {}",
            sibling.file.name(),
            key.replace('_', " "),
            fault.message
        );
        self.report.push(unused.at(span).hint(format!(
            "replace or remove that file, or name another: \
             {{ regular = {name:?}, {key} = \"...\" }}"
        )));
        None
    }

    fn check_licence(&self, faces: &FontFaces, (name, span): &(String, Span)) {
        let Some(font) = faces.all().find(|font| forbids_embedding(font)) else {
            return;
        };
        let forbidden = note!(
            FontLicence,
            "the font {} says that it may not be embedded, and PDFs embed it",
            font.name
        );
        self.report.push(forbidden.at(span).hint(format!(
            "choose another font or, if your licence allows this, give it as \
             {{ regular = {name:?}, licensed = true }}"
        )));
    }
}

/// Whether the font's own flags allow no embedding, or only that of bitmaps.
fn forbids_embedding(font: &Font) -> bool {
    let Some(flags) = font.face().tables().os2 else {
        return false;
    };
    flags.permissions() == Some(Permissions::Restricted) || !flags.is_outline_embedding_allowed()
}
