//! Draws and checks every side of a deck's cards, on all cores.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::cutoff::Cutoff;
use super::sequel::Overflow;
use super::uses::{Placed, Uses};
use super::{Purpose, Request};
use crate::base::diag::{Diagnostic, Spot};
use crate::base::geom::Size;
use crate::base::progress::Progress;
use crate::check;
use crate::deck::{Back, Card, Deck};
use crate::frame::Fingerprint;
use crate::layout::card::{self, Face, Further, Order, Printable, Side};
use crate::layout::{Assets, Context};
use crate::source::Value;

/// The cards that could be drawn.
pub struct Drawn {
    pub cards: Vec<Printable>,
    /// Not yet reported, since a fault matters only if its card is printed.
    pub faults: Vec<Fault>,
    pub uses: Uses,
    pub extras: Vec<Extra>,
    /// Whether some cards were left undrawn, because the run had failed already.
    pub is_cut_short: bool,
}

/// An extra, with whatever is wrong with it.
pub struct Extra {
    pub printable: Printable,
    pub faults: Vec<Diagnostic>,
}

/// Something wrong with one card as it is drawn.
pub struct Fault {
    /// Its place in the deck.
    pub card: usize,
    pub fault: Diagnostic,
}

/// Draws every front, and each distinct back once. `has_failed` says that the deck has an error.
pub fn draw(
    deck: &Deck,
    assets: &Assets,
    request: &Request,
    has_failed: bool,
    progress: &Progress,
) -> Drawn {
    // Extras are drawn with the cards, so that a blank has the very same back.
    let all = Vec::from_iter(deck.cards.iter().chain(&deck.extras));
    progress.start("Drawing cards", all.len() as u64);
    let artist = Artist {
        deck,
        cards: &all,
        assets,
        request,
        cutoff: Cutoff::new(request.purpose, has_failed),
        progress,
    };
    let (fronts, backs) = rayon::join(|| artist.draw_fronts(), || artist.draw_backs());
    let count = artist.cutoff.count();

    let mut drawn = Drawn {
        cards: Vec::with_capacity(deck.cards.len()),
        faults: Vec::new(),
        uses: Uses::default(),
        extras: Vec::new(),
        is_cut_short: count < all.len(),
    };
    let mut looks: FxHashMap<Fingerprint, usize> = FxHashMap::default();
    for back in backs.iter().flatten() {
        *looks.entry(back.face.fingerprint).or_default() += 1;
    }
    for (index, (front, back)) in fronts.into_iter().zip(backs).take(count).enumerate() {
        let card = all[index];
        let is_back_unique = back
            .as_ref()
            .is_some_and(|back| deck.cards.len() > 1 && looks[&back.face.fingerprint] == 1);
        let sides = Sides {
            deck,
            card,
            front,
            back,
            is_back_unique,
        };
        if index < deck.cards.len() {
            drawn.add_card(index, sides);
        } else {
            drawn.add_extra(sides);
        }
    }
    drawn
}

impl Drawn {
    fn add_card(&mut self, index: usize, sides: Sides) {
        for (side, placed) in sides.pictures() {
            self.uses.note(index, side, placed);
        }
        for fault in sides.faults() {
            self.faults.push(Fault { card: index, fault });
        }
        self.cards.extend(sides.into_printable());
    }

    fn add_extra(&mut self, sides: Sides) {
        for (_, placed) in sides.pictures() {
            self.uses.note_on_extra(placed);
        }
        let faults = sides.faults();
        if let Some(printable) = sides.into_printable() {
            self.extras.push(Extra { printable, faults });
        }
    }
}

/// Both sides of one card.
struct Sides<'a> {
    deck: &'a Deck,
    card: &'a Arc<Card>,
    front: Option<DrawnSide>,
    back: Option<DrawnSide>,
    /// Whether other cards there are, and none has a back like it.
    is_back_unique: bool,
}

