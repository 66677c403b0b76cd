//! Draws and checks every side of a deck's cards, on all cores.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::continuation::ContinuedSides;
use super::cutoff::Cutoff;
use super::{CardRequest, Purpose};
use crate::base::diag::{Diagnostic, FaultSpot};
use crate::base::progress::Progress;
use crate::check;
use crate::deck::{Back, Card, Deck};
use crate::frame::Fingerprint;
use crate::layout::card::{self, Face, FurtherFaces, PictureNote, Printable, Side, SideSpec};
use crate::layout::{Assets, Context};
use crate::photos::PictureUses;
use crate::source::Value;

/// The cards that could be drawn.
#[derive(Default)]
pub struct DrawnCards {
    pub cards: Vec<Printable>,
    /// Each with its card's index. None is reported yet, since it matters only if that is printed.
    pub faults: Vec<(usize, Diagnostic)>,
    pub uses: PictureUses,
    pub extras: Vec<DrawnExtra>,
    /// Whether some cards were left undrawn, because the run had failed already.
    pub is_cut_short: bool,
    /// By each picture's path.
    pub errors_beside: BTreeMap<String, SideErrors>,
}

/// The errors of the sides that show one picture.
#[derive(Default)]
pub struct SideErrors {
    /// By their places in the deck. The extras follow the cards.
    pub cards: BTreeSet<usize>,
    pub messages: BTreeSet<String>,
}

impl DrawnCards {
    /// Files the errors of a side under its pictures. `art` counts even if it found no room.
    fn note_errors(&mut self, card: usize, art: &str, side: &DrawnSide) {
        for (fault, _) in side.faults.iter().filter(|(fault, _)| fault.is_error()) {
            let placed = side.pictures.iter().map(|placed| placed.path.as_str());
            for path in placed.chain([art]).filter(|path| !path.is_empty()) {
                let errors = self.errors_beside.entry(path.to_owned()).or_default();
                errors.cards.insert(card);
                errors.messages.insert(fault.message.clone());
            }
        }
    }
}

/// An extra, with whatever is wrong with it.
pub struct DrawnExtra {
    pub printable: Printable,
    pub faults: Vec<Diagnostic>,
}

/// Draws every front, and each distinct back once. `has_failed` says that the deck has an error.
pub fn draw(
    deck: &Deck,
    assets: &Assets,
    request: &CardRequest,
    has_failed: bool,
    progress: &Progress,
) -> DrawnCards {
    // Extras are drawn with the cards, so that a blank has the very same back. They are drawn even
    // if they will not be printed, since that is how their pictures become known: otherwise a
    // filter would change where photos are dealt, and which replacements are said to match nothing.
    let all = Vec::from_iter(deck.cards.iter().chain(&deck.extras));
    if !all.is_empty() {
        progress.start("Drawing cards", all.len() as u64);
    }
    let drawer = SideDrawer {
        deck,
        cards: &all,
        assets,
        request,
        cutoff: Cutoff::new(request.purpose, has_failed),
        progress,
    };
    let (fronts, backs) = rayon::join(|| drawer.draw_fronts(), || drawer.draw_backs());
    let count = drawer.cutoff.count().min(all.len());
    DrawnCards {
        is_cut_short: count < all.len(),
        ..assemble(deck, &all[..count], &fronts, &backs)
    }
}

