//! The views of cards and of backs: the sides that these options print.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::picture::{FaceDetails, FaceOutlines, PreviewPicture, ShownFace};
use crate::base::geom::{Contour, Length, inch};
use crate::compile::Project;
use crate::deck::{Card, Filter, Hand};
use crate::frame::Fingerprint;
use crate::layout::Context;
use crate::layout::card::{Face, PaintedSide, Printable, Side};
use crate::layout::rules::describe;
use crate::layout::sheet::{PlacedFace, SheetSides};
use crate::plan::Print;

/// How much bleed is drawn round each card, for the guides to show.
const BLEED: Length = inch(0.125);

/// The size of a sample hand, where the deck gives no number.
const USUAL_HAND: u64 = 7;

/// The cards of one save.
#[derive(Default)]
pub struct CardViews {
    pub name: String,
    pub language: String,
    /// The name and description of each edition that the deck has.
    pub editions: Vec<(String, String)>,
    /// How many cards a sample hand has.
    pub hand: u64,
    pub cards: Vec<PreviewPicture>,
    /// Each distinct back once.
    pub backs: Vec<PreviewPicture>,
    /// The id of the front of each piece, by its card's mention and either of its faces.
    ids: FxHashMap<(String, Fingerprint), String>,
}

/// One piece of card that is cut out.
struct PreviewPiece {
    printable: Printable,
    /// Its card's place in the deck. An extra has none.
    index: Option<usize>,
    /// Its place among its card's pieces, from 1.
    number: usize,
    count: u64,
    /// Unique, and the same from one save to the next.
    id: String,
    /// What its caption says after its name.
    remark: &'static str,
}

impl CardViews {
    /// The sides of the cards that match, as far as `print` wants them.
    pub fn new(project: &Project, filter: &Filter, print: &Print) -> Self {
        let hand = match project.deck.game.as_ref().and_then(|game| game.hand) {
            Some(Hand::Cards(cards)) => cards,
            _ => USUAL_HAND,
        };
        let mut faces = Self {
            name: project.deck.name.clone(),
            language: project.deck.language.clone(),
            editions: project.deck.editions.clone(),
            hand,
            ..Self::default()
        };
        let pieces = pieces(project, filter, print);
        let context = project.context();
        for piece in &pieces {
            let printable = &piece.printable;
            for face in printable.back.iter().chain([&printable.front]) {
                let key = (printable.card.mention().to_owned(), face.fingerprint);
                faces.ids.entry(key).or_insert_with(|| piece.id.clone());
            }
            if print.parts.cards {
                faces.cards.push(piece.front(project, &context));
            }
        }
        let has_backs = match print.sheets.sides {
            SheetSides::None => false,
            SheetSides::Separate => print.parts.backs,
            SheetSides::Duplex | SheetSides::Fold => print.parts.cards,
        };
        if has_backs {
            faces.add_backs(&pieces, project, &context);
        }
        faces
    }

    fn add_backs(&mut self, pieces: &[PreviewPiece], project: &Project, context: &Context) {
        let mut places = FxHashMap::default();
        for piece in pieces {
            let Some(face) = &piece.printable.back else {
                continue;
            };
            let place = *places.entry(face.fingerprint).or_insert(self.backs.len());
            if place == self.backs.len() {
                let caption = format!("Back of {}", piece.name());
                let mut back = picture_of(face, format!("back:{}", piece.id), caption);
                back.alt = format!("Back of {}", piece.describe(Side::Back, project, context));
                self.backs.push(back);
            }
            let back = &mut self.backs[place];
            piece.add_to(back, face, false);
            back.cards.push(piece.id.clone());
        }
        for (number, back) in (1..).zip(&mut self.backs) {
            if back.cards.len() > 1 {
                back.caption = format!("Back {number}");
                back.alt = format!("The back of {} cards. {}", back.cards.len(), back.words);
            }
        }
    }

    /// The fronts and then the backs.
    pub fn pictures(&self) -> impl Iterator<Item = &PreviewPicture> {
        self.cards.iter().chain(&self.backs)
    }

    /// The id of the front of the piece that is in this seat.
    pub fn id_in(&self, seat: &PlacedFace) -> Option<&String> {
        let card = seat.card.mention().to_owned();
        self.ids.get(&(card, seat.face.fingerprint))
    }
}

/// The id of a card's first front.
pub fn id_of(card: &Card) -> String {
    format!("card:{}", card.mention())
}

