//! YAML, read into the tree that JSON is. A value keeps its spelling, so `no` and `1.50` stay so.

use rustc_hash::{FxHashMap, FxHashSet};
use saphyr_parser::{Event, Marker, Parser, ScalarStyle, StrInput, Tag};

use super::slips;
use super::tree::{Json, JsonKind, JsonMember, literal_value, too_deep};
use crate::base::diag::{Report, Result, Span, error, note};
use crate::base::limits;
use crate::data::grid::too_large;
use crate::data::row::LineAndColumn;

/// Keys for what other mappings merge. Their like with `_` or `.` in front leave no doubt.
const STENCILS: [&str; 4] = ["default", "defaults", "template", "templates"];

/// The documents of a file, apart from empty ones.
pub fn parse(text: &str, span: &Span, report: &Report) -> Result<Vec<Json<'static>>> {
    let text = &slips::without_banner(text);
    let mut reader = YamlReader {
        parser: Parser::new_from_str(text),
        text,
        span,
        report,
        place: (1, 1),
        end: (1, 1),
        hashes: slips::ends_before_hashes(text),
        has_tags: false,
        was_anchored: false,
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
    text: &'a str,
    span: &'a Span,
    report: &'a Report,
    /// Where the last event starts, and where it ends.
    place: LineAndColumn,
    end: LineAndColumn,
    hashes: FxHashSet<LineAndColumn>,
    /// Whether a tag has had its note.
    has_tags: bool,
    /// Whether the last value had an anchor.
    was_anchored: bool,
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
                Event::DocumentStart(_) => match self.value(0)? {
                    Some(document) if !document.is_scalar() => documents.push(document),
                    Some(words) if !words.is_blank() => {
                        let fault = error!(Syntax, "this is one piece of text, and not cards");
                        let hint = "start each card's line with `- `, or write `key: value` lines";
                        return Err(fault.at(&self.span.value(words.place)).hint(hint));
                    }
                    _ => {}
                },
                _ => {}
            }
        }
    }

    fn next_event(&mut self) -> Result<Event<'a>> {
        let Some(next) = self.parser.next_event() else {
            return Ok(Event::StreamEnd);
        };
        let (event, span) = next.map_err(|fault| slips::invalid(&fault, self.text, self.span))?;
        (self.place, self.end) = (place_of(&span.start), place_of(&span.end));
        Ok(event)
    }

    /// The next value, or `None` at the end of a list or a mapping.
    fn value(&mut self, depth: usize) -> Result<Option<Json<'static>>> {
        let (line, column) = self.end;
        let event = self.next_event()?;
        let place = self.place;
        let (kind, anchor) = match event {
            Event::Alias(anchor) => return self.alias(anchor, depth).map(Some),
            Event::Scalar(text, style, anchor, tag) => {
                if style == ScalarStyle::Plain {
                    // An empty value ends with the colon after its key.
                    let end = if text.is_empty() {
                        (line, column + 1)
                    } else {
                        self.end
                    };
                    self.note_lost_words(end, tag.as_deref());
                }
                (scalar(&text, style), anchor)
            }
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
        self.was_anchored = anchor > 0;
        if anchor > 0 {
            self.copied.admit(&value, 0)?;
            self.anchors.insert(anchor, value.clone());
        }
        Ok(Some(value))
    }

    /// Tells of the first comment and the first tag that may be meant as part of unquoted text.
    fn note_lost_words(&mut self, end: LineAndColumn, tag: Option<&Tag>) {
        if self.hashes.contains(&end) {
            self.hashes.clear();
            let lost = note!(
                LeftOut,
                "`#` starts a comment, so the rest of this line is left out"
            );
            let hint = "to keep it, put \"quotes\" round each such value; to confirm a comment, \
                        put a space after its #";
            self.report.push(lost.at(&self.span.value(end)).hint(hint));
        }
        if let Some(tag) = tag.filter(|tag| !self.has_tags && !tag.is_yaml_core_schema()) {
            self.has_tags = true;
            let lost = note!(LeftOut, "`{tag}` is a tag in YAML, so it is left out");
            let hint = "to keep it, put \"quotes\" round the whole value; otherwise remove it";
            self.report
                .push(lost.at(&self.span.value(self.place)).hint(hint));
        }
    }

    /// Whether the member that was just read is there only to be merged into cards.
    fn is_stencil(&self, key: &str, value: &Json, place: LineAndColumn) -> bool {
        if !self.was_anchored || value.members().is_none() {
            return false;
        }
        let is_called_so = STENCILS.contains(&key);
        if is_called_so {
            let unused = note!(LeftOut, "`{key}` is only for merging, and makes no card");
            let hint = format!("if that is right, call it `_{key}`. If not, give it a capital");
            self.report
                .push(unused.at(&self.span.value(place)).hint(hint));
        }
        is_called_so || key.starts_with(['_', '.'])
    }

    fn alias(&mut self, anchor: usize, depth: usize) -> Result<Json<'static>> {
        self.was_anchored = false;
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
                Some(value) if depth == 1 && self.is_stencil(&key, &value, place) => {}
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
            JsonKind::Text(text) => Ok(ruby_symbol(text).unwrap_or(text).to_owned()),
            JsonKind::Literal(value) => Ok(crate::source::text_of(value).into_owned()),
            _ => {
                let fault = error!(Syntax, "a key is a list or a mapping, and not a name");
                let hint = "put \"quotes\" round text that starts with { or [";
                Err(fault.at(&self.span.value(key.place)).hint(hint))
            }
        }
    }
}

/// Ruby writes the key `name` as `:name`.
fn ruby_symbol(key: &str) -> Option<&str> {
    let is_word = |it: &&str| {
        it.chars()
            .all(|c| c.is_lowercase() || c.is_numeric() || c == '_')
    };
    key.strip_prefix(':')
        .filter(|it| !it.is_empty())
        .filter(is_word)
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
