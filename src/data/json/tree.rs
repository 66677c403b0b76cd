//! JSON as a tree in which every key and value keeps its place and its spelling.
//!
//! The text is read twice. serde_json checks the syntax, and a walk over the sound text then keeps
//! each value as a slice of it.

use serde::de::{DeserializeOwned, IgnoredAny};

use crate::base::diag::{Diagnostic, Result, Span, error};
use crate::base::limits;
use crate::data::grid::too_large;
use crate::data::row::{LineAndColumn, Locator};
use crate::source::{PrintableList, Value, is_printable, plain_line_ends, text_of};

/// A value.
#[derive(Clone)]
pub struct Json<'a> {
    /// What stands for it in a message: in JSON, its slice of the file.
    pub written: &'a str,
    pub place: LineAndColumn,
    pub kind: JsonKind<'a>,
}

/// What a value holds.
#[derive(Clone)]
pub enum JsonKind<'a> {
    Text(String),
    /// A number, `true`, `false` or `null`.
    Literal(Value),
    List(Vec<Json<'a>>),
    Object(Vec<JsonMember<'a>>),
}

/// One key of an object.
#[derive(Clone)]
pub struct JsonMember<'a> {
    pub key: String,
    /// Where the key is.
    pub place: LineAndColumn,
    pub value: Json<'a>,
}

impl<'a> Json<'a> {
    /// Its items, if it is a list.
    pub fn items(&self) -> Option<&[Self]> {
        match &self.kind {
            JsonKind::List(items) => Some(items),
            _ => None,
        }
    }

    /// Its members, if it is an object.
    pub fn members(&self) -> Option<&[JsonMember<'a>]> {
        match &self.kind {
            JsonKind::Object(members) => Some(members),
            _ => None,
        }
    }

    /// Whether it is neither a list nor an object.
    pub fn is_scalar(&self) -> bool {
        matches!(self.kind, JsonKind::Text(_) | JsonKind::Literal(_))
    }

    /// Whether it is text with nothing in it, as a YAML key with no value has.
    pub fn is_blank(&self) -> bool {
        matches!(&self.kind, JsonKind::Text(text) if text.is_empty())
    }

    /// The value as templates take it.
    pub fn to_value(&self) -> Value {
        match &self.kind {
            JsonKind::Text(text) => plain_line_ends(text).into(),
            JsonKind::Literal(value) => value.clone(),
            JsonKind::List(items) => match Vec::from_iter(items.iter().map(Self::to_value)) {
                values if values.iter().all(is_printable) => {
                    Value::from_object(PrintableList(values))
                }
                values => values.into(),
            },
            JsonKind::Object(members) => {
                Value::from_pairs(members.iter().map(|it| (&*it.key, it.value.to_value())))
            }
        }
    }
}

/// `null` is "", and a number that would print otherwise than it is written stays text.
pub fn literal_value(written: &str) -> Value {
    if written == "null" {
        return "".into();
    }
    let flag = written.parse::<bool>().map(Value::from);
    let value = flag
        .or_else(|_| written.parse::<i64>().map(Value::from))
        .or_else(|_| written.parse::<f64>().map(Value::from));
    let exact = value.ok().filter(|value| text_of(value) == written);
    exact.unwrap_or_else(|| written.into())
}

/// The first fault of syntax, if there is one.
pub fn syntax_fault(text: &str) -> Option<serde_json::Error> {
    let values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    values.filter_map(std::result::Result::err).next()
}

/// The values of a file: one, or in JSON Lines one for each line.
pub fn parse<'a>(text: &'a str, span: &Span) -> Result<Vec<Json<'a>>> {
    if let Some(fault) = syntax_fault(text) {
        let lines = text.split_inclusive('\n').take(fault.line() - 1);
        let offset = lines.map(str::len).sum::<usize>() + fault.column().saturating_sub(1);
        let rest = &text[text.floor_char_boundary(offset)..];
        return Err(invalid(&fault).at(&span.value(Locator::new(text).find(rest))));
    }
    let mut walker = JsonWalker {
        rest: text,
        locator: Locator::new(text),
        count: 0,
    };
    let mut values = Vec::new();
    while walker.has_more() {
        let value = walker.value(0);
        let place = || span.value(Locator::new(text).find(walker.rest));
        values.push(value.map_err(|fault| fault.at(&place()))?);
    }
    Ok(values)
}

