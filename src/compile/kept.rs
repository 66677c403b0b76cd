//! What one build of a deck leaves for the next, so that no photo is decoded twice.

use std::sync::Arc;

use crate::base::diag::Result;
use crate::export::ScreenImages;
use crate::frame::Memo;
use crate::photos::drawing_sheet::{self, Sheet, Slot};
use crate::picture::{Shelf, identity};
use crate::source::Place;

/// It changes nothing that is printed.
#[derive(Default)]
pub struct Kept {
    pub(super) pictures: Arc<Shelf>,
    pub screen_images: ScreenImages,
    /// `None` for a photo of anything but a drawing sheet.
    sheets: Memo<Option<Sheet>>,
}

impl Kept {
    /// As [`drawing_sheet::read`].
    pub fn sheet(&self, photo: &Place, deck_id: &str, slots: &[Slot]) -> Result<Option<Sheet>> {
        let Some(file) = identity(photo) else {
            return drawing_sheet::read(photo, deck_id, slots);
        };
        // Only a sheet is read with regard to the deck.
        let mut for_deck = file.and(deck_id.as_bytes());
        for Slot { name, room, .. } in slots {
            for_deck = for_deck.and(format!("{name} {room:?}").as_bytes());
        }
        if let Some(known) = self.sheets.get(file).or_else(|| self.sheets.get(for_deck)) {
            return Ok(known);
        }
        let sheet = drawing_sheet::read(photo, deck_id, slots)?;
        let key = if sheet.is_some() { for_deck } else { file };
        self.sheets.put(key, sheet.clone());
        Ok(sheet)
    }

    /// Lets go of what no build has used since the last time.
    pub fn age(&self) {
        self.pictures.age();
        self.sheets.age();
    }
}
