//! Plans the rules and the quick reference, in ordinary and in large print, and the rules' web page.

use super::{Output, OutputContent, OutputKind, RulesText};
use crate::base::diag::{Diagnostic, Hint, Report, Setting, error, hint, note, plural, warning};
use crate::base::geom::{Length, Size, pt};
use crate::compile::Project;
use crate::export::html;
use crate::layout::rules::{self, LargePrintColors, RulesStyle};
use crate::source::Paper;

/// Every form of each text that the deck has. The size and colours are those of large print.
pub fn lay_out(
    project: &Project,
    paper: Paper,
    large_size: Length,
    large_colors: LargePrintColors,
    report: &Report,
) -> Vec<Output> {
    project.report_shown_cards(report);
    let mut context = project.context();
    let mut outputs = Vec::new();
    let has_room = |page| RulesStyle::large(large_size).has_room_on(page);
    let stays_upright = !has_room(paper.0) && has_room(paper.portrait());
    if stays_upright && RulesText::all(&project.deck).next().is_some() {
        let size = large_size.pt();
        report.push(note!(
            DoesNotFit,
            "the rules are upright, since a landscape page of {paper} is too low for {size} pt"
        ));
    }
    let paper = if stays_upright {
        Paper(paper.portrait())
    } else {
        paper
    };
    for (text, source) in RulesText::all(&project.deck) {
        if !has_room(paper.0) {
            let mut fault = too_small(paper, large_size);
            if !project.deck.cards.is_empty() {
                let only = Setting::Only.to("cards,backs");
                *fault.hint.get_or_insert_default() += hint!["; or leave them out with ", only];
            }
            report.push(fault);
            break;
        }
        let styles = [
            (false, RulesStyle::rulebook(&context)),
            (true, RulesStyle::large(large_size).in_colors(large_colors)),
        ];
        for (large_print, style) in styles {
            let illustrations = &project.illustrations;
            let document =
                rules::lay_out(source, style, paper, illustrations, &mut context, report);
            let pages = document.pages.len();
            let about = format!("{} at {} pt", plural(pages, "page"), style.size.pt());
            if text == RulesText::Reference && pages > 1 && has_room_for_a_reference(paper, style) {
                let fault = warning!(LongReference, "the quick reference takes {about}");
                let hint = "shorten it to fit one page";
                report.push(fault.at(&source.blocks[0].span).hint(hint));
            }
            let output = Output::new(
                OutputKind::Rules { text, large_print },
                OutputContent::Pdf(document),
            );
            outputs.push(output.about(about));
        }
    }
    outputs.extend(web_page(project, report));
    outputs
}

/// The error for paper without room for large print, which needs more than ordinary print does.
pub(super) fn too_small(paper: Paper, size: Length) -> Diagnostic {
    let mut remedies = Vec::new();
    let mut smaller = (RulesStyle::LEAST_LARGE.pt() as u8..=size.pt() as u8).rev();
    let has_room = |points: &u8| RulesStyle::large(pt(f32::from(*points))).has_room_on(paper.0);
    if let Some(points) = smaller.find(has_room) {
        remedies.push(Setting::RulesSize.to(points));
    }
    let mut named = Paper::NAMED.into_iter();
    // The pages may be landscape by the paper's own shape, or by a setting that would stay.
    let style = RulesStyle::large(size);
    let is_upright = paper.0 == paper.portrait();
    let is_enough =
        |page: Size| style.has_room_on(page) && (is_upright || style.has_room_on(page.turned()));
    if let Some((name, _)) = named.find(|(_, page)| is_enough(*page)) {
        remedies.push(Setting::Paper.to(name.to_lowercase()));
    }
    error!(
        DoesNotFit,
        "{paper} paper is too small for rules at {} pt",
        size.pt()
    )
    .hint(hint![
        "they fit with ",
        Hint::joined(remedies, ", or with "),
    ])
}

/// On small or landscape paper, or in giant print, nobody could keep a quick reference to one page.
fn has_room_for_a_reference(paper: Paper, style: RulesStyle) -> bool {
    style.size.fits(RulesStyle::LEAST_LARGE) && Paper::LETTER.0.scale_to_fit(paper.0) > 0.97
}

/// rules.html, if the deck has rules and no error.
pub(super) fn web_page(project: &Project, report: &Report) -> Option<Output> {
    // An unknown icon is already reported at its line.
    if report.has_errors() {
        return None;
    }
    let rules = project.deck.rules.as_ref()?;
    let context = project.context();
    let icon = |name: &str| context.icon(name);
    let page = report.ok(html::encode(
        rules,
        &project.deck,
        &project.illustrations,
        &icon,
        project.cache.as_ref().map(|cache| &cache.screen_images),
    ))?;
    Some(
        Output::new(OutputKind::RulesPage, OutputContent::Text(page))
            .about("for phones and screen readers"),
    )
}
