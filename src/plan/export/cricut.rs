//! Plans the pictures for Cricut's Print Then Cut.

use std::iter::repeat_n;

use super::cut::{by_runs, check_radius};
use super::{CardCopies, Exported};
use crate::base::diag::{Diagnostic, Hint, Result, Setting, Task, error, hint, list, plural};
use crate::base::geom::{CardSize, Length, Size};
use crate::export::cutter::cricut::{AREAS, CricutGrid, DPI, rooms};
use crate::frame::Frame;
use crate::layout::card::{Printable, Stock};
use crate::layout::sheet::piles_by_size;
use crate::plan::{Output, OutputContent, OutputKind};
use crate::source::Paper;

/// Design Space decides where on the paper a picture goes, so nothing can be printed to meet it
/// from behind. The backs are therefore pieces of their own, in the order of the fronts.
pub(super) fn lay_out(
    cards: &CardCopies,
    paper: Paper,
    radius: Option<Length>,
) -> Result<Exported> {
    let area = area_of(paper)?;
    check_radius(cards, radius)?;
    let mut fronts = Vec::new();
    let mut backs = Vec::new();
    for pile in piles_by_size(cards) {
        let copies = pile.cards.iter().flat_map(|&(card, n)| repeat_n(card, n));
        let first = pile.cards[0].0;
        let grid = CricutGrid::best(first.front.size, area);
        let grid = grid.ok_or_else(|| too_large(first, paper, area))?;
        let stock = Stock(CardSize {
            size: grid.cell,
            contour: first.front.contour,
        });

        let faces: Vec<_> = copies.clone().map(|card| stock.front(card)).collect();
        fronts.extend(grid.draw(&faces, radius));
        let faces: Vec<_> = copies.filter_map(|card| stock.back(card)).collect();
        backs.extend(grid.draw(&faces, radius));
    }

    let mut outputs = Vec::new();
    let mut lines = vec![format!(
        "{} of {paper}. Upload each to Design Space for Print Then Cut, and type in its width:",
        plural(fronts.len(), "sheet")
    )];
    let widths: Vec<String> = fronts.iter().map(width_of).collect();
    lines.extend(by_runs("sheet", &widths));
    for (number, frame) in (1..).zip(fronts) {
        outputs.push(picture(OutputKind::CricutFronts(number), frame));
    }

    if !backs.is_empty() {
        let how =
            "The backs are cut from sheets of their own, to glue or sleeve behind the fronts:";
        lines.push(how.to_owned());
    }
    let mut remarks = Vec::new();
    let are_alike = |a: &Frame, b: &Frame| a.fingerprint() == b.fingerprint();
    for (number, run) in (1..).zip(backs.chunk_by(are_alike)) {
        let mut remark = width_of(&run[0]);
        if run.len() > 1 {
            remark += &format!("; print and cut {} times", run.len());
        }
        remarks.push(remark);
        outputs.push(picture(OutputKind::CricutBacks(number), run[0].clone()));
    }
    lines.extend(by_runs("backs", &remarks));
    Ok(Exported::new(outputs, lines.join("\n")))
}

fn picture(kind: OutputKind, frame: Frame) -> Output {
    Output::new(kind, OutputContent::ClearPng { frame, dpi: DPI })
}

fn width_of(picture: &Frame) -> String {
    let width = picture.size.w;
    format!("{:.3} in ({:.3} cm)", width.inches(), width.mm() / 10.0)
}

fn area_of(paper: Paper) -> Result<Size> {
    for (known, area) in AREAS {
        if Stock(known.0.into()).is_piece_for(paper.0.into()) {
            return Ok(area);
        }
    }
    let known = list(AREAS.map(|(paper, _)| paper));
    let fault = error!(
        DoesNotFit,
        "Print Then Cut pictures are made only for {known} paper, not {paper}"
    );
    let papers = AREAS.map(|(paper, _)| Setting::Paper.to(paper.as_option()));
    Err(fault.hint(hint!["give ", Hint::joined(papers.into(), " or ")]))
}

fn too_large(printable: &Printable, paper: Paper, area: Size) -> Diagnostic {
    let size = printable.front.card_size();
    let holds_card = |(_, area): &(Paper, Size)| CricutGrid::best(size.size, *area).is_some();
    let remedy = match AREAS.into_iter().find(holds_card) {
        Some((other, _)) => hint!["this one fits with ", Setting::Paper.to(other.as_option())],
        None => hint!["make it smaller, or print it with ", Task::Build],
    };
    let [widest, tallest] = rooms(area);
    let card = &printable.card;
    error!(
        DoesNotFit,
        "a card of {size} is too large for Print Then Cut on {paper} paper"
    )
    .hint(hint![
        format!("up to {widest} or {tallest} would fit; "),
        remedy
    ])
    .at(card.span_of("size"))
    .card(card.mention())
}
