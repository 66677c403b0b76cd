//! A whole file as a template, whose output can be traced back to its lines.

use std::sync::Arc;

use minijinja::syntax::SyntaxConfig;
use minijinja::value::ValueKind;
use minijinja::{Environment, Error, OutputSpanKind};

use super::engine::{ENVIRONMENT, FUNCTIONS, check_tags, explain, is_open_comment};
use super::names::UsedNames;
use super::{PrintedParts, Template, Value, comparisons};
use crate::base::diag::{Result, SourceFile, Span, did_you_mean, error};
use crate::base::limits;
use crate::markup::Markup;
use crate::markup::rulebook::{Rendered, RenderedSegment};
use crate::source::{paragraphs_of, text_of};

impl Template {
    /// Runs a rules file. Inserted text is escaped, so a card's words cannot change the Markdown.
    pub fn render_document(
        source: &Arc<SourceFile>,
        mut names: Vec<(Arc<str>, Value)>,
        markup: &Markup,
    ) -> Result<Rendered> {
        for (name, function) in &*FUNCTIONS {
            names.push((name.as_str().into(), function.clone()));
        }
        check_tags(&source.text, |at| Span::bytes(source, at..at + 2))?;
        let translating = PrintedParts::of_text(&source.text).translating(&source.text);
        let runnable = comparisons::rewrite(&translating.text);
        let in_file = |range| translating.original(runnable.original(range));
        let explain = |fault: Error| {
            let mut place = fault.range().map_or(0..0, in_file);
            let subject = source.text.get(place.clone()).unwrap_or("");
            // The engine notices an open comment only at the end of the file.
            if let Some(at) = source.text.rfind("{#").filter(|_| is_open_comment(&fault)) {
                place = at..at + 2;
            }
            explain(&fault, subject).at(&Span::bytes(source, place))
        };
        let env = markdown_environment(markup.clone());
        let template = env.template_from_str(&runnable.text).map_err(explain)?;
        let used = UsedNames::of(&template);
        if !used.is_guarded {
            let known: Vec<&str> = names.iter().map(|(name, _)| &**name).collect();
            for name in used.all() {
                check_name(name, &known, source)?;
            }
        }

        let (text, spans) = template
            .render_with_spans(Value::from_pairs(names))
            .map_err(explain)?;
        if text.len() > limits::RULES_BYTES {
            let limit = limits::RULES_BYTES >> 20;
            let too_long = error!(Limit, "the rules are over the limit of {limit} MB of text");
            let hint = "shorten them, or look for a runaway loop";
            return Err(too_long.at(&Span::bytes(source, 0..0)).hint(hint));
        }
        let segments = spans.iter().map(|span| RenderedSegment {
            start: span.output_range().start,
            source: in_file(span.source_range()),
            is_copy: span.kind() == OutputSpanKind::Raw,
        });
        Ok(Rendered {
            text,
            segments: segments.collect(),
            source: source.clone(),
        })
    }
}

fn markdown_environment<'source>(markup: Markup) -> Environment<'source> {
    let mut env = ENVIRONMENT.clone();
    env.set_fuel(Some(limits::RULES_FUEL));
    let syntax = SyntaxConfig::builder()
        .trim_blocks(true)
        .lstrip_blocks(true)
        .build();
    env.set_syntax(syntax.unwrap_or_default());
    env.set_formatter(move |out, _, value| {
        let listed = paragraphs_of(value).filter(|_| markup.is_rich);
        let is_words = listed.is_some() || value.kind() == ValueKind::String;
        let mut text = listed.map_or_else(|| text_of(value), Into::into);
        if is_words && !value.is_safe() {
            text = markup.to_markdown(&text).into();
        }
        Ok(out.write_str(&text)?)
    });
    env
}

/// Refuses a name that is not `known`, at its first use inside a tag.
fn check_name(name: &str, known: &[&str], source: &Arc<SourceFile>) -> Result<()> {
    if known.contains(&name) {
        return Ok(());
    }
    let text = &source.text;
    let is_in_tag = |at: &usize| text[..*at].rfind('{') > text[..*at].rfind('}');
    let mut uses = text.match_indices(name).map(|(at, _)| at);
    let at = uses.find(is_in_tag).unwrap_or(0);
    let unknown = error!(UnknownName, "unknown name `{name}` in a template");
    let span = Span::bytes(source, at..at + name.len());
    Err(unknown.at(&span).hint(did_you_mean(name, known)))
}
