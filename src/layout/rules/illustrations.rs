//! The pictures in the rules, each drawn and described once for every form of them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::base::diag::{Diagnostic, Report, Result, Span, error, plural, warning};
use crate::deck::{Card, Deck, FigureSubject};
use crate::frame::Frame;
use crate::layout::Context;
use crate::layout::card::{Printable, Side};
use crate::layout::ornament::Exhibit;
use crate::markup::{self, Figure};
use crate::picture::Picture;

/// A card or a picture as the rules show it, with the words that stand for it.
pub struct Illustration {
    pub frame: Arc<Frame>,
    pub is_card: bool,
    /// Whether the frame's size is in pixels.
    pub is_bitmap: bool,
    /// A card's name, or "".
    pub name: String,
    /// A card's text without its markup, or "".
    pub text: String,
    /// The sign that this edition prints in the card's corner.
    pub sign: Option<CornerSign>,
    /// Everything that it shows and says.
    description: String,
    /// Only what its art shows, for a table that already gives the card's name and text.
    brief: String,
    /// Whether the user replaced the picture, so that the rules' own alt text no longer fits it.
    is_replaced: bool,
}

/// The small picture in a card's corner, which identifies it in a fanned hand.
pub struct CornerSign {
    pub picture: Arc<Picture>,
    pub description: Option<String>,
}

/// The cards as this edition draws them.
#[derive(Clone, Copy)]
pub struct PrintedCards<'a> {
    /// Every card of the deck, in order, or none if some could not be drawn.
    pub cards: &'a [Printable],
    /// Whether the card at this index prints the picture at this path.
    pub prints: &'a dyn Fn(usize, &str) -> bool,
}

impl Illustration {
    /// The words that stand for the picture. The author's own come first.
    pub fn description<'a>(&'a self, figure: &'a Figure, in_table: bool) -> &'a str {
        let is_given = !figure.description.is_empty();
        if is_given && !self.is_replaced {
            &figure.description
        } else if in_table && !is_given {
            &self.brief
        } else {
            &self.description
        }
    }
}

/// The pictures in a deck's rules.
#[derive(Default)]
pub struct Illustrations {
    by_target: BTreeMap<String, Illustration>,
    /// The indices in the deck of the cards that are shown.
    cards: BTreeSet<usize>,
}

impl Illustrations {
    /// Draws every figure of the rules, the quick reference and the theme.
    pub fn new(cards: PrintedCards, context: &Context, report: &Report) -> Self {
        let mut all = Self::default();
        let deck = context.deck;
        let documents = || deck.rules.iter().chain(&deck.reference);
        let mut figures = Vec::from_iter(documents().flat_map(|it| markup::figures(&it.blocks)));
        figures.extend(deck.theme.iter().flat_map(|theme| &theme.art));
        let mut undescribed = Vec::new();
        for figure in figures {
            all.add(figure, cards, context, report);
            let has_none = all.get(figure).is_some_and(|it| it.brief.is_empty());
            if has_none && figure.description.is_empty() {
                undescribed.push(&figure.span);
            }
        }
        undescribed.extend(documents().flat_map(|it| &it.unnamed_symbols));
        report.extend(no_description(&undescribed));
        // A tagged figure must have a description.
        for illustration in all.by_target.values_mut() {
            if illustration.brief.is_empty() {
                illustration.brief.clone_from(&deck.words.picture);
                illustration.description.clone_from(&deck.words.picture);
            }
        }
        all
    }

    /// `None` if it could not be drawn, which is already reported.
    pub fn get(&self, figure: &Figure) -> Option<&Illustration> {
        self.by_target.get(&figure.target)
    }

    /// The pictures that the deck's theme chooses for its banner and its box.
    pub(in crate::layout) fn theme_art(&self, deck: &Deck) -> Vec<Exhibit> {
        let figures = deck.theme.iter().flat_map(|theme| &theme.art);
        let drawn = figures.filter_map(|figure| self.get(figure));
        Vec::from_iter(drawn.map(|art| Exhibit {
            frame: art.frame.clone(),
            is_card: art.is_card,
        }))
    }

    /// Whether a figure shows the card at this index in the deck.
    pub fn shows(&self, card: usize) -> bool {
        self.cards.contains(&card)
    }

    /// Whether a figure shows the picture at this path by itself.
    pub fn shows_picture(&self, path: &str) -> bool {
        self.by_target.contains_key(path)
    }

    /// Draws the figure's target if it is new.
    fn add(&mut self, figure: &Figure, cards: PrintedCards, context: &Context, report: &Report) {
        if self.get(figure).is_none() {
            let drawn = self.draw(figure, cards, context, report);
            if let Some(Some(drawn)) = report.ok(drawn.map_err(|fault| fault.at(&figure.span))) {
                self.by_target.insert(figure.target.clone(), drawn);
            }
        }
    }