impl Sides<'_> {
    fn pictures(&self) -> impl Iterator<Item = (Side, &Placed)> {
        let on_front = self.front.iter().flat_map(|side| &side.pictures);
        let on_back = self.back.iter().flat_map(|side| &side.pictures);
        let on_front = on_front.map(|placed| (Side::Front, placed));
        on_front.chain(on_back.map(|placed| (Side::Back, placed)))
    }

    /// A fault that both sides have, or that one has twice, is the card's once.
    fn faults(&self) -> Vec<Diagnostic> {
        let mut places = FxHashMap::default();
        let mut faults = Vec::new();
        let sides = self.front.iter().chain(&self.back);
        for (fault, face) in sides.flat_map(|side| &side.faults) {
            let place = *places.entry(&fault.message).or_insert(faults.len());
            if place == faults.len() {
                faults.push(fault.clone().card(self.card.mention()));
            }
            faults[place].cards[0].spots.push(Spot {
                face: face.to_bytes(),
                area: fault.area.as_deref().copied(),
            });
        }
        faults
    }

    fn into_printable(self) -> Option<Printable> {
        let front = self.front.as_ref()?;
        let back = self.back.as_ref();
        let usual_back = back.map(|back| back.face.clone());
        let printable = Printable::new(self.card.clone(), front.face.clone(), usual_back);
        let of_back = back.and_then(|back| back.further.clone());
        if front.further.is_none() && of_back.is_none() {
            return Some(printable);
        }
        let overflow = Overflow {
            front: front.further.clone(),
            back: of_back,
            is_back_its_own: self.is_back_unique || self.prints_a_field_on_its_back(),
        };
        Some(overflow.bind(printable, &self.deck.words))
    }

    fn prints_a_field_on_its_back(&self) -> bool {
        let Back::Layout(name) = &self.card.back else {
            return false;
        };
        let layout = self.deck.layout(name, self.card);
        let mut printed = layout.iter().flat_map(|layout| &layout.printed);
        // `deck.name` is not the card's `deck`.
        printed.any(|name| name != "deck" && self.card.fields.filled(name).is_some())
    }
}

#[derive(Clone)]
struct DrawnSide {
    face: Arc<Face>,
    /// Each with the face that has it.
    faults: Vec<(Diagnostic, Fingerprint)>,
    pictures: Vec<Placed>,
    /// Set if its text continues. The faults and pictures above are those of all its faces.
    further: Option<Further<Arc<Face>>>,
}

/// One side of each of a list of cards: `None` where there is none, or its layout has an error.
type DrawnSides = Vec<Option<DrawnSide>>;

/// A side to draw, after the place in the deck of the first card that has it.
type Job<'a> = (usize, Order<'a>);

struct Artist<'a> {
    deck: &'a Deck,
    cards: &'a [&'a Arc<Card>],
    assets: &'a Assets,
    request: &'a Request,
    cutoff: Cutoff,
    progress: &'a Progress,
}

impl<'a> Artist<'a> {
    fn draw_fronts(&self) -> DrawnSides {
        let orders = self
            .cards
            .iter()
            .map(|card| Order::new(card, Side::Front, card.size));
        self.draw_all(&Vec::from_iter(orders.enumerate()))
    }

    /// A landscape card is an upright one turned, so if it would have an upright card's back it has
    /// just that, and nobody can tell them apart from behind.
    fn draw_backs(&self) -> DrawnSides {
        let cards = self.cards;
        let orders = cards.iter().map(|card| back_of(card, card.size));
        let mut backs = self.draw_shared(orders.enumerate());

        let mut upright: FxHashMap<Fingerprint, DrawnSide> = FxHashMap::default();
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
        landscape.retain(|&index| sizes.contains(&cards[index].size.turned()));
        let turned = landscape
            .iter()
            .map(|&index| (index, back_of(cards[index], cards[index].size.turned())));
        for (&index, back) in landscape.iter().zip(self.draw_shared(turned)) {
            if let Some(same) = back.and_then(|back| upright.get(&back.face.fingerprint)) {
                backs[index] = Some(same.clone());
            }
        }
        backs
    }

