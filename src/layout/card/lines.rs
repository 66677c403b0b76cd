//! Sets a paragraph of a card's text as lines, each with a box of its own.

use crate::base::geom::{Length, Point, Rect, Size, rect, size};
use crate::deck::Align;
use crate::layout::text::{Paragraph, TextLine};

/// A line that has its place, and is ready to be drawn.
pub struct SetLine<'a> {
    pub paragraph: &'a Paragraph,
    pub line: TextLine,
    /// As wide as the room that it is aligned in, and as high as its leading.
    pub area: Rect,
    pub align: Align,
}

impl SetLine<'_> {
    /// The height at which its letters stand.
    pub fn baseline(&self, type_size: Length) -> Length {
        self.paragraph
            .origin(&self.line, self.area, type_size, self.align)
            .y
    }

    /// Moves it right and down.
    pub fn shift(&mut self, by: Point) {
        self.area.x += by.x;
        self.area.y += by.y;
    }
}

/// A paragraph's lines, one under another from the origin.
pub struct SetParagraph<'a> {
    pub lines: Vec<SetLine<'a>>,
    /// The width of its widest line, and the height of them all.
    pub size: Size,
}

/// Sets paragraphs at one size. Plain text, and each paragraph and cell of rich text, comes here.
#[derive(Clone, Copy)]
pub struct LineSetter {
    pub type_size: Length,
    pub leading: f32,
}

impl LineSetter {
    /// The room that a paragraph takes when it is wrapped to `width`.
    pub fn measure(self, paragraph: &Paragraph, width: Length) -> Size {
        self.extent(paragraph, &paragraph.lines(width / self.type_size))
    }

    /// Wraps a paragraph to `width`. It takes the height that `measure` gives.
    pub fn set(self, paragraph: &Paragraph, width: Length, align: Align) -> SetParagraph<'_> {
        let broken = paragraph.aligned_lines(width / self.type_size, align);
        let size = self.extent(paragraph, &broken);
        let pitch = size.h / TextLine::height(&broken);
        let mut lines = Vec::with_capacity(broken.len());
        let mut above = 0.0;
        for line in broken {
            let area = rect(Length::ZERO, pitch * above, width, pitch * line.scale);
            above += line.scale;
            lines.push(SetLine {
                paragraph,
                line,
                area,
                align,
            });
        }
        SetParagraph { lines, size }
    }

    fn extent(self, paragraph: &Paragraph, lines: &[TextLine]) -> Size {
        let leading = paragraph.leading(self.leading, lines.len());
        size(
            self.type_size * TextLine::widest(lines),
            self.type_size * leading * TextLine::height(lines),
        )
    }
}
