//! Places in users' files.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// A file as diagnostics name and quote it.
pub struct SourceFile {
    pub name: String,
    pub text: String,
    line_starts: OnceLock<Vec<usize>>,
    /// What to add to the hint of any error here.
    advice: Option<String>,
}

impl SourceFile {
    /// `name` is the path as the user would write it.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self {
            name: name.into(),
            text: text.into(),
            line_starts: OnceLock::new(),
            advice: None,
        })
    }

    /// The number, from 1, and the first byte of the line that holds `offset`.
    fn line_of(&self, offset: usize) -> (usize, usize) {
        let starts = self.line_starts.get_or_init(|| {
            let after_newlines = memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|i| i + 1);
            std::iter::once(0).chain(after_newlines).collect()
        });
        let line = starts.partition_point(|&start| start <= offset);
        (line, starts[line - 1])
    }
}

/// A place in a file: some bytes, a cell or the whole of it.
#[derive(Clone)]
pub struct Span {
    source: Arc<SourceFile>,
    at: SpanPosition,
}

#[derive(Clone, Copy)]
enum SpanPosition {
    File,
    Bytes(u32, u32),
    /// A spreadsheet's row and column, from 1.
    Cell(u32, u32),
    /// The line and column, from 1, of a value in a file of cards that has no cells.
    Value(u32, u32),
}

impl Span {
    /// A whole file that has no lines to quote, such as a picture.
    pub fn whole(name: impl Into<String>) -> Self {
        Self {
            source: SourceFile::new(name, ""),
            at: SpanPosition::File,
        }
    }

    /// A range of a text file, widened to whole characters.
    pub fn bytes(source: &Arc<SourceFile>, range: Range<usize>) -> Self {
        let start = source.text.floor_char_boundary(range.start);
        let end = source
            .text
            .ceil_char_boundary(range.end.clamp(start, source.text.len()));
        Self {
            source: source.clone(),
            at: SpanPosition::Bytes(start as u32, end as u32),
        }
    }

    /// The first place of a character from its start on, or else itself.
    pub fn narrowed_to(&self, character: char) -> Self {
        let SpanPosition::Bytes(start, _) = self.at else {
            return self.clone();
        };
        match self.source.text[start as usize..].find(character) {
            Some(at) => Self::bytes(&self.source, start as usize + at..start as usize + at + 1),
            None => self.clone(),
        }
    }

    /// All the text of its file, if that is a text file.
    pub fn text(&self) -> &str {
        &self.source.text
    }

    /// A cell of the same file, counted from 1.
    pub fn cell(&self, row: usize, column: usize) -> Self {
        Self {
            source: self.source.clone(),
            at: SpanPosition::Cell(row as u32, column as u32),
        }
    }

    /// A value of the same file, such as one of JSON, by its line and column from 1.
    pub fn value(&self, (line, column): (usize, usize)) -> Self {
        Self {
            source: self.source.clone(),
            at: SpanPosition::Value(line as u32, column as u32),
        }
    }

    /// A span of the whole file. An error at any cell made from it gets `advice` added to its hint.
    pub fn advising(&self, advice: String) -> Self {
        let source = SourceFile {
            name: self.file().to_owned(),
            text: String::new(),
            line_starts: OnceLock::new(),
            advice: Some(advice),
        };
        Self {
            source: Arc::new(source),
            at: SpanPosition::File,
        }
    }

    /// What [`Self::advising`] gave.
    pub(super) fn advice(&self) -> Option<&str> {
        self.source.advice.as_deref()
    }

    /// The name of the file.
    pub fn file(&self) -> &str {
        &self.source.name
    }

    /// "row 3" or "line 12".
    pub fn row_or_line(&self) -> String {
        let unit = match self.at {
            SpanPosition::Cell(..) => "row",
            _ => "line",
        };
        format!("{unit} {}", self.position().map_or(1, |(number, _)| number))
    }

    /// Whether it is in a spreadsheet, or in another file that `from` reads.
    pub fn is_cell(&self) -> bool {
        matches!(self.at, SpanPosition::Cell(..) | SpanPosition::Value(..))
    }

    /// Line and column, or row and column, from 1.
    pub fn position(&self) -> Option<(usize, usize)> {
        match self.at {
            SpanPosition::File => None,
            SpanPosition::Cell(row, column) | SpanPosition::Value(row, column) => {
                Some((row as usize, column as usize))
            }
            SpanPosition::Bytes(start, _) => {
                let (line, line_start) = self.source.line_of(start as usize);
                Some((
                    line,
                    self.source.text[line_start..start as usize].chars().count() + 1,
                ))
            }
        }
    }

    /// The first line of the span, and the span's range within it.
    pub fn quoted(&self) -> Option<(&str, Range<usize>)> {
        let SpanPosition::Bytes(start, end) = self.at else {
            return None;
        };
        let (_, line_start) = self.source.line_of(start as usize);
        let line = self.source.text[line_start..].split('\n').next()?;
        Some((
            line,
            start as usize - line_start..(end as usize - line_start).min(line.len()),
        ))
    }

    /// The cell in a spreadsheet's own terms: "row 3, column B".
    pub fn cell_name(&self) -> Option<String> {
        let SpanPosition::Cell(row, mut column) = self.at else {
            return None;
        };
        let mut letters = String::new();
        while column > 0 {
            letters.insert(0, char::from(b'A' + ((column - 1) % 26) as u8));
            column = (column - 1) / 26;
        }
        Some(format!("row {row}, column {letters}"))
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.position() {
            Some((line, column)) => write!(f, "{}:{line}:{column}", self.file()),
            None => f.write_str(self.file()),
        }
    }
}
