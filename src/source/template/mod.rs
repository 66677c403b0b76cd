//! Templates: minijinja with undefined names as errors and a bound on the work each may do.

mod comparisons;
mod document;
mod engine;
mod names;
mod output;
mod rewrite;
mod scope;
mod words;

use std::collections::BTreeSet;

pub use minijinja::Value;
use minijinja::machinery::parse_expr;
use minijinja::{Environment, Expression};
pub use output::PrintedParts;
pub use scope::Scope;
pub use words::words;

use crate::base::diag::{Diagnostic, Result, Span, did_you_mean, error};
use crate::base::limits;
use engine::{ENVIRONMENT, FUNCTIONS, check_tags, explain, prints_as_nothing};
use names::UsedNames;

/// A compiled template for one value.
pub struct Template {
    body: Compiled,
    names: UsedNames,
    /// The names that it takes from its scope, and the fields that it reaches through `card`.
    pub reads: BTreeSet<String>,
    pub span: Span,
}

enum Compiled {
    /// `{{ name }}`, the commonest template, needs no engine.
    Name(String),
    /// A lone `{{ ... }}` keeps the type of its value.
    Expression(Box<Expression<'static, 'static>>),
    Text(Box<Environment<'static>>),
}

impl Template {
    /// Whether the text has tags, and so is a template.
    pub fn is_in(text: &str) -> bool {
        text.contains("{{") || text.contains("{%")
    }

    /// A template cut into plain text and tags, each with whether it is a tag.
    pub fn pieces(mut rest: &str) -> impl Iterator<Item = (&str, bool)> {
        std::iter::from_fn(move || {
            let is_tag = starts_tag(rest);
            let piece;
            (piece, rest) = rest.split_at(first_piece_end(rest).unwrap_or(rest.len()));
            (!piece.is_empty()).then_some((piece, is_tag))
        })
    }

    /// Compiles text with tags in it.
    pub fn new(text: &str, span: &Span) -> Result<Self> {
        if let Some(inner) = lone_expression(text) {
            return Self::expression(inner, span);
        }
        check_tags(text, |_| span.clone())?;
        let refuse = |fault| explain(&fault, "").at(span).suspecting_spaces(text);
        let mut env = ENVIRONMENT.clone();
        env.add_template_owned("", comparisons::rewrite(text).text)
            .map_err(refuse)?;
        let names = UsedNames::of(&env.get_template("").map_err(refuse)?);
        Ok(Self::assemble(Compiled::Text(Box::new(env)), names, span))
    }

    /// A bare expression, as in `if = "rank > 3"`.
    pub fn expression(text: &str, span: &Span) -> Result<Self> {
        let text = text.trim();
        if text.len() > limits::TAG_BYTES {
            return Err(engine::tag_too_long().at(span));
        }
        let refuse = |fault| explain(&fault, "").at(span).suspecting_spaces(text);
        parse_expr(text).map_err(refuse)?;
        // Only a template shows its instructions.
        let tag = comparisons::rewrite(&format!("{{{{ {text} }}}}")).text;
        let names = UsedNames::of(&ENVIRONMENT.template_from_str(&tag).map_err(refuse)?);
        let body = if names.values.contains(text) {
            Compiled::Name(text.to_owned())
        } else {
            let inner = tag["{{".len()..tag.len() - "}}".len()].to_owned();
            let compiled = ENVIRONMENT.compile_expression_owned(inner);
            Compiled::Expression(Box::new(compiled.map_err(refuse)?))
        };
        Ok(Self::assemble(body, names, span))
    }

    fn assemble(body: Compiled, mut names: UsedNames, span: &Span) -> Self {
        names.functions.retain(|name| FUNCTIONS.contains_key(name));
        let mut reads = names.values.clone();
        for (table, keys) in &names.tables {
            reads.insert(table.clone());
            if table == Scope::CARD {
                reads.extend(keys.iter().cloned());
            }
        }
        Self {
            body,
            names,
            reads,
            span: span.clone(),
        }
    }

    /// Every name on which the value can depend: those that are read, and those also set inside.
    pub fn lookups(&self) -> impl Iterator<Item = &String> {
        self.reads.iter().chain(&self.names.locals)
    }

    /// Whether the template takes this name's value directly, and not by way of `card`.
    pub fn reads_bare(&self, name: &str) -> bool {
        self.names.values.contains(name)
    }

    /// The name in a template that is only `{{ name }}`.
    pub fn lone_name(&self) -> Option<&str> {
        match &self.body {
            Compiled::Name(name) => Some(name),
            _ => None,
        }
    }

    /// Whether the template asks a table for this key, or takes the whole table.
    pub fn may_read(&self, table: &str, key: &str) -> bool {
        let keys = self.names.tables.get(table);
        self.reads_bare(table) || keys.is_some_and(|keys| keys.contains(key))
    }

