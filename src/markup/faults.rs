//! Finds the marks that may not do what their author meant.

use super::{HtmlElement, HtmlTag, Markup, Token, TokenKind};
use crate::base::diag::{Diagnostic, Severity, error, nearest, note, warning};
use crate::base::limits;

impl Markup {
    /// The first fault in the HTML among a text's tokens, and the first in its styles. They have
    /// no place yet.
    pub(super) fn faults(&self, text: &str, tokens: &[Token]) -> Vec<Diagnostic> {
        let mut of_html = tokens.iter().filter(|_| self.html != Some(false));
        let of_html = of_html.find_map(|token| self.html_fault(text, token));
        Vec::from_iter(of_html.into_iter().chain(self.style_fault(text, tokens)))
    }

    fn html_fault(&self, text: &str, token: &Token) -> Option<Diagnostic> {
        let (message, hint) = match &token.kind {
            TokenKind::NotAskedFor => {
                let rest = &text[token.start..];
                let end = rest.find(['>', ';']).filter(|_| token.written != "\\");
                let mark = &rest[..rest.floor_char_boundary(end.unwrap_or(1).min(60) + 1)];
                let hint = format!(
                    "to have `{mark}` and the like obeyed, put html = true at the top of the deck \
                     file; html = false keeps them as they are"
                );
                ("HTML or a written \\n, which prints as typed", hint)
            }
            // `<your name>` is text, but what is closed again is a tag.
            TokenKind::NotObeyed(tag @ HtmlTag { name, .. })
                if HtmlElement::of(tag)
                    .is_some_and(|own| own == HtmlElement::Foreign || tag.is_bare())
                    || (tag.partner.is_some() && self.near_style(tag).is_none()) =>
            {
                let mut hint = format!("remove `<{name}>`, or write its < as &lt;");
                hint.extend((!self.is_rulebook).then_some(". On a card, a picture goes in `art`"));
                ("a tag that is not obeyed, and prints as typed", hint)
            }
            TokenKind::Element(HtmlElement::Inline, tag) if !tag.opens && tag.partner.is_none() => {
                let name = tag.name;
                let hint = format!("remove `</{name}>`, or put <{name}> before its first word");
                ("a tag that closes nothing, and is left out", hint)
            }
            _ if token.hides_words() => {
                let message = "a text holds words that its HTML hides, and they are left out";
                let hint = "remove them, or the `hidden` or the `style` that hides them";
                return Some(note!(LeftOut, "{message}").hint(hint));
            }
            _ => return None,
        };
        Some(note!(Markup, "a text holds {message}").hint(hint))
    }

    /// The style whose name is spelt nearly as this tag's is.
    fn near_style(&self, tag: &HtmlTag) -> Option<&String> {
        let is_unknown = tag.is_bare() && HtmlElement::of(tag).is_none();
        nearest(tag.name, self.styles.iter().filter(|_| is_unknown))
    }

    fn style_fault(&self, text: &str, tokens: &[Token]) -> Option<Diagnostic> {
        let misspelt = |(tag, near): (&HtmlTag, &str)| {
            let (name, written) = (tag.name, &text[tag.range.clone()]);
            warning!(Markup, "`{written}` is not a style, and prints as typed").hint(format!(
                "did you mean `{near}`? If not, add [styles.{name}], or write \\{written} to \
                 keep it"
            ))
        };
        let mut open: Vec<(usize, &str)> = Vec::new();
        let mut near_miss: Option<(&HtmlTag, &str)> = None;
        for token in tokens {
            match &token.kind {
                TokenKind::Style(_, tag) if tag.opens && open.len() == limits::NESTING => {
                    let limit = limits::NESTING;
                    let deep = error!(Limit, "styles are nested over the limit of {limit} deep");
                    let hint = format!("close each one, as with </{}>", tag.name);
                    return Some(deep.hint(hint).runaway());
                }
                TokenKind::Style(style, tag) if tag.opens => open.push((*style, tag.name)),
                TokenKind::Style(style, tag) => {
                    if let Some(index) = open.iter().rposition(|(own, _)| own == style) {
                        open.remove(index);
                    } else if tag.partner.is_none() {
                        let name = tag.name;
                        let stray = warning!(Markup, "`</{name}>` closes a style that is not open")
                            .hint(format!("put <{name}> before its first word, or remove it"));
                        return Some(near_miss.map_or(stray, misspelt));
                    }
                }
                TokenKind::NotObeyed(tag) => match self.near_style(tag) {
                    Some(near) if !tag.opens => return Some(misspelt((tag, near))),
                    Some(near) => near_miss = near_miss.or(Some((tag, near))),
                    None => {}
                },
                _ => {}
            }
        }
        if let Some((_, name)) = open.last() {
            let unclosed = warning!(Markup, "the style `<{name}>` is never closed");
            return Some(unclosed.hint(format!(
                "put </{name}> after its last word, or write \\<{name}> to print it as typed"
            )));
        }
        // With nothing to close it, it may be a blank to fill in, such as <name>.
        let mut fault = misspelt(near_miss?);
        fault.severity = Severity::Note;
        Some(fault)
    }
}
