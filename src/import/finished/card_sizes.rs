//! Works out a card's size and bleed from the size of its picture.

use super::deck_file::{size_name, written_length};
use super::measure::{PictureExtent, PictureUnit};
use crate::base::diag::{Diagnostic, Hint, Result, Setting, error, hint};
use crate::base::geom::{CardSize, Length, Size, inch, mm, size};
use crate::check::pictures::{CAMERA_SHAPES, SAME_SHAPE, SHOP_BLEEDS, cut_off, difference};
use crate::import::ImportAnswers;
use crate::layout::card::MAX_BLEED;
use crate::source::CARD_SIZES;

const POKER: Size = CARD_SIZES[0].1;
pub const TRADING: Size = size(mm(63.0), mm(88.0));
const JAPANESE: Size = size(mm(59.0), mm(86.0));
/// The common sizes that have no name in a deck file.
pub const UNNAMED_SIZES: [Size; 10] = [
    TRADING,
    JAPANESE,
    size(mm(56.0), mm(87.0)),
    size(mm(59.0), mm(92.0)),
    size(mm(44.0), mm(68.0)),
    size(mm(41.0), mm(63.0)),
    size(mm(70.0), mm(120.0)),
    size(inch(1.75), inch(3.5)),
    size(inch(2.0), inch(3.5)),
    size(inch(2.5), inch(2.5)),
];
/// How far a template's side may be from the true length: a pixel and a half at 300 dpi.
const ROUNDING: Length = inch(0.005);
/// A picture fills a card if that cuts off no more than this share: about 1 mm at each end.
pub const NEAR_SHAPE: f32 = 0.025;

/// How a picture makes a card.
#[derive(Clone, Copy, PartialEq)]
pub struct CardCut {
    /// The same way up as the picture.
    pub size: Size,
    pub bleed: Length,
}

impl CardCut {
    /// Turns the card to lie as the picture does.
    pub fn new(picture: PictureExtent, card: Size, bleed: Length) -> Self {
        let size = if lie_alike(picture.size, card) {
            card
        } else {
            card.turned()
        };
        Self { size, bleed }
    }

    fn with_bleed(self) -> Size {
        self.size.rect().outset(self.bleed).size()
    }

    /// The share of the picture that is lost if it fills the card and its bleed.
    pub fn misfit(self, picture: PictureExtent) -> f32 {
        cut_off(picture.size, self.with_bleed())
    }
}

/// Whether neither is upright while the other lies on its side.
pub fn lie_alike(first: Size, second: Size) -> bool {
    (first.w - first.h).pt() * (second.w - second.h).pt() >= 0.0
}

/// Whether two cards would be taken for one size, whichever way up they are.
pub fn are_near(first: Size, second: Size) -> bool {
    distance(first, second).min(distance(first, second.turned())) < mm(1.5)
}

fn distance(first: Size, second: Size) -> Length {
    let apart = |a: Length, b: Length| (a - b).max(b - a);
    apart(first.w, second.w).max(apart(first.h, second.h))
}

/// Whether a photo is likely to have this shape.
pub fn has_camera_shape(picture: PictureExtent) -> bool {
    let mut shapes = CAMERA_SHAPES.into_iter();
    shapes.any(|shape| difference(shape, picture.shape()) < 3.0 * SAME_SHAPE)
}

/// The bleed that was given, or else none and those of the shops.
fn bleeds(given: Option<Length>) -> Vec<Length> {
    let usual = std::iter::once(Length::ZERO).chain(SHOP_BLEEDS.map(|(bleed, _)| bleed));
    given.map_or_else(|| usual.collect(), |bleed| vec![bleed])
}

/// The card that the file states, or the common one whose template has just this size.
pub fn by_template(picture: PictureExtent, bleed: Option<Length>) -> Option<CardCut> {
    if let Some(stated) = picture.stated_bleed.filter(|_| bleed.is_none()) {
        return inside(picture, 72.0, stated);
    }
    let mut cuts = Vec::new();
    for card in CARD_SIZES
        .map(|(_, it)| it)
        .into_iter()
        .chain(UNNAMED_SIZES)
    {
        cuts.extend(
            bleeds(bleed)
                .into_iter()
                .map(|it| CardCut::new(picture, card, it)),
        );
    }
    // Photos come in round numbers, such as 2000 x 3000, which would match at some resolution.
    let is_photo = picture.unit == PictureUnit::Pixel && has_camera_shape(picture);
    let resolutions = picture.resolutions();
    resolutions[..if is_photo { 2 } else { resolutions.len() }]
        .iter()
        .find_map(|&resolution| {
            let error = |cut: &CardCut| distance(cut.with_bleed(), picture.at(resolution)).pt();
            let best = cuts.iter().min_by(|a, b| error(a).total_cmp(&error(b)))?;
            (error(best) < ROUNDING.pt()).then_some(*best)
        })
}

/// The standard card that has just this shape, which no camera gives.
fn by_shape(picture: PictureExtent, bleed: Option<Length>) -> Option<CardCut> {
    let [_, (_, bridge), _, (_, tarot), ..] = CARD_SIZES;
    let cut = |card| CardCut::new(picture, card, bleed.unwrap_or_default());
    let mut cuts = Vec::from([POKER, TRADING, JAPANESE, bridge, tarot].map(cut));
    if bleed.is_none() {
        cuts.push(CardCut::new(picture, POKER, SHOP_BLEEDS[0].0));
    }
    closest(picture, cuts, SAME_SHAPE).filter(|_| !has_camera_shape(picture))
}

fn closest(picture: PictureExtent, cuts: Vec<CardCut>, within: f32) -> Option<CardCut> {
    let near = cuts.into_iter().filter(|cut| cut.misfit(picture) < within);
    near.min_by(|a, b| a.misfit(picture).total_cmp(&b.misfit(picture)))
}

