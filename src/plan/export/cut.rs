//! Plans the outlines that a cutting machine follows round the printed cards.

use super::{CardCopies, Exported};
use crate::base::diag::{Result, Setting, error, hint, plural};
use crate::base::geom::{Contour, Length, Rect, Size};
use crate::export::cutter::{CutOutline, dxf, svg};
use crate::layout::sheet::{self, CardSheet};
use crate::plan::imposition::Imposition;
use crate::plan::{Output, OutputContent, OutputKind};

/// An SVG and a DXF of each sheet. A printer profile plays no part: its scale undoes the printer's
/// own, so that on paper the cards are where they were planned.
pub(super) fn lay_out(
    imposition: &Imposition,
    options: &sheet::SheetOptions,
    radius: Option<Length>,
) -> Exported {
    let mut outputs = Vec::new();
    for (number, sheet) in (1..).zip(&imposition.sheets) {
        let trims = sheet.cards.iter().map(|placed| placed.slot.trim);
        let outlines = trims.map(|trim| CutOutline::of_card(sheet.grid.contour, trim, radius));
        let outlines = Vec::from_iter(outlines);
        let svg = svg::encode(sheet.grid.page, &outlines);
        let dxf = dxf::encode(sheet.grid.page, &outlines);
        outputs.push(Output::new(
            OutputKind::CutSvg(number),
            OutputContent::Text(svg),
        ));
        outputs.push(Output::new(
            OutputKind::CutDxf(number),
            OutputContent::Text(dxf),
        ));
    }

    let mut lines = vec![format!(
        "Outlines for {} of {}, as SVG and DXF. Build the cards with the same sheet options.",
        plural(imposition.sheets.len(), "sheet"),
        options.paper
    )];
    lines.extend(imposition.tally.registration.map(|marks| marks.advice()));
    let places: Vec<String> = imposition.sheets.iter().map(place_of_outlines).collect();
    lines.extend(by_runs("sheet", &places));
    Exported::new(outputs, lines.join("\n"))
}

/// What to type into a program that scales or centres what it opens.
fn place_of_outlines(sheet: &CardSheet) -> String {
    let trims = sheet.slots().into_iter().map(|slot| slot.trim);
    let all = trims.reduce(Rect::union).unwrap_or_default();
    format!(
        "{} in all, {} from the left and {} from the top",
        all.size(),
        all.x,
        all.y
    )
}

/// Refuses a radius that the smallest card has no room for.
pub(super) fn check_radius(cards: &CardCopies, radius: Option<Length>) -> Result<()> {
    let width = |size: Size| size.short_side().pt();
    let cards = cards.iter().map(|(printable, _)| &printable.card);
    let cornered = cards.filter(|card| card.contour != Contour::Circle);
    let smallest = cornered.min_by(|a, b| width(a.size).total_cmp(&width(b.size)));
    let (Some(card), Some(radius)) = (smallest, radius) else {
        return Ok(());
    };
    let size = card.card_size();
    let most = card.size.short_side() / 2.0;
    if radius.fits(most) {
        return Ok(());
    }
    // Rounded down, so that the hint can be followed.
    let most = (most.mm() * 100.0 + 0.1).floor() / 100.0;
    let fault = error!(
        InvalidValue,
        "corners with a radius of {radius} do not fit on a card of {size}"
    );
    let hint = hint![
        "give at most ",
        Setting::Radius.to(format!("{most}mm")),
        ", which is half of its short side"
    ];
    Err(fault
        .hint(hint)
        .at(card.span_of("size"))
        .card(card.mention()))
}

/// A line for each run of numbered files that have the same remark, as in `sheet-1 to sheet-4: …`.
pub(super) fn by_runs(stem: &str, remarks: &[String]) -> Vec<String> {
    let mut lines = Vec::new();
    let mut last = 0;
    for run in remarks.chunk_by(String::eq) {
        let mut files = format!("{stem}-{}", last + 1);
        last += run.len();
        if run.len() > 1 {
            files += &format!(" to {stem}-{last}");
        }
        lines.push(format!("  {files}: {}", run[0]));
    }
    lines
}
