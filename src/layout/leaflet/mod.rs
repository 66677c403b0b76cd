//! The rules as a booklet: pieces of four pages each, which are stacked, folded once and stapled.

mod cover;
mod impose;
mod inside;

use std::sync::Arc;

use super::Context;
use super::card::{Printable, Stock};
use super::rules::{self, Illustrations, RulesStyle, untagged};
use super::sheet::SheetOptions;
use crate::base::diag::{Diagnostic, Hint, Report, Result, Setting, error, hint};
use crate::base::geom::{Length, Size, mm, pt, size};
use crate::deck;
use crate::frame::{Frame, Page};
use crate::source::Paper;
use impose::{LeafletImposition, MOST_SHEETS, PAGES_IN_PIECE};
use inside::InsidePages;

/// How much narrower and shorter than a card a leaflet is, so that it slides into the box.
const CLEARANCE: Length = mm(3.0);
/// The thickness of office paper.
const LEAF: Length = mm(0.1);
/// How much thicker a leaflet is at its staples.
const STAPLED_FOLD: Length = mm(0.7);

/// How large a leaflet's pages are.
#[derive(Clone, Copy, PartialEq)]
pub enum LeafletFormat {
    /// A little under a card.
    Box,
    /// Half of the paper.
    Booklet,
}

/// What a leaflet is made from.
#[derive(Clone, Copy)]
pub struct LeafletContents<'a> {
    pub rules: &'a deck::RulesDocument,
    pub illustrations: &'a Illustrations,
    /// The cards in the box, each with its number of copies.
    pub cards: &'a [(&'a Printable, u64)],
}

/// The sheets to print, and the measures of what they make.
pub struct Leaflet {
    /// The front and then the back of each sheet.
    pub sides: Vec<Page>,
    pub page: Size,
    /// How many pages it has, with the covers.
    pub page_count: usize,
    pub type_size: Length,
}

impl Leaflet {
    /// How much of a box's depth it takes.
    pub fn thickness(&self) -> Length {
        LEAF * (self.page_count / 2) as f32 + STAPLED_FOLD
    }
}

/// Sets the covers and the rules on pages of one size, as often as it takes to choose the type.
struct PageSetter<'a, 'c> {
    contents: LeafletContents<'a>,
    format: LeafletFormat,
    page: Size,
    margin: Length,
    context: &'a mut Context<'c>,
}

/// Sets the rules in the largest type that takes no more paper than the smallest would.
pub fn draw(
    contents: LeafletContents,
    format: LeafletFormat,
    options: &SheetOptions,
    context: &mut Context,
    report: &Report,
) -> Result<Leaflet> {
    let (page, margin) = match format {
        LeafletFormat::Box => (under_a_card(contents.cards), mm(4.0)),
        LeafletFormat::Booklet => half_sheet(options),
    };
    let imposition = LeafletImposition::new(page, format, options);
    let mut setter = PageSetter {
        contents,
        format,
        page,
        margin,
        context,
    };
    let (smallest, larger) = match format {
        LeafletFormat::Box => (fit_to_box(&mut setter, &imposition)?, [7.5, 8.0, 8.5, 9.0]),
        LeafletFormat::Booklet => (fit_to_half(&mut setter, options)?, [10.5, 11.0, 11.5, 12.0]),
    };
    let inside = enlarged(smallest, larger.map(pt), &mut setter, &imposition);
    let needed = inside.page_count();
    report.extend(inside.faults);
    report.extend(imposition.check_reach(margin));

    let page_count = needed.next_multiple_of(PAGES_IN_PIECE);
    let spare = page_count - needed;
    let blank = Arc::new(Frame::new(page, Vec::new()));
    let mut pages = vec![setter.front_cover()];
    // Where there is room, the rules start opposite the cover, as a book does.
    if spare > 1 {
        pages.push(blank.clone());
    }
    pages.extend(inside.pages);
    if spare > 0 {
        pages.resize(page_count - 1, blank);
        pages.push(setter.back_cover());
    }
    Ok(Leaflet {
        sides: imposition.sides(&pages, contents.rules.rtl, context),
        page,
        page_count,
        type_size: inside.type_size,
    })
}

