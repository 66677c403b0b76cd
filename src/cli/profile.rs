//! Printer profiles, saved by name in the user's config folder.

use std::path::PathBuf;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::disk::Disk;
use crate::base::diag::{Result, Source, Span, did_you_mean, error};
use crate::deck::slug;
use crate::frame::Flip;
use crate::layout::sheet::Correction;
use crate::source::{Paper, Parse};

const FORMAT: u64 = 1;

/// A printer's faults, and the paper and flip with which they were measured.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Profile {
    format: u64,
    paper: String,
    pub flip: Flip,
    pub correction: Correction,
}

/// What is read first, so that a newer profile is not called damaged.
#[derive(Deserialize)]
struct Version {
    format: u64,
}

impl Profile {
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

    /// Where profiles are kept.
    pub fn folder() -> Result<PathBuf> {
        let config = path_variable("XDG_CONFIG_HOME")
            .or_else(|| path_variable("APPDATA"))
            .or_else(|| Some(std::env::home_dir()?.join(".config")));
        match config {
            Some(config) => Ok(config.join("cutdeck").join("printers")),
            None => {
                Err(error!(MissingFile, "cannot find a config folder").hint("set XDG_CONFIG_HOME"))
            }
        }
    }

    /// Where the profile of this name is, or would be.
    pub fn path(name: &str) -> Result<PathBuf> {
        let stem = slug(name);
        if stem.is_empty() {
            return Err(error!(InvalidValue, "`{name}` cannot name a printer")
                .hint("use letters or digits"));
        }
        Ok(Self::folder()?.join(format!("{stem}.toml")))
    }

    /// The names of the saved profiles.
    pub fn names() -> Result<Vec<String>> {
        let folder = Disk::own_place(Self::folder()?);
        let mut names = Vec::new();
        for file in folder.children().unwrap_or_default() {
            if file.extension() == "toml" {
                names.push(file.stem().into_owned());
            }
        }
        Ok(names)
    }

    /// Reads and checks a saved profile.
    pub fn load(name: &str) -> Result<Self> {
        let file = Disk::own_place(Self::path(name)?);
        if !file.is_file() {
            let near = did_you_mean(name, Self::names()?);
            let hint = format!("`cutdeck calibrate` makes one; {near}");
            return Err(error!(MissingFile, "there is no printer profile `{name}`").hint(hint));
        }
        Self::parse(&file.read_text()?).map_err(|fault| fault.at(&file.span()))
    }

    fn parse(source: &Arc<Source>) -> Result<Self> {
        let Version { format } = from_toml(source)?;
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
        let Correction {
            back_offset_mm,
            back_rotation_degrees,
            scale,
        } = self.correction;
        let is_sane = back_offset_mm.iter().all(|mm| mm.abs() <= 30.0)
            && back_rotation_degrees.abs() <= 10.0
            && scale.iter().all(|scale| (0.9..=1.1).contains(scale));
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
    pub fn to_toml(&self) -> Result<String> {
        toml::to_string(self)
            .map_err(|cause| error!(CannotWrite, "cannot write the profile: {cause}"))
    }
}

fn path_variable(name: &str) -> Option<PathBuf> {
    let value = std::env::var_os(name)?;
    (!value.is_empty()).then(|| value.into())
}

fn from_toml<T: DeserializeOwned>(source: &Arc<Source>) -> Result<T> {
    toml::from_str(&source.text).map_err(|fault| {
        error!(Syntax, "bad printer profile: {}", fault.message())
            .at(&Span::bytes(source, fault.span().unwrap_or(0..0)))
            .hint("mend the file, or run `cutdeck calibrate` again")
    })
}
