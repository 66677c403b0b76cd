//! Draws one side of one card from its layout.
//!
//! `resolve` works out the layout's templates for the card and shapes its text, `arrange` gives
//! each item a box, and `draw` paints them. The painted side is checked, and becomes a [`Face`].

mod arrange;
mod cache;
mod dashes;
mod divide;
mod draw;
mod edging;
mod face;
mod lines;
mod notes;
mod paint;
mod picture;
mod portion;
mod printable;
mod proof;
mod resolve;
mod rich;
mod scope;
mod stock;
mod text;

use std::sync::Arc;

pub(super) use cache::TemplateCache;
pub use divide::{FurtherFaces, divide};
pub use edging::Edging;
pub use face::{Face, MAX_BLEED, typed_bleed};
pub use notes::{PictureNote, TextNote};
pub use picture::Opening;
pub use printable::{Continuation, Printable, pieces_of};
pub use proof::mark;
pub(super) use resolve::LongTextCache;
pub use scope::base_scope;
pub use stock::{Stock, Stocks};

use super::Context;
use crate::base::diag::{Diagnostic, error};
use crate::base::geom::{CardSize, Contour, Length, Rect, Size};
use crate::deck::{Back, Card, Deck, Layout, Prop};
use crate::frame::Item;
use crate::source::Value;

/// Which side of a card is meant.
#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Front,
    Back,
}

/// A side of a card before it becomes a [`Face`], with
/// what the print checks need to know about it.
#[derive(Default)]
pub struct PaintedSide {
    pub size: Size,
    pub contour: Contour,
    pub items: Vec<Item>,
    /// The items that only fill bleed, by index, with the least bleed on each edge that shows them.
    bleed_only: Vec<(usize, [Option<Length>; 4])>,
    /// The texts that do not fit, which only a draft or the preview shows.
    overflowed: Vec<draw::OverflowedText>,
    /// Set if one of those may continue on further faces.
    overrun: Option<portion::Overrun>,
    pub texts: Vec<TextNote>,
    pub pictures: Vec<PictureNote>,
    pub faults: Vec<Diagnostic>,
}

impl PaintedSide {
    /// A side with nothing on it.
    pub fn blank(size: Size) -> Self {
        Self {
            size,
            ..Self::default()
        }
    }

    /// Adds the text that overflowed, as far as it goes.
    pub fn show_overflow(&mut self) {
        let texts = self.overflowed.drain(..);
        self.items.extend(texts.map(|text| text.draw()));
    }

    /// The safe zone of a rectangle, or a large box within that of a circle or a hexagon.
    pub fn safe_box(&self) -> Rect {
        let margin = Face::safe_margin(self.size);
        let safe = self.contour.inset(self.size.rect(), margin);
        self.contour.inner_box(safe)
    }
}

/// One side of one card, to be drawn.
#[derive(Clone, Copy)]
pub struct SideSpec<'a> {
    pub card: &'a Card,
    pub side: Side,
    /// The card's size, turned if a landscape card is to have an upright back.
    pub size: Size,
    /// Set while a text is being divided among faces.
    portion: Option<portion::Portion>,
}

impl<'a> SideSpec<'a> {
    /// A side whose text is not divided among faces.
    pub fn new(card: &'a Card, side: Side, size: Size) -> Self {
        Self {
            card,
            side,
            size,
            portion: None,
        }
    }

    fn for_portion(self, portion: portion::Portion) -> Self {
        let portion = Some(portion);
        Self { portion, ..self }
    }

    /// The box and outline of the side as it is drawn.
    fn card_size(&self) -> CardSize {
        CardSize {
            size: self.size,
            contour: self.card.contour,
        }
    }

    /// Such a back is drawn by the `picture` layout, with the `back` field as its `art`.
    fn is_picture_back(&self) -> bool {
        self.side == Side::Back && self.card.back == Back::Picture
    }

    fn layout<'d>(&self, deck: &'d Deck) -> Option<&'d Layout> {
        let name = match self.side {
            Side::Front => &self.card.layout,
            Side::Back => self.card.back.layout()?,
        };
        deck.layout(name, self.card)
    }

    /// The layout that is drawn over an extra's back.
    fn label<'d>(&self, deck: &'d Deck) -> Option<&'d Layout> {
        let name = self.card.back_label.as_deref();
        deck.layout(name.filter(|_| self.side == Side::Back)?, self.card)
    }

    /// Equal only for sides that give the same layouts the same size, and the same value for each
    /// name that they can look up. `None` if there is nothing to draw.
    pub fn key(&self, context: &Context) -> Option<String> {
        let deck = context.deck;
        let (layout, label) = (self.layout(deck)?, self.label(deck));
        let [width, height] = [self.size.w, self.size.h].map(|side| side.pt().to_bits());
        let label_address = label.map(std::ptr::from_ref);
        let shape = self.card.contour.name();
        let mut key = format!("{width} {height} {shape} {layout:p} {label_address:?}");
        let layouts = std::iter::once(layout).chain(label);
        let reads = layouts.flat_map(|it| &it.reads).chain(&deck.styles.reads);
        scope::write_values(context, *self, reads, &mut key);
        Some(key)
    }
}

/// Draws a side. `base` is the deck's [`base_scope`]. `None` if the card has no back, or its layout
/// has an error that is already reported.
pub fn draw(context: &mut Context, spec: SideSpec, base: &Value) -> Option<PaintedSide> {
    let deck = context.deck;
    let mut painted = draw_to_fit(context, spec, spec.layout(deck)?, base);
    if let Some(label) = spec.label(deck) {
        let label = draw_to_fit(context, spec, label, base);
        // The label is meant to hide the back's words, which are checked on the cards.
        painted.texts.clear();
        painted.items.extend(label.items);
        painted.faults.extend(label.faults);
    }
    Some(painted)
}

/// Draws a layout, and again with its `let_if_tight` if the content does not fit.
fn draw_to_fit<'c>(
    context: &mut Context<'c>,
    spec: SideSpec,
    layout: &'c Layout,
    base: &Value,
) -> PaintedSide {
    let mut attempt = |overrides: &'c [(Arc<str>, Prop<Value>)]| {
        let resolved = resolve::Resolver::new(context, spec, layout, base).resolve(overrides);
        let should_draw = resolved.background.is_none() && !layout.items.is_empty();
        let mut painted = draw::card(context.deck, spec.card_size(), resolved);
        if should_draw && painted.items.is_empty() && painted.faults.is_empty() {
            let fault = blank(layout).at(spec.card.span_of("art"));
            painted.faults.push(fault);
        }
        painted
    };
    // A text that takes several faces is already known not to fit.
    if spec.portion.is_none() {
        let painted = attempt(&[]);
        if layout.tight_lets.is_empty() || !painted.faults.iter().any(Diagnostic::is_error) {
            return painted;
        }
    }
    attempt(&layout.tight_lets)
}

/// The error for a card on which its layout draws nothing.
fn blank(layout: &Layout) -> Diagnostic {
    let field = ["art", "text"]
        .into_iter()
        .find(|name| layout.reads.contains(*name));
    let lacks = field.map_or("what the layout prints".into(), |name| format!("`{name}`"));
    let hint =
        format!("give the card {lacks}, or the layout a `background` if it is meant to be blank");
    error!(
        BlankCard,
        "the card would be blank: its layout finds nothing to draw"
    )
    .hint(hint)
}
