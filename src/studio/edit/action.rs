//! What the page can ask for, and the change to the folder that each request comes to.

use std::collections::BTreeSet;

use serde::Deserialize;
use toml_edit::Value;

use super::board::PhotoGame;
use super::history::{EditStep, StepLabel};
use super::step::{StepBuilder, one_or_many};
use crate::base::diag::{Diagnostic, Result, error};
use crate::base::limits;
use crate::deck::{Artwork, Crop, PictureSettings};
use crate::photos::{Photo, PhotoArrangement};
use crate::source::Parse;
use crate::studio::desk::DeskView;
use crate::studio::{HeldFiles, Snapshot};

/// The details of `/edit/do`.
#[derive(Deserialize)]
pub struct EditRequest {
    /// The name of the picture. Only a choice of photo needs one.
    pub place: Option<String>,
    /// The path of the photo.
    pub photo: Option<String>,
    #[serde(flatten)]
    pub action: EditAction,
}

/// One thing to do to a photo or a place.
#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "lowercase")]
pub enum EditAction {
    /// Puts the photo at the place. If it had one other place, the two swap.
    Choose,
    /// Puts the photo at the place, and leaves it where it is too.
    Share,
    /// Takes the photo off the place.
    Clear,
    /// Left, top, width and height, in shares of the photo as it is turned.
    Frame { crop: [f32; 4] },
    /// Shows all of the photo.
    Whole,
    /// Leaves the framing to cutdeck again.
    Automatic,
    /// Turns the photo clockwise by this many more quarters.
    Turn { quarters: u8 },
    /// An empty caption also keeps the file's name from being printed. Saves with the same number
    /// for `typing` are undone together.
    Caption { text: String, typing: Option<u64> },
    /// Deletes the studio's copy of the photo, or marks the user's own file as unused.
    Remove,
    /// Takes that mark away.
    Restore,
}

/// Carries out one request, on the photos as a build found them.
pub struct PhotoEdit<'a> {
    pub snapshot: &'a Snapshot,
    pub step: StepBuilder,
    copies: &'a HeldFiles,
}

impl<'a> PhotoEdit<'a> {
    /// `snapshot` is of the desk as it is now.
    pub fn new(snapshot: &'a Snapshot, desk: &'a DeskView) -> Self {
        Self {
            snapshot,
            step: StepBuilder::new(desk.photo_folder()),
            copies: desk.photo_copies(),
        }
    }

    /// The step that a request comes to.
    pub fn perform(mut self, request: EditRequest) -> Result<EditStep> {
        let place = request.place.as_deref().unwrap_or_default();
        let path = request.photo.as_deref().unwrap_or_default();
        let photo = self.snapshot.board.find(path).ok_or_else(|| no_photo(path));
        let mut label = StepLabel::default();
        let words = match request.action {
            EditAction::Choose => self.put(photo.clone()?, place, false).map(|()| "choosing"),
            EditAction::Share => self.put(photo.clone()?, place, true).map(|()| "choosing"),
            EditAction::Clear => self.clear(place).map(|()| "taking off"),
            EditAction::Frame { crop } => {
                let crop = Some(("crop", crop_text(crop)?));
                self.frame(photo.clone()?, crop).map(|()| "framing")
            }
            EditAction::Whole => {
                let fit = Some(("fit", "contain".to_owned()));
                self.frame(photo.clone()?, fit).map(|()| "showing all of")
            }
            EditAction::Automatic => self.frame(photo.clone()?, None).map(|()| "framing"),
            EditAction::Turn { quarters } => {
                self.turn(photo.clone()?, quarters).map(|()| "turning")
            }
            EditAction::Caption { text, typing } => {
                label.typing = typing;
                self.caption(photo.clone()?, &text)
                    .map(|()| "the caption of")
            }
            EditAction::Remove => self.remove(photo.clone()?).map(|()| "removing"),
            EditAction::Restore => self.restore(photo.clone()?).map(|()| "bringing back"),
        }?;
        label.name = match photo {
            Ok(photo) => format!("{words} “{}”", photo.path),
            Err(_) => format!("{words} the photo"),
        };
        (label.place, label.photo) = (request.place, request.photo);
        Ok(self.step.into_step(label))
    }

