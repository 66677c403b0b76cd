//! A contact sheet: every distinct face and back, small, with its name and count.

use std::collections::BTreeSet;
use std::iter::once;
use std::sync::Arc;

use super::Context;
use super::card::{Face, Printable};
use super::text::Shaper;
use crate::base::geom::{Length, Rect, Size, mm, pt, rect, size};
use crate::deck::{Align, Words};
use crate::frame::{Frame, Item};

const COLUMNS: usize = 8;
const ROWS: usize = 8;
const CELL: Size = size(mm(24.0), mm(34.0));
const GAP: Length = mm(2.5);
/// The height under each cell.
const CAPTION: Length = mm(7.0);
/// How many characters are kept of a caption that is too long.
const MOST_KEPT: usize = 48;
const LEAST_KEPT: usize = 12;

/// A face, and its caption.
type Thumbnail<'a> = (&'a Face, String);

/// Pages of up to 64 pictures, each only as tall as it needs to be.
pub fn draw(cards: &[(&Printable, u64)], context: &mut Context) -> Vec<Frame> {
    let all = thumbnails(cards, &context.deck.words);
    let pages = all.chunks(COLUMNS * ROWS);
    Vec::from_iter(pages.map(|thumbnails| page(thumbnails, &mut context.shaper)))
}

/// Every front, and then each distinct back.
fn thumbnails<'a>(cards: &[(&'a Printable, u64)], words: &Words) -> Vec<Thumbnail<'a>> {
    let mut thumbnails = Vec::new();
    for (card, count) in cards {
        let name = card.titled(&card.card.label());
        thumbnails.push((&*card.front, format!("{count} × {name}")));
    }
    let mut seen = BTreeSet::new();
    for back in cards.iter().filter_map(|(card, _)| card.back.as_deref()) {
        if seen.insert(back.fingerprint) {
            thumbnails.push((back, words.get("contact_back").to_owned()));
        }
    }
    thumbnails
}

fn page(thumbnails: &[Thumbnail], shaper: &mut Shaper) -> Frame {
    let pitch = size(CELL.w + GAP, CELL.h + CAPTION);
    let mut items = Vec::new();
    for (index, (face, caption)) in thumbnails.iter().enumerate() {
        let cell = CELL.at(
            GAP + pitch.w * (index % COLUMNS) as f32,
            GAP + pitch.h * (index / COLUMNS) as f32,
        );
        let shrunk = face.size.scaled(face.size.scale_to_fit(CELL));
        let area = cell.align(shrunk, (0.5, 1.0));
        items.push(Arc::new(face.cut_out()).placed(area));
        items.extend(caption_under(cell, caption, shaper));
    }
    let columns = thumbnails.len().min(COLUMNS);
    let rows = thumbnails.len().div_ceil(COLUMNS);
    let page = size(GAP + pitch.w * columns as f32, GAP + pitch.h * rows as f32);
    Frame::new(page, items)
}

fn caption_under(cell: Rect, caption: &str, shaper: &mut Shaper) -> Vec<Item> {
    let room = size(CELL.w, CAPTION);
    let lengths = (LEAST_KEPT..=MOST_KEPT).rev().step_by(2);
    let shorter = lengths.filter_map(|kept| abridged(caption, kept));
    // A name that the body font cannot print is on the card above it; the count is not.
    let count = caption.split_inclusive('×').take(1).map(str::to_owned);
    for text in once(caption.to_owned()).chain(shorter).chain(count) {
        let label = shaper.label(&text, pt(6.0));
        if label.faults().is_empty() && label.fits(room) {
            let area = rect(cell.x, cell.bottom() + mm(0.6), CELL.w, Length::ZERO);
            return label.draw(area, Align::Centre);
        }
    }
    Vec::new()
}

/// The caption without its middle, since names that start alike differ at their ends. `None` if it
/// has no more than `kept` characters.
fn abridged(caption: &str, kept: usize) -> Option<String> {
    caption.chars().nth(kept)?;
    let (head_end, _) = caption.char_indices().nth(kept - kept / 3)?;
    let (tail_start, _) = caption.char_indices().nth_back(kept / 3 - 1)?;
    let head = caption[..head_end].trim_end();
    let tail = caption[tail_start..].trim_start();
    Some(format!("{head}… {tail}"))
}
