//! Gives the faces of a continuing text their places: the card's back, and then further cards.
//!
//! Further cards hang off their card's `Printable`, so that totals, checks and the rules see one
//! card.

use std::sync::Arc;

use crate::deck::{Continue, Words};
use crate::layout::card::{Continuation, Face, FurtherFaces, Printable};

/// The faces that a card's two sides need besides their first.
pub struct ContinuedSides {
    pub front: Option<FurtherFaces<Arc<Face>>>,
    pub back: Option<FurtherFaces<Arc<Face>>>,
    /// Whether the back says something of this card, and so must neither be lost nor repeated.
    pub is_back_specific: bool,
}

/// A face after the first of its side.
struct LaterFace {
    face: Arc<Face>,
    /// Such as "2 of 3".
    part: String,
}

impl ContinuedSides {
    /// The card with all its faces. The front's come before the back's.
    pub fn attach_to(self, mut card: Printable, words: &Words) -> Printable {
        let mut sides = self.front.iter().chain(&self.back);
        let keeps_backs = sides.any(|side| side.way == Continue::Cards);
        let uses_backs = card.back.is_some() && !keeps_backs;
        let usual_back = card.back.clone();
        let is_back_specific = self.is_back_specific || self.back.is_some();
        let spare_back = usual_back.clone().filter(|_| !is_back_specific);
        let piece = |front: &LaterFace, back| Printable {
            card: card.card.clone(),
            front: front.face.clone(),
            back,
            continuation: Some(Arc::new(Continuation {
                part: Some(front.part.clone()),
                usual_back: usual_back.clone(),
                ..Continuation::default()
            })),
        };

        let of_front = later(&self.front, words);
        let of_back = later(&self.back, words);
        let mut fronts_only = Vec::from_iter(of_front.iter().map(|face| piece(face, None)));
        if let Some(face) = usual_back.clone()
            && !of_back.is_empty()
        {
            let part = words.part(1, of_back.len() + 1);
            fronts_only.push(piece(&LaterFace { face, part }, None));
            fronts_only.extend(of_back.iter().map(|face| piece(face, None)));
        }

        let mut faces = of_front.into_iter().chain(of_back);
        if uses_backs && !is_back_specific {
            card.back = faces.next().map(|later| later.face);
        }
        let mut further = Vec::new();
        while let Some(front) = faces.next() {
            let behind = if uses_backs { faces.next() } else { None };
            let back = behind.map(|later| later.face).or(spare_back.clone());
            further.push(piece(&front, back));
        }
        card.continuation = Some(Arc::new(Continuation {
            further,
            fronts_only,
            part: None,
            usual_back,
        }));
        card
    }
}

fn later(side: &Option<FurtherFaces<Arc<Face>>>, words: &Words) -> Vec<LaterFace> {
    let faces = side.as_ref().map_or(&[][..], |side| &side.faces);
    let numbered = (2..).zip(faces).map(|(part, face)| LaterFace {
        face: face.clone(),
        part: words.part(part, faces.len() + 1),
    });
    numbered.collect()
}
