//! The work in hand: its files, its choices, and the changes that the page makes to them.

use serde_json::{Map, Value};

use super::archive::unpack_project;
use super::choices::{DECK_FILE, PHOTO_FOLDER, PRINTER_FILE, PROJECT_FILE};
use super::edit::History;
use super::{FileChange, FileContent, HeldFiles, Keeping, ProjectChoices, StudioHost, StudioSetup};
use crate::base::diag::{Report, Result, error};
use crate::deck::{self, DeckSelection, Rulebook};
use crate::layout::calibration::{Readings, TestSheet};
use crate::layout::sheet::Correction;
use crate::plan::PrinterProfile;
use crate::source::Place;

/// The edition that a bundled game starts in, if it has one of this name.
const FAMILY: &str = "family";

/// All that the user has done. Each method that changes it does so wholly or not at all.
pub struct Desk {
    pub files: DeskFiles,
    pub history: History,
}

/// The files of a desk, apart from its history, which changes them.
pub struct DeskFiles {
    /// The project's own.
    pub held: HeldFiles,
    /// Changes to a folder of photos that may not be written to.
    pub overlay: HeldFiles,
    /// How many changes have been made.
    pub writes: u64,
    /// Counts the decks that have been started, since one deck's pictures cannot stand for another's.
    pub starts: u64,
}

/// A desk, with what it takes to read and change it.
pub struct DeskView<'a> {
    pub files: &'a mut DeskFiles,
    pub host: &'a dyn StudioHost,
    pub setup: &'a StudioSetup,
}

impl Desk {
    /// With what a host kept of an earlier run.
    pub fn new(held: HeldFiles) -> Self {
        let files = DeskFiles {
            held,
            overlay: HeldFiles::default(),
            writes: 0,
            starts: 0,
        };
        let history = History::default();
        Self { files, history }
    }
}