/// Pairs the fronts with their backs. `all` is the deck's cards and then its extras.
fn assemble(
    deck: &Deck,
    all: &[&Arc<Card>],
    fronts: &DrawnSides,
    backs: &DrawnSides,
) -> DrawnCards {
    let cards_with_back = LazyCell::new(|| {
        let mut counts: FxHashMap<Fingerprint, usize> = FxHashMap::default();
        for back in backs.iter().flatten() {
            *counts.entry(back.face.fingerprint).or_default() += 1;
        }
        counts
    });
    let is_back_specific = |card: &Card, back: &DrawnSide| {
        let is_unique = deck.cards.len() > 1 && cards_with_back[&back.face.fingerprint] == 1;
        is_unique || back_prints_a_field(card, deck)
    };

    let mut drawn = DrawnCards::default();
    for (index, &card) in all.iter().enumerate() {
        let (front, back) = (fronts[index].as_deref(), backs[index].as_deref());
        let printable = front.map(|front| {
            let usual_back = back.map(|back| back.face.clone());
            let printable = Printable::new(card.clone(), front.face.clone(), usual_back);
            let further_back = back.and_then(|back| back.further.clone());
            if front.further.is_none() && further_back.is_none() {
                return printable;
            }
            let continued = ContinuedSides {
                front: front.further.clone(),
                back: further_back,
                is_back_specific: back.is_some_and(|back| is_back_specific(card, back)),
            };
            continued.attach_to(printable, &deck.words)
        });
        let mut faults = Vec::new();
        // What is wrong with such a card follows from a fault that is reported already.
        if card.fields.faults.is_empty() {
            faults = faults_of(card, front.into_iter().chain(back));
            if let Some(front) = front {
                drawn.note_errors(index, &card.text("art"), front);
            }
            if let Some(back) = back {
                drawn.note_errors(index, "", back);
            }
        }
        let index = Some(index).filter(|&index| index < deck.cards.len());
        for (side, drawn_side) in [(Side::Front, front), (Side::Back, back)] {
            for placed in drawn_side.iter().flat_map(|side| &side.pictures) {
                drawn.uses.note(index, side, placed);
            }
        }
        if let Some(index) = index {
            drawn
                .faults
                .extend(faults.into_iter().map(|fault| (index, fault)));
            drawn.cards.extend(printable);
        } else if let Some(printable) = printable {
            drawn.extras.push(DrawnExtra { printable, faults });
        }
    }
    drawn
}

/// A fault that both sides have, or that one has twice, is listed once with all its spots.
fn faults_of<'a>(card: &Card, sides: impl Iterator<Item = &'a DrawnSide>) -> Vec<Diagnostic> {
    let mut indices = FxHashMap::default();
    let mut faults = Vec::new();
    for (fault, face) in sides.flat_map(|side| &side.faults) {
        let index = *indices.entry(&fault.message).or_insert(faults.len());
        if index == faults.len() {
            faults.push(fault.clone().card(card.mention()));
        }
        faults[index].cards[0].spots.push(FaultSpot {
            face: face.to_bytes(),
            area: fault.area.as_deref().copied(),
        });
    }
    faults
}

fn back_prints_a_field(card: &Card, deck: &Deck) -> bool {
    let Back::Layout(name) = &card.back else {
        return false;
    };
    let layout = deck.layout(name, card);
    let mut printed = layout.iter().flat_map(|layout| &layout.printed);
    // `deck.name` is not the card's `deck`.
    printed.any(|name| name != "deck" && card.fields.filled(name).is_some())
}

struct DrawnSide {
    face: Arc<Face>,
    /// Each with the face that has it.
    faults: Vec<(Diagnostic, Fingerprint)>,
    pictures: Vec<PictureNote>,
    /// Set if its text continues. The faults and pictures above are those of all its faces.
    further: Option<FurtherFaces<Arc<Face>>>,
}

/// One side of each of a list of cards: `None` where there is none, or its layout has an error.
type DrawnSides = Vec<Option<Arc<DrawnSide>>>;

/// A side to draw, with the index of the first card that has it.
type SideJob<'a> = (usize, SideSpec<'a>);

struct SideDrawer<'a> {
    deck: &'a Deck,
    cards: &'a [&'a Arc<Card>],
    assets: &'a Assets,
    request: &'a CardRequest,
    cutoff: Cutoff,
    progress: &'a Progress,
}

impl<'a> SideDrawer<'a> {
    fn draw_fronts(&self) -> DrawnSides {
        let orders = self.cards.iter();
        let orders = orders.map(|card| SideSpec::new(card, Side::Front, card.size));
        self.draw_all(&Vec::from_iter(orders.enumerate()))
    }

    /// A landscape card is an upright one turned. If it would have an upright card's back when
    /// drawn upright, it gets that very back, so that nobody can tell them apart from behind.
    fn draw_backs(&self) -> DrawnSides {
        let cards = self.cards;
        let job = |index: usize, size| (index, SideSpec::new(cards[index], Side::Back, size));
        let mut backs = self.draw_shared((0..cards.len()).map(|at| job(at, cards[at].size)));

        let mut upright = FxHashMap::default();
        let mut sizes = Vec::new();
        for back in backs.iter().flatten() {
            let size = back.face.size;
            if size.w < size.h {
                upright
                    .entry(back.face.fingerprint)
                    .or_insert_with(|| back.clone());
                if !sizes.contains(&size) {
                    sizes.push(size);
                }
            }
        }
        let mut landscape = Vec::from_iter(0..cards.len());
        landscape.retain(|&at| sizes.contains(&cards[at].size.turned()));
        let turned = landscape.iter().map(|&at| job(at, cards[at].size.turned()));
        for (&index, back) in landscape.iter().zip(self.draw_shared(turned)) {
            if let Some(same) = back.and_then(|back| upright.get(&back.face.fingerprint)) {
                backs[index] = Some(same.clone());
            }
        }
        backs
    }

