//! The first cards of a deck that is not made yet, by which its kind is chosen.

use serde::Serialize;

use super::offer::Question;
use super::{ImportJob, deck_files};
use crate::base::diag::{Report, Result};
use crate::base::progress::Progress;
use crate::compile::{CardRequest, Project, Purpose};
use crate::export::{ScreenImages, svg};
use crate::import::{DeckKind, NewDeck, NewFile};
use crate::layout::card::{Face, Printable};
use crate::source::Place;
use crate::studio::wording::kind_in_words;
use crate::studio::{DECK_FILE, FileContent};

/// How many cards are drawn.
const CARDS: usize = 2;

/// One kind of deck, as these files would make it.
#[derive(Serialize)]
pub struct Sample {
    /// That kind, and then the others that fit.
    kinds: Vec<ShownKind>,
    /// The name of the file or folder.
    source: String,
    is_of_pictures: bool,
    /// As SVG. There are none if no other kind fits.
    faces: Vec<String>,
}

#[derive(Serialize)]
struct ShownKind {
    kind: DeckKind,
    name: &'static str,
    about: &'static str,
}

impl ImportJob {
    /// It holds no copy of the user's pictures, and decodes only those that it shows.
    pub(super) fn sample(&self, progress: &Progress) -> Result<Sample> {
        let new = self.sample_deck(progress)?;
        let kinds = Vec::from_iter(new.summary.iter().flat_map(|it| it.kinds.clone()));
        let faces = match kinds[..] {
            [_] if self.answers.kind.is_none() => Vec::new(),
            _ => self.faces(new, kinds.first().copied())?,
        };
        let shown = |kind| {
            let (name, about) = kind_in_words(kind);
            ShownKind { kind, name, about }
        };
        Ok(Sample {
            kinds: kinds.into_iter().map(shown).collect(),
            source: self.source.name().into_owned(),
            is_of_pictures: self.is_of_pictures(),
            faces,
        })
    }

    /// A kind that will ask a question is pictured with the first answer that it offers.
    fn sample_deck(&self, progress: &Progress) -> Result<NewDeck> {
        let unheard = Report::default();
        self.run(&self.answers, &unheard, progress)
            .or_else(|fault| {
                let question = self.answers.kind.and(Question::of(&fault, self));
                let first = question.and_then(|it| self.answers.and(it.first_answers()?));
                self.run(&first.ok_or(fault)?, &unheard, progress)
            })
    }

    fn faces(&self, new: NewDeck, kind: Option<DeckKind>) -> Result<Vec<String>> {
        let files = deck_files(new, |file| self.content_of(file))?;
        let request = CardRequest {
            purpose: Purpose::Preview,
            first_cards: Some(CARDS),
            ..CardRequest::default()
        };
        let file = Place::new(&files.world(""), DECK_FILE);
        let project = Project::load(&file, &request, &Report::default(), &Progress::default());
        let cards = project.map(|it| it.cards).unwrap_or_default();
        let (mut faces, images) = (Vec::new(), ScreenImages::default());
        for face in telling_faces(&cards, kind) {
            let picture = svg::encode(&face.cut_out(), Some(&images))?;
            faces.push(String::from_utf8_lossy(&picture).into_owned());
        }
        Ok(faces)
    }

    fn content_of(&self, file: &NewFile) -> Result<FileContent> {
        if let NewFile::Picture(original) = file
            && let Some(content) = self.brought.held.0.get(original.path())
        {
            return Ok(content.clone());
        }
        Ok(file.bytes()?.into_owned().into())
    }
}

/// Those that best tell the kind from the others.
fn telling_faces(cards: &[Printable], kind: Option<DeckKind>) -> Vec<&Face> {
    match (kind, cards.first()) {
        (Some(DeckKind::Memory), Some(first)) => vec![&*first.front, &*first.front],
        (Some(DeckKind::Flash), Some(first)) => {
            let sides = [&first.front].into_iter().chain(&first.back);
            sides.map(|face| &**face).collect()
        }
        _ => cards.iter().map(|card| &*card.front).collect(),
    }
}
