//! What the page can ask for, and the change to the folder that each request comes to.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::PathBuf;

use serde::Deserialize;
use toml_edit::Value;

use super::art_file::ArtFile;
use super::history::{EditStep, StepLabel};
use super::upload::UploadName;
use crate::base::diag::{Result, error};
use crate::base::limits;
use crate::deck::{Crop, OwnTable};
use crate::photos::{Photo, PhotoArrangement, PhotoRole};
use crate::source::{Parse, Place};
use crate::studio::{FileChange, FileContent};

/// One thing to do to the picture at a place. A photo is given by its path.
#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "lowercase")]
pub enum EditAction {
    Choose {
        photo: String,
    },
    /// Takes the photo off the place.
    Clear,
    /// Left, top, width and height, in shares of the photo as it is turned.
    Frame {
        photo: String,
        crop: [f32; 4],
    },
    /// Shows all of the photo.
    Whole {
        photo: String,
    },
    /// Leaves the framing to cutdeck again.
    Automatic {
        photo: String,
    },
    /// Turns the photo clockwise by this many more quarters.
    Turn {
        photo: String,
        quarters: u8,
    },
    /// An empty caption also keeps the file's name from being printed.
    Caption {
        photo: String,
        text: String,
    },
}

/// Works out a step. It reads the folder, and writes nothing.
pub struct StepBuilder<'a> {
    spread: &'a PhotoArrangement,
    folder: &'a Place,
    place: &'a str,
    /// Each `art.toml` that is changed, with its bytes before.
    files: BTreeMap<PathBuf, (Option<Vec<u8>>, ArtFile)>,
}

impl<'a> StepBuilder<'a> {
    /// For the picture called `place`, if a photo can go there.
    pub fn new(spread: &'a PhotoArrangement, folder: &'a Place, place: &'a str) -> Result<Self> {
        if !spread.places().any(|known| known == place) {
            let fault = error!(UnknownName, "the deck has no picture `{place}`");
            return Err(fault.hint("pick the card again"));
        }
        if let Some(sheet) = spread.sheet_at(place) {
            let fault = error!(DrawingSheet, "this picture is a drawing from `{sheet}`");
            return Err(fault.hint("move that photo out of the folder to use another"));
        }
        Ok(Self {
            spread,
            folder,
            place,
            files: BTreeMap::new(),
        })
    }

    /// The step that carries out an action.
    pub fn perform(mut self, action: EditAction) -> Result<EditStep> {
        let name = match action {
            EditAction::Choose { photo } => {
                self.assign_roles(self.spread.choosing(self.place, self.find(&photo)?))?;
                "the choice of photo"
            }
            EditAction::Clear => {
                self.assign_roles(self.spread.clearing(self.place))?;
                "taking the photo off"
            }
            EditAction::Frame { photo, crop } => {
                self.frame(&photo, Some(("crop", crop_text(crop)?)))?;
                "the framing"
            }
            EditAction::Whole { photo } => {
                self.frame(&photo, Some(("fit", "contain".to_owned())))?;
                "showing the whole photo"
            }
            EditAction::Automatic { photo } => {
                self.frame(&photo, None)?;
                "automatic framing"
            }
            EditAction::Turn { photo, quarters } => {
                self.turn(&photo, quarters)?;
                "the turn"
            }
            EditAction::Caption { photo, text } => {
                self.caption(&photo, &text)?;
                "the caption"
            }
        };
        Ok(self.into_step(name))
    }

    /// The step that adds a file to the folder and puts it at the place.
    pub fn add_photo(mut self, name: &UploadName, content: FileContent) -> Result<EditStep> {
        let (file, table) = name.unused_path(self.folder, &[])?;
        self.assign_roles(self.spread.making_way(self.place))?;
        self.give_role(&table, &PhotoRole::Pinned(vec![self.place.to_owned()]))?;
        let mut step = self.into_step("adding the photo");
        let added = FileChange {
            path: file.path().to_owned(),
            before: None,
            after: Some(content),
        };
        step.changes.insert(0, added);
        Ok(step)
    }

    fn find(&self, path: &str) -> Result<usize> {
        let mut photos = self.spread.photos.iter();
        let found = photos.position(|photo| photo.file.to_string() == path);
        found.ok_or_else(|| {
            error!(MissingFile, "the folder has no photo `{path}`").hint("choose another")
        })
    }

