//! The pictures in the rules, each drawn and described once for every form of them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::base::diag::{Report, Result, error, warning};
use crate::deck::{Card, Subject};
use crate::frame::Frame;
use crate::layout::Context;
use crate::layout::card::{Face, Printable, Side};
use crate::layout::ornament::Exhibit;
use crate::markup::{self, Figure};
use crate::picture::Picture;

/// A card or a picture as the rules show it, with the words that stand for it.
pub struct Illustration {
    pub frame: Arc<Frame>,
    pub is_card: bool,
    /// A card's name, or "".
    pub name: String,
    /// A card's text without its markup, or "".
    pub text: String,
    /// The sign that this edition prints in the card's corner.
    pub sign: Option<Sign>,
    /// Everything that it shows and says.
    description: String,
    /// Only what its art shows, for a table that already gives the card's name and text.
    brief: String,
    /// Whether it is a replacement, of which the rules' own words know nothing.
    is_redescribed: bool,
}

/// The small picture by which a card is known in the hand.
pub struct Sign {
    pub picture: Arc<Picture>,
    pub description: Option<String>,
}

/// The cards as this edition draws them.
#[derive(Clone, Copy)]
pub struct Printed<'a> {
    /// Every card of the deck, in order, or none if some could not be drawn.
    pub cards: &'a [Printable],
    /// Whether the card at this place prints the picture at this path.
    pub prints: &'a dyn Fn(usize, &str) -> bool,
}

impl Illustration {
    /// The picture alone, to decorate with.
    pub(in crate::layout) fn exhibit(&self) -> Exhibit {
        Exhibit {
            frame: self.frame.clone(),
            is_card: self.is_card,
        }
    }

