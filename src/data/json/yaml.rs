//! YAML, read into the tree that JSON is. A value keeps its spelling, so `no` and `1.50` stay so.

use rustc_hash::{FxHashMap, FxHashSet};
use saphyr_parser::{Event, Marker, Parser, ScalarStyle, ScanError, StrInput};

use super::tree::{Json, JsonKind, JsonMember, literal_value, too_deep};
use crate::base::diag::{Diagnostic, Result, Span, error};
use crate::base::limits;
use crate::data::grid::too_large;
use crate::data::row::LineAndColumn;

/// The documents of a file, apart from empty ones.
pub fn parse(text: &str, span: &Span) -> Result<Vec<Json<'static>>> {
    let mut reader = YamlReader {
        parser: Parser::new_from_str(text),
        span,
        place: (1, 1),
        anchors: FxHashMap::default(),
        count: 0,
        copied: TreeSize::default(),
    };
    let documents = reader.documents();
    documents.map_err(|fault| fault.at(&span.value(reader.place)))
}

/// What a copy of a value costs.
#[derive(Default)]
struct TreeSize {
    values: usize,
    bytes: u64,
}

impl TreeSize {
    /// Adds a value, and returns the depth of its lists and mappings.
    fn add(&mut self, value: &Json) -> usize {
        self.values += 1;
        let mut depth = 0;
        match &value.kind {
            JsonKind::Text(text) => self.bytes += text.len() as u64,
            JsonKind::Literal(_) => {}
            JsonKind::List(items) => {
                for item in items {
                    depth = depth.max(self.add(item) + 1);
                }
            }
            JsonKind::Object(members) => {
                for member in members {
                    self.bytes += member.key.len() as u64;
                    depth = depth.max(self.add(&member.value) + 1);
                }
            }
        }
        depth
    }

    /// Counts a copy that is to stand at `depth`. Copies of copies can make a few lines any size.
    fn admit(&mut self, value: &Json, depth: usize) -> Result<()> {
        if depth + self.add(value) > limits::JSON_NESTING {
            return Err(too_deep("YAML"));
        }
        if self.values > limits::YAML_COPIES || self.bytes > limits::SOURCE_BYTES {
            let fault = error!(
                Limit,
                "the YAML's aliases copy too much: the limit is 1,000,000 values and 64 MB of text"
            );
            return Err(fault.hint("use fewer aliases of values that hold aliases themselves"));
        }
        Ok(())
    }
}

struct YamlReader<'a> {
    parser: Parser<'a, StrInput<'a>>,
    span: &'a Span,
    /// Where the last event starts.
    place: LineAndColumn,
    anchors: FxHashMap<usize, Json<'static>>,
    count: usize,
    copied: TreeSize,
}