    fn photo(&self, path: &str) -> Result<&'a Photo> {
        Ok(&self.spread.photos[self.find(path)?])
    }

    fn assign_roles(&mut self, roles: Vec<(usize, PhotoRole)>) -> Result<()> {
        for (photo, mut role) in roles {
            let photo = &self.spread.photos[photo];
            // The folder may be arranged for another game too.
            if let PhotoRole::Pinned(names) = &mut role {
                let pins = photo.pins().iter().cloned();
                names.extend(pins.filter(|pin| self.spread.slots.is_for_another_game(pin)));
            }
            self.give_role(&photo.table, &role)?;
            // Another file of the same picture would otherwise be dealt in its place.
            for twin in photo.twins.iter().filter(|_| role == PhotoRole::Unused) {
                self.give_role(twin, &role)?;
            }
        }
        Ok(())
    }

    fn give_role(&mut self, table: &OwnTable, role: &PhotoRole) -> Result<()> {
        let pins = match role {
            PhotoRole::Pinned(names) if names.len() == 1 => Some(Value::from(&names[0])),
            PhotoRole::Pinned(names) => Some(Value::from_iter(names)),
            PhotoRole::Loose | PhotoRole::Unused => None,
        };
        let unused = (*role == PhotoRole::Unused).then(|| true.into());
        self.change(table, &[("replaces", pins), ("unused", unused)])
    }

    /// Sets at most one of the keys that frame a photo, and removes the others.
    fn frame(&mut self, path: &str, kept: Option<(&str, String)>) -> Result<()> {
        let keys = ["crop", "focus", "fit"].map(|key| {
            let own = kept.as_ref().filter(|(name, _)| *name == key);
            (key, own.map(|(_, value)| value.into()))
        });
        self.change(&self.photo(path)?.table, &keys)
    }

    /// Also removes any crop or focus, which was measured on the photo as it was turned before.
    fn turn(&mut self, path: &str, quarters: u8) -> Result<()> {
        let photo = self.photo(path)?;
        let before = photo.settings.as_ref().and_then(|own| own.rotate);
        let quarters = (before.map_or(0, |turn| turn.quarters) + quarters % 4) % 4;
        let degrees = (quarters > 0).then(|| Value::from(i64::from(quarters) * 90));
        let keys = [("rotate", degrees), ("crop", None), ("focus", None)];
        self.change(&photo.table, &keys)
    }

    fn caption(&mut self, path: &str, text: &str) -> Result<()> {
        let text = text.replace(char::is_control, " ");
        let most = limits::CAPTION_CHARACTERS;
        if text.chars().count() > most {
            return Err(error!(Limit, "the caption has over {most} characters").hint("shorten it"));
        }
        let keys = [("caption", Some(text.into()))];
        self.change(&self.photo(path)?.table, &keys)
    }

    fn change(&mut self, table: &OwnTable, keys: &[(&str, Option<Value>)]) -> Result<()> {
        let (_, settings) = match self.files.entry(table.file.path().to_owned()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let file = Place::new(self.folder.world(), new.key());
                let before = file.is_file().then(|| file.read(limits::SOURCE_BYTES));
                let before = before.transpose()?;
                let settings = ArtFile::parse(before.as_deref().unwrap_or_default(), &table.file)?;
                new.insert((before, settings))
            }
        };
        settings.change(table, keys)
    }

    fn into_step(self, name: &'static str) -> EditStep {
        let mut changes = Vec::new();
        for (path, (before, settings)) in self.files {
            let bytes = settings.to_bytes();
            if before.is_some() || !bytes.is_empty() {
                changes.push(FileChange {
                    path,
                    before: before.map(FileContent::from),
                    after: Some(bytes.into()),
                });
            }
        }
        let place = self.place.to_owned();
        let label = StepLabel { name, place };
        EditStep { label, changes }
    }
}

/// A crop as `art.toml` spells it, to a hundredth of one per cent.
fn crop_text(shares: [f32; 4]) -> Result<String> {
    let [left, top, width, height] = shares.map(|share| (share * 10_000.0).round().max(0.0));
    // Rounding must not push it over the edge.
    let parts = [
        left.min(10_000.0 - width),
        top.min(10_000.0 - height),
        width,
        height,
    ];
    let text = parts.map(|part| format!("{}%", part / 100.0)).join(" ");
    Crop::parse(&text.as_str().into())?;
    Ok(text)
}