    /// The words that stand for the picture. The author's own come first.
    pub fn description<'a>(&'a self, figure: &'a Figure, in_table: bool) -> &'a str {
        let is_given = !figure.description.is_empty();
        if is_given && !self.is_redescribed {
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
    /// The places in the deck of the cards that are shown.
    cards: BTreeSet<usize>,
}

impl Illustrations {
    /// Draws every figure of the rules, the quick reference and the theme.
    pub fn new(cards: Printed, context: &Context, report: &Report) -> Self {
        let mut all = Self::default();
        for document in context.deck.rules.iter().chain(&context.deck.reference) {
            for figure in markup::figures(&document.blocks) {
                all.add(figure, cards, context, report);
            }
        }
        for figure in context.deck.theme.iter().flat_map(|theme| &theme.art) {
            all.add(figure, cards, context, report);
        }
        // A file's name is a poor description, but a tagged figure must have one.
        for (target, illustration) in &mut all.by_target {
            if illustration.brief.is_empty() {
                illustration.brief = target.clone();
                illustration.description = target.clone();
            }
        }
        all
    }

    /// `None` if it could not be drawn, which is already reported.
    pub fn get(&self, figure: &Figure) -> Option<&Illustration> {
        self.by_target.get(&figure.target)
    }

    /// Whether a figure shows the card at this place in the deck.
    pub fn shows(&self, card: usize) -> bool {
        self.cards.contains(&card)
    }

    /// Whether a figure shows the picture at this path by itself.
    pub fn shows_picture(&self, path: &str) -> bool {
        self.by_target.contains_key(path)
    }

    /// Draws the figure's target if it is new, and warns if nothing describes it.
    fn add(&mut self, figure: &Figure, cards: Printed, context: &Context, report: &Report) {
        if self.get(figure).is_none() {
            if let Ok(Subject::Face(index) | Subject::Back(index)) =
                Subject::of(figure, context.deck)
            {
                self.cards.insert(index);
            }
            match illustrate(figure, cards, context, report) {
                Ok(Some(drawn)) => {
                    self.by_target.insert(figure.target.clone(), drawn);
                }
                Ok(None) => {}
                Err(fault) => report.push(fault.at(&figure.span)),
            }
        }
        if let Some(found) = self.get(figure)
            && found.brief.is_empty()
            && figure.description.is_empty()
        {
            let hint = "say what it shows, for those who cannot see it: ![A red apple](apple.png)";
            let fault = warning!(MissingDescription, "this picture has no description");
            report.push(fault.at(&figure.span).hint(hint));
        }
    }
}

/// `None` for a card that is not among those printed.
fn illustrate(
    figure: &Figure,
    printed: Printed,
    context: &Context,
    report: &Report,
) -> Result<Option<Illustration>> {
    match Subject::of(figure, context.deck)? {
        Subject::Face(index) => {
            let Some(Printable { card, front, .. }) = printed.cards.get(index) else {
                return Ok(None);
            };
            let prints = |path: &str| (printed.prints)(index, path);
            Ok(Some(of_card(front, card, Side::Front, &prints, context)))
        }
        Subject::Back(index) => {
            let Some(Printable { card, back, .. }) = printed.cards.get(index) else {
                return Ok(None);
            };
            let Some(back) = back else {
                let fault = error!(InvalidValue, "`{}` has no back to show", card.mention());
                return Err(fault.hint("give it a `back`, or show its face"));
            };
            let prints = |path: &str| (printed.prints)(index, path);
            Ok(Some(of_card(back, card, Side::Back, &prints, context)))
        }
        Subject::Picture(path) => of_picture(&path, figure, context, report).map(Some),
    }
}

/// Everything that a side of a card shows and says. `prints` tells which pictures are on the card.
pub fn describe(
    card: &Card,
    side: Side,
    prints: &dyn Fn(&str) -> bool,
    context: &Context,
) -> String {
    let prefix = prefix_of(side);
    let text = card.plain(&format!("{prefix}text"));
    let looks = printed_looks(card, prefix, prints, context);
    sentences(&[&card.label(), &text, looks.as_deref().unwrap_or_default()])
}

/// What starts the names of the fields that belong to a side.
fn prefix_of(side: Side) -> &'static str {
    match side {
        Side::Front => "",
        Side::Back => "back_",
    }
}

/// Large-print cards leave their art out where the words need its room, and then show only a sign.
fn printed_looks(
    card: &Card,
    prefix: &str,
    prints: &dyn Fn(&str) -> bool,
    context: &Context,
) -> Option<String> {
    let art = card.text(&format!("{prefix}art"));
    if context.deck.large_print && !art.is_empty() && !prints(&art) {
        return sign_of(&card.text(&format!("{prefix}sign")), prints, context)?.description;
    }
    looks_of(card, prefix, context)
}

fn of_card(
    face: &Face,
    card: &Card,
    side: Side,
    prints: &dyn Fn(&str) -> bool,
    context: &Context,
) -> Illustration {
    let prefix = prefix_of(side);
    let label = card.label();
    let text = card.plain(&format!("{prefix}text"));
    let sign = sign_of(&card.text(&format!("{prefix}sign")), prints, context);
    let looks = printed_looks(card, prefix, prints, context);
    Illustration {
        frame: Exhibit::card(face).frame,
        is_card: true,
        description: describe(card, side, prints, context),
        brief: sentences(&[looks.as_deref().unwrap_or(&label)]),
        is_redescribed: false,
        name: label,
        text,
        sign,
    }
}

fn sign_of(path: &str, prints: &dyn Fn(&str) -> bool, context: &Context) -> Option<Sign> {
    if !prints(path) {
        return None;
    }
    let picture = context.assets.pictures.get(path).ok()?;
    Some(Sign {
        description: context.description_of(&picture),
        picture,
    })
}

/// What a side of a card shows, in the card's own words or else in those of its art.
fn looks_of(card: &Card, prefix: &str, context: &Context) -> Option<String> {
    let given = card.plain(&format!("{prefix}description"));
    let path = card.text(&format!("{prefix}art"));
    // The card's words are about the art that it came with.
    if !given.is_empty() && !context.deck.gallery.is_replaced(&path) {
        return Some(given);
    }
    let art = context.assets.pictures.get(&path).ok()?;
    context.description_of(&art)
}

/// All that is known of a replacement with no description: its caption in the rules, or its name.
fn stand_in_description(path: &str, figure: &Figure, context: &Context) -> String {
    if figure.caption.is_empty() {
        context.deck.gallery.name_of(path)
    } else {
        figure.caption.clone()
    }
}

fn of_picture(
    path: &str,
    figure: &Figure,
    context: &Context,
    report: &Report,
) -> Result<Illustration> {
    let pictures = &context.assets.pictures;
    let picture = pictures.get(path)?;
    for loss in &picture.warnings {
        report.push(loss.clone().at(&figure.span));
    }
    let is_redescribed = context.deck.gallery.is_replaced(path);
    let mut description = context.description_of(&picture).unwrap_or_default();
    if is_redescribed && description.is_empty() {
        description = stand_in_description(path, figure, context);
    }
    Ok(Illustration {
        frame: context.inked(&picture, None),
        is_card: false,
        name: String::new(),
        text: String::new(),
        sign: None,
        brief: description.clone(),
        description,
        is_redescribed,
    })
}

/// Joins lines and phrases as sentences.
fn sentences(pieces: &[&str]) -> String {
    let mut sentences = Vec::new();
    for piece in pieces {
        for line in piece.lines().map(str::trim) {
            if line.ends_with(char::is_alphanumeric) || line.ends_with(')') {
                sentences.push(format!("{line}."));
            } else if !line.is_empty() {
                sentences.push(line.to_owned());
            }
        }
    }
    sentences.join(" ")
}
