//! Finds the headings that an author showed by looks alone.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::convert::headings::{is_in_capitals, is_label, may_be_heading};
use crate::convert::lists::{IndentedBlock, ListMarker};
use crate::convert::passage::is_all;
use crate::markup::{BlockKind, Inline, plain_text};

/// The level of the style Title. "Heading 1" is one under it, and so on.
pub const TITLE: u8 = 50;

/// A block that is not yet in its list.
#[derive(Clone)]
pub struct WordBlock {
    pub placed: IndentedBlock,
    /// The type size of most of its letters, in half points. It is 0 for all but text.
    pub size: i32,
}

/// How much a line stands out: by size, bold, capitals and underlining, in that order.
type Prominence = (i32, bool, bool, bool);

impl WordBlock {
    pub fn is_heading(&self) -> bool {
        matches!(self.placed.block.kind, BlockKind::Heading(..))
    }

    fn words(&self) -> Option<&[Inline]> {
        match &self.placed.block.kind {
            BlockKind::Paragraph(words) => Some(words),
            _ => None,
        }
    }

    /// Makes a heading of a paragraph, with its number before its words.
    pub fn make_heading(&mut self, level: u8) {
        let mut words = self.words().unwrap_or_default().to_vec();
        if let Some(ListMarker::Label(label)) = self.placed.marker.take() {
            words.insert(0, Inline::plain(label + " "));
        }
        self.placed.block.kind = BlockKind::Heading(level, words);
    }

    /// `None` unless it is a short line that stands out from the `body`'s size and weight.
    fn prominence(&self, body: (i32, bool), takes_labels: bool) -> Option<Prominence> {
        let words = self.words()?;
        let text = plain_text(words);
        let is_larger = self.size * 100 >= body.0 * 115;
        let is_bold = is_all(words, |style| style.bold) && !body.1;
        let is_underlined = is_all(words, |style| style.underlined);
        let is_capitals = is_in_capitals(&text);
        let stands_out = is_larger || is_bold || is_underlined;
        let is_heading = match &self.placed.marker {
            Some(ListMarker::Bullet | ListMarker::Dash) => false,
            Some(ListMarker::Label(_)) => stands_out,
            None => stands_out || is_capitals || (takes_labels && is_label(&text)),
        };
        let size = if is_larger { self.size } else { body.0 };
        (is_heading && self.size >= body.0 - 1 && may_be_heading(&text)).then_some((
            size,
            is_bold,
            is_capitals,
            is_underlined,
        ))
    }
}

/// Makes headings of the short lines that stand out, and have text after them. They come under any
/// headings that have a style, unless they are larger than all of those.
pub fn find_headings(blocks: &mut [WordBlock]) {
    let mut letters: BTreeMap<(i32, bool), usize> = BTreeMap::new();
    for block in blocks.iter() {
        if let Some(words) = block.words() {
            let look = (block.size, is_all(words, |style| style.bold));
            *letters.entry(look).or_default() += plain_text(words).len();
        }
    }
    let Some((&body, _)) = letters.iter().max_by_key(|(_, count)| **count) else {
        return;
    };
    let largest_styled = blocks
        .iter()
        .filter(|it| it.is_heading())
        .map(|it| it.size)
        .max();
    let looks = blocks
        .iter()
        .map(|it| it.prominence(body, largest_styled.is_none()));
    let mut looks = Vec::from_iter(looks);
    // More numbered lines in a row than headings are ever nested are a list of contents.
    let is_numbered = |at: &usize| looks[*at].is_some() && blocks[*at].placed.marker.is_some();
    let places = Vec::from_iter(0..blocks.len());
    let runs = places.chunk_by(|a, b| is_numbered(a) && is_numbered(b));
    let mut listed = Vec::from_iter(runs.filter(|run| run.len() > 3).flatten());
    listed.extend(places.iter().filter(|&&at| {
        let is_modest = |(size, _, is_capitals, _): Prominence| size == body.0 && !is_capitals;
        looks[at].is_some_and(is_modest) && is_within_list(blocks, &looks, at)
    }));
    for &at in listed {
        looks[at] = None;
    }
    // Several alike in a row are a list, and the last line heads nothing.
    for run in looks
        .chunk_by_mut(|a, b| a == b)
        .filter(|run| run.len() > 2)
    {
        run.fill(None);
    }
    looks.pop();
    let ranks = BTreeSet::from_iter(looks.iter().flatten().copied().map(Reverse));
    for (block, look) in blocks.iter_mut().zip(looks) {
        if let Some(look) = look {
            let rank = ranks.iter().take(40).take_while(|it| it.0 != look).count() as u8;
            let is_above = largest_styled.is_some_and(|largest| look.0 > largest);
            block.make_heading(if is_above { rank } else { TITLE + 10 + rank });
        }
    }
}

/// Whether a line is an item among plain ones that count on from it, or stands between two such.
fn is_within_list(blocks: &[WordBlock], looks: &[Option<Prominence>], at: usize) -> bool {
    let plain_item = |at: usize| {
        let marker = blocks.get(at)?.placed.marker.as_ref();
        marker.filter(|_| looks[at].is_none())
    };
    let (before, after) = (at.checked_sub(1).and_then(plain_item), plain_item(at + 1));
    let counts = |a: Option<&ListMarker>, b: Option<&ListMarker>| {
        a.zip(b)
            .is_some_and(|(a, b)| a.counts_on_to(b) == Some(true))
    };
    match blocks[at].placed.marker.as_ref() {
        None => counts(before, after),
        own => counts(before, own) || counts(own, after),
    }
}
