//! The questions for pages that do not settle their grid. Only what the pages suggest is offered.

use hayro::kurbo::Size;

use super::candidates::GridCandidate;
use super::ink::{InkKind, PageInk};
use super::sizes::{enlarged_card, to_lengths};
use super::stated::StatedGrid;
use super::{likely, page_list};
use crate::base::diag::{Diagnostic, Hint, Remedy, Setting, Task, error, hint};
use crate::base::geom::CardSize;
use crate::import::PdfAnswers;

/// For pages that show cards of another size than the stated one, for which they may have room.
pub fn for_size(shown: Size, stated: Size, has_room: bool) -> Diagnostic {
    let (own, card) = (to_lengths(shown), to_lengths(stated));
    let mut hint = hint!["to cut them as they are, give ", size_option(shown)];
    if has_room {
        let words = format!("; to cut {card} from the middle of each page, add ");
        hint = hint![hint, words, Setting::Gap.to("0mm")];
    }
    error!(Unsettled, "the PDF shows cards of {own}, not {card}").hint(hint)
}

/// Offers what is likeliest. `seen` are the few pages on which cards were found.
pub fn for_grid(
    pages: &[PageInk],
    found: &[Vec<GridCandidate>],
    stated: &StatedGrid,
    seen: Vec<usize>,
    answers: &PdfAnswers,
) -> Diagnostic {
    let page = &pages[pages.len() / 2];
    let mut choices = Vec::new();
    if !seen.is_empty() {
        choices.push(Setting::Pages.to(page_list::written(seen)));
    }
    let counts = if stated.card.is_some() {
        stated.grid(page, pages).ok().map(|grid| grid.counts())
    } else {
        let enlarged = enlarged_card(page.bounds.size()).map(|(card, _)| card);
        choices.extend(enlarged.or_else(|| common_size(found)).map(size_option));
        likely::counts(page, pages)
    };
    choices.push(match counts {
        Some([across, down]) => Setting::Grid.to(format!("{across}x{down}")),
        None => Setting::Grid.to("CxR"),
    });
    let mut hint = hint![
        "try ",
        Hint::joined(choices, " or "),
        "; a grid is columns x rows, and ",
        Setting::CardSize,
        ", ",
        Setting::Origin,
        " and ",
        Setting::Gap,
        " place it exactly"
    ];
    if counts.is_none() {
        hint = hint![
            hint,
            ". If each page is one card, give ",
            Setting::Grid.to("1x1")
        ];
    }
    // This would be the next question.
    if answers.backs.is_none() && pages.len().is_multiple_of(2) {
        let seconds = pages.iter().skip(1).step_by(2).map(|page| page.number);
        let seconds = page_list::option(seconds.collect(), pages.iter().map(|page| page.number));
        let (none, seconds) = (Setting::Backs.to("none"), Setting::Backs.to(seconds));
        hint = hint![
            hint,
            ". Add ",
            none,
            ", or ",
            seconds,
            " if every other page holds backs"
        ];
    }
    if pages.iter().any(has_prose) {
        hint = hint![
            hint,
            ". If it holds a game's rules, ",
            Task::PrintRules,
            " makes them large print"
        ];
    }
    let cards = stated.card.map_or("cards".into(), |card| {
        format!("cards of {}", to_lengths(card))
    });
    let size = to_lengths(page.bounds.size());
    error!(
        Unsettled,
        "no marks or edges show for certain where {cards} lie on pages of {size}"
    )
    .hint(hint)
}

/// The size of boxes that are many on one page, or are on most pages.
fn common_size(found: &[Vec<GridCandidate>]) -> Option<Size> {
    let boxes = found
        .iter()
        .filter_map(|own| own.iter().find(|it| it.is_worth_offering()));
    let best = &boxes.clone().max_by_key(|it| it.grid.slots.len())?.grid;
    (best.slots.len() > 3 || boxes.count() * 2 > found.len()).then(|| best.size())
}

fn has_prose(page: &PageInk) -> bool {
    let mut glyphs = page
        .inks
        .iter()
        .filter(|ink| matches!(ink.kind, InkKind::Glyph(_)));
    glyphs.nth(200).is_some()
}

fn size_option(size: Size) -> Remedy {
    Setting::CardSize.to(CardSize::from(to_lengths(size)).as_option())
}
