//! Plans the tuck box, with room for all that goes in it.

use super::{CardCopies, Exported};
use crate::base::diag::{Report, Result, Setting, hint, list, plural};
use crate::base::geom::{Length, Size, mm};
use crate::compile::Project;
use crate::deck::Filter;
use crate::layout::card::pieces_of;
use crate::layout::leaflet::{self, Leaflet, LeafletFormat};
use crate::layout::sheet;
use crate::layout::tuckbox::{self, BoxContents, CardsAndTokens};
use crate::plan::OutputKind;
use crate::plan::imposition::Imposition;

/// The sheets of a box for the chosen cards, each of this `thickness`, and in a `sleeve` if one is given.
pub fn lay_out(
    project: &Project,
    filter: &Filter,
    thickness: Option<Length>,
    sleeve: Option<Size>,
    options: &sheet::SheetOptions,
    report: &Report,
) -> Result<Exported> {
    let thickness = thickness.unwrap_or(mm(if sleeve.is_some() { 0.6 } else { 0.32 }));
    let cards = &project.selected(filter)?;
    let sorted = CardsAndTokens::of(cards);
    let count: u64 = sorted.cards.iter().map(|(_, count)| count).sum();
    let mut stack = thickness * count as f32;
    let mut held = Vec::new();
    if count > 0 {
        held.push(format!("{} of {thickness}", plural(count, "card")));
    }
    let layers = sorted.token_layers();
    if layers > 0 {
        stack += thickness * layers as f32;
        let tokens = plural(sorted.token_count(), "token");
        held.push(format!("{tokens} in {}", plural(layers, "layer")));
    }
    let pieces: u64 = pieces_of(cards).iter().map(|(_, count)| count).sum();
    let further = pieces - count - sorted.token_count();
    if further > 0 {
        stack += thickness * further as f32;
        held.push(plural(further, "further card"));
    }
    // As many as `build` prints with these cards on this paper.
    let ignored = &Report::default();
    let sheets = Imposition::new(project, cards.clone(), filter.is_empty(), options, ignored);
    let extras = sheets.tally.extras;
    if extras > 0 {
        stack += thickness * extras as f32;
        held.push(plural(extras, "extra"));
    }
    if let Some(leaflet) = leaflet_for(project, cards, options) {
        stack += leaflet.thickness();
        held.push(format!("a leaflet of {} pages", leaflet.page_count));
    }

    let contents = BoxContents {
        cards,
        stack,
        sleeve,
        illustrations: &project.illustrations,
    };
    let tuckbox = tuckbox::draw(contents, options, &mut project.context(), report)?;
    let mut advice = hint![format!(
        "{} on {} of {}. Print on card at 100%; the steps are on the sheet.\n\
         It is {} inside, and {} deep for {}.",
        plural(tuckbox.piece_count, "piece"),
        plural(tuckbox.sheets.len(), "sheet"),
        options.paper,
        tuckbox.inside.wall,
        tuckbox.inside.depth,
        list(held),
    )];
    if sleeve.is_none() {
        advice += hint![
            " For cards in sleeves, give their size with ",
            Setting::Sleeve,
            "."
        ];
    }
    let document = project.document("box", tuckbox.sheets);
    Ok(Exported::pdf(OutputKind::Tuckbox, document, advice))
}

/// What `export leaflet` would make, if anything. Its faults are for that export to report.
fn leaflet_for(
    project: &Project,
    cards: &CardCopies,
    options: &sheet::SheetOptions,
) -> Option<Leaflet> {
    let contents = leaflet::LeafletContents {
        rules: project.deck.rules.as_ref()?,
        illustrations: &project.illustrations,
        cards,
    };
    let context = &mut project.context();
    leaflet::draw(
        contents,
        LeafletFormat::Box,
        options,
        context,
        &Report::default(),
    )
    .ok()
}
