//! What the page can ask for, and the change to the folder that each request comes to.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::PathBuf;

use serde::Deserialize;
use toml_edit::Value;

use super::incoming::Name;
use super::settings::Settings;
use crate::base::diag::{Result, error};
use crate::base::limits;
use crate::cli::preview::edit::history::{Change, Step, read_own};
use crate::deck::{Crop, OwnTable};
use crate::photos::{Photo, Role, Spread};
use crate::source::{Parse, Place};

/// One thing to do to the picture at a place. A photo is given by its path.
#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "lowercase")]
pub enum Action {
    Choose {
        photo: String,
    },
    /// Takes the photo off it.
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
    /// By so many more quarters, clockwise.
    Turn {
        photo: String,
        quarters: u8,
    },
    /// An empty one also stops the file's name being printed.
    Caption {
        photo: String,
        text: String,
    },
}

/// Works out a step. It reads the folder, and writes nothing.
pub struct Draft<'a> {
    spread: &'a Spread,
    folder: &'a Place,
    place: &'a str,
    /// Each `art.toml` that is changed, with its bytes before.
    files: BTreeMap<PathBuf, (Option<Vec<u8>>, Settings)>,
}

impl<'a> Draft<'a> {
    /// For the picture called `place`, if a photo can go there.
    pub fn new(spread: &'a Spread, folder: &'a Place, place: &'a str) -> Result<Self> {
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
    pub fn doing(mut self, action: Action) -> Result<Step> {
        let name = match action {
            Action::Choose { photo } => {
                self.cast(self.spread.choosing(self.place, self.find(&photo)?))?;
                "the choice of photo"
            }
            Action::Clear => {
                self.cast(self.spread.clearing(self.place))?;
                "taking the photo off"
            }
            Action::Frame { photo, crop } => {
                self.frame(&photo, Some(("crop", crop_text(crop)?)))?;
                "the framing"
            }
            Action::Whole { photo } => {
                self.frame(&photo, Some(("fit", "contain".to_owned())))?;
                "showing the whole photo"
            }
            Action::Automatic { photo } => {
                self.frame(&photo, None)?;
                "automatic framing"
            }
            Action::Turn { photo, quarters } => {
                self.turn(&photo, quarters)?;
                "the turn"
            }
            Action::Caption { photo, text } => {
                self.caption(&photo, &text)?;
                "the caption"
            }
        };
        Ok(self.into_step(name))
    }

    /// The step that adds a file to the folder and puts it at the place.
    pub fn adding(mut self, name: &Name, bytes: Vec<u8>) -> Result<Step> {
        let (file, table) = name.vacancy(self.folder)?;
        self.cast(self.spread.making_way(self.place))?;
        self.give_role(&table, &Role::Pinned(vec![self.place.to_owned()]))?;
        let mut step = self.into_step("adding the photo");
        let added = Change {
            path: file.path().to_owned(),
            before: None,
            after: Some(bytes),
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

    fn cast(&mut self, roles: Vec<(usize, Role)>) -> Result<()> {
        for (photo, role) in roles {
            self.give_role(&self.spread.photos[photo].table, &role)?;
        }
        Ok(())
    }

    fn give_role(&mut self, table: &OwnTable, role: &Role) -> Result<()> {
        let pins = match role {
            Role::Pinned(names) if names.len() == 1 => Some(Value::from(&names[0])),
            Role::Pinned(names) => Some(Value::from_iter(names)),
            Role::Loose | Role::Unused => None,
        };
        let unused = (*role == Role::Unused).then(|| true.into());
        self.change(table, &[("replaces", pins), ("unused", unused)])
    }

    /// Leaves one of the keys that frame a photo, or none.
    fn frame(&mut self, path: &str, kept: Option<(&str, String)>) -> Result<()> {
        let keys = ["crop", "focus", "fit"].map(|key| {
            let own = kept.as_ref().filter(|(name, _)| *name == key);
            (key, own.map(|(_, value)| value.into()))
        });
        self.change(&self.photo(path)?.table, &keys)
    }

    /// A crop and a focus are of the photo as it was turned, so they go.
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
                let before = read_own(new.key(), self.folder.path())?;
                let settings = Settings::parse(before.as_deref().unwrap_or_default(), &table.file)?;
                new.insert((before, settings))
            }
        };
        settings.change(table, keys)
    }

    fn into_step(self, name: &'static str) -> Step {
        let mut changes = Vec::new();
        for (path, (before, settings)) in self.files {
            let bytes = settings.to_bytes();
            if before.is_some() || !bytes.is_empty() {
                changes.push(Change {
                    path,
                    before,
                    after: Some(bytes),
                });
            }
        }
        Step {
            name,
            place: self.place.to_owned(),
            changes,
        }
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
