//! A printer profile: the correction that one printer needs, as a TOML file.

use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::base::diag::{Result, SourceFile, Span, Task, error, hint};
use crate::frame::Flip;
use crate::layout::sheet::Correction;
use crate::source::{Paper, Parse};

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

    /// Reads and checks the text of a profile.
    pub fn parse(source: &Arc<SourceFile>) -> Result<Self> {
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

    /// The text of its file.
    pub fn to_toml(&self) -> String {
        toml::to_string(self).expect("a profile is a table")
    }
}

fn from_toml<T: DeserializeOwned>(source: &Arc<SourceFile>) -> Result<T> {
    toml::from_str(&source.text).map_err(|fault| {
        error!(Syntax, "bad printer profile: {}", fault.message())
            .at(&Span::bytes(source, fault.span().unwrap_or(0..0)))
            .hint(hint!["mend the file, or run ", Task::Calibrate, " again"])
    })
}
