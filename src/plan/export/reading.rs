//! Plans the rules and the quick reference in forms that a reader can restyle: Word and plain text.

use super::Exported;
use crate::base::diag::{Diagnostic, Report, Result, error, list};
use crate::compile::Project;
use crate::deck::RulesDocument;
use crate::export::{docx, text};
use crate::markup::{self, BlockKind, Inline};
use crate::plan::{Output, OutputContent, OutputKind, RulesText};
use crate::source::Paper;

/// A Word document of each text.
pub fn word(project: &Project, paper: Paper, report: &Report) -> Result<Exported> {
    let context = project.context();
    let mut outputs = Vec::new();
    for (text, document) in texts(project, report)? {
        let file = docx::encode(docx::DocxSource {
            document,
            facts: &facts(project, text),
            language: &project.deck.language,
            page: paper.0,
            illustrations: &project.illustrations,
            icon: &|name| context.icon(name),
        })?;
        outputs.push(Output::new(
            OutputKind::Word(text),
            OutputContent::Bytes(file),
        ));
    }
    Ok(exported(outputs, "Change the styles to change the look."))
}

/// A plain text file of each text.
pub fn plain(project: &Project, report: &Report) -> Result<Exported> {
    let mut outputs = Vec::new();
    for (text, document) in texts(project, report)? {
        let facts = facts(project, text);
        let file = text::encode(document, &facts, &project.deck, &project.illustrations);
        outputs.push(Output::new(
            OutputKind::PlainText(text),
            OutputContent::Text(file),
        ));
    }
    Ok(exported(outputs, "UTF-8, with a line for each paragraph."))
}

/// Players, age and playing time, which a quick reference does without.
fn facts(project: &Project, text: RulesText) -> String {
    match &project.deck.theme {
        Some(theme) if text == RulesText::Rules => theme.facts.join(", "),
        _ => String::new(),
    }
}

/// The error for a deck that has no rules to export.
pub fn no_rules(project: &Project) -> Diagnostic {
    error!(MissingValue, "the deck has no rules")
        .at(&project.deck.name_span)
        .hint("write them in rules.md, and add rules = \"rules.md\" at the top of the deck file")
}

/// The texts that the deck has, with their icons and the cards that they show checked.
fn texts<'a>(project: &'a Project, report: &Report) -> Result<Vec<(RulesText, &'a RulesDocument)>> {
    project.report_shown_cards(report);
    let texts = Vec::from_iter(RulesText::all(&project.deck));
    for (_, document) in &texts {
        check_icons(document, project)?;
    }
    if texts.is_empty() {
        return Err(no_rules(project));
    }
    Ok(texts)
}

/// Refuses the first unknown icon, at its line.
fn check_icons(document: &RulesDocument, project: &Project) -> Result<()> {
    let context = project.context();
    let mut first_fault = None;
    markup::walk(&mut document.blocks.clone(), &mut |block| {
        let (BlockKind::Heading(_, words) | BlockKind::Paragraph(words) | BlockKind::Code(words)) =
            &block.kind
        else {
            return;
        };
        for inline in words {
            if let Inline::Icon(name) = inline
                && let Err(fault) = context.icon(name)
            {
                first_fault.get_or_insert(fault.at(&block.span));
            }
        }
    });
    first_fault.map_or(Ok(()), Err)
}

fn exported(outputs: Vec<Output>, remark: &str) -> Exported {
    let names = list(outputs.iter().map(|output| output.kind.file_name()));
    Exported::new(outputs, format!("{names}. {remark}"))
}
