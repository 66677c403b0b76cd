//! Draws one side of one card from its layout.

mod arrange;
mod dashes;
mod draw;
mod edging;
mod face;
mod flow;
mod lines;
mod look;
mod picture;
mod portion;
mod printable;
mod proof;
mod resolve;
mod rich;
mod scope;
mod stock;
mod stretches;
mod text;

use std::sync::Arc;

pub use edging::Edging;
pub use face::{Face, MAX_BLEED};
pub use flow::{Further, divide};
pub use picture::Opening;
pub use printable::{Printable, Sequel, pieces_of};
pub use proof::mark;
pub(super) use resolve::LongText;
pub use scope::base_scope;
pub use stock::{Stock, Stocks};

use super::Context;
use crate::base::color::Color;
use crate::base::diag::{Diagnostic, Severity, Span, error};
use crate::base::geom::{CardSize, Contour, Length, Point, Rect, Size, Transform};
use crate::deck::{Card, Layout, Prop};
use crate::frame::Item;
use crate::picture::Picture;
use crate::picture::subject::Losses;
use crate::source::Value;

/// Which side of a card is meant.
#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Front,
    Back,
}

/// A side as drawn, with what the print checks need to know about it.
#[derive(Default)]
pub struct Drawing {
    pub size: Size,
    pub contour: Contour,
    pub items: Vec<Item>,
    /// The items that only fill bleed, by index, with the least bleed on each edge that shows them.
    bleed_only: Vec<(usize, [Option<Length>; 4])>,
    /// The part that fits of each text that does not, for a draft or the preview to show.
    overflowed: Vec<Item>,
    /// What became of a text that may continue.
    outcome: Option<portion::Outcome>,
    pub texts: Vec<TextNote>,
    pub pictures: Vec<PictureNote>,
    pub faults: Vec<Diagnostic>,
}

impl Drawing {
    /// A side with nothing on it.
    pub fn blank(size: Size) -> Self {
        Self {
            size,
            ..Self::default()
        }
    }

    /// Adds the text that overflowed, as far as it goes.
    pub fn show_overflow(&mut self) {
        self.items.append(&mut self.overflowed);
    }

    /// The safe zone of a rectangle, or a large box within that of a circle or a hexagon.
    pub fn safe_box(&self) -> Rect {
        let margin = Face::safe_margin(self.size);
        let safe = self.contour.inset(self.size.rect(), margin);
        self.contour.inner_box(safe)
    }
}

/// A text as drawn, for the checks on size, contrast and the safe area.
#[derive(Clone)]
pub struct TextNote {
    /// The box round each line's capitals, on the card.
    pub lines: Vec<Rect>,
    /// Whether it runs along an edge of the card, so that those boxes are tight.
    pub is_square: bool,
    /// The corners of each line, on the card, if it is not.
    pub slanted_corners: Vec<Point>,
    pub size: Length,
    pub color: Color,
    pub edging: Edging,
    /// Its runs of glyphs, numbered among all those on the card.
    pub runs: std::ops::Range<usize>,
    /// A few points that it covers.
    pub samples: Vec<Point>,
    /// The box round the widest stretch of words in each line, before `to_card` turns it.
    pub words: Vec<Rect>,
    pub to_card: Transform,
    /// Its words by size and colour, if it has named styles.
    stretches: Vec<stretches::Stretch>,
    pub span: Span,
}

impl TextNote {
    /// The corners of each of its lines, on the card.
    pub fn corners(&self) -> impl Iterator<Item = Point> {
        let tight = self.lines.iter().filter(|_| self.is_square);
        let slanted = self.slanted_corners.iter().copied();
        tight.flat_map(|line| line.corners()).chain(slanted)
    }
}

/// A picture as drawn, for the check on resolution and the list of art.
pub struct PictureNote {
    /// As the deck gives it.
    pub path: String,
    pub picture: Arc<Picture>,
    /// The room that the layout gives it.
    pub room: Size,
    pub opening: Opening,
    /// The size at which the whole picture is drawn.
    pub drawn: Size,
    /// The people whom `focus = "auto"` could not keep.
    pub losses: Losses,
    /// Whether its room is the whole card.
    pub fills_card: bool,
    /// Whether all of it shows, or the deck has chosen which part does.
    pub is_framed: bool,
    /// Whether cutdeck chose which part shows, by looking at the picture.
    pub is_auto_framed: bool,
    /// Whether the deck says how much bleed it includes, even if that is none.
    pub has_bleed: bool,
    pub is_tinted: bool,
    /// Whether the card chose it, and it is no sign or symbol.
    pub is_art: bool,
    pub span: Span,
}

