//! What is told of a page: whatever does not print just as a viewer prints it.

use std::collections::BTreeMap;

use hayro::kurbo::Rect;

use super::marks::touches;
use crate::base::diag::{Diagnostic, note, warning};

/// The fonts that every viewer has, or has others of the same widths for.
const STANDARD_FONTS: [&str; 6] = [
    "Helvetica",
    "Arial",
    "Times",
    "Courier",
    "Symbol",
    "ZapfDingbats",
];

/// One way in which a picture differs from its page.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum PdfRemark {
    /// With the font's name.
    AbsentFont(String),
    LostFont,
    LostPicture,
    LostMask,
    LostAnnotation,
    ScreenLayer,
    MaskCurve,
    UnusualGroup,
    PaintedShading,
}

/// Each remark, with the places that it is about.
#[derive(Default)]
pub struct PageRemarks(BTreeMap<PdfRemark, Vec<Rect>>);

impl PageRemarks {
    /// Notes something of the pictures that show `area`.
    pub fn add(&mut self, remark: PdfRemark, area: Rect) {
        self.0.entry(remark).or_default().push(area);
    }

    /// The messages for a picture of `area`.
    pub fn about(&self, area: Rect, file: &str, page: usize) -> Vec<Diagnostic> {
        let mut told = Vec::new();
        for (remark, places) in &self.0 {
            if places.iter().any(|place| touches(*place, area)) {
                told.push(remark.message(file, page));
            }
        }
        told
    }
}

impl PdfRemark {
    fn message(&self, file: &str, page: usize) -> Diagnostic {
        let loss = match self {
            Self::AbsentFont(font) => return absent_font(file, font),
            Self::PaintedShading => {
                let fault = note!(
                    PdfFeature,
                    "`{file}` has a mesh or an unusual gradient, which is printed as pixels"
                );
                return fault.hint("its text and shapes are still vectors");
            }
            Self::LostFont => "a font that cannot be read, so some text is wrong or missing",
            Self::LostPicture => "a picture that cannot be read, which is left out",
            Self::LostMask => "a soft mask that cannot be read, so what it hides is shown",
            Self::UnusualGroup => {
                "an unusual group of see-through objects, whose colours may mix otherwise in print"
            }
            Self::LostAnnotation => {
                "a comment or a form field with no look of its own, which is left out"
            }
            Self::ScreenLayer => {
                "a layer that is meant to print otherwise than it shows, and prints as it shows"
            }
            Self::MaskCurve => {
                "a soft mask with a transfer curve, which is drawn without the curve"
            }
        };
        warning!(PdfFeature, "page {page} of `{file}` has {loss}")
            .hint("if it looks right in a viewer, print it from there to a new PDF, and use that")
    }
}

fn absent_font(file: &str, font: &str) -> Diagnostic {
    let fault = if STANDARD_FONTS.iter().any(|it| font.starts_with(it)) {
        note!(
            FontSubstituted,
            "`{file}` does not hold its font {font}, so one much like it is used"
        )
    } else {
        warning!(
            FontSubstituted,
            "`{file}` does not hold its font {font}, so another is used, which may lack letters"
        )
    };
    fault.hint("for the font itself, export the PDF again with its fonts embedded")
}
