//! A project that was saved from the page, as a ZIP file or unzipped. It stands wherever a deck does,
//! and brings its choices with it as options.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use clap::ArgMatches;
use clap::parser::ValueSource;

use super::console::{Failure, Outcome};
use super::disk::Disk;
use super::{decks, innermost, levels, parser};
use crate::base::diag::{Result, error};
use crate::base::limits;
use crate::base::progress::Progress;
use crate::base::sync::locked;
use crate::deck::Rulebook;
use crate::source::Place;
use crate::studio::{
    DECK_FILE, FileContent, HeldFiles, PHOTO_FOLDER, PRINTER_FILE, PROJECT_FILE, ProjectChoices,
    unpack_project,
};

/// The files in each ZIP file that the command names.
static UNPACKED: Mutex<BTreeMap<PathBuf, HeldFiles>> = Mutex::new(BTreeMap::new());

/// The command as it would be if each choice of a project that it names had been typed. An option
/// that really was typed wins.
pub fn with_its_options(matches: ArgMatches) -> Outcome<ArgMatches> {
    let typed = innermost(&matches);
    let paths = |id| {
        let values = typed.try_get_raw(id).ok().flatten();
        values.into_iter().flatten().map(Path::new)
    };
    let mut named = Vec::from_iter(paths("deck").chain(paths("decks")).chain(paths("rulebook")));
    for path in named
        .iter()
        .copied()
        .chain(paths("photos"))
        .chain(paths("printer"))
    {
        unpack_around(path)?;
    }
    let takes_deck = ["deck", "decks"].map(|id| typed.try_contains_id(id).is_ok());
    if named.is_empty() && takes_deck.contains(&true) {
        named.extend(decks::here());
    }
    let Some(project) = named.iter().find(|path| is_project(path)) else {
        return Ok(matches);
    };

    let mut command = &parser();
    for (name, _) in levels(&matches).filter_map(ArgMatches::subcommand) {
        command = command.find_subcommand(name).unwrap_or(command);
    }
    let mut options = options_of(project)?;
    options.retain(|(name, _)| {
        let mut all = command.get_arguments();
        all.find(|it| it.get_long() == Some(name))
            .is_some_and(|it| {
                typed.value_source(it.get_id().as_str()) != Some(ValueSource::CommandLine)
            })
    });
    if named.len() > 1 && !options.is_empty() {
        let name = project.display();
        let fault = error!(Usage, "`{name}` is a project, with options of its own");
        return Err(Failure::Usage(fault.hint("name no other deck beside it")));
    }
    let mut words = Vec::from_iter(std::env::args_os());
    let end = words.iter().position(|word| word == "--");
    let end = end.unwrap_or(words.len());
    words.splice(end..end, options.into_iter().map(|(_, word)| word));
    Ok(parser().get_matches_from(words))
}

/// The name of each option that a project stands for, and the option as one word.
fn options_of(project: &Path) -> Result<Vec<(String, OsString)>> {
    let photos = photos_of(project)?;
    let flags = choices_of(project)?.flags(photos.is_some()).into_iter();
    let mut values = Vec::from_iter(flags.map(|it| (it.name, it.value.map(OsString::from))));
    values.extend(photos.map(|it| ("photos".into(), Some(it.into()))));
    let profile = Some(part_of(project, PRINTER_FILE)).filter(Place::is_file);
    values.extend(profile.map(|it| ("printer".into(), Some(it.path().into()))));

    let as_word = |(name, value): (String, Option<OsString>)| {
        let parts = [Some(format!("--{name}").into()), value];
        (
            name,
            Vec::from_iter(parts.into_iter().flatten()).join("=".as_ref()),
        )
    };
    Ok(values.into_iter().map(as_word).collect())
}

/// The deck file of a project, unless that is an ordinary one on the disk.
pub fn deck_of(named: &Path) -> Result<Option<Place>> {
    if is_project(named)
        && let Some(bundled) = choices_of(named)?.bundled_deck()?
    {
        return Ok(Some(bundled));
    }
    Ok(files_in(named).map(|_| part_of(named, DECK_FILE)))
}

/// Whether it has choices, which come with it wherever it is named.
pub fn is_project(named: &Path) -> bool {
    part_of(named, PROJECT_FILE).is_file()
}

/// The choices of a project.
pub fn choices_of(project: &Path) -> Result<ProjectChoices> {
    ProjectChoices::read(&part_of(project, PROJECT_FILE))
}

/// The path of its Markdown, if it is a project of a rulebook.
pub fn rulebook_of(named: &Path) -> Option<PathBuf> {
    let has = |name| part_of(named, name).is_file();
    let is_own = || choices_of(named).is_ok_and(|choices| choices.deck.is_none());
    (has(Rulebook::FILE) && !has(DECK_FILE) && is_own()).then(|| named.join(Rulebook::FILE))
}

fn part_of(project: &Path, name: &str) -> Place {
    Disk::trusted(project.join(name))
}

/// The place of a path that is in a ZIP file which the command names.
pub fn unpacked(path: &Path) -> Option<Place> {
    let (zip, files) = path.ancestors().find_map(|it| Some((it, files_in(it)?)))?;
    let within = |(path, content)| (zip.join::<PathBuf>(path), content);
    let files = HeldFiles(files.0.into_iter().map(within).collect());
    Some(Place::new(&files.world(zip), path))
}

/// The files of a ZIP file that the command names.
pub fn files_in(zip: &Path) -> Option<HeldFiles> {
    locked(&UNPACKED).get(zip).cloned()
}

/// The folder of photos, if `project` is a project and has any. It fails if a part is a link.
pub fn photos_of(project: &Path) -> Result<Option<PathBuf>> {
    if !is_project(project) {
        return Ok(None);
    }
    // A project may be a stranger's, and what an option names may be read wherever it leads.
    for name in [PROJECT_FILE, PHOTO_FOLDER, PRINTER_FILE] {
        let path = project.join(name);
        if path.is_symlink() {
            let fault = error!(OutsideRoot, "`{}` is a link", path.display());
            return Err(fault.hint("put a copy of what the link leads to in its place"));
        }
    }
    let files = part_of(project, PHOTO_FOLDER).children();
    let has_any = files.is_ok_and(|files| !files.is_empty());
    Ok(has_any.then(|| project.join(PHOTO_FOLDER)))
}

/// Unpacks the ZIP file that a path is, or is in.
fn unpack_around(path: &Path) -> Result<()> {
    let is_zip = |it: &&Path| {
        it.extension()
            .is_some_and(|end| end.eq_ignore_ascii_case("zip"))
    };
    let mut zips = path.ancestors().filter(is_zip);
    let Some(zip) = zips.find(|it| fs::metadata(it).is_ok_and(|it| it.is_file())) else {
        return Ok(());
    };
    if files_in(zip).is_some() {
        return Ok(());
    }
    // Its headers take a little more than its files.
    let bytes = Disk::trusted(zip).read(limits::PROJECT_BYTES + limits::SOURCE_BYTES)?;
    let (name, none) = (zip.to_string_lossy(), Progress::default());
    let files = unpack_project(&name, &bytes.into(), &FileContent::from, &none)?;
    locked(&UNPACKED).insert(zip.to_owned(), files);
    Ok(())
}