    /// The step that removes the tables of files that are gone, and pins to pictures that are.
    pub fn tidy(mut self) -> Result<EditStep> {
        if let Some(PhotoArrangement { photos, slots, .. }) = self.snapshot.spread.as_deref() {
            for photo in photos {
                let mut pins = photo.pins().to_vec();
                pins.retain(|pin| slots.find(pin).is_some() || slots.is_for_another_game(pin));
                if pins != photo.pins() {
                    self.step
                        .change(&photo.table, &[("replaces", one_or_many(&pins))])?;
                }
            }
        }
        for orphan in &self.snapshot.board.orphans {
            self.step
                .art_file(&orphan.file)?
                .remove_table(&orphan.heading);
        }
        let label = StepLabel::named("forgetting old settings");
        Ok(self.step.into_step(label))
    }

    /// The step that takes all photos off this game's cards, or else deals those that are kept off.
    pub fn keep_off(mut self, is_off: bool) -> Result<EditStep> {
        let spread = self.snapshot.spread()?;
        let (roles, name) = if is_off {
            (spread.clearing_fronts(), "using the game’s own pictures")
        } else {
            (spread.readmitting(), "using the other photos")
        };
        self.step
            .assign_roles(roles, &spread.photos, &spread.slots)?;
        Ok(self.step.into_step(StepLabel::named(name)))
    }

