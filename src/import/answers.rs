//! What a user may say of the file that a deck is made from.

use serde::{Deserialize, Serialize};

use super::ImportInput;
use crate::base::diag::{Hint, Result, Setting, error, hint};
use crate::base::geom::{Contour, Length, Point, Size};
use crate::frame::Flip;
use crate::source::{Choice, Place};

/// What the cards of a new deck are like.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DeckKind {
    /// Each picture, or each part of a PDF, is a whole card.
    Finished,
    /// A pair of cards for each picture.
    Memory,
    /// A question or a picture in front, and its answer behind.
    Flash,
    /// One text in large type.
    List,
    /// A title, a type line, a picture, text and stats.
    Game,
    /// A large photo over even rows of stats.
    Trumps,
}

impl DeckKind {
    /// The word by which a user names it.
    pub fn word(self) -> &'static str {
        let found = Self::WORDS.iter().find(|(_, kind)| *kind == self);
        found.map_or("", |(word, _)| word)
    }
}

impl Choice for DeckKind {
    const WHAT: &str = "kind of deck";
    const WORDS: &[(&str, Self)] = &[
        ("finished", Self::Finished),
        ("memory", Self::Memory),
        ("flash", Self::Flash),
        ("list", Self::List),
        ("game", Self::Game),
        ("trumps", Self::Trumps),
    ];
}

/// The remedies that choose each of these kinds.
pub fn kinds_hint(kinds: &[DeckKind]) -> Hint {
    let remedies = kinds.iter().map(|kind| Setting::As.to(kind.word()));
    Hint::joined(remedies.collect(), " or ")
}

/// Whatever is left open is taken from the file, or else asked for.
#[derive(Clone, Default)]
pub struct ImportAnswers {
    pub kind: Option<DeckKind>,
    /// The sheet of a workbook, or one of the lists in a JSON or YAML file.
    pub sheet: Option<String>,
    /// A deck list, which says how many there are of each finished card.
    pub list: Option<Place>,
    /// The size of a finished card, once it is cut.
    pub card_size: Option<Size>,
    /// Its outline within that size.
    pub card_contour: Contour,
    /// What each finished card has beyond that size, on every side.
    pub bleed: Option<Length>,
    pub pdf: PdfAnswers,
}

/// Where the cards of a PDF are.
#[derive(Clone, Default)]
pub struct PdfAnswers {
    /// Columns and rows.
    pub grid: Option<[usize; 2]>,
    /// The first card's top left corner, from the page's.
    pub origin: Option<Point>,
    pub gap: Option<Size>,
    /// The pages that hold cards, such as `2-9,12`.
    pub pages: Option<String>,
    /// Which of those hold backs: `even`, `odd`, `fold`, `none`, or pages as in `pages`. For a
    /// folder, it is `none` or the name of the picture that is the back.
    pub backs: Option<String>,
    /// The edge on which its paper is meant to be turned over.
    pub flip: Option<Flip>,
}

impl ImportAnswers {
    /// One of the settings that were given, if any was.
    pub fn first_given(&self) -> Option<Setting> {
        let general = given([
            (Setting::As, self.kind.is_some()),
            (Setting::Sheet, self.sheet.is_some()),
        ]);
        let all = [general, self.for_finished(), self.pdf.settings()];
        all.concat().first().copied()
    }

    /// The settings that were given, of those that only finished cards take.
    pub(super) fn for_finished(&self) -> Vec<Setting> {
        given([
            (Setting::List, self.list.is_some()),
            (Setting::CardSize, self.card_size.is_some()),
            (Setting::Bleed, self.bleed.is_some()),
            (Setting::Backs, self.pdf.backs.is_some()),
        ])
    }

    /// Refuses an answer that means nothing for this input, and would be passed over.
    pub(super) fn check_use(&self, input: ImportInput, file: &Place) -> Result<()> {
        use DeckKind::*;
        let (what, kinds): (_, &[_]) = match input {
            ImportInput::Rows => ("a file of rows", self.kind.as_slice()),
            ImportInput::Pdf => ("a PDF", &[Finished]),
            ImportInput::Folder => ("a folder", &[Finished, Memory, Flash]),
        };
        if let Some(kind) = self.kind.filter(|kind| !kinds.contains(kind)) {
            let kind = kind.word();
            let fault = error!(Usage, "`{file}` is {what}, which makes no `{kind}` deck");
            return Err(fault.hint(hint!["use ", kinds_hint(kinds)]));
        }
        let refuse = |settings: Vec<Setting>, why: &str| match settings.first() {
            Some(&setting) => {
                Err(error!(Usage, "`{file}` {why}").hint(hint!["leave out ", setting]))
            }
            None => Ok(()),
        };
        if input != ImportInput::Rows {
            let sheet = given([(Setting::Sheet, self.sheet.is_some())]);
            refuse(sheet, "is not a workbook, and has no sheets")?;
        }
        if input != ImportInput::Pdf {
            refuse(
                self.pdf.settings(),
                "is not a PDF, and has no pages to cut up",
            )?;
        }
        if input == ImportInput::Rows {
            let list = given([(Setting::List, self.list.is_some())]);
            refuse(list, "has a row for each card, and takes no deck list")?;
        } else if self.kind.is_some_and(|kind| kind != Finished) {
            refuse(self.for_finished(), "is not taken as finished cards")?;
        }
        Ok(())
    }
}

impl PdfAnswers {
    fn settings(&self) -> Vec<Setting> {
        given([
            (Setting::Grid, self.grid.is_some()),
            (Setting::Origin, self.origin.is_some()),
            (Setting::Gap, self.gap.is_some()),
            (Setting::Pages, self.pages.is_some()),
            (Setting::Flip, self.flip.is_some()),
        ])
    }
}

fn given(settings: impl IntoIterator<Item = (Setting, bool)>) -> Vec<Setting> {
    let given = settings.into_iter().filter(|(_, is_given)| *is_given);
    given.map(|(setting, _)| setting).collect()
}
