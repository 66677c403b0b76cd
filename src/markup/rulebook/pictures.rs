//! Pictures in the rules: figures, pictures that stand in the line, and the paths of both.

use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use super::{MarkdownReader, Quotes, front_matter, options};
use crate::markup::{Figure, HtmlTag, IconName};

/// Straight after a picture, this makes it stand in the line.
pub(super) const ICON_MARK: &str = "{icon}";
/// An `<img>` of no more pixels than this is about as tall as a line.
const ICON_PIXELS: f32 = 40.0;

impl MarkdownReader<'_> {
    /// Reads the rest of a Markdown picture, which ends at `end`.
    pub(super) fn picture(&mut self, path: &str, title: &str, end: usize) {
        let description = self.raw_text();
        // In a deck with an icon of that name, the mark is that icon.
        let is_marked = self.rendered.text[end..].starts_with(ICON_MARK);
        if is_marked && !self.markup.icons.contains("icon") {
            self.icon_mark = Some(end);
            self.inline_picture(path, &description);
        } else {
            self.figure(path, &description, title);
        }
    }

    /// Reads a rulebook's `<img>`.
    pub(super) fn html_picture(&mut self, tag: &HtmlTag) {
        if !tag.opens {
            return;
        }
        let [path, description, title] =
            ["src", "alt", "title"].map(|name| tag.decoded(name).unwrap_or_default());
        let pixels = |name| tag.attribute(name)?.trim_end_matches("px").parse().ok();
        match pixels("height").or(pixels("width")) {
            Some(..=ICON_PIXELS) => self.inline_picture(&path, &description),
            _ => self.figure(&path, &description, &title),
        }
    }

    fn inline_picture(&mut self, path: &str, description: &str) {
        self.quotes.pass(description);
        self.end_figures();
        let name = IconName::of_picture(description.trim(), path);
        self.tree.icon(&name);
    }

    fn figure(&mut self, path: &str, description: &str, title: &str) {
        if !self.is_in_heading {
            self.tree.end_paragraph();
        }
        self.figures.push(Figure {
            target: path.to_owned(),
            description: description.trim().to_owned(),
            caption: Quotes::new(self.is_english).curl(title),
            width: None,
            span: self.tree.span.clone(),
        });
    }
}

/// A rulebook's text, with each picture's path replaced if `new_path` gives another. That one must
/// need no escapes.
pub fn with_picture_paths(text: &str, mut new_path: impl FnMut(&str) -> Option<String>) -> String {
    let body = front_matter::blanked(text);
    let tags = HtmlTag::find_all(&body);
    let mut edits: Vec<(Range<usize>, String)> = Vec::new();
    let mut events = Parser::new_ext(&body, options(true)).into_offset_iter();
    while let Some((event, range)) = events.next() {
        match event {
            Event::Start(Tag::Image {
                dest_url, title, ..
            }) => {
                let is_inside = |(event, inner): &(Event, Range<usize>)| {
                    *event != Event::End(TagEnd::Image) || *inner != range
                };
                let ends = events.by_ref().take_while(is_inside).map(|it| it.1.end);
                let start = ends.max().unwrap_or(range.start + 2);
                let ending = new_path(&dest_url).map(|path| link_ending(&path, &title));
                // The range of `![name][]` leaves out its last brackets.
                let is_collapsed = body[range.end..].starts_with("[]") && range.end == start + 1;
                let end = range.end + if is_collapsed { 2 } else { 0 };
                edits.extend(ending.map(|ending| (start..end, ending)));
            }
            Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => {
                let first = tags.partition_point(|tag| tag.range.start < range.start);
                let inside = tags[first..].iter();
                for tag in inside.take_while(|tag| tag.range.start < range.end) {
                    edits.extend(source_edit(tag, &body, &mut new_path));
                }
            }
            _ => {}
        }
    }
    let mut edited = String::new();
    let mut done = 0;
    for (range, new) in edits {
        if let Some(before) = text.get(done..range.start) {
            edited.extend([before, &new]);
            done = range.end;
        }
    }
    edited + &text[done..]
}

/// What follows a picture's description.
fn link_ending(path: &str, title: &str) -> String {
    if title.is_empty() {
        return format!("]({path})");
    }
    let mut escaped = String::new();
    for c in title.chars() {
        escaped.extend("\\\"&|".contains(c).then_some('\\'));
        escaped.push(if c == '\n' { ' ' } else { c });
    }
    format!("]({path} \"{escaped}\")")
}

/// The place of an `<img>`'s `src`, and its new path.
fn source_edit(
    tag: &HtmlTag,
    text: &str,
    new_path: &mut impl FnMut(&str) -> Option<String>,
) -> Option<(Range<usize>, String)> {
    let written = tag.attribute("src").filter(|_| tag.is("img"))?;
    let path = new_path(&tag.decoded("src")?)?;
    let start = text
        .as_bytes()
        .element_offset(written.as_bytes().first()?)?;
    Some((start..start + written.len(), path))
}