/// The card that a picture's own size plainly means.
pub fn known(picture: PictureExtent, bleed: Option<Length>) -> Option<CardCut> {
    by_template(picture, bleed).or_else(|| match picture.unit {
        // A page has a true size.
        PictureUnit::Point => inside(picture, 72.0, bleed.unwrap_or_default()),
        _ => by_shape(picture, bleed),
    })
}

/// The card within the bleed, if the picture has this resolution and a card is left.
fn inside(picture: PictureExtent, resolution: f32, bleed: Length) -> Option<CardCut> {
    let size = picture.at(resolution).rect().outset(-bleed).size();
    mm(10.0)
        .fits(size.short_side())
        .then_some(CardCut { size, bleed })
}

/// How the picture makes a card of this size, if it has the shape for that.
pub fn on_card(picture: PictureExtent, card: Size, bleed: Option<Length>) -> Option<CardCut> {
    let cut = |bleed| CardCut::new(picture, card, bleed);
    let if_near = |cut: CardCut| (cut.misfit(picture) < NEAR_SHAPE).then_some(cut);
    if let Some(bleed) = bleed {
        return if_near(cut(bleed));
    }
    let bare = cut(Length::ZERO);
    // A template's bleed shrinks or grows with its card.
    if let Some(own) = by_template(picture, None) {
        let scale = if are_near(own.size, card) {
            1.0
        } else {
            own.size.scale_to_fit(bare.size)
        };
        if let Some(found) = if_near(cut((own.bleed * scale).min(MAX_BLEED))) {
            return Some(found);
        }
    }
    for &resolution in picture.resolutions() {
        let whole = picture.at(resolution);
        let spare = cut(to_tenths((whole.w - bare.size.w) / 2.0));
        let is_even = distance(spare.with_bleed(), whole) < ROUNDING * 2.0;
        // Any square picture is larger than a square card by the same on each side.
        let is_telling =
            card.w != card.h || bleeds(None).iter().any(|it| to_tenths(*it) == spare.bleed);
        if is_even && is_telling && Length::ZERO <= spare.bleed && spare.bleed <= MAX_BLEED {
            return Some(spare);
        }
    }
    let shops = bleeds(None).into_iter().map(cut).collect();
    let bled = closest(picture, shops, SAME_SHAPE).filter(|_| bare.misfit(picture) > 0.015);
    bled.or(if_near(bare))
}

fn to_tenths(length: Length) -> Length {
    mm((length.mm() * 10.0).round() / 10.0 + 0.0)
}

/// The cut of the pictures that most cards have, or a question. If the user's size has another
/// shape, the cut does not fit, and the picture is to be shown whole.
pub fn settle(picture: PictureExtent, answers: &ImportAnswers) -> Result<CardCut> {
    let Some(card) = answers.card_size else {
        return known(picture, answers.bleed).ok_or_else(|| ask_size(picture, answers.bleed));
    };
    // Shape alone is too little reason to cut the edge off every card.
    let is_sure = |cut: &CardCut| {
        let is_exact = |it: &f32| distance(cut.with_bleed(), picture.at(*it)) < ROUNDING * 2.0;
        cut.bleed == answers.bleed.unwrap_or_default()
            || by_template(picture, None)
                .or(by_shape(picture, None))
                .is_some()
            || picture.resolutions().iter().any(is_exact)
    };
    if let Some(cut) = on_card(picture, card, answers.bleed).filter(is_sure) {
        return Ok(cut);
    }
    let whole = CardCut::new(picture, card, answers.bleed.unwrap_or_default());
    // The bleed that would give the card the picture's shape.
    let (shape, long) = (picture.shape(), card.w.max(card.h));
    let bleed = (long * shape - card.short_side()) / (2.0 - 2.0 * shape);
    if answers.bleed.is_some() || !(Length::ZERO < bleed && bleed <= MAX_BLEED) {
        return Ok(whole);
    }
    let fault = error!(
        Unsettled,
        "pictures of {picture} do not have the shape of a {card} card"
    );
    Err(fault.hint(hint![
        "if they include bleed, use ",
        Setting::Bleed.to(written_length(to_tenths(bleed))),
        "; to show them whole, use ",
        Setting::Bleed.to("0mm")
    ]))
}

fn ask_size(picture: PictureExtent, bleed: Option<Length>) -> Diagnostic {
    let margin = bleed.unwrap_or_default();
    let mut sizes = Vec::new();
    for (_, card) in CARD_SIZES {
        sizes.extend(on_card(picture, card, Some(margin)).map(|_| card));
    }
    // The picture's own shape: at its likeliest resolution, and as tall as a poker card.
    let long = picture.size.w.max(picture.size.h);
    let as_poker = long.pt() / (POKER.h + margin * 2.0).inches();
    for resolution in [picture.resolutions()[0], as_poker] {
        if let Some(CardCut { size: own, .. }) = inside(picture, resolution, margin)
            && !sizes.iter().any(|other| are_near(*other, own))
        {
            sizes.push(size(to_tenths(own.w), to_tenths(own.h)));
        }
    }
    let choice = |card: Size| match size_name(card) {
        Some(name) => Setting::CardSize.to(name),
        None => Setting::CardSize.to(CardSize::from(card).as_option()),
    };
    let choices = Hint::joined(sizes.into_iter().map(choice).collect(), " or ");
    let mut hint = hint!["give the size once it is cut, such as ", choices];
    if bleed.is_none() {
        hint += hint![", and ", Setting::Bleed, " if they include some"];
    }
    error!(
        Unsettled,
        "cannot tell the size of a card from pictures of {picture}"
    )
    .hint(hint)
}
