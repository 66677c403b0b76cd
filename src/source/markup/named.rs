//! The tags of a deck's own styles: `<NAME>words</NAME>`. Only a declared name makes a tag.

use super::{Inline, Markup, Style, html};
use crate::diag::{Diagnostic, nearest, note, warning};
use crate::limits;

/// `<name>` or `</name>`, whether or not the deck has such a style.
#[derive(Clone, Copy)]
pub(super) struct Tag<'a> {
    pub written: &'a str,
    name: &'a str,
    opens: bool,
}

impl<'a> Tag<'a> {
    /// The tag that the text starts with.
    fn at(text: &'a str) -> Option<Self> {
        let inside = text.strip_prefix('<')?;
        let named = inside.strip_prefix('/').unwrap_or(inside);
        let (name, tail) = named.split_at(named.find(|c| !is_in_name(c))?);
        let after = tail.strip_prefix('>')?;
        is_style_name(name).then(|| Self {
            written: &text[..text.len() - after.len()],
            name,
            opens: named.len() == inside.len(),
        })
    }
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '-'
}

/// Whether a tag can be made of this name.
pub fn is_style_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(is_in_name)
}

impl Markup {
    /// Capitals count only between styles that differ by them, so tags survive `| upper`.
    fn style_named(&self, name: &str) -> Option<usize> {
        let mut styles = self.styles.iter();
        let exact = styles.clone().position(|known| known == name);
        exact.or_else(|| styles.position(|known| known.eq_ignore_ascii_case(name)))
    }

    /// The tag of one of the deck's styles that the text starts with.
    pub(super) fn style_tag<'a>(&self, text: &'a str) -> Option<Tag<'a>> {
        if self.styles.is_empty() {
            return None;
        }
        Tag::at(text).filter(|tag| self.style_named(tag.name).is_some())
    }

    /// Whether the text starts with a backslash that keeps a style's tag, or a near miss, as typed.
    pub(super) fn escapes_tag(&self, text: &str) -> bool {
        let tag = text.strip_prefix('\\').and_then(Tag::at);
        tag.is_some_and(|tag| nearest(tag.name, self.styles.iter()).is_some())
    }

    /// Opens or closes the tag's style among those that are `open`, and says whether it could.
    pub(super) fn obey_tag(&self, tag: Tag, open: &mut Vec<usize>) -> bool {
        let Some(style) = self.style_named(tag.name) else {
            return false;
        };
        if tag.opens && open.len() < limits::NESTING {
            open.push(style);
        } else if !tag.opens
            && let Some(at) = open.iter().rposition(|&other| other == style)
        {
            open.remove(at);
        } else {
            return false;
        }
        true
    }

    /// The text without the tags of its styles. All other markup stays.
    pub fn without_styles(&self, text: &str) -> String {
        let mut words = String::new();
        let mut done = 0;
        for (at, tag) in self.tags(text) {
            if self.style_named(tag.name).is_some() {
                words.push_str(&text[done..at]);
                done = at + tag.written.len();
            }
        }
        words + &text[done..]
    }

    /// The styles that the text opens, by number, each once.
    pub fn styles_in(&self, text: &str) -> Vec<usize> {
        let tags = self.tags(text).into_iter();
        let mut styles = Vec::from_iter(tags.filter_map(|(_, tag)| self.style_named(tag.name)));
        styles.sort_unstable();
        styles.dedup();
        styles
    }

    /// The first fault in the text's tags, with no place yet.
    pub fn style_fault(&self, text: &str) -> Option<Diagnostic> {
        let mut open = Vec::new();
        let mut doubt: Option<(Tag, &str)> = None;
        for (_, tag) in self.tags(text) {
            if self.style_named(tag.name).is_some() {
                if !self.obey_tag(tag, &mut open) {
                    return Some(match doubt {
                        Some((tag, near)) => misspelt(tag, near),
                        None => idle(tag),
                    });
                }
            } else if html::mark_at(tag.written).is_none()
                && let Some(near) = nearest(tag.name, self.styles.iter())
            {
                if !tag.opens {
                    return Some(misspelt(tag, near));
                }
                doubt.get_or_insert((tag, near));
            }
        }
        if let Some(&style) = open.last() {
            let name = &self.styles[style];
            let unclosed = warning!("the style `<{name}>` is never closed");
            return Some(unclosed.hint(format!(
                "put </{name}> after its last word, or write \\<{name}> to print it as typed"
            )));
        }
        // With nothing to close it, it may be a blank to fill in, such as <name>.
        let (tag, near) = doubt?;
        let lone = note!("`{}` is not a style, and prints as typed", tag.written);
        Some(lone.hint(spelling_hint(tag, near)))
    }

    /// Each tag that has no backslash before it, and where it starts. A deck with no styles has none.
    fn tags<'a>(&self, text: &'a str) -> Vec<(usize, Tag<'a>)> {
        let mut tags = Vec::new();
        if self.styles.is_empty() {
            return tags;
        }
        for (at, _) in text.match_indices('<') {
            if let Some(tag) = Tag::at(&text[at..])
                && !text[..at].ends_with('\\')
            {
                tags.push((at, tag));
            }
        }
        tags
    }
}

/// The warning for a tag that closes nothing, or opens one style too many.
fn idle(
    Tag {
        written,
        name,
        opens,
    }: Tag,
) -> Diagnostic {
    if opens {
        let limit = limits::NESTING;
        return warning!("styles are nested over the limit of {limit} deep")
            .hint(format!("close each one, as with </{name}>"));
    }
    warning!("`{written}` closes a style that is not open")
        .hint(format!("put <{name}> before its first word, or remove it"))
}

fn misspelt(tag: Tag, near: &str) -> Diagnostic {
    warning!("`{}` is not a style, and prints as typed", tag.written).hint(spelling_hint(tag, near))
}

fn spelling_hint(tag: Tag, near: &str) -> String {
    format!(
        "did you mean `{near}`? If not, add [styles.{}], or write \\{} to keep it",
        tag.name, tag.written
    )
}

/// An icon is set in the style of the text before it, so this adds an empty one where that differs.
pub(super) fn lead_icon(style: &Style, out: &mut Vec<Inline>) {
    let last = out.iter().rev().find_map(|inline| match inline {
        Inline::Text(_, last) => Some(last.named.as_slice()),
        Inline::Icon(_) => None,
    });
    if last.unwrap_or_default() != style.named {
        let named = style.named.clone();
        let lead = Style {
            named,
            ..Style::default()
        };
        out.push(Inline::Text(String::new(), lead));
    }
}