    /// Draws once for all the orders that must look the same.
    fn draw_shared(&self, orders: impl Iterator<Item = SideJob<'a>>) -> DrawnSides {
        let context = Context::new(self.deck, self.assets);
        let mut distinct = Vec::new();
        let mut index_of_key = FxHashMap::default();
        let mut indices = Vec::new();
        for (card, order) in orders {
            let key = order.key(&context);
            let index = *index_of_key.entry(key).or_insert(distinct.len());
            if index == distinct.len() {
                distinct.push((card, order));
            }
            indices.push(index);
        }
        self.progress.lengthen(distinct.len() as u64);
        let sides = self.draw_all(&distinct);
        indices.iter().map(|&index| sides[index].clone()).collect()
    }

    fn draw_all(&self, orders: &[SideJob]) -> DrawnSides {
        // Each batch has to shape the common words again, but a long last one keeps the other
        // threads waiting. Looking for faces in one photo takes longer than a whole batch of words.
        let share = orders.len().div_ceil(rayon::current_num_threads() * 4);
        let least = if self.assets.pictures.has_bitmap() {
            1
        } else {
            28
        };
        let batches = orders.par_chunks(share.clamp(least, 1000)).with_max_len(1);
        batches
            .flat_map_iter(|batch| self.draw_batch(batch))
            .collect()
    }

    fn draw_batch(&self, orders: &[SideJob]) -> DrawnSides {
        let mut context = Context::new(self.deck, self.assets);
        let base = card::base_scope(&context);
        let mut drawn = Vec::with_capacity(orders.len());
        for &(card, order) in orders {
            let mut side = None;
            if card < self.cutoff.count() {
                side = self.draw_side(&mut context, order, &base);
            }
            for (fault, _) in side.iter().flat_map(|side| &side.faults) {
                if self.is_reported(card, order) {
                    self.cutoff.note(card, fault);
                }
            }
            drawn.push(side.map(Arc::new));
            self.progress.advance(1);
        }
        drawn
    }

    /// Whether a fault of this side is sure to be reported. An extra may be left out, and a back
    /// that is turned upright is only a trial.
    fn is_reported(&self, card: usize, order: SideSpec) -> bool {
        card < self.deck.cards.len()
            && order.size == order.card.size
            && self.request.filter.matches(order.card)
    }

    /// Draws a side, and any further faces that its text takes. An extra cannot continue, since it
    /// only gets a spare slot.
    fn draw_side(&self, context: &mut Context, order: SideSpec, base: &Value) -> Option<DrawnSide> {
        let mut first = card::draw(context, order, base)?;
        let mut extras = self.deck.extras.iter();
        let mut further = None;
        if !extras.any(|extra| std::ptr::eq(&**extra, order.card)) {
            further = card::divide(context, order, base, &mut first);
        }
        let mut side = self.finish(first, context);
        if let Some(FurtherFaces { faces: rest, way }) = further {
            let mut faces = Vec::with_capacity(rest.len());
            for drawing in rest {
                let mut later = self.finish(drawing, context);
                side.faults.append(&mut later.faults);
                side.pictures.append(&mut later.pictures);
                faces.push(later.face);
            }
            side.further = Some(FurtherFaces { faces, way });
        }
        Some(side)
    }

    fn finish(&self, mut drawing: card::PaintedSide, context: &mut Context) -> DrawnSide {
        let mut faults = std::mem::take(&mut drawing.faults);
        faults.extend(check::print::check(&drawing, self.deck));
        if self.request.purpose != Purpose::Print {
            drawing.show_overflow();
        }
        if self.request.purpose == Purpose::Draft {
            card::mark(&mut drawing, &faults, context);
        }
        // Unlike taking the list, this keeps no spare capacity for every card of a large deck.
        let pictures = drawing.pictures.drain(..).collect();
        let face = Arc::new(Face::new(drawing));
        let on_face = faults.into_iter().map(|fault| (fault, face.fingerprint));
        DrawnSide {
            faults: on_face.collect(),
            face,
            pictures,
            further: None,
        }
    }
}