/// A booklet with no cover, whose pages are set at their own size. `None` if they have no room.
pub fn large_print(
    source: &deck::RulesDocument,
    illustrations: &Illustrations,
    mut style: RulesStyle,
    options: &SheetOptions,
    context: &mut Context,
    report: &Report,
) -> Option<Leaflet> {
    let page;
    (page, style.margin) = half_sheet(options);
    if !style.has_room_on(page) {
        return None;
    }
    let document = rules::lay_out(source, style, Paper(page), illustrations, context, report);
    let folded = |own: Page| Arc::new(Frame::new(page, untagged(own.frame.items)));
    let mut pages = Vec::from_iter(document.pages.into_iter().map(folded));
    let page_count = pages.len().next_multiple_of(PAGES_IN_PIECE);
    pages.resize(page_count, Arc::new(Frame::new(page, Vec::new())));
    let mut imposition = LeafletImposition::new(page, LeafletFormat::Booklet, options);
    imposition.numbers_pieces = false;
    Some(Leaflet {
        sides: imposition.sides(&pages, source.rtl, context),
        page,
        page_count,
        type_size: style.size,
    })
}

/// A booklet's page, and its margin.
fn half_sheet(options: &SheetOptions) -> (Size, Length) {
    let paper = options.paper.portrait();
    let margin = mm(12.0).max(options.margin + mm(4.0));
    (size(paper.h / 2.0, paper.w), margin)
}

/// The page for a box. It is upright, since a box for landscape cards takes it on its side.
fn under_a_card(cards: &[(&Printable, u64)]) -> Size {
    let largest = largest_card(cards);
    size(largest.w - CLEARANCE, largest.h - CLEARANCE)
}

/// The least size that covers each of the cards when it stands upright.
pub(super) fn largest_card(cards: &[(&Printable, u64)]) -> Size {
    let mut largest = Size::default();
    for (card, _) in cards {
        let piece = Stock::upright(card.front.card_size()).0.size;
        largest = size(largest.w.max(piece.w), largest.h.max(piece.h));
    }
    largest
}

/// The rules in the smallest type, if they then fit.
fn fit_to_box(setter: &mut PageSetter, imposition: &LeafletImposition) -> Result<InsidePages> {
    let page = setter.page;
    let Some(inside) = setter.smallest() else {
        let fault = error!(DoesNotFit, "a leaflet of {page} has no room for the rules");
        return Err(fault.hint(booklet_hint()));
    };
    if !imposition.fits_box(inside.page_count()) {
        let fault = too_long(page, inside.page_count(), imposition.options);
        return Err(fault.at(&setter.contents.rules.blocks[0].span));
    }
    Ok(inside)
}

fn fit_to_half(setter: &mut PageSetter, options: &SheetOptions) -> Result<InsidePages> {
    setter.at(pt(10.0)).ok_or_else(|| {
        let paper = options.paper;
        let a4 = Setting::Paper.to("a4");
        error!(
            DoesNotFit,
            "half of {paper} paper has no room for the rules"
        )
        .hint(hint!["use ", a4, ", with the default ", Setting::Margin])
    })
}

/// The rules in the last of `sizes` that costs no more sheets, and splits no more words.
fn enlarged(
    smallest: InsidePages,
    sizes: [Length; 4],
    setter: &mut PageSetter,
    imposition: &LeafletImposition,
) -> InsidePages {
    let sheets = imposition.sheets_for(smallest.page_count());
    for type_size in sizes.into_iter().rev() {
        if type_size > smallest.type_size
            && let Some(larger) = setter.at(type_size)
            && imposition.sheets_for(larger.page_count()) <= sheets
            && larger.faults.len() <= smallest.faults.len()
        {
            return larger;
        }
    }
    smallest
}

fn booklet_hint() -> Hint {
    hint!["add ", Setting::Booklet, ", for pages of half a sheet"]
}

fn too_long(page: Size, page_count: usize, options: &SheetOptions) -> Diagnostic {
    let fault = error!(
        DoesNotFit,
        "even in the smallest type the rules take {page_count} pages of {page}, \
         which do not fit on {MOST_SHEETS} sheets of {} paper",
        options.paper
    );
    let mut hint = booklet_hint();
    let holds = |&paper: &Paper| {
        LeafletImposition::new(
            page,
            LeafletFormat::Box,
            &SheetOptions { paper, ..*options },
        )
        .fits_box(page_count)
    };
    if let Some(paper) = Paper::NAMED
        .map(|(_, size)| Paper(size))
        .into_iter()
        .find(holds)
    {
        hint += "; or they fit the box with ";
        hint += Setting::Paper.to(paper.as_option());
    }
    fault.hint(hint)
}
