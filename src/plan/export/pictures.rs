//! Plans a PNG of each distinct face and back, and the list that says how many of each to print.

use rustc_hash::FxHashMap;

use super::{CardCopies, Exported};
use crate::base::diag::plural;
use crate::base::geom::Length;
use crate::data::to_csv;
use crate::deck::slug;
use crate::frame::Fingerprint;
use crate::layout::card::Face;
use crate::plan::{Output, OutputContent, OutputKind};

/// What a picture has outside the bleed of a round or hexagonal card.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum PngCorners {
    Clear,
    /// More of the card's background, since a shop takes only opaque files.
    Filled,
}

pub(super) fn lay_out(
    cards: &CardCopies,
    bleed: Length,
    dpi: f32,
    corners: PngCorners,
) -> Exported {
    let mut faces = DistinctPictures::new(bleed, dpi, corners);
    let mut backs = DistinctPictures::new(bleed, dpi, corners);
    let digits = cards.len().to_string().len().max(3);
    let mut rows = vec![["name", "count", "face", "back"].map(str::to_owned)];
    for (printable, count) in cards {
        let card = &printable.card;
        // The number makes each name unique, whatever the cards are called.
        let face = faces.add(&printable.front, |number| {
            let stem = format!(
                "{number:0digits$}-{}",
                slug(&printable.titled(&card.label()))
            );
            OutputKind::FacePicture {
                stem: stem.trim_end_matches('-').to_owned(),
            }
        });
        let back = match &printable.back {
            Some(back) => backs.add(back, OutputKind::BackPicture),
            None => String::new(),
        };
        rows.push([printable.titled(&card.name), count.to_string(), face, back]);
    }
    let advice = format!(
        "{} and {} at {dpi} dpi, with {bleed} of bleed. {} says how many of each.",
        plural(faces.outputs.len(), "face"),
        plural(backs.outputs.len(), "back"),
        OutputKind::Counts.file_name()
    );
    let mut outputs = faces.outputs;
    outputs.extend(backs.outputs);
    outputs.push(Output::new(
        OutputKind::Counts,
        OutputContent::Text(to_csv(&rows)),
    ));
    Exported::new(outputs, advice)
}

/// Pictures of which no two look the same.
struct DistinctPictures {
    bleed: Length,
    dpi: f32,
    corners: PngCorners,
    outputs: Vec<Output>,
    index_of: FxHashMap<Fingerprint, usize>,
}

impl DistinctPictures {
    fn new(bleed: Length, dpi: f32, corners: PngCorners) -> Self {
        Self {
            bleed,
            dpi,
            corners,
            outputs: Vec::new(),
            index_of: FxHashMap::default(),
        }
    }

    /// The name of the face's file. `kind` names a new one from its number.
    fn add(&mut self, face: &Face, kind: impl FnOnce(usize) -> OutputKind) -> String {
        let index = *self
            .index_of
            .entry(face.fingerprint)
            .or_insert(self.outputs.len());
        if index == self.outputs.len() {
            let content = self.picture(face);
            self.outputs.push(Output::new(kind(index + 1), content));
        }
        self.outputs[index].kind.file_name()
    }

    fn picture(&self, face: &Face) -> OutputContent {
        let dpi = self.dpi;
        if face.contour.is_shaped() && self.corners == PngCorners::Clear {
            let frame = face.frame(self.bleed);
            return OutputContent::ClearPng { frame, dpi };
        }
        let frame = face.uncut_frame(self.bleed);
        OutputContent::Png { frame, dpi }
    }
}
