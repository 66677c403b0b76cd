//! The page's editor, which adds, chooses and frames photos.
//!
//! It only changes files: an [`EditAction`] becomes a step that rewrites `art.toml`, and the desk
//! saves that step.

mod action;
mod art_file;
mod board;
mod history;
mod upload;

use serde::Deserialize;
use serde_json::Value;

use super::routes::understood;
use super::wording::in_plain_words;
use super::{FileChange, FileContent, Studio};
use crate::base::diag::Result;
use crate::base::sync::locked;
use action::{EditAction, StepBuilder};
pub use board::PhotoBoard;
pub use history::{History, HistorySummary};
use upload::UploadName;

/// The details of `/edit/do`.
#[derive(Deserialize)]
struct ActionDetails {
    place: String,
    #[serde(flatten)]
    action: EditAction,
}

/// The details of `/edit/add`.
#[derive(Deserialize)]
struct AddDetails {
    place: Option<String>,
}

impl Studio {
    /// Does what an address under `/edit/` asks, once the deck is built from the files as they are
    /// now. Returns what to tell the user, or `None` if there is no such address.
    pub(super) fn edit(
        &self,
        verb: &str,
        details: Value,
        files: Vec<(String, FileContent)>,
    ) -> Result<Option<Vec<String>>> {
        let (desk, builder) = &mut *locked(&self.bench);
        self.build_cards(desk, builder);
        let snapshot = self.snapshot();
        let (mut view, history) = (self.view(&mut desk.files), &mut desk.history);
        let folder = view.photos(self.host.photo_folder());
        let save = &mut |changes: &[FileChange]| view.save_photos(changes);
        let mut remarks = Vec::new();
        match verb {
            "undo" => history.undo(save)?,
            "redo" => history.redo(save)?,
            "do" => {
                let ActionDetails { place, action } = understood(details)?;
                let step = StepBuilder::new(snapshot.spread()?, &folder, &place)?;
                history.apply(step.perform(action)?, save)?;
            }
            "add" => match (understood::<AddDetails>(details)?.place, &files[..]) {
                (Some(place), [(name, content)]) => {
                    let name = UploadName::checked(name, content)?;
                    let step = StepBuilder::new(snapshot.spread()?, &folder, &place)?;
                    history.apply(step.add_photo(&name, content.clone())?, save)?;
                }
                _ => {
                    let (step, refused) = upload::add_all(files, &folder, &self.host.progress())?;
                    history.apply(step, save)?;
                    remarks.extend(refused.iter().map(in_plain_words));
                }
            },
            _ => return Ok(None),
        }
        Ok(Some(remarks))
    }

    /// The thumbnail of this name, such as `KEY-small.png`.
    pub(super) fn thumbnail(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let (key, size) = name.split_once('-').unwrap_or_default();
        let snapshot = self.snapshot();
        let photo = snapshot.board.photo(key);
        photo
            .map(|it| it.thumbnail(size == "large.png"))
            .transpose()
    }
}
