//! Gathers changes to photos and to their tables into one step.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::PathBuf;

use toml_edit::Value;

use super::art_file::ArtFile;
use super::history::{EditStep, StepLabel};
use crate::base::diag::Result;
use crate::base::limits;
use crate::deck::{Artwork, OwnTable};
use crate::photos::{Photo, PhotoRole, PhotoSlots};
use crate::source::Place;
use crate::studio::{FileChange, FileContent};

/// Works out a step. It reads the folder, and writes nothing.
pub struct StepBuilder {
    folder: Place,
    /// The photos that come or go.
    pub photos: Vec<FileChange>,
    /// Each `art.toml` that is changed, with its bytes before.
    files: BTreeMap<PathBuf, (Option<Vec<u8>>, ArtFile)>,
}

impl StepBuilder {
    /// With no change yet to this folder of photos.
    pub fn new(folder: Place) -> Self {
        Self {
            folder,
            photos: Vec::new(),
            files: BTreeMap::new(),
        }
    }

    /// Gives each key of a photo's table its value, or removes it for `None`.
    pub fn change(&mut self, table: &OwnTable, keys: &[(&str, Option<Value>)]) -> Result<()> {
        self.art_file(&table.file)?.change(table, keys)
    }

    /// An `art.toml`, as this step has left it so far.
    pub fn art_file(&mut self, file: &Place) -> Result<&mut ArtFile> {
        let (_, settings) = match self.files.entry(file.path().to_owned()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let file = Place::new(self.folder.world(), new.key());
                let before = file.is_file().then(|| file.read(limits::SOURCE_BYTES));
                let before = before.transpose()?;
                let settings = ArtFile::parse(before.as_deref().unwrap_or_default(), &file)?;
                new.insert((before, settings))
            }
        };
        Ok(settings)
    }

    /// Gives each photo, by its index in `photos`, a role in the deck with these slots.
    pub fn assign_roles(
        &mut self,
        roles: Vec<(usize, PhotoRole)>,
        photos: &[Photo],
        slots: &PhotoSlots,
    ) -> Result<()> {
        for (photo, role) in roles {
            self.assign_role(&photos[photo], role, slots)?;
        }
        Ok(())
    }

    /// Leaves what the table says of other games, for which the folder may be arranged too.
    pub fn assign_role(
        &mut self,
        photo: &Photo,
        role: PhotoRole,
        slots: &PhotoSlots,
    ) -> Result<()> {
        let (mut pins, mut not_in) = (Vec::new(), photo.not_in().to_vec());
        not_in.retain(|deck| *deck != slots.deck_id);
        match role {
            PhotoRole::Loose => {}
            PhotoRole::Pinned(names) => pins = names,
            PhotoRole::KeptOff => not_in.push(slots.deck_id.clone()),
        }
        let own = photo.pins().iter().cloned();
        pins.extend(own.filter(|pin| slots.is_for_another_game(pin)));
        let keys = [
            ("replaces", one_or_many(&pins)),
            ("not_in", one_or_many(&not_in)),
            ("unused", None),
        ];
        self.change(&photo.table, &keys)
    }

    /// For a deck that is made from its photos: makes one of them the back, or none.
    pub fn choose_back<'p>(
        &mut self,
        chosen: Option<&Photo>,
        photos: impl Iterator<Item = &'p Photo>,
    ) -> Result<()> {
        let unpinned = |photo: &Photo| {
            let pins = photo.pins().iter().cloned();
            Vec::from_iter(pins.filter(|pin| pin != Artwork::BACK))
        };
        for photo in photos.filter(|photo| unpinned(photo) != photo.pins()) {
            self.change(&photo.table, &[("replaces", one_or_many(&unpinned(photo)))])?;
        }
        let Some(photo) = chosen else {
            return Ok(());
        };
        let mut pins = unpinned(photo);
        pins.push(Artwork::BACK.to_owned());
        self.change(
            &photo.table,
            &[("replaces", one_or_many(&pins)), ("unused", None)],
        )
    }

    /// All that has been gathered.
    pub fn into_step(self, label: StepLabel) -> EditStep {
        let mut changes = self.photos;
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
        EditStep { label, changes }
    }
}

/// The value of a key that takes a name or a list of them. `None` for no name.
pub fn one_or_many(names: &[String]) -> Option<Value> {
    match names {
        [] => None,
        [name] => Some(name.into()),
        _ => Some(Value::from_iter(names)),
    }
}