/// The pieces of the cards that match, in the deck's order, and then the extras.
fn pieces(project: &Project, filter: &Filter, print: &Print) -> Vec<PreviewPiece> {
    let mut pieces = Vec::new();
    let mut taken = BTreeSet::new();
    let mut add = |printable: Printable, index, number, count, remark| {
        let mut id = id_of(&printable.card);
        if number > 1 {
            id += &format!("/{number}");
        }
        // An extra may have the name of a card.
        while !taken.insert(id.clone()) {
            id.push('+');
        }
        pieces.push(PreviewPiece {
            printable,
            index,
            number,
            count,
            id,
            remark,
        });
    };
    let mut drawn = project.cards.iter().peekable();
    for (index, card) in project.deck.cards.iter().enumerate() {
        let whole = drawn.next_if(|drawn| Arc::ptr_eq(&drawn.card, card));
        if !filter.matches(card) {
            continue;
        }
        let parts = match whole {
            Some(whole) => parts_of(whole, project, print.sheets.sides),
            None => vec![(blank(card), ", which cannot be drawn")],
        };
        let count = card.printed(project.copies);
        for (number, (printable, remark)) in (1..).zip(parts) {
            add(printable, Some(index), number, count, remark);
        }
    }
    for extra in project.extras.iter().filter(|_| print.sheets.extras) {
        let remark = ", an extra for a spare slot";
        add(extra.clone(), None, 1, extra.card.count, remark);
    }
    pieces
}

/// All that is cut out for one copy of a card, each with its remark.
fn parts_of(
    whole: &Printable,
    project: &Project,
    sides: SheetSides,
) -> Vec<(Printable, &'static str)> {
    if sides != SheetSides::None {
        return whole.pieces().map(|piece| (piece.clone(), "")).collect();
    }
    let mut parts = Vec::from_iter(whole.one_sided_pieces().map(|piece| (piece.clone(), "")));
    for back in &project.loose_backs {
        if Arc::ptr_eq(&back.card, &whole.card) {
            parts.push((back.clone(), ", its other side"));
        }
    }
    parts
}

/// A placeholder for a card whose layout has an error.
fn blank(card: &Arc<Card>) -> Printable {
    let mut drawing = PaintedSide::blank(card.size);
    drawing.contour = card.contour;
    Printable::new(card.clone(), Arc::new(Face::new(drawing)), None)
}

impl PreviewPiece {
    fn name(&self) -> String {
        self.printable.titled(&self.printable.card.distinct_label())
    }

    fn describe(&self, side: Side, project: &Project, context: &Context) -> String {
        let card = &self.printable.card;
        match self.index {
            Some(index) if self.number == 1 => project.describe(index, side, context),
            Some(_) => format!("{}{}.", self.name(), self.remark),
            None => describe(card, side, &|_| true, context),
        }
    }

    fn front(&self, project: &Project, context: &Context) -> PreviewPicture {
        let face = &self.printable.front;
        let caption = format!("{} × {}{}", self.count, self.name(), self.remark);
        let mut front = picture_of(face, self.id.clone(), caption);
        front.alt = self.describe(Side::Front, project, context);
        self.add_to(&mut front, face, self.number == 1);
        let card = &self.printable.card;
        for layout in card.back.layout().into_iter().chain([&*card.layout]) {
            let errors = project.deck.layout_errors.get(layout);
            front
                .layout_errors
                .extend(errors.into_iter().flatten().cloned());
        }
        front
    }

    /// Counts it among the pieces that the picture of `face` stands for.
    fn add_to(&self, picture: &mut PreviewPicture, face: &Face, is_first: bool) {
        let card = &self.printable.card;
        picture.shows.push(ShownFace {
            card: card.mention().to_owned(),
            face: face.fingerprint,
            is_first,
            seat: None,
        });
        if let Some(details) = &mut picture.face {
            details.count += self.count;
            details.is_dealt |= self.index.is_some() && self.number == 1 && !card.is_marker();
        }
    }
}

fn picture_of(face: &Face, id: String, caption: String) -> PreviewPicture {
    let outline = match face.contour {
        Contour::Hex if face.size.w > face.size.h => "hex-flat",
        Contour::Hex => "hex-pointed",
        other => other.name(),
    };
    let mut picture = PreviewPicture::new(id, face.frame(BLEED), caption);
    picture.face = Some(FaceDetails {
        bleed: BLEED.mm(),
        safe: Face::safe_margin(face.size).mm(),
        count: 0,
        is_dealt: false,
        outline,
        outlines: face.contour.is_shaped().then(|| outlines(face)),
    });
    picture
}

fn outlines(face: &Face) -> FaceOutlines {
    let trim = face.size.at(BLEED, BLEED);
    let safe = face.contour.inset(trim, Face::safe_margin(face.size));
    let [trim, safe] = [trim, safe].map(|area| {
        let corners = face.contour.corners(area).into_iter();
        Vec::from_iter(corners.map(|corner| [corner.x.mm(), corner.y.mm()]))
    });
    FaceOutlines { trim, safe }
}
