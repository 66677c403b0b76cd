//! Finds what is written as a tag or an entity. A browser takes `a<b and c>d` for a tag, so a
//! stricter rule than HTML's is needed.

use std::collections::VecDeque;
use std::ops::Range;

use pulldown_cmark::{Event, Parser};
use rustc_hash::FxHashMap;

/// The attributes that are written with no value.
const FLAGS: [&str; 6] = ["alt", "controls", "hidden", "nowrap", "open", "reversed"];
/// The tags that hold items, rows or the like, whose own tags need no closing inside them.
const PARENTS: [&str; 5] = ["dl", "ol", "ruby", "table", "ul"];
/// No entity is longer.
const LONGEST_ENTITY: usize = 34;

/// `<name attributes>` or `</name>`, whether or not anything has that name.
#[derive(Clone)]
pub struct HtmlTag<'a> {
    pub name: &'a str,
    attributes: &'a str,
    pub opens: bool,
    /// The bytes that it takes in the text.
    pub range: Range<usize>,
    /// The place of the tag that closes it, or that it closes.
    pub partner: Option<Range<usize>>,
    /// Whether it is inside one of the [`PARENTS`].
    pub(super) has_parent: bool,
    /// Whether an earlier tag of its name is still open.
    pub(super) is_repeat: bool,
    /// Whether its attributes may be prose, as in `a<b and c=d>e` or `<time of day>`.
    pub(super) may_be_prose: bool,
}

impl<'a> HtmlTag<'a> {
    /// Every tag of the text, in order, each with its partner.
    pub(super) fn find_all(text: &'a str) -> Vec<Self> {
        let mut tags: Vec<Self> = Vec::new();
        let mut unclosed: FxHashMap<String, VecDeque<usize>> = FxHashMap::default();
        for start in memchr::memchr_iter(b'<', text.as_bytes()) {
            let is_inside_tag = tags.last().is_some_and(|last| start < last.range.end);
            let Some(mut tag) = (!is_inside_tag).then(|| Self::at(text, start)).flatten() else {
                continue;
            };
            let is_open = |name: &&str| unclosed.get(*name).is_some_and(|open| !open.is_empty());
            tag.has_parent = PARENTS.iter().any(is_open);
            let open = unclosed.entry(tag.name.to_ascii_lowercase()).or_default();
            tag.is_repeat = !open.is_empty();
            if tag.opens && tag.may_be_prose {
                // It goes to the bottom of the stack, so that any surer tag is closed first.
                open.push_front(tags.len());
            } else if tag.opens {
                open.push_back(tags.len());
            } else if let Some(opening) = open.pop_back() {
                tag.partner = Some(tags[opening].range.clone());
                tags[opening].partner = Some(tag.range.clone());
            }
            tags.push(tag);
        }
        tags
    }

    fn at(text: &'a str, start: usize) -> Option<Self> {
        let inside = &text[start + 1..];
        let named = inside.strip_prefix('/').unwrap_or(inside);
        let (name, after_name) = named.split_at(named.find(|c| !is_in_name(c) && c != ':')?);
        if name.is_empty()
            || !after_name.starts_with(|c: char| c.is_whitespace() || "/>".contains(c))
        {
            return None;
        }
        let mut rest = after_name;
        let (mut has_quotes, mut has_loose_word) = (false, false);
        while let Some(((attribute, _), after)) = split_attribute(rest) {
            let written = &rest[..rest.len() - after.len()];
            let is_flag = FLAGS.iter().any(|it| it.eq_ignore_ascii_case(attribute));
            has_quotes |= written.contains('=') && written.ends_with(['"', '\'']);
            has_loose_word |= !written.contains('=') && !is_flag;
            rest = after;
        }
        let end = rest.trim_start().trim_start_matches('/');
        let after = end.strip_prefix('>')?;
        Some(Self {
            name,
            attributes: after_name[..after_name.len() - end.len()].trim_end_matches('/'),
            opens: named.len() == inside.len(),
            range: start..text.len() - after.len(),
            partner: None,
            has_parent: false,
            is_repeat: false,
            may_be_prose: has_loose_word && !has_quotes,
        })
    }

    /// Whether it has this name, in capitals or not.
    pub fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    /// Whether it is only a name between brackets.
    pub(super) fn is_bare(&self) -> bool {
        self.attributes.trim().is_empty()
    }

    /// The same tag, as if it were bare.
    pub(super) fn without_attributes(&self) -> Self {
        Self {
            attributes: "",
            ..self.clone()
        }
    }

    /// An attribute's value as it is written, which is empty if it has none.
    pub fn attribute(&self, wanted: &str) -> Option<&'a str> {
        let mut rest = self.attributes;
        while let Some(((name, value), after)) = split_attribute(rest) {
            if name.eq_ignore_ascii_case(wanted) {
                return Some(value);
            }
            rest = after;
        }
        None
    }

    /// The same with its entities decoded.
    pub fn decoded(&self, wanted: &str) -> Option<String> {
        let mut rest = self.attribute(wanted)?;
        let mut value = String::new();
        while let Some(at) = rest.find('&') {
            let (decoded, length) = entity_at(&rest[at..]).unwrap_or(("&".into(), 1));
            value.extend([&rest[..at], &decoded]);
            rest = &rest[at + length..];
        }
        Some(value + rest)
    }
}

/// Whether a tag can be made of this name.
pub fn is_style_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(is_in_name)
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '-'
}

/// The name and value of the attribute that the text starts with, and what follows it.
fn split_attribute(text: &str) -> Option<((&str, &str), &str)> {
    let text = text.trim_start();
    let end = text.find(|c: char| c.is_whitespace() || "<>/=".contains(c));
    let (name, rest) = text.split_at(end.or(Some(text.len())).filter(|&end| end > 0)?);
    let Some(value) = rest.trim_start().strip_prefix('=').map(str::trim_start) else {
        return Some(((name, ""), rest));
    };
    if let Some(quote) = value.chars().next().filter(|c| matches!(c, '"' | '\'')) {
        let (value, rest) = value[1..].split_once(quote)?;
        return Some(((name, value), rest));
    }
    let end = value.find(|c: char| c.is_whitespace() || "<>".contains(c));
    let (value, rest) = value.split_at(end.unwrap_or(value.len()));
    Some(((name, value.trim_end_matches('/')), rest))
}

/// What the entity that the text starts with stands for, and its length.
pub(super) fn entity_at(text: &str) -> Option<(String, usize)> {
    let mut near = text.bytes().take(LONGEST_ENTITY).skip(1);
    let end = 1 + near.position(|byte| !byte.is_ascii_alphanumeric() && byte != b'#')?;
    let written = text.get(..=end).filter(|written| written.ends_with(';'))?;
    // The Markdown parser has HTML's whole table of names.
    match Parser::new(written).nth(1)? {
        Event::Text(text) if *text != *written => Some((text.into_string(), written.len())),
        _ => None,
    }
}