    /// An error for each name that the template reads and that is not among `known`.
    pub fn unknown_names(&self, known: &BTreeSet<String>) -> Vec<Diagnostic> {
        let is_unknown = |name: &&String| {
            // If a field is called `card`, the keys of `card` may be that field's own.
            let may_be_key = *name == Scope::NUMBER || known.contains(Scope::CARD);
            let is_card_lookup = *name == Scope::CARD || may_be_key && self.is_card_key(name);
            let is_excused = self.names.is_guarded || is_card_lookup && !self.reads_bare(name);
            !is_excused && !known.contains(*name)
        };
        let fault = |name: &String| {
            let unknown = error!(UnknownName, "unknown field `{name}` in a template");
            let unknown = unknown.at(&self.span);
            if name == Scope::CARD {
                return unknown.hint(
                    "write the field's name out, as in card.wood or card['wood']; to go through \
                     several, list their values: repeat = \"[wood, metal]\"",
                );
            }
            let candidates = known.iter().filter(|known| can_be_typed(known));
            unknown.hint(did_you_mean(name, candidates))
        };
        self.reads.iter().filter(is_unknown).map(fault).collect()
    }

    fn is_card_key(&self, name: &str) -> bool {
        let keys = self.names.tables.get(Scope::CARD);
        keys.is_some_and(|keys| keys.contains(name))
    }

    /// The value of a condition, which may be undefined.
    pub fn test(&self, scope: &Value) -> Result<Value> {
        let result = match &self.body {
            Compiled::Name(name) => scope.get_attr(name),
            Compiled::Expression(expression) => expression.eval(self.unshadowed(scope)),
            Compiled::Text(env) => env
                .get_template("")
                .and_then(|template| template.render(self.unshadowed(scope)))
                .map(Value::from),
        };
        result.map_err(|fault| explain(&fault, self.first_missing(scope)).at(&self.span))
    }

    /// The value, which must be defined and of a sane size.
    pub fn eval(&self, scope: &Value) -> Result<Value> {
        let value = self.test(scope)?;
        if value.len().unwrap_or(0) > limits::SOURCE_BYTES as usize / 64 {
            return Err(engine::runaway().at(&self.span));
        }
        if !value.is_undefined() {
            return Ok(value);
        }
        if matches!(self.body, Compiled::Expression(_)) && prints_as_nothing(&value) {
            return Ok("".into());
        }
        Err(engine::undefined(self.first_missing(scope)).at(&self.span))
    }

    /// The scope with the tables and functions that the template uses in front of any fields of
    /// the same names.
    fn unshadowed(&self, scope: &Value) -> Value {
        let mut front = Vec::new();
        for name in self.names.tables.keys() {
            if let Some(table) = Scope::table(scope, name) {
                front.push((name.as_str().into(), table));
            }
        }
        for name in self.names.functions.difference(&self.names.values) {
            front.push((name.as_str().into(), FUNCTIONS[name].clone()));
        }
        if front.is_empty() {
            scope.clone()
        } else {
            Scope::value(front, scope)
        }
    }

    /// The first name that the template reads and that the scope lacks, or "".
    fn first_missing(&self, scope: &Value) -> &str {
        let scope = self.unshadowed(scope);
        let is_absent =
            |name: &&String| scope.get_attr(name).is_ok_and(|value| value.is_undefined());
        self.reads.iter().find(is_absent).map_or("", String::as_str)
    }
}

fn starts_tag(text: &str) -> bool {
    text.starts_with("{{") || text.starts_with("{%")
}

/// Where the tag that starts the text ends, or else where the first tag starts.
fn first_piece_end(text: &str) -> Option<usize> {
    if starts_tag(text) {
        let close = if text.starts_with("{{") { "}}" } else { "%}" };
        return Some(text.find(close)? + close.len());
    }
    let mut braces = text.match_indices('{').map(|(at, _)| at);
    braces.find(|&at| starts_tag(&text[at..]))
}

/// What is inside a text that is one `{{ ... }}` and nothing else.
fn lone_expression(text: &str) -> Option<&str> {
    let inner = text.strip_prefix("{{")?.strip_suffix("}}")?;
    let controls_spaces = inner.starts_with(['-', '+']) || inner.ends_with(['-', '+']);
    (!inner.contains("}}") && !controls_spaces).then_some(inner)
}

/// Whether a template can name this field. `cost_(gp)` would be read as a call, `2nd` as a number.
fn can_be_typed(name: &str) -> bool {
    !name.starts_with(char::is_numeric) && name.chars().all(|c| c.is_alphanumeric() || c == '_')
}
