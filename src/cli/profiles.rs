//! Where printer profiles are kept: by name, in the user's config folder.

use std::path::PathBuf;

use super::disk::{Disk, path_variable};
use crate::base::diag::{Result, did_you_mean, error};
use crate::deck::slug;
use crate::plan::PrinterProfile;

/// The folder of profiles.
pub fn folder() -> Result<PathBuf> {
    let config = path_variable("XDG_CONFIG_HOME")
        .or_else(|| path_variable("APPDATA"))
        .or_else(|| Some(std::env::home_dir()?.join(".config")));
    let missing = || error!(MissingFile, "cannot find a config folder").hint("set XDG_CONFIG_HOME");
    Ok(config.ok_or_else(missing)?.join("cutdeck").join("printers"))
}

/// Where the profile of this name is, or would be.
pub fn path(name: &str) -> Result<PathBuf> {
    let stem = slug(name);
    if stem.is_empty() {
        let fault = error!(InvalidValue, "`{name}` cannot name a printer");
        return Err(fault.hint("use letters or digits"));
    }
    Ok(folder()?.join(format!("{stem}.toml")))
}

/// The names of the saved profiles.
pub fn names() -> Result<Vec<String>> {
    let mut files = Disk::trusted(folder()?).children().unwrap_or_default();
    files.retain(|file| file.extension() == "toml");
    Ok(files.iter().map(|file| file.stem().into_owned()).collect())
}

/// Reads and checks a saved profile, or the one in a `.toml` file.
pub fn load(name: &str) -> Result<PrinterProfile> {
    let named = Disk::trusted(name);
    if named.extension() == "toml" && named.is_file() {
        return PrinterProfile::read(&named);
    }
    let file = Disk::trusted(path(name)?);
    if !file.is_file() {
        let near = did_you_mean(name, names()?);
        let hint = format!("`cutdeck calibrate` makes one; {near}");
        return Err(error!(MissingFile, "there is no printer profile `{name}`").hint(hint));
    }
    PrinterProfile::read(&file)
}
