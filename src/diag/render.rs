//! Diagnostics as terminal text and as JSON.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use serde_json::json;

use super::{Diagnostic, Severity, Span, list};

/// How many of the cards that share a fault are named.
const NAMED_CARDS: usize = 3;

impl Diagnostic {
    /// The message, the underlined source and the hint, with terminal colours if `styled`.
    pub fn render(&self, styled: bool) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        let mut group = Group::with_title(level.primary_title(self.title()));
        if let Some(span) = &self.span {
            let (line, column) = span.position().unzip();
            group = match span.quoted() {
                Some((text, range)) => group.element(
                    Snippet::source(text)
                        .path(span.file())
                        .line_start(line.unwrap_or(1))
                        .annotation(AnnotationKind::Primary.span(range)),
                ),
                None => group.element(match line.zip(column) {
                    Some((line, column)) => {
                        Origin::path(span.file()).line(line).char_column(column)
                    }
                    None => Origin::path(span.file()),
                }),
            };
            if let Some(cell) = span.cell_name() {
                group = group.element(Level::NOTE.with_name("cell").message(cell));
            }
        }
        if let Some(hint) = &self.hint {
            // A hint may quote a user's text, which must not drive the terminal.
            let hint = hint.replace(|c: char| c.is_control() && c != '\n', "\u{fffd}");
            group = group.element(Level::HELP.with_name("hint").message(hint));
        }
        if styled {
            Renderer::styled()
        } else {
            Renderer::plain()
        }
        .render(&[group])
    }

    fn named_cards(&self) -> impl Iterator<Item = &str> {
        let first = self.cards.iter().take(NAMED_CARDS);
        first.map(|card| card.name.as_str())
    }

    fn title(&self) -> String {
        let names = self
            .named_cards()
            .map(|name| format!("\"{}\"", name.replace('\n', " ")));
        match self.cards.len() {
            0 => self.message.clone(),
            1 => format!("{} (card {})", self.message, list(names)),
            count => {
                let more = (count > NAMED_CARDS).then(|| format!("{} more", count - NAMED_CARDS));
                format!(
                    "{} ({count} cards: {})",
                    self.message,
                    list(names.chain(more))
                )
            }
        }
    }

    /// As `check --json` lists it.
    pub fn to_json(&self) -> serde_json::Value {
        let (line, column) = self.span.as_ref().and_then(Span::position).unzip();
        json!({
            "severity": self.severity,
            "message": self.message,
            "file": self.span.as_ref().map(Span::file),
            "line": line,
            "column": column,
            "cards": Vec::from_iter(self.named_cards()),
            "card_count": self.cards.len(),
            "hint": self.hint,
        })
    }
}
