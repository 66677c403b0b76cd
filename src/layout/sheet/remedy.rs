//! Hints for sheets that do not work. Each option is tried before it is offered.

use super::margins::{LANE, Margins};
use super::template::{printable, reach};
use super::{CutMarks, Orientation, SheetGrid, SheetOptions, SheetSides};
use crate::base::diag::{Hint, Remedy, Result, Setting, hint, warning};
use crate::base::geom::{CardSize, Length, Rect, mm};
use crate::source::Paper;

/// The options that would each get a card onto the paper, or onto larger paper.
pub fn for_large_card(card: CardSize, options: &SheetOptions) -> Hint {
    let mut changes = changes_on_this_paper(card, options);
    // Someone who gave a custom size, such as an index card, wants to use that paper.
    let is_named = Paper::NAMED.iter().any(|named| named.1 == options.paper.0);
    if changes.is_empty() || is_named {
        changes.push(Setting::Paper.to(paper_for(card, options)));
    }
    hint!["this one fits with ", Hint::joined(changes, ", or with ")]
}

fn changes_on_this_paper(card: CardSize, options: &SheetOptions) -> Vec<Remedy> {
    let mut changes = Vec::new();
    let mut offer = |remedy: Remedy, change: fn(&mut SheetOptions)| {
        let mut trial = *options;
        change(&mut trial);
        if fits(card, &trial) {
            changes.push(remedy);
        }
    };
    offer(Setting::Orientation.to("auto"), |trial| {
        trial.orientation = Orientation::Auto;
    });
    offer(Setting::Sides.to("separate"), |trial| {
        trial.sides = SheetSides::Separate
    });
    offer(Setting::Bleed.to(0), |trial| trial.bleed = None);
    offer(Setting::Marks.to("none"), |trial| {
        trial.marks = CutMarks::None
    });

    let mut narrower = (0..=options.margin.mm() as u16).rev();
    if let Some(margin) = narrower.find(|&margin| fits(card, &with_margin(options, margin))) {
        changes.push(Setting::Margin.to(margin));
    }
    changes
}

/// What would get a fixed grid onto the paper.
pub fn for_large_grid(card: CardSize, options: &SheetOptions) -> Hint {
    let mut changes = Vec::new();
    let mut as_many_as_fit = *options;
    as_many_as_fit.grid = None;
    if let Some(grid) = SheetGrid::best(card, &as_many_as_fit) {
        changes.push(Setting::Grid.to(format!("{}x{}", grid.columns, grid.rows)));
    }
    changes.extend(changes_on_this_paper(card, options));
    if let Some(paper) = named_paper_for(card, options) {
        changes.push(Setting::Paper.to(paper));
    }
    let check = "the card's size, the paper, the gap and the origin must be those of the stock";
    if changes.is_empty() {
        return check.into();
    }
    hint![
        check,
        "; these cards fit with ",
        Hint::joined(changes, ", or with ")
    ]
}

/// Warns of pre-cut cards in the margin, which no other margin would move. `reach` is the box round
/// both their sides.
pub fn check_fixed(grid: &SheetGrid, reach: Rect, options: &SheetOptions) -> Result<()> {
    let edges = grid.page.rect().beyond(reach).into_iter();
    let nearest = edges.fold(Length::INFINITE, Length::min).max(Length::ZERO);
    if options.margin.fits(nearest) {
        return Ok(());
    }
    let fault = warning!(
        NearPaperEdge,
        "cards on this grid come within {nearest} of the paper's edge, and the printer may not \
         reach the outer {}",
        options.margin
    );
    Err(fault.hint(hint![
        "check ",
        Setting::Grid,
        " and ",
        Setting::Origin,
        ", whose lengths are in mm unless they have a unit; if your printer reaches that far, say \
         so with ",
        Setting::Margin.to((nearest.mm() + 0.001).floor())
    ]))
}

/// What makes room for a sheet's label and ruler.
pub fn for_no_label(card: CardSize, options: &SheetOptions) -> Hint {
    let margin = LANE.mm().round() as u16;
    let wider = with_margin(options, margin);
    let has_room = |grid: SheetGrid| Margins::new(&grid, wider.margin).has_room_for_label();
    if SheetGrid::best(card, &wider).is_some_and(has_room) {
        return hint!["there is room with ", Setting::Margin.to(margin)];
    }
    let paper = paper_for(card, &wider);
    hint![
        "on this paper there can be none; there is room with ",
        Setting::Paper.to(paper),
        " ",
        Setting::Margin.to(margin)
    ]
}

/// What keeps cards where the printer can reach, once they are shifted to make up for its faults.
pub fn for_shifted_cards(card: CardSize, options: &SheetOptions, has_back_page: bool) -> Hint {
    /// In millimetres. No correction that a profile may hold needs more.
    const WIDEST: u16 = 80;
    let least = options.margin.mm() as u16 + 1;
    for margin in least..=WIDEST {
        let trial = with_margin(options, margin);
        if let Some(grid) = SheetGrid::best(card, &trial)
            && let reach = reach(&grid, &grid.all_fronts(), &trial, has_back_page)
            && printable(&grid, &trial).contains(reach)
        {
            return hint!["there is room with ", Setting::Margin.to(margin)];
        }
    }
    "no margin makes room on this paper; use larger paper, or a smaller correction".into()
}

fn fits(card: CardSize, options: &SheetOptions) -> bool {
    SheetGrid::best(card, options).is_some()
}

fn with_margin(options: &SheetOptions, millimetres: u16) -> SheetOptions {
    let margin = mm(millimetres.into());
    SheetOptions { margin, ..*options }
}

/// The first paper with a name that holds `card`, as a user would type it.
fn named_paper_for(card: CardSize, options: &SheetOptions) -> Option<String> {
    let mut papers = Paper::NAMED.into_iter().map(|(_, size)| Paper(size));
    let paper = papers.find(|&paper| fits(card, &SheetOptions { paper, ..*options }))?;
    Some(paper.as_option())
}

/// A paper that holds `card`: a name if one will do, or else a size.
fn paper_for(card: CardSize, options: &SheetOptions) -> String {
    if let Some(name) = named_paper_for(card, options) {
        return name;
    }
    let needed = SheetGrid::page_for_one(card, options);
    let paper = Paper(needed);
    let mut sides = [needed.w, needed.h];
    if !fits(card, &SheetOptions { paper, ..*options }) {
        // The orientation may turn the page, and a square is the same either way.
        sides = [needed.w.max(needed.h); 2];
    }
    let [w, h] = sides.map(|side| side.mm().ceil());
    format!("{w}x{h}mm")
}
