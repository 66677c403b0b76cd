//! `cutdeck preview` of a rulebook. Markdown on the disk is followed, as a deck is. Any other file
//! is converted once, into memory, to be corrected in the page.

use std::path::{Path, PathBuf};

use super::open_as_the_page_would;
use crate::base::diag::Result;
use crate::cli::console::Console;
use crate::cli::disk::Disk;
use crate::cli::project;
use crate::cli::root::Root;
use crate::convert::is_markdown;
use crate::deck::is_rulebook;
use crate::studio::{FileContent, StudioSetup, rulebook_files};

/// Whether the path is that of a rulebook, or of a project of one.
pub fn is_named_by(named: &Path) -> bool {
    is_rulebook_file(named) || project::rulebook_of(named).is_some()
}

/// Whether it is named as a rulebook is. A deck's folder may have any name.
pub fn is_rulebook_file(named: &Path) -> bool {
    is_rulebook(&Disk::trusted(named)) && !named.is_dir()
}

/// Makes the studio begin with it. Returns the file to follow, if there is one.
pub fn open(
    named: &Path,
    root: &Root,
    setup: &mut StudioSetup,
    console: Console,
) -> Result<Option<PathBuf>> {
    if project::is_project(named) {
        setup.choices.language = project::choices_of(named)?.language;
    }
    if let Some(files) = project::files_in(named) {
        open_as_the_page_would(files, named, setup);
        return Ok(None);
    }
    let path = project::rulebook_of(named).unwrap_or_else(|| named.to_owned());
    let file = Disk::new(root.clone()).deck_file(&path, named);
    if is_markdown(&file) && file.is_file() {
        setup.typed.deck = path.to_string_lossy().into_owned();
        return Ok(Some(path));
    }
    setup.files = rulebook_files(&file, &FileContent::from, &console.progress())?;
    Ok(None)
}
