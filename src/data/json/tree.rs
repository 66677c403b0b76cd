//! JSON as a tree in which every key and value keeps its text, and so its place and its spelling.

use serde::de::{DeserializeOwned, IgnoredAny};

use crate::base::diag::{Diagnostic, Result, Span, error};
use crate::base::limits;
use crate::data::grid::too_large;
use crate::data::row::Locator;

/// A value.
pub struct Json<'a> {
    /// A slice of the file.
    pub written: &'a str,
    pub shape: Shape<'a>,
}

/// What a value holds.
pub enum Shape<'a> {
    Text(String),
    /// A number, `true`, `false` or `null`.
    Word,
    List(Vec<Json<'a>>),
    Object(Vec<Member<'a>>),
}

/// One key of an object.
pub struct Member<'a> {
    pub key: String,
    /// The key as a slice of the file.
    pub written: &'a str,
    pub value: Json<'a>,
}

impl<'a> Json<'a> {
    /// Its items, if it is a list.
    pub fn items(&self) -> Option<&[Self]> {
        match &self.shape {
            Shape::List(items) => Some(items),
            _ => None,
        }
    }

    /// Its members, if it is an object.
    pub fn members(&self) -> Option<&[Member<'a>]> {
        match &self.shape {
            Shape::Object(members) => Some(members),
            _ => None,
        }
    }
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
    let mut walker = Walker {
        rest: text,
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
struct Walker<'a> {
    rest: &'a str,
    count: usize,
}

impl<'a> Walker<'a> {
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
        let shape = match start.as_bytes().first() {
            Some(b'[' | b'{') if depth >= limits::JSON_NESTING => {
                let limit = limits::JSON_NESTING;
                let fault = error!(Limit, "the JSON is nested too deep: the limit is {limit}");
                return Err(fault.hint("flatten it, or remove what the cards do not need"));
            }
            Some(b'[') => Shape::List(self.items(depth + 1)?),
            Some(b'{') => Shape::Object(self.members(depth + 1)?),
            Some(b'"') => Shape::Text(self.scalar()?),
            _ => self.scalar().map(|IgnoredAny| Shape::Word)?,
        };
        let written = &start[..start.len() - self.rest.len()];
        Ok(Json { written, shape })
    }

    fn items(&mut self, depth: usize) -> Result<Vec<Json<'a>>> {
        self.rest = &self.rest[1..];
        let mut items = Vec::new();
        while self.has_more() {
            items.push(self.value(depth)?);
        }
        Ok(items)
    }

    fn members(&mut self, depth: usize) -> Result<Vec<Member<'a>>> {
        self.rest = &self.rest[1..];
        let mut members = Vec::new();
        while self.has_more() {
            let written = self.rest;
            let key = self.scalar()?;
            self.has_more();
            members.push(Member {
                key,
                written,
                value: self.value(depth)?,
            });
        }
        Ok(members)
    }

    /// Half of a surrogate pair is the one fault that is still found here.
    fn scalar<T: DeserializeOwned + Default>(&mut self) -> Result<T> {
        let mut values = serde_json::Deserializer::from_str(self.rest).into_iter();
        let value = values.next().transpose().map_err(|fault| invalid(&fault))?;
        self.rest = &self.rest[values.byte_offset()..];
        Ok(value.unwrap_or_default())
    }
}