impl DeskView<'_> {
    /// A path among the project's own files.
    pub fn place(&self, path: &str) -> Place {
        Place::new(&self.files.held.world(PHOTO_FOLDER), path)
    }

    /// Those that were last made, or else the host's.
    pub fn choices(&self) -> Result<ProjectChoices> {
        if !self.files.held.has(PROJECT_FILE) {
            return Ok(self.setup.choices.clone());
        }
        ProjectChoices::read(&self.place(PROJECT_FILE))
    }

    /// Whether the project is a rulebook. A deck may have a file of that name too.
    pub fn holds_rulebook(&self) -> bool {
        self.files.held.has(Rulebook::FILE) && !self.files.held.has(DECK_FILE)
    }

    /// The profile that the page's calibration made.
    pub fn printer(&self) -> Result<Option<PrinterProfile>> {
        let file = Some(self.place(PRINTER_FILE)).filter(Place::is_file);
        file.map(|file| PrinterProfile::read(&file)).transpose()
    }

    /// The photos as the page has left them. `named` is the folder that the command named.
    pub fn photos(&self, named: Option<Place>) -> Place {
        match named {
            Some(folder) => Place::new(&self.files.overlay.over(folder.world()), folder.path()),
            None => self.place(PHOTO_FOLDER),
        }
    }

    /// The same, for the folder that this run has, and without watching it.
    pub fn photo_folder(&self) -> Place {
        self.photos(self.host.photo_folder())
    }

    /// The held files among which the photos that the page added are. The user's own are not.
    pub fn photo_copies(&self) -> &HeldFiles {
        match self.setup.photo_folder {
            Some(_) => &self.files.overlay,
            None => &self.files.held,
        }
    }

    /// Makes changes to the photos, wherever those are kept.
    pub fn save_photos(&mut self, changes: &[FileChange]) -> Result<()> {
        if self.setup.keeping == Keeping::Folder {
            self.host.save_photos(changes)?;
        } else if self.setup.photo_folder.is_some() {
            self.files.overlay.apply(changes);
        } else {
            self.save(changes.to_vec());
            return Ok(());
        }
        self.files.writes += 1;
        Ok(())
    }

    /// Makes changes to the project's own files.
    pub fn save(&mut self, changes: Vec<FileChange>) {
        self.host.keep(&changes);
        self.files.held.apply(&changes);
        self.files.writes += 1;
    }

    fn text_file(&self, path: &str, text: Option<String>) -> FileChange {
        let content = text.map(|text| text.into_bytes().into());
        self.files.held.change(path, content)
    }

    /// Changes some of the choices.
    pub fn choose(&mut self, patch: Map<String, Value>) -> Result<()> {
        let choices = self.choices()?.patched(patch)?;
        self.save(vec![self.text_file(PROJECT_FILE, Some(choices.to_toml()))]);
        Ok(())
    }

    /// Corrects for the printer that gave these readings of an uncorrected sheet, or for none.
    pub fn calibrate(&mut self, readings: Option<Readings>) -> Result<()> {
        let mut text = None;
        if let Some(readings) = readings {
            readings.validate()?;
            let choices = self.choices()?;
            let paper = choices.paper()?;
            let correction = TestSheet::new(paper)?.correction(&readings, Correction::default());
            let profile = PrinterProfile::new(paper, choices.flip, correction);
            profile.validate()?;
            text = Some(profile.to_toml());
        }
        self.save(vec![self.text_file(PRINTER_FILE, text)]);
        Ok(())
    }

    /// Turns to a bundled deck. The photos stay, and so does each choice that it has too, but
    /// for the name and copies of a deck of the user's own.
    pub fn start(&mut self, name: String) -> Result<()> {
        let mut choices = self.choices()?;
        if self.files.held.has(DECK_FILE) {
            (choices.title, choices.copies) = (None, 1);
        }
        (choices.deck, choices.orientation, choices.language) = (Some(name), None, None);
        let file = choices.bundled_deck()?;
        let load = |file| deck::load(&file, &DeckSelection::default(), &Report::default());
        let offered = file.and_then(load).into_iter().flat_map(|it| it.editions);
        let offered = Vec::from_iter(offered.map(|(name, _)| name));
        choices.editions.retain(|name| name != FAMILY);
        choices.editions.insert(0, FAMILY.to_owned());
        choices.editions.retain(|name| offered.contains(name));
        self.replace_deck(
            HeldFiles::default(),
            &choices,
            &[PHOTO_FOLDER, PRINTER_FILE],
        )
    }

    /// Turns to a deck that has these files. The photos go, or they would take its pictures' places.
    pub fn adopt(&mut self, deck: HeldFiles) -> Result<()> {
        let choices = self.choices()?.for_own_deck();
        self.replace_deck(deck, &choices, &[PRINTER_FILE])
    }

    /// Turns to a rulebook that has these files. Its pages are the same way up as the last one's.
    pub fn adopt_rulebook(&mut self, rulebook: HeldFiles) -> Result<()> {
        let before = self.choices()?;
        let mut choices = before.clone().for_own_deck();
        choices.orientation = before.orientation;
        self.replace_deck(rulebook, &choices, &[PRINTER_FILE])
    }

    fn replace_deck(
        &mut self,
        mut files: HeldFiles,
        choices: &ProjectChoices,
        kept: &[&str],
    ) -> Result<()> {
        for (path, content) in &self.files.held.0 {
            if kept.iter().any(|name| path.starts_with(name)) {
                files.0.insert(path.clone(), content.clone());
            }
        }
        let text = choices.to_toml().into_bytes();
        files.0.insert(PROJECT_FILE.into(), text.into());
        self.replace(files)
    }

    /// Turns to a saved project, in place of all that is here.
    pub fn open(&mut self, name: &str, zip: &FileContent) -> Result<()> {
        if let Some(folder) = &self.setup.photo_folder {
            let folder = folder.display();
            let fault = error!(Conflict, "the photos here are those in `{folder}`");
            return Err(fault.hint("start the preview with no photos, to open a project"));
        }
        let hold = |bytes| self.host.hold(bytes);
        let files = unpack_project(name, zip, &hold, &self.host.progress())?;
        let place = |path| Place::new(&files.world(""), path);
        if files.has(PROJECT_FILE) {
            ProjectChoices::read(&place(PROJECT_FILE))?;
        }
        if files.has(PRINTER_FILE) {
            PrinterProfile::read(&place(PRINTER_FILE))?;
        }
        self.replace(files)
    }

    /// Lets go of all that is held.
    pub fn forget(&mut self) {
        self.files.overlay = HeldFiles::default();
        self.swap_in(HeldFiles::default());
    }

    fn replace(&mut self, files: HeldFiles) -> Result<()> {
        if !self.setup.typed.deck.is_empty() {
            let fault = error!(Usage, "this preview is of `{}`", self.setup.typed.deck);
            return Err(fault.hint("start it with no deck, to choose one in the page"));
        }
        self.swap_in(files);
        Ok(())
    }

    fn swap_in(&mut self, mut files: HeldFiles) {
        let held = &self.files.held;
        let old = held
            .0
            .keys()
            .map(|path| (path.clone(), files.0.remove(path)));
        let mut changes = Vec::from_iter(old.map(|(path, after)| held.change(path, after)));
        let added = files.0.into_iter();
        changes.extend(added.map(|(path, content)| held.change(path, Some(content))));
        changes.retain(|change| change.before != change.after);
        self.files.starts += 1;
        self.save(changes);
    }
}