impl<'a> YamlReader<'a> {
    fn documents(&mut self) -> Result<Vec<Json<'static>>> {
        let mut documents = Vec::new();
        loop {
            match self.next_event()? {
                Event::StreamEnd => return Ok(documents),
                Event::DocumentStart(_) => {
                    let document = self.value(0)?;
                    let is_empty =
                        |it: &Json| matches!(&it.kind, JsonKind::Text(it) if it.is_empty());
                    documents.extend(document.filter(|it| !is_empty(it)));
                }
                _ => {}
            }
        }
    }

    fn next_event(&mut self) -> Result<Event<'a>> {
        let Some(next) = self.parser.next_event() else {
            return Ok(Event::StreamEnd);
        };
        let (event, span) = next.map_err(|fault| invalid(&fault, self.span))?;
        self.place = place_of(&span.start);
        Ok(event)
    }

    /// The next value, or `None` at the end of a list or a mapping.
    fn value(&mut self, depth: usize) -> Result<Option<Json<'static>>> {
        let event = self.next_event()?;
        let place = self.place;
        let (kind, anchor) = match event {
            Event::Alias(anchor) => return self.alias(anchor, depth).map(Some),
            Event::Scalar(text, style, anchor, _) => (scalar(&text, style), anchor),
            Event::SequenceStart(..) | Event::MappingStart(..) if depth >= limits::JSON_NESTING => {
                return Err(too_deep("YAML"));
            }
            Event::SequenceStart(anchor, _) => (JsonKind::List(self.items(depth + 1)?), anchor),
            Event::MappingStart(anchor, _) => (JsonKind::Object(self.members(depth + 1)?), anchor),
            _ => return Ok(None),
        };
        self.count += 1;
        if self.count > limits::CELLS {
            return Err(too_large());
        }
        let written = "…";
        let value = Json {
            written,
            place,
            kind,
        };
        // The parser numbers anchors from 1.
        if anchor > 0 {
            self.copied.admit(&value, 0)?;
            self.anchors.insert(anchor, value.clone());
        }
        Ok(Some(value))
    }

    fn alias(&mut self, anchor: usize, depth: usize) -> Result<Json<'static>> {
        let Some(value) = self.anchors.get(&anchor) else {
            let fault = error!(Cycle, "this alias is inside the value that it stands for");
            return Err(fault.hint("remove it, or move it out of that value"));
        };
        self.copied.admit(value, depth)?;
        Ok(Json {
            place: self.place,
            ..value.clone()
        })
    }

    fn items(&mut self, depth: usize) -> Result<Vec<Json<'static>>> {
        std::iter::from_fn(|| self.value(depth).transpose()).collect()
    }

    /// A mapping's own members, and then those that `<<` merges into it.
    fn members(&mut self, depth: usize) -> Result<Vec<JsonMember<'static>>> {
        let mut members = Vec::new();
        let mut merged = Vec::new();
        while let Some(key) = self.value(depth)? {
            let (place, key) = (key.place, self.key_text(&key)?);
            match self.value(depth)? {
                Some(value) if key == "<<" => merged.extend(members_to_merge(value)?),
                Some(value) => members.push(JsonMember { key, place, value }),
                None => break,
            }
        }
        if !merged.is_empty() {
            let mut keys = FxHashSet::from_iter(members.iter().map(|it| it.key.clone()));
            members.extend(merged.into_iter().filter(|it| keys.insert(it.key.clone())));
        }
        Ok(members)
    }

    fn key_text(&self, key: &Json) -> Result<String> {
        match &key.kind {
            // Ruby writes the key `name` as `:name`.
            JsonKind::Text(text) => Ok(text.strip_prefix(':').unwrap_or(text).to_owned()),
            JsonKind::Literal(value) => Ok(crate::source::text_of(value).into_owned()),
            _ => {
                let fault = error!(Syntax, "a key is a list or a mapping, and not a name");
                let hint = "put \"quotes\" round text that starts with { or [";
                Err(fault.at(&self.span.value(key.place)).hint(hint))
            }
        }
    }
}

/// The members of a mapping, or of each in a list of them.
fn members_to_merge(value: Json<'static>) -> Result<Vec<JsonMember<'static>>> {
    match value.kind {
        JsonKind::Object(members) => Ok(members),
        JsonKind::List(items) => {
            let mut members = Vec::new();
            for item in items {
                members.extend(members_to_merge(item)?);
            }
            Ok(members)
        }
        _ => {
            let fault = error!(InvalidValue, "`<<` is given something that has no keys");
            Err(fault.hint("give it the alias of a mapping, as in <<: *creature"))
        }
    }
}

fn scalar(text: &str, style: ScalarStyle) -> JsonKind<'static> {
    match style {
        ScalarStyle::Plain if ["~", "null"].contains(&text) => JsonKind::Text(String::new()),
        ScalarStyle::Plain => match literal_value(text) {
            value if value.as_str().is_none() => JsonKind::Literal(value),
            _ => JsonKind::Text(text.to_owned()),
        },
        ScalarStyle::Literal | ScalarStyle::Folded => JsonKind::Text(text.trim_end().to_owned()),
        _ => JsonKind::Text(text.to_owned()),
    }
}

fn place_of(marker: &Marker) -> LineAndColumn {
    (marker.line(), marker.col() + 1)
}

fn invalid(fault: &ScanError, span: &Span) -> Diagnostic {
    let hint = "indent with spaces, and line up the keys of a card. Put \"quotes\" round text that \
                has `: ` in it or starts with a mark such as * { [ or &. A comment starts with #";
    let invalid = error!(Syntax, "invalid YAML: {}", fault.info());
    invalid.at(&span.value(place_of(fault.marker()))).hint(hint)
}
