//! Gathers words and pictures, as they come, into paragraphs and rows of figures.

use crate::markup::{BlockKind, Figure, Inline, InlineStyle, plain_text};

/// A stretch of words that pictures may interrupt.
#[derive(Default)]
pub struct Passage {
    done: Vec<BlockKind>,
    pub words: Vec<Inline>,
}

impl Passage {
    /// Adds words.
    pub fn add_text(&mut self, text: &str, style: &InlineStyle) {
        match self.words.last_mut() {
            Some(Inline::Text(last, own)) if own == style => *last += text,
            _ => self.words.push(Inline::Text(text.into(), style.clone())),
        }
    }

    /// Adds a picture, beside the last if there are no words between them.
    pub fn add_figure(&mut self, figure: Figure) {
        self.end_paragraph();
        match self.done.last_mut() {
            Some(BlockKind::Figures(row)) => row.push(figure),
            _ => self.done.push(BlockKind::Figures(vec![figure])),
        }
    }

    /// Adds a whole block.
    pub fn add_block(&mut self, kind: BlockKind) {
        self.end_paragraph();
        self.done.push(kind);
    }

    /// Makes a paragraph of the words so far, unless they are blank.
    pub fn end_paragraph(&mut self) {
        let words = std::mem::take(&mut self.words);
        if !words.iter().all(Inline::is_blank) {
            self.done.push(BlockKind::Paragraph(words));
        }
    }

    /// The block that was added last, with any words since then as a paragraph.
    pub fn last_block(&mut self) -> Option<&mut BlockKind> {
        self.end_paragraph();
        self.done.last_mut()
    }

    /// All that was added.
    pub fn finish(mut self) -> Vec<BlockKind> {
        self.end_paragraph();
        self.done
    }
}

/// Makes these words the caption of `block`, if that is one picture with none.
pub fn add_caption(block: &mut BlockKind, words: &[Inline]) -> bool {
    let is_text = words.iter().all(|it| matches!(it, Inline::Text(..)));
    match block {
        BlockKind::Figures(row) if is_text && row.len() == 1 && row[0].caption.is_empty() => {
            row[0].caption = plain_text(words);
            true
        }
        _ => false,
    }
}

/// The words between one `separator` and the next.
pub fn split_at(words: Vec<Inline>, separator: char) -> Vec<Vec<Inline>> {
    let mut parts = Vec::new();
    let mut part = Vec::new();
    for inline in words {
        let Inline::Text(text, style) = inline else {
            part.push(inline);
            continue;
        };
        for (index, piece) in text.split(separator).enumerate() {
            if index > 0 {
                parts.push(std::mem::take(&mut part));
            }
            part.push(Inline::Text(piece.into(), style.clone()));
        }
    }
    parts.push(part);
    parts
}

/// Whether there are words, and all of them pass the test.
pub fn is_all(words: &[Inline], test: fn(&InlineStyle) -> bool) -> bool {
    let mut styles = words.iter().filter_map(|inline| match inline {
        Inline::Text(text, style) if text.contains(char::is_alphanumeric) => Some(style),
        _ => None,
    });
    styles.next().is_some_and(test) && styles.all(test)
}
