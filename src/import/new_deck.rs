//! The files of a new deck, and the decks that start as copies of bundled ones.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::ImportSummary;
use super::quoting::string;
use crate::base::diag::Result;
use crate::base::limits;
use crate::deck;
use crate::picture::bitmap::without_metadata;
use crate::source::Place;

/// A new deck, before it is written.
#[derive(Default)]
pub struct NewDeck {
    /// The text of `deck.toml`.
    pub deck: String,
    /// Its other files, by path within the new folder.
    pub files: BTreeMap<String, NewFile>,
    /// What was chosen for it, if it was imported.
    pub summary: Option<ImportSummary>,
}

/// A file of a new deck.
pub enum NewFile {
    Bytes(Vec<u8>),
    /// A copy of one of the user's pictures. It is read only to be written, since there may be
    /// hundreds.
    Picture(Place),
    /// A changed copy of one of the user's files, and its new text.
    Edited(Place, String),
}

impl NewFile {
    /// What to write. A picture has no metadata left.
    pub fn bytes(&self) -> Result<Cow<'_, [u8]>> {
        match self {
            Self::Bytes(bytes) => Ok(bytes.into()),
            Self::Edited(_, text) => Ok(text.as_bytes().into()),
            Self::Picture(file) => {
                let bytes = file.read(limits::ASSET_BYTES)?;
                Ok(without_metadata(bytes, &file.to_string())?.into())
            }
        }
    }

    /// Whether a file that is there already will do. The original does, so that a deck can be
    /// made in the folder that holds its pictures.
    pub fn is_met_by(&self, there: &[u8]) -> Result<bool> {
        if let Self::Picture(original) | Self::Edited(original, _) = self
            && original
                .read(limits::ASSET_BYTES)
                .is_ok_and(|it| it == there)
        {
            return Ok(true);
        }
        Ok(*self.bytes()? == *there)
    }
}

impl NewDeck {
    /// A small commented deck.
    pub fn starter(title: &str) -> Result<Self> {
        Self::bundled("starter", &[("\"Starter\"", string(title))])
    }

    /// An editable copy of a bundled game, with its art.
    pub fn from_game(name: &str, id: &str) -> Result<Self> {
        let art = format!("../../art/{name}");
        let [old_id, new_id] = [name, id].map(|id| format!("id = {}", string(id)));
        let mut new = Self::bundled(name, &[(&art, "art".to_owned()), (&old_id, new_id)])?;
        new.copy_folder(&Place::bundled("art").join(name), "art/")?;
        Ok(new)
    }

    /// A copy of a bundled deck's folder. Each change replaces one piece of its deck file.
    pub(super) fn bundled(name: &str, changes: &[(&str, String)]) -> Result<Self> {
        let file = deck::bundled(name);
        let mut new = Self::default();
        new.copy_folder(&file.parent(), "")?;
        new.files.remove("deck.toml");
        let mut text = file.read_text()?.text.clone();
        for (old, replacement) in changes {
            text = text.replacen(old, replacement, 1);
        }
        Ok(new.with_deck_file(with_schema_line(&text)))
    }

    /// Completes the deck with its main file, and the schema that the first line of that names.
    pub(super) fn with_deck_file(mut self, deck: String) -> Self {
        let schema = format!("{:#}\n", deck::deck_schema());
        self.add("deck.schema.json".into(), schema);
        Self { deck, ..self }
    }

    /// Adds a file that is written as it is.
    pub(super) fn add(&mut self, path: String, bytes: impl Into<Vec<u8>>) {
        self.files.insert(path, NewFile::Bytes(bytes.into()));
    }

    /// Adds all that is under `folder`, with `prefix` before each path.
    fn copy_folder(&mut self, folder: &Place, prefix: &str) -> Result<()> {
        for child in folder.children()? {
            let path = format!("{prefix}{}", child.name());
            if child.is_folder() {
                self.copy_folder(&child, &format!("{path}/"))?;
            } else {
                self.add(path, child.read(limits::ASSET_BYTES)?);
            }
        }
        Ok(())
    }
}

/// A deck file with the line by which an editor finds its schema.
pub fn with_schema_line(deck: &str) -> String {
    format!("#:schema ./deck.schema.json\n{deck}")
}

/// "My game" for a folder called `my-game`.
pub fn title_of(folder_name: &str) -> String {
    capitalized(&folder_name.replace(|c: char| c == '-' || c == '_' || c.is_control(), " "))
}

/// The text with its first letter in upper case.
pub fn capitalized(text: &str) -> String {
    let mut letters = text.chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters).collect()
}
