//! The files of a new deck, and the decks that start as copies of bundled ones.

use std::collections::BTreeMap;

use super::ImportSummary;
use super::quoting::string;
use crate::base::diag::{Result, error};
use crate::base::limits;
use crate::deck::{self, PICTURE_EXTENSIONS, PICTURE_FORMATS};
use crate::source::Place;

/// A new deck, before it is written.
#[derive(Default)]
pub struct NewDeck {
    /// The text of `deck.toml`.
    pub deck: String,
    /// Its other files, by path within the new folder.
    pub files: BTreeMap<String, Vec<u8>>,
    /// What was chosen for it, if it was imported.
    pub summary: Option<ImportSummary>,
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

    /// A memory game, with a pair of cards for each picture in a folder.
    pub fn from_pictures(folder: &Place, title: &str) -> Result<Self> {
        let mut pictures = folder.children()?;
        pictures.retain(|file| PICTURE_EXTENSIONS.contains(&file.extension().as_str()));
        if pictures.is_empty() {
            let hint = format!("pictures are {PICTURE_FORMATS} files");
            return Err(error!(MissingFile, "there are no pictures in `{folder}`").hint(hint));
        }
        // Each player needs a chance of a pair.
        let players = format!("\"1..{}\"", pictures.len().min(6));
        let changes = [("\"1..6\"", players), ("\"Memory\"", string(title))];
        let mut new = Self::bundled("memory", &changes)?;
        for file in &pictures {
            let bytes = file.read(limits::ASSET_BYTES)?;
            new.files.insert(format!("pictures/{}", file.name()), bytes);
        }
        let settings = folder.join("art.toml");
        if settings.is_file() {
            let bytes = settings.read(limits::SOURCE_BYTES)?;
            new.files.insert("pictures/art.toml".into(), bytes);
        }
        Ok(new)
    }

    /// A copy of a bundled deck's folder. Each change replaces one piece of its deck file.
    fn bundled(name: &str, changes: &[(&str, String)]) -> Result<Self> {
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
        self.files.insert("deck.schema.json".into(), schema.into());
        Self { deck, ..self }
    }

    /// Adds all that is under `folder`, with `prefix` before each path.
    fn copy_folder(&mut self, folder: &Place, prefix: &str) -> Result<()> {
        for child in folder.children()? {
            let path = format!("{prefix}{}", child.name());
            if child.is_folder() {
                self.copy_folder(&child, &format!("{path}/"))?;
            } else {
                self.files.insert(path, child.read(limits::ASSET_BYTES)?);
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
