//! Plans the rules as a leaflet for the box, or as a booklet.

use super::{CardCopies, Exported, reading};
use crate::base::diag::{Report, Result, plural};
use crate::compile::Project;
use crate::layout::leaflet::{self, LeafletContents, LeafletFormat};
use crate::layout::sheet;
use crate::plan::OutputKind;

/// The sheets of a leaflet for the box that holds `cards`.
pub fn lay_out(
    project: &Project,
    cards: &CardCopies,
    format: LeafletFormat,
    options: &sheet::SheetOptions,
    report: &Report,
) -> Result<Exported> {
    let Some(rules) = &project.deck.rules else {
        return Err(reading::no_rules(project));
    };
    project.report_shown_cards(report);
    let contents = LeafletContents {
        rules,
        illustrations: &project.illustrations,
        cards,
    };
    let leaflet = leaflet::draw(contents, format, options, &mut project.context(), report)?;

    let (kind, steps) = match format {
        LeafletFormat::Box => (OutputKind::Leaflet, "The steps are on the sheet."),
        LeafletFormat::Booklet => (
            OutputKind::Booklet,
            "Stack the sheets with the cover on top and then by the number in the fold, \
             fold them with the cover outside, and staple.",
        ),
    };
    let edge = options.flip;
    let advice = format!(
        "{} pages of {} in {:.1} pt type, on {} of {}.\n\
         Print both sides at 100%, turning on the {edge} edge. {steps}",
        leaflet.page_count,
        leaflet.page,
        leaflet.type_size.pt(),
        plural(leaflet.sides.len() / 2, "sheet"),
        options.paper,
    );
    let mut document = project.document("rules leaflet", leaflet.sides);
    document.flip = Some(options.flip);
    Ok(Exported::pdf(kind, document, advice))
}
