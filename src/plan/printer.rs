//! A printer profile: the correction that one printer needs, as a TOML file, and the sheet that
//! measures it.

use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::base::diag::{
    Diagnostic, Result, Setting, SourceFile, Span, Task, error, hint, warning,
};
use crate::base::progress::Progress;
use crate::export::pdf::{Pdf, Resolution};
use crate::frame::{Document, Flip};
use crate::layout::calibration::TestSheet;
use crate::layout::sheet::{Correction, SheetOptions};
use crate::source::{Paper, Parse, Place};

const FORMAT: u64 = 1;

/// A printer's faults, and the paper and flip with which they were measured.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PrinterProfile {
    format: u64,
    paper: String,
    pub flip: Flip,
    pub correction: Correction,
}

/// What is read first, so that a newer profile is not called damaged.
#[derive(Deserialize)]
struct FormatHeader {
    format: u64,
}

impl PrinterProfile {
    /// A profile in the newest format.
    pub fn new(paper: Paper, flip: Flip, correction: Correction) -> Self {
        Self {
            format: FORMAT,
            paper: paper.as_option(),
            flip,
            correction,
        }
    }

    /// The paper that it was measured with.
    pub fn paper(&self) -> Result<Paper> {
        Paper::parse(&self.paper.as_str().into())
    }

    /// Reads and checks a profile.
    pub fn read(file: &Place) -> Result<Self> {
        Self::parse(&file.read_text()?).map_err(|fault| fault.at(&file.span()))
    }

    fn parse(source: &Arc<SourceFile>) -> Result<Self> {
        let FormatHeader { format } = from_toml(source)?;
        if format != FORMAT {
            let newer = error!(
                NewerFormat,
                "the printer profile is in format {format}, and this release reads format {FORMAT}"
            );
            return Err(newer.hint("upgrade cutdeck"));
        }
        let profile: Self = from_toml(source)?;
        profile.paper()?;
        profile.validate()?;
        Ok(profile)
    }

    /// Refuses a correction that no working printer needs.
    pub fn validate(&self) -> Result<()> {
        let correction = self.correction;
        let is_sane = correction.back_offset_mm.iter().all(|mm| mm.abs() <= 30.0)
            && correction.back_rotation_degrees.abs() <= 10.0
            && correction.scale.iter().all(|it| (0.9..=1.1).contains(it));
        if is_sane {
            return Ok(());
        }
        Err(error!(
            InvalidValue,
            "the correction is too large: over 30 mm, 10 degrees or 10% of scale"
        )
        .hint(
            "turn off \"fit to page\" in the print dialog, print the test sheet again, and \
             measure in millimetres",
        ))
    }

    /// A warning, if sheets are to be printed otherwise than the test sheet was.
    pub fn mismatch(&self, now: &SheetOptions) -> Result<Option<Diagnostic>> {
        let paper = self.paper()?;
        if self.flip == now.flip && paper.to_string() == now.paper.to_string() {
            return Ok(None);
        }
        let options = |paper: Paper, flip| {
            let paper = Setting::Paper.to(paper.as_option());
            hint![paper, " ", Setting::Flip.to(flip)]
        };
        let alternative = if TestSheet::new(now.paper).is_ok() {
            let options = options(now.paper, now.flip);
            hint!["run ", Task::Calibrate, " again with ", options]
        } else {
            let (printer, offset) = (Setting::Printer, Setting::BackOffset);
            let why = ", since the test sheet needs larger paper";
            hint!["leave out ", printer, " and use ", offset, why]
        };
        let fault = warning!(
            PrinterProfile,
            "the printer profile was measured with other paper, or turned on another edge"
        );
        let as_measured = options(paper, self.flip);
        let why = "backs drift differently then; print with ";
        Ok(Some(fault.hint(hint![
            why,
            as_measured,
            ", or ",
            alternative
        ])))
    }

    /// What it does to a page.
    pub fn in_words(&self) -> String {
        let [x, y] = self.correction.back_offset_mm;
        let [across, down] = self.correction.scale.map(|scale| scale * 100.0);
        let turn = self.correction.back_rotation_degrees;
        format!(
            "Backs move {x:.2} mm right and {y:.2} mm down, and turn {turn:.2} degrees. Both sides \
             print at {across:.2}% by {down:.2}%."
        )
    }

    /// The text of its file.
    pub fn to_toml(&self) -> String {
        toml::to_string(self).expect("a profile is a table")
    }
}

/// The sheet that measures a printer. Its readings are saved by `command`, or else in the page.
pub fn test_sheet(options: &SheetOptions, command: Option<&str>) -> Result<Pdf> {
    let pages = TestSheet::new(options.paper)?.draw(command, options.correction);
    let document = Document {
        title: "Printer test".to_owned(),
        language: "en".to_owned(),
        pages: pages.map(Into::into).into(),
        structure: None,
        flip: Some(options.flip),
    };
    Pdf::new(&document, Resolution::Auto, &Progress::default())
}

fn from_toml<T: DeserializeOwned>(source: &Arc<SourceFile>) -> Result<T> {
    toml::from_str(&source.text).map_err(|fault| {
        error!(Syntax, "bad printer profile: {}", fault.message())
            .at(&Span::bytes(source, fault.span().unwrap_or(0..0)))
            .hint(hint!["mend the file, or run ", Task::Calibrate, " again"])
    })
}