    /// The deal, if a photo can go at the place. `None` for the back of a deck that is made from
    /// its photos, which has no deal.
    pub fn deal_at(&self, place: &str) -> Result<Option<&'a PhotoArrangement>> {
        let unknown =
            || error!(UnknownName, "the deck has no picture `{place}`").hint("pick the card again");
        if self.snapshot.board.game == Some(PhotoGame::Made) {
            return (place == Artwork::BACK).then_some(None).ok_or_else(unknown);
        }
        let spread = self.snapshot.spread()?;
        if !spread.places().any(|known| known == place) {
            return Err(unknown());
        }
        if let Some(sheet) = spread.sheet_at(place) {
            let fault = error!(DrawingSheet, "this picture is a drawing from `{sheet}`");
            return Err(fault.hint("remove that photo to use another"));
        }
        Ok(Some(spread))
    }

    /// Puts one of the folder's photos at a place.
    pub fn put(&mut self, photo: &Photo, place: &str, is_shared: bool) -> Result<()> {
        let Some(spread) = self.deal_at(place)? else {
            return self.choose_back(Some(photo));
        };
        let index = index_of(photo, &spread.photos).ok_or_else(|| {
            let fault = error!(DrawingSheet, "`{}` shows a drawing sheet", photo.path);
            fault.hint("each of its drawings goes to the cards that its frame names")
        })?;
        if is_shared && !spread.can_share(place, index) {
            let fault = error!(Conflict, "this game's pictures must all differ");
            return Err(fault.hint("swap the two photos, or choose another"));
        }
        let roles = if is_shared {
            spread.sharing(place, index)
        } else {
            spread.choosing(place, index)
        };
        self.step.assign_roles(roles, &spread.photos, &spread.slots)
    }

    /// Whether [`Self::put`] could leave the photo where it is.
    pub fn can_share(&self, photo: &Photo, place: &str) -> bool {
        self.snapshot.spread.as_ref().is_some_and(|spread| {
            index_of(photo, &spread.photos).is_some_and(|index| spread.can_share(place, index))
        })
    }

    /// For a deck that is made from its photos.
    pub fn choose_back(&mut self, photo: Option<&Photo>) -> Result<()> {
        let photos = self.snapshot.board.photos.iter().map(|it| &it.photo);
        self.step.choose_back(photo, photos)
    }

    /// Keeps the placed photos where they are, once the folder has the photos `after`. `drawn`
    /// names the pictures that new sheets fill, and `gone` is a photo that goes.
    pub fn hold(
        &mut self,
        after: &[Photo],
        mut drawn: BTreeSet<String>,
        gone: Option<&Photo>,
    ) -> Result<()> {
        let Some(spread) = &self.snapshot.spread else {
            return Ok(());
        };
        let gone = gone.map(|photo| photo.file.to_string());
        let staying = spread
            .drawings()
            .filter(|it| Some(it.1.to_string()) != gone);
        drawn.extend(staying.map(|(name, _)| name.clone()));
        let roles = spread.holding(after, &drawn);
        self.step.assign_roles(roles, after, &spread.slots)
    }

    fn dealt_photos(&self) -> Vec<Photo> {
        let spread = self.snapshot.spread.as_ref();
        spread.map(|it| it.photos.clone()).unwrap_or_default()
    }

    fn clear(&mut self, place: &str) -> Result<()> {
        let Some(spread) = self.deal_at(place)? else {
            return self.choose_back(None);
        };
        let roles = spread.clearing(place);
        self.step.assign_roles(roles, &spread.photos, &spread.slots)
    }

    /// Another file of the same picture would take its place, so that goes too.
    fn remove(&mut self, photo: &Photo) -> Result<()> {
        let mut after = self.dealt_photos();
        after.retain(|other| other.file.path() != photo.file.path());
        self.hold(&after, BTreeSet::new(), Some(photo))?;
        for Photo { file, table, .. } in std::iter::once(photo).chain(&photo.twins) {
            if !self.copies.has(file.path()) {
                let keys = [("replaces", None), ("unused", Some(true.into()))];
                self.step.change(table, &keys)?;
                continue;
            }
            self.step.photos.push(self.copies.change(file.path(), None));
            // A table that cannot be removed must not keep a photo from going.
            if let Ok(settings) = self.step.art_file(&table.file) {
                settings.remove_table(&table.heading);
            }
        }
        Ok(())
    }

    fn restore(&mut self, photo: &Photo) -> Result<()> {
        let mut after = self.dealt_photos();
        if let Some(index) = index_of(photo, &after) {
            let restored = |own| PictureSettings {
                is_unused: false,
                ..own
            };
            after[index].settings = photo.settings.clone().map(restored);
        }
        self.hold(&after, BTreeSet::new(), None)?;
        self.step.change(&photo.table, &[("unused", None)])
    }

    /// Sets at most one of the keys that frame a photo, and removes the others.
    fn frame(&mut self, photo: &Photo, kept: Option<(&str, String)>) -> Result<()> {
        let keys = ["crop", "focus", "fit"].map(|key| {
            let own = kept.as_ref().filter(|(name, _)| *name == key);
            (key, own.map(|(_, value)| value.into()))
        });
        self.step.change(&photo.table, &keys)
    }

    /// Also removes any crop or focus, which was measured on the photo as it was turned before.
    fn turn(&mut self, photo: &Photo, quarters: u8) -> Result<()> {
        let before = photo.settings.as_ref().and_then(|own| own.rotate);
        let quarters = (before.map_or(0, |turn| turn.quarters) + quarters % 4) % 4;
        let degrees = (quarters > 0).then(|| Value::from(i64::from(quarters) * 90));
        let keys = [("rotate", degrees), ("crop", None), ("focus", None)];
        self.step.change(&photo.table, &keys)
    }

    fn caption(&mut self, photo: &Photo, text: &str) -> Result<()> {
        let text = text.replace(char::is_control, " ");
        let most = limits::CAPTION_CHARACTERS;
        if text.chars().count() > most {
            return Err(error!(Limit, "the caption has over {most} characters").hint("shorten it"));
        }
        self.step
            .change(&photo.table, &[("caption", Some(text.into()))])
    }
}

fn index_of(photo: &Photo, photos: &[Photo]) -> Option<usize> {
    let mut paths = photos.iter().map(|other| other.file.path());
    paths.position(|path| path == photo.file.path())
}

fn no_photo(path: &str) -> Diagnostic {
    error!(MissingFile, "the folder has no photo `{path}`").hint("choose another")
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
