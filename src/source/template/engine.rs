//! minijinja as we set it up: our filters, the bounds on its work, and its errors in our words.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use minijinja::{Environment, Error, ErrorKind, State, UndefinedBehavior, Value};

use super::{Template, comparisons};
use crate::base::color::Color;
use crate::base::diag::{Diagnostic, Span, error};
use crate::base::limits;
use crate::markup::{Markup, spelled_out};
use crate::source::{Parse, Scope, paragraphs_of, text_of};

/// minijinja's own functions. Only a template that calls one is given it, since `range` is a
/// likely name for a field.
pub static FUNCTIONS: LazyLock<BTreeMap<String, Value>> = LazyLock::new(|| {
    let env = Environment::new();
    env.globals()
        .map(|(name, function)| (name.to_owned(), function))
        .collect()
});

pub static ENVIRONMENT: LazyLock<Environment<'static>> = LazyLock::new(environment);

fn environment() -> Environment<'static> {
    let mut env = Environment::new();
    for name in FUNCTIONS.keys() {
        env.remove_global(name);
    }
    // `{% if text %}` may ask about a field that only some cards have; printing one is an error.
    env.set_undefined_behavior(UndefinedBehavior::SemiStrict);
    env.set_fuel(Some(limits::VALUE_FUEL));
    env.set_recursion_limit(100);
    env.set_debug(false);
    env.set_formatter(|out, state, value| {
        let listed = paragraphs_of(value).filter(|_| state.lookup(Scope::RICH).is_some());
        Ok(out.write_str(&listed.map_or_else(|| text_of(value), Into::into))?)
    });
    env.add_filter("string", |value: &Value| text_of(value).into_owned());
    env.add_filter("words", super::words);
    env.add_filter("plain", |value: &Value| {
        spelled_out(&Markup::default().parse(&text_of(value)))
    });
    env.add_filter("tint", tint);
    env.add_filter("shade", shade);
    env.add_filter("ink", ink);
    env.add_filter("readable", readable);
    env.add_filter("translated", translated);
    comparisons::register(&mut env);
    env
}

/// Whether the value is the undefined one that `'x' if flag` gives when the flag is off. Unlike a
/// missing name it is no error, and minijinja tells the two apart only by printing them.
pub fn prints_as_nothing(value: &Value) -> bool {
    static PRINT: LazyLock<minijinja::Template> = LazyLock::new(|| {
        let template = ENVIRONMENT.template_from_str("{{ value }}");
        template.expect("the template is well formed")
    });
    let scope = || Value::from_pairs([("value", value.clone())]);
    value.is_undefined() && PRINT.render(scope()).is_ok()
}

/// The value as the scope's [`Scope::TRANSLATOR`] words it, if there is one.
fn translated(state: &mut State, value: Value) -> Result<Value, Error> {
    match state.lookup(Scope::TRANSLATOR) {
        Some(translator) => translator.call(state, &[value]),
        None => Ok(value),
    }
}

fn color(value: &Value) -> Result<Color, Error> {
    Color::parse(value).map_err(|fault| Error::new(ErrorKind::InvalidOperation, fault.message))
}

fn tint(value: &Value, share: f32) -> Result<String, Error> {
    Ok(color(value)?.mix(Color::WHITE, share).to_string())
}

fn shade(value: &Value, share: f32) -> Result<String, Error> {
    Ok(color(value)?.mix(Color::BLACK, share).to_string())
}

fn ink(value: &Value) -> Result<String, Error> {
    Ok(color(value)?.ink().to_string())
}

fn readable(value: &Value, ratio: Option<f32>) -> Result<String, Error> {
    Ok(color(value)?.darkened_to(ratio.unwrap_or(4.5)).to_string())
}

/// The error for a tag that is over the limit.
pub fn tag_too_long() -> Diagnostic {
    let limit = limits::TAG_BYTES;
    error!(Limit, "a template's tag is over the limit of {limit} bytes")
        .hint("close it, or move its data to [vars]")
}

/// The compiler recurses once for each operator of a tag, and for each `elif`, so too many would
/// overflow the stack. `place` gives the place of an offset in the text.
pub fn check_tags(text: &str, place: impl Fn(usize) -> Span) -> Result<(), Diagnostic> {
    let mut at = 0;
    let mut branches = 0;
    for (piece, is_tag) in Template::pieces(text) {
        if is_tag && piece.len() > limits::TAG_BYTES {
            return Err(tag_too_long().at(&place(at)));
        }
        branches += usize::from(is_tag && piece.contains("elif"));
        let limit = limits::BRANCHES;
        if branches > limit {
            let fault = error!(Limit, "the template has over {limit} `elif` tags").at(&place(at));
            return Err(fault.hint("look values up in a table in [vars]"));
        }
        at += piece.len();
    }
    Ok(())
}

/// The error for a template that does too much.
pub fn runaway() -> Diagnostic {
    error!(Limit, "runaway template: it goes over the limit on work")
        .hint("make its loops and repeats smaller")
        .runaway()
}

/// The error for an undefined value. `subject` is the name or the piece of the template at
/// fault, or "" if that is not known.
pub fn undefined(subject: &str) -> Diagnostic {
    let subject = match subject {
        "" => "a value".to_owned(),
        _ => format!("`{subject}`"),
    };
    error!(
        Template,
        "a template uses {subject}, which is undefined here"
    )
    .hint("check its spelling, give it a value, or allow for its absence with `| default(\"\")`")
}

/// The engine's error in our words. `subject` is as for [`undefined`].
pub fn explain(fault: &Error, subject: &str) -> Diagnostic {
    let detail = fault
        .detail()
        .map_or_else(|| fault.kind().to_string(), str::to_owned);
    match fault.kind() {
        ErrorKind::UndefinedError => undefined(subject),
        ErrorKind::OutOfFuel => runaway(),
        _ if detail.contains("too large") || detail.contains("recursion") => runaway(),
        _ if is_open_comment(fault) => {
            let hint = "end it with #}, or write {{ '{#' }}; a heading needs no {#id}, since its \
                        words are its id";
            let detail = "a `{#` starts a comment that never ends";
            error!(Template, "bad template: {detail}").hint(hint)
        }
        ErrorKind::SyntaxError => error!(Template, "bad template: {detail}")
            .hint("close each {{ with }} and each {% with %}; for literal braces write {{ '{{' }}"),
        _ => error!(Template, "a template failed: {detail}")
            .hint("check the names, filters and values that it uses"),
    }
}

/// Whether the error is for a `{#` that is never closed. minijinja has no kind for that.
pub fn is_open_comment(fault: &Error) -> bool {
    fault
        .detail()
        .is_some_and(|it| it.contains("end of comment"))
}