    /// Draws once for all the orders that must look the same.
    fn draw_shared(&self, orders: impl Iterator<Item = Job<'a>>) -> DrawnSides {
        let context = Context::new(self.deck, self.assets);
        let mut distinct = Vec::new();
        let mut index_of_key = FxHashMap::default();
        let mut indices = Vec::new();
        for (card, order) in orders {
            let index = *index_of_key
                .entry(order.key(&context))
                .or_insert(distinct.len());
            if index == distinct.len() {
                distinct.push((card, order));
            }
            indices.push(index);
        }
        self.progress.lengthen(distinct.len() as u64);
        let sides = self.draw_all(&distinct);
        indices
            .into_iter()
            .map(|index| sides[index].clone())
            .collect()
    }

    fn draw_all(&self, orders: &[Job]) -> DrawnSides {
        // Each stretch has to shape the common words again, but a long last one keeps the other
        // threads waiting.
        let length = orders
            .len()
            .div_ceil(rayon::current_num_threads() * 4)
            .clamp(28, 1000);
        let stretches: Vec<DrawnSides> = orders
            .par_chunks(length)
            .with_max_len(1)
            .map(|stretch| self.draw_stretch(stretch))
            .collect();
        stretches.into_iter().flatten().collect()
    }

    fn draw_stretch(&self, orders: &[Job]) -> DrawnSides {
        let mut context = Context::new(self.deck, self.assets);
        let base = card::base_scope(&context);
        let mut drawn = Vec::with_capacity(orders.len());
        for &(card, order) in orders {
            let mut side = None;
            if card < self.cutoff.count() {
                side = self.draw_side(&mut context, order, &base);
            }
            for (fault, _) in side.iter().flat_map(|side| &side.faults) {
                if self.is_asked_for(card, order) {
                    self.cutoff.note(card, fault);
                }
            }
            drawn.push(side);
            self.progress.advance(1);
        }
        drawn
    }

    /// Whether a fault of this side is sure to be reported. An extra may be left out, and a back
    /// that is turned upright is only a trial.
    fn is_asked_for(&self, card: usize, order: Order) -> bool {
        card < self.deck.cards.len()
            && order.size == order.card.size
            && self.request.filter.matches(order.card)
    }

    /// Draws a side, and any further faces that its text takes. An extra has only its spare slot.
    fn draw_side(&self, context: &mut Context, order: Order, base: &Value) -> Option<DrawnSide> {
        let mut first = card::draw(context, order, base)?;
        let mut extras = self.deck.extras.iter();
        let mut further = None;
        if !extras.any(|extra| std::ptr::eq(&**extra, order.card)) {
            further = card::divide(context, order, base, &mut first);
        }
        let mut side = self.finish(first, context);
        if let Some(Further {
            faces: drawings,
            way,
        }) = further
        {
            let mut faces = Vec::with_capacity(drawings.len());
            for drawing in drawings {
                let mut later = self.finish(drawing, context);
                side.faults.append(&mut later.faults);
                side.pictures.append(&mut later.pictures);
                faces.push(later.face);
            }
            side.further = Some(Further { faces, way });
        }
        Some(side)
    }

    fn finish(&self, mut drawing: card::Drawing, context: &mut Context) -> DrawnSide {
        let mut faults = std::mem::take(&mut drawing.faults);
        faults.extend(check::print::check(&drawing, self.deck));
        faults.extend(check::pictures::check(&drawing));
        if self.request.purpose != Purpose::Print {
            drawing.show_overflow();
        }
        if self.request.purpose == Purpose::Draft {
            card::mark(&mut drawing, &faults, context);
        }
        let pictures = drawing.pictures.drain(..).map(Placed::from).collect();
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

fn back_of(card: &Card, size: Size) -> Order<'_> {
    Order::new(card, Side::Back, size)
}
