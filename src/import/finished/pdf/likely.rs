//! The likeliest grid of pages that show none, from where they are blank. It is only ever offered,
//! or used to size a grid whose columns and rows the user has given.

use hayro::kurbo::{Rect, Size};

use super::grid::is_same_size;
use super::ink::{Ink, InkKind, PageInk};
use super::shapes::{enclosing, ends};
use super::sizes::{is_card_sized, usual_sizes};

/// The columns and rows to offer for a page. `all` are the pages that they should suit.
pub fn counts(page: &PageInk, all: &[PageInk]) -> Option<[usize; 2]> {
    let inks = inks(page, all);
    let most = |axis| {
        (1..=12)
            .rev()
            .find(|count| pitch(*count, axis, &inks, page).is_some())
    };
    let parted = most(0).zip(most(1)).map(<[usize; 2]>::from);
    let block = enclosing(inks.iter().copied())?.size();
    let paper = page.bounds.size();
    let is_cards = |[across, down]: &[usize; 2]| {
        is_card_sized(Size::new(
            paper.width / *across as f64,
            paper.height / *down as f64,
        ))
    };
    parted.filter(is_cards).or_else(|| usual_counts(block))
}

/// Where a block of so many cards lies: on a picture of cards that touch, or else in the middle.
pub fn block(counts: [usize; 2], page: &PageInk, all: &[PageInk]) -> Rect {
    let pictures = all
        .iter()
        .take(6)
        .chain([page])
        .filter_map(picture_of_cards);
    // The page's own wins a near tie, since backs may lie elsewhere.
    if let Some(largest) = pictures.reduce(|a, b| if b.area() > a.area() * 0.98 { b } else { a }) {
        return largest;
    }
    let inks = inks(page, all);
    let inked = enclosing(inks.iter().copied()).unwrap_or(page.bounds);
    let length = |axis: usize| {
        let ([from, to], [_, paper]) = (ends(inked, axis), ends(page.bounds, axis));
        let parted = pitch(counts[axis], axis, &inks, page).map(|it| it * counts[axis] as f64);
        parted.unwrap_or(paper - from.min(paper - to) * 2.0)
    };
    Rect::from_center_size(page.bounds.center(), (length(0), length(1)))
}

/// The patch that covers much of a page, and is too large for one card.
fn picture_of_cards(page: &PageInk) -> Option<Rect> {
    let is_cards = |rect: &Rect| {
        rect.area() > page.bounds.area() * 0.45 && rect.area() < page.bounds.area() * 0.98
    };
    let patches = page.inks.iter().filter(|ink| ink.kind == InkKind::Traced);
    patches.map(|ink| ink.rect).find(is_cards)
}

/// How many cards of a usual size fill a block.
fn usual_counts(block: Size) -> Option<[usize; 2]> {
    let both_ways = |card: Size| [card, Size::new(card.height, card.width)];
    usual_sizes().flat_map(both_ways).find_map(|card| {
        let counts = [block.width / card.width, block.height / card.height];
        let is_whole = |count: &f64| *count > 0.9 && (count - count.round()).abs() < 0.04;
        counts
            .iter()
            .all(is_whole)
            .then(|| counts.map(|it| it.round() as usize))
    })
}

/// What is drawn on the first few pages of this one's size.
fn inks(page: &PageInk, all: &[PageInk]) -> Vec<Rect> {
    let is_alike = |other: &&PageInk| {
        let (a, b) = (other.bounds.size(), page.bounds.size());
        is_same_size(a, b) && (a.width - b.width).abs() < 1.0
    };
    let pages = all.iter().filter(is_alike).take(6);
    let inks = pages.flat_map(PageInk::content);
    // Grounds may touch, and headings in the margin are on no card.
    let inland = page.bounds.inflate(-9.0, -9.0);
    let is_on_card = |ink: &&Ink| ink.kind != InkKind::Panel && inland.overlaps(ink.rect);
    inks.filter(is_on_card).map(|ink| ink.rect).collect()
}

/// The step between so many centred cards, along one axis, at which each has ink, none is cut, and
/// the ink is best centred in them.
fn pitch(count: usize, axis: usize, inks: &[Rect], page: &PageInk) -> Option<f64> {
    let [_, paper] = ends(page.bounds, axis);
    let mut spans = Vec::from_iter(inks.iter().map(|ink| ends(*ink, axis)));
    spans.sort_by(|a, b| a[0].total_cmp(&b[0]));
    spans.dedup_by(|later, earlier| {
        let is_joined = later[0] < earlier[1] + 3.0;
        if is_joined {
            earlier[1] = earlier[1].max(later[1]);
        }
        is_joined
    });
    let spread = |pitch: f64| {
        let start = (paper - pitch * count as f64) / 2.0;
        let mut held = 0;
        let mut offsets = Vec::new();
        for index in 0..count {
            let from = start + pitch * index as f64;
            let is_within = |span: &&[f64; 2]| span[0] > from - 0.2 && span[1] < from + pitch + 0.2;
            let own = Vec::from_iter(spans.iter().filter(is_within));
            held += own.len();
            offsets.push((own.first()?[0] + own.last()?[1]) / 2.0 - from);
        }
        offsets.sort_by(f64::total_cmp);
        (held == spans.len()).then(|| offsets[count - 1] - offsets[0])
    };
    let widest = paper / count as f64;
    let pitches = (0..300).map(|step| widest * (1.0 - f64::from(step) / 1000.0));
    // A wider step wins a near tie, since most such sheets are simply divided.
    let scored = pitches.filter_map(|it| Some((it, spread(it)? + (widest - it) * 0.5)));
    let best = scored.min_by(|a, b| a.1.total_cmp(&b.1))?;
    (best.0 > 20.0 && best.1 < best.0 * 0.25).then_some(best.0)
}
