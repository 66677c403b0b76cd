//! The text of a rules file after its template has run, with a map back to the file as written.

use std::ops::Range;
use std::sync::Arc;

use crate::base::diag::{SourceFile, Span};

/// A template's output, which can be traced back to the lines that wrote it.
pub struct Rendered {
    pub text: String,
    /// In the order of `text`.
    pub segments: Vec<RenderedSegment>,
    pub source: Arc<SourceFile>,
}

/// One piece of the output, and where it came from.
pub struct RenderedSegment {
    /// The offset of its first byte in the output.
    pub start: usize,
    pub source: Range<usize>,
    /// Whether it is the source's own text, byte for byte, and not what a tag gave.
    pub is_copy: bool,
}

impl Rendered {
    /// A file that is no template.
    pub fn verbatim(source: &Arc<SourceFile>) -> Self {
        let whole = RenderedSegment {
            start: 0,
            source: 0..source.text.len(),
            is_copy: true,
        };
        Self {
            text: source.text.clone(),
            segments: vec![whole],
            source: source.clone(),
        }
    }

    /// The place in the file that wrote this range of the output.
    pub fn span(&self, output: Range<usize>) -> Span {
        let started = self.segments.partition_point(|it| it.start <= output.start);
        let range = match self.segments[..started].last() {
            Some(segment) if segment.is_copy => {
                let in_source = |at: usize| segment.source.start + at - segment.start;
                in_source(output.start)..in_source(output.end).min(segment.source.end)
            }
            Some(segment) => segment.source.clone(),
            None => 0..0,
        };
        Span::bytes(&self.source, range)
    }
}