    /// `None` for a card that is not among those printed.
    fn draw(
        &mut self,
        figure: &Figure,
        printed: PrintedCards,
        context: &Context,
        report: &Report,
    ) -> Result<Option<Illustration>> {
        let (index, side) = match FigureSubject::of(figure, context.deck)? {
            FigureSubject::Face(index) => (index, Side::Front),
            FigureSubject::Back(index) => (index, Side::Back),
            FigureSubject::Picture(path) => {
                return of_picture(&path, figure, context, report).map(Some);
            }
        };
        self.cards.insert(index);
        let Some(printable) = printed.cards.get(index) else {
            return Ok(None);
        };
        let prints = |path: &str| (printed.prints)(index, path);
        of_card(printable, side, &prints, context).map(Some)
    }
}

/// One warning for the pictures at these places, which have no description.
fn no_description(places: &[&Span]) -> Option<Diagnostic> {
    let (first, others) = places.split_first()?;
    let fault = match others.len() {
        0 => warning!(MissingDescription, "this picture has no description"),
        count => {
            let others = plural(count, "other");
            warning!(
                MissingDescription,
                "this picture and {others} have no description"
            )
        }
    };
    let hint = "say what it shows, for those who cannot see it: ![A red apple](apple.png)";
    Some(fault.at(first).hint(hint))
}

/// Everything that a side of a card shows and says. `prints` tells which pictures are on the card.
pub fn describe(
    card: &Card,
    side: Side,
    prints: &dyn Fn(&str) -> bool,
    context: &Context,
) -> String {
    SideContent::of(card, side, prints, context).description()
}

/// What one side of a card says and shows.
struct SideContent {
    name: String,
    text: String,
    sign: Option<CornerSign>,
    /// A description of the art, or of the sign where that is printed in its place.
    art: Option<String>,
}

impl SideContent {
    fn of(card: &Card, side: Side, prints: &dyn Fn(&str) -> bool, context: &Context) -> Self {
        let key = |name: &str| match side {
            Side::Front => name.to_owned(),
            Side::Back => format!("back_{name}"),
        };
        let load = |path: &str| context.assets.pictures.get(path).ok();
        let sign = Some(card.text(&key("sign"))).filter(|path| prints(path));
        let sign = sign.and_then(|path| load(&path)).map(|picture| CornerSign {
            description: context.description_of(&picture),
            picture,
        });

        let path = card.text(&key("art"));
        let given = card.plain(&key("description"));
        let art = if context.deck.large_print && !path.is_empty() && !prints(&path) {
            // Large-print cards leave their art out where the words need its room.
            sign.as_ref().and_then(|sign| sign.description.clone())
        } else if given.is_empty() || context.deck.gallery.is_replaced(&path) {
            // A card's own description fits only the art that it came with.
            load(&path).and_then(|art| context.description_of(&art))
        } else {
            Some(given)
        };
        Self {
            name: card.label(),
            text: card.plain(&key("text")),
            sign,
            art,
        }
    }

    fn description(&self) -> String {
        sentences(&[
            &self.name,
            &self.text,
            self.art.as_deref().unwrap_or_default(),
        ])
    }
}

fn of_card(
    printable: &Printable,
    side: Side,
    prints: &dyn Fn(&str) -> bool,
    context: &Context,
) -> Result<Illustration> {
    let card = &printable.card;
    let face = match side {
        Side::Front => &printable.front,
        Side::Back => printable.back.as_ref().ok_or_else(|| {
            let fault = error!(InvalidValue, "`{}` has no back to show", card.mention());
            fault.hint("give it a `back`, or show its face")
        })?,
    };
    let content = SideContent::of(card, side, prints, context);
    Ok(Illustration {
        frame: Exhibit::card(face).frame,
        is_card: true,
        is_bitmap: false,
        description: content.description(),
        brief: sentences(&[content.art.as_ref().unwrap_or(&content.name)]),
        is_replaced: false,
        name: content.name,
        text: content.text,
        sign: content.sign,
    })
}

fn of_picture(
    path: &str,
    figure: &Figure,
    context: &Context,
    report: &Report,
) -> Result<Illustration> {
    let picture = context.assets.pictures.get(path)?;
    for loss in &picture.warnings {
        report.push(loss.clone().at(&figure.span));
    }
    let is_replaced = context.deck.gallery.is_replaced(path);
    let mut description = context.description_of(&picture).unwrap_or_default();
    if is_replaced && description.is_empty() {
        // All that is known of such a picture is its caption in the rules, or else its name.
        description = match figure.caption.as_str() {
            "" => context.deck.gallery.name_of(path),
            caption => caption.to_owned(),
        };
    }
    Ok(Illustration {
        frame: context.inked(&picture, None),
        is_card: false,
        is_bitmap: picture.is_bitmap,
        name: String::new(),
        text: String::new(),
        sign: None,
        brief: description.clone(),
        description,
        is_replaced,
    })
}

/// Joins lines and phrases as sentences.
fn sentences(pieces: &[&str]) -> String {
    let mut sentences = Vec::new();
    for line in pieces.iter().flat_map(|piece| piece.lines()).map(str::trim) {
        if line.ends_with(char::is_alphanumeric) || line.ends_with(')') {
            sentences.push(format!("{line}."));
        } else if !line.is_empty() {
            sentences.push(line.to_owned());
        }
    }
    sentences.join(" ")
}