/// One side of one card, to be drawn.
#[derive(Clone, Copy)]
pub struct Order<'a> {
    pub card: &'a Card,
    pub side: Side,
    /// The card's, or that turned if a landscape card is to have an upright back.
    pub size: Size,
    /// Set while a text is being divided among faces.
    portion: Option<portion::Portion>,
}

impl<'a> Order<'a> {
    /// An order for the whole of a side.
    pub fn new(card: &'a Card, side: Side, size: Size) -> Self {
        Self {
            card,
            side,
            size,
            portion: None,
        }
    }

    /// The box and outline of the side as it is drawn.
    fn card_size(&self) -> CardSize {
        CardSize {
            size: self.size,
            contour: self.card.contour,
        }
    }

    fn layout_name(&self) -> Option<&str> {
        match self.side {
            Side::Front => Some(&self.card.layout),
            Side::Back => self.card.back.layout(),
        }
    }

    /// The layout that is drawn over the first, if there is one.
    fn label_name(&self) -> Option<&str> {
        match self.side {
            Side::Front => None,
            Side::Back => self.card.back_label.as_deref(),
        }
    }

    /// Equal only for orders that give one layout the same size and the same value for each name
    /// that it can look up. `None` if there is nothing to draw.
    pub fn key(&self, context: &Context) -> Option<String> {
        let [width, height] = [self.size.w, self.size.h].map(|side| side.pt().to_bits());
        let mut key = format!("{width} {height} {}", self.card.contour.name());
        for name in std::iter::once(self.layout_name()?).chain(self.label_name()) {
            let layout = context.deck.layout(name, self.card)?;
            let reads = layout.reads.iter().chain(&context.deck.styles.reads);
            let values = scope::values_of(context, self.card, self.side, reads);
            key.extend(["\0", name, "\0", &values]);
        }
        Some(key)
    }
}

/// `None` if the card has no back, or its layout has an error that is already reported.
pub fn draw(context: &mut Context, order: Order, base: &Value) -> Option<Drawing> {
    let deck = context.deck;
    let layout = deck.layout(order.layout_name()?, order.card)?;
    let base = scope::with_part(context, layout, order.portion, base);
    let scope = scope::card_scope(context, order.card, order.side, &base);
    let mut drawing = fitted(context, order, layout, scope.clone());
    if let Some(label) = order
        .label_name()
        .and_then(|name| deck.layout(name, order.card))
    {
        let label = fitted(context, order, label, scope);
        // The label is meant to hide the back's words, which are checked on the cards.
        drawing.texts.clear();
        drawing.items.extend(label.items);
        drawing.faults.extend(label.faults);
    }
    Some(drawing)
}

/// Draws a layout, and again with its `let_if_tight` if the content does not fit.
fn fitted(context: &mut Context, order: Order, layout: &Layout, scope: Value) -> Drawing {
    // A text that takes several faces has not fitted.
    if order.portion.is_some() {
        return attempt(context, order, layout, &layout.tight_lets, scope);
    }
    let drawing = attempt(context, order, layout, &[], scope.clone());
    let is_error = |fault: &Diagnostic| fault.severity == Severity::Error;
    if layout.tight_lets.is_empty() || !drawing.faults.iter().any(is_error) {
        return drawing;
    }
    attempt(context, order, layout, &layout.tight_lets, scope)
}

fn attempt(
    context: &mut Context,
    order: Order,
    layout: &Layout,
    stand_ins: &[(Arc<str>, Prop<Value>)],
    scope: Value,
) -> Drawing {
    let mut resolver = resolve::Resolver::new(context, order, layout);
    let (background, nodes) = resolver.layout(layout, stand_ins, scope);
    let should_draw = background.is_none() && !layout.items.is_empty();
    let faults = resolver.faults;
    let mut drawing = draw::card(context, order.card_size(), background, &nodes, faults);
    if should_draw && drawing.items.is_empty() && drawing.faults.is_empty() {
        let fault = blank(layout).at(order.card.span_of("art"));
        drawing.faults.push(fault);
    }
    drawing
}

/// The error for a card on which its layout draws nothing.
fn blank(layout: &Layout) -> Diagnostic {
    let field = ["art", "text"]
        .into_iter()
        .find(|name| layout.reads.contains(*name));
    let lacks = field.map_or("what the layout prints".to_owned(), |name| {
        format!("`{name}`")
    });
    error!(
        BlankCard,
        "the card would be blank: its layout finds nothing to draw"
    )
    .hint(format!(
        "give the card {lacks}, or the layout a `background` if it is meant to be blank"
    ))
}
