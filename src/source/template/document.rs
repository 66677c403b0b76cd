//! A whole file as a template, whose output can be traced back to its lines.

use std::ops::Range;
use std::sync::Arc;

use minijinja::syntax::SyntaxConfig;
use minijinja::value::ValueKind;
use minijinja::{Environment, Error, OutputSpanKind};

use super::engine::{ENVIRONMENT, FUNCTIONS, check_tags, explain};
use super::names::Names;
use super::rewrite::Runnable;
use super::{Template, Value};
use crate::base::diag::{Diagnostic, Result, Source, Span, did_you_mean, error};
use crate::base::limits;
use crate::markup::Markup;
use crate::source::{paragraphs_of, text_of};

impl Template {
    /// Runs a rules file. Inserted text is escaped, so a card's words cannot change the Markdown.
    pub fn render_document(
        source: &Arc<Source>,
        mut names: Vec<(Arc<str>, Value)>,
        markup: &Markup,
    ) -> Result<Rendered> {
        for (name, function) in &*FUNCTIONS {
            names.push((name.as_str().into(), function.clone()));
        }
        let env = markdown_environment(markup.clone());
        check_tags(&source.text, |at| Span::bytes(source, at..at + 2))?;
        let runnable = Runnable::new(&source.text);
        let explain = |fault: Error| locate(&fault, &runnable, source);
        let template = env.template_from_str(runnable.text()).map_err(explain)?;
        let used = Names::of(&template);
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
            let megabytes = limits::RULES_BYTES >> 20;
            let too_long = error!(
                Limit,
                "the rules are over the limit of {megabytes} MB of text"
            );
            let hint = "shorten them, or look for a runaway loop";
            return Err(too_long.at(&Span::bytes(source, 0..0)).hint(hint));
        }
        let origins = spans.iter().map(|span| Origin {
            start: span.output_range().start,
            source: runnable.original(span.source_range()),
            is_copy: span.kind() == OutputSpanKind::Raw,
        });
        Ok(Rendered {
            text,
            origins: origins.collect(),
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

/// The engine's error, at its place in the file.
fn locate(fault: &Error, runnable: &Runnable, source: &Arc<Source>) -> Diagnostic {
    let mut place = fault.range().map(|range| runnable.original(range));
    let subject = place.clone().and_then(|range| source.text.get(range));
    // The engine notices an open comment only at the end of the file.
    if fault
        .detail()
        .is_some_and(|detail| detail.contains("end of comment"))
        && let Some(at) = source.text.rfind("{#")
    {
        place = Some(at..at + 2);
    }
    explain(fault, subject.unwrap_or("")).at(&Span::bytes(source, place.unwrap_or(0..0)))
}

/// Refuses a name that is not `known`, at its first use inside a tag.
fn check_name(name: &str, known: &[&str], source: &Arc<Source>) -> Result<()> {
    if known.contains(&name) {
        return Ok(());
    }
    let text = &source.text;
    let is_in_tag = |at: &usize| text[..*at].rfind('{') > text[..*at].rfind('}');
    let mut uses = text.match_indices(name).map(|(at, _)| at);
    let at = uses.find(is_in_tag).unwrap_or(0);
    let unknown = error!(UnknownName, "unknown name `{name}` in a template");
    Err(unknown
        .at(&Span::bytes(source, at..at + name.len()))
        .hint(did_you_mean(name, known)))
}

/// A template's output, which can be traced back to the lines that wrote it.
pub struct Rendered {
    pub text: String,
    origins: Vec<Origin>,
    source: Arc<Source>,
}

/// Where one piece of the output came from.
struct Origin {
    /// Its first byte in the output.
    start: usize,
    source: Range<usize>,
    /// Whether it is the source's own text, byte for byte, and not what a tag gave.
    is_copy: bool,
}

impl Rendered {
    /// The place in the file that wrote this range of the output.
    pub fn span(&self, output: Range<usize>) -> Span {
        let started = self
            .origins
            .partition_point(|origin| origin.start <= output.start);
        let range = match self.origins[..started].last() {
            Some(origin) if origin.is_copy => {
                let in_source = |at: usize| origin.source.start + at - origin.start;
                in_source(output.start)..in_source(output.end).min(origin.source.end)
            }
            Some(origin) => origin.source.clone(),
            None => 0..0,
        };
        Span::bytes(&self.source, range)
    }
}