/// The error for lists and objects that are over the limit on depth.
pub fn too_deep(language: &str) -> Diagnostic {
    let limit = limits::JSON_NESTING;
    let fault = error!(
        Limit,
        "the {language} is nested too deep: the limit is {limit}"
    );
    fault.hint("flatten it, or remove what the cards do not need")
}

fn invalid(fault: &serde_json::Error) -> Diagnostic {
    let message = fault.to_string();
    let message = message.split(" at line ").next().unwrap_or_default();
    let hint = if fault.is_eof() {
        "the file ends too soon: close every quote and bracket, or fetch it again"
    } else if fault.line() == 1 && message.starts_with("expected value") && fault.column() == 1 {
        "JSON starts with [ or { and has no comments: remove whatever is round the data, such as \
         `var cards =` and `;`"
    } else if message.contains("escape") || message.contains("control") {
        "inside quotes, write a line break as \\n, a tab as \\t and a backslash as \\\\"
    } else {
        "JSON has \"straight double quotes\" round keys and text, a comma between values but none \
         after the last, and no comments"
    };
    error!(Syntax, "invalid JSON: {message}").hint(hint)
}

/// Steps through JSON whose syntax is known to be sound.
struct JsonWalker<'a> {
    rest: &'a str,
    locator: Locator<'a>,
    count: usize,
}

impl<'a> JsonWalker<'a> {
    /// Moves to the next value, or else past the bracket that ends the values.
    fn has_more(&mut self) -> bool {
        self.rest = (self.rest).trim_start_matches([' ', '\t', '\n', '\r', ',', ':']);
        if let Some(after) = self.rest.strip_prefix([']', '}']) {
            self.rest = after;
            return false;
        }
        !self.rest.is_empty()
    }

    fn value(&mut self, depth: usize) -> Result<Json<'a>> {
        self.count += 1;
        if self.count > limits::CELLS {
            return Err(too_large());
        }
        let start = self.rest;
        let place = self.locator.find(start);
        let read = |rest: &str| &start[..start.len() - rest.len()];
        let kind = match start.as_bytes().first() {
            Some(b'[' | b'{') if depth >= limits::JSON_NESTING => return Err(too_deep("JSON")),
            Some(b'[') => JsonKind::List(self.items(depth + 1)?),
            Some(b'{') => JsonKind::Object(self.members(depth + 1)?),
            Some(b'"') => JsonKind::Text(self.scalar()?),
            _ => {
                self.scalar::<IgnoredAny>()?;
                JsonKind::Literal(literal_value(read(self.rest)))
            }
        };
        let written = read(self.rest);
        Ok(Json {
            written,
            place,
            kind,
        })
    }

    fn items(&mut self, depth: usize) -> Result<Vec<Json<'a>>> {
        self.rest = &self.rest[1..];
        let mut items = Vec::new();
        while self.has_more() {
            items.push(self.value(depth)?);
        }
        Ok(items)
    }

    fn members(&mut self, depth: usize) -> Result<Vec<JsonMember<'a>>> {
        self.rest = &self.rest[1..];
        let mut members = Vec::new();
        while self.has_more() {
            let place = self.locator.find(self.rest);
            let key = self.scalar()?;
            self.has_more();
            members.push(JsonMember {
                key,
                place,
                value: self.value(depth)?,
            });
        }
        Ok(members)
    }

    /// Reads a string or a literal. This can still fail, on half of a surrogate pair.
    fn scalar<T: DeserializeOwned + Default>(&mut self) -> Result<T> {
        let mut values = serde_json::Deserializer::from_str(self.rest).into_iter();
        let value = values.next().transpose().map_err(|fault| invalid(&fault))?;
        self.rest = &self.rest[values.byte_offset()..];
        Ok(value.unwrap_or_default())
    }
}
