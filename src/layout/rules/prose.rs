//! Headings and paragraphs, as a band for each line.

use std::rc::Rc;

use super::RulesStyle;
use super::band::{Band, Keep};
use super::contents::Section;
use super::style::BlockStyle;
use super::typesetter::{RulesColumn, Typesetter};
use crate::base::diag::{Hint, Setting, Span, hint, warning};
use crate::base::geom::{Length, point, pt, rect};
use crate::deck::{Align, anchor};
use crate::frame::{Item, NodeId, Stroke, Structure, StructureRole};
use crate::layout::flow::Widths;
use crate::layout::text::{LineSegment, Paragraph, SegmentKind, TextLine, TextStyle, recolor};
use crate::markup::{self, Block, BlockKind, Inline};

impl Typesetter<'_, '_> {
    /// A heading, which stays on the page of what follows it.
    pub fn heading(
        &mut self,
        level: u8,
        words: &[Inline],
        span: &Span,
        column: RulesColumn,
    ) -> Vec<Band> {
        let mut anchor = anchor(words);
        if self.anchors.contains(&anchor) {
            anchor = format!("{anchor}.{}", self.anchors.len());
        }
        self.anchors.insert(anchor.clone());
        let role = StructureRole::Heading {
            level,
            text: markup::plain_text(words),
            anchor: anchor.clone(),
        };
        let content = self.nested(column, role);

        // A long word makes its heading smaller, as far as the lowest level's size, before it
        // is split.
        let mut setting = self.style.heading(level);
        let longest_word = self.widths(words, setting).least;
        let scale = (column.width / longest_word).min(1.0);
        setting.size = (setting.size * scale).max(self.style.heading(6).size);

        let mut bands = self.text(words, setting, span, content);
        if level <= 2 && !self.style.is_large && column.color.is_none() {
            let weight = setting.size * 0.07;
            let mut line = self.line_across(column, self.style.second, weight);
            line.space_before = Length::ZERO;
            line.height += self.style.size * 0.3;
            bands.push(line);
        }
        Band::keep_with_next(&mut bands, Keep::Heading);
        if level <= 2
            && column.parent == Structure::ROOT
            && let Some(first) = bands.first_mut()
        {
            let name = markup::plain_text(words);
            first.section = Some(Rc::new(Section {
                name,
                anchor,
                level,
            }));
        }
        bands
    }

    /// Body text. A paragraph that ends in a colon introduces what follows, and stays with it.
    pub fn paragraph(&mut self, words: &[Inline], span: &Span, column: RulesColumn) -> Vec<Band> {
        let content = self.nested(column, StructureRole::Paragraph);
        let mut bands = self.text(words, self.style.body(), span, content);
        if let Some(last) = bands.last_mut()
            && markup::plain_text(words).trim_end().ends_with(':')
        {
            last.keep = Keep::Firm;
        }
        bands
    }

    /// Large print has no underlining, and no smaller type to raise or lower.
    fn shape(&mut self, words: &[Inline], style: TextStyle) -> Paragraph {
        if !self.style.is_large {
            return self.context.paragraph(words, style);
        }
        let mut words = markup::unscripted(words);
        for word in &mut words {
            if let Inline::Text(_, own) = word {
                own.bold |= std::mem::take(&mut own.underlined);
            }
        }
        self.context.paragraph(&words, style)
    }

    /// Measures `words` without setting them.
    pub fn widths(&mut self, words: &[Inline], setting: BlockStyle) -> Widths {
        let paragraph = self.shape(words, setting.text);
        let wrapped_to = |ems| setting.size * (TextLine::widest(&paragraph.lines(ems)) + 0.01);
        Widths {
            least: wrapped_to(0.0),
            most: wrapped_to(f32::INFINITY),
        }
    }

    /// The width of the last line of `words`, when they are set as body text in a column.
    pub fn last_line_width(&mut self, words: &[Inline], column: RulesColumn) -> Length {
        let BlockStyle { text, size, .. } = self.style.body();
        let lines = self.shape(words, text).lines(column.width / size);
        size * lines.last().map_or(0.0, |line| line.width + 0.01)
    }

    /// Measures plain body text.
    pub fn plain_widths(&mut self, text: &str) -> Widths {
        self.widths(&[Inline::plain(text)], self.style.body())
    }

    /// A band for each line, with no widow or orphan. The text goes into `column.parent`. A word
    /// that is too long for a line reaches into the indent, and is split only if that is not enough.
    pub fn text(
        &mut self,
        words: &[Inline],
        setting: BlockStyle,
        span: &Span,
        column: RulesColumn,
    ) -> Vec<Band> {
        let measure = column.width / setting.size;
        let style = TextStyle {
            split_beyond: (column.width + column.indent) / setting.size + 0.002,
            bold: setting.text.bold || column.bold,
            ..setting.text
        };
        let paragraph = self.shape(words, style);
        self.report_faults(&paragraph, span);

        let lines = paragraph.lines(measure);
        let height = setting.size * paragraph.leading(setting.leading, lines.len());
        let align = match column.align {
            Align::Start if self.rtl => Align::Right,
            align => align,
        };
        let color = column.color.unwrap_or(setting.color);
        let mut open_link = None;
        let mut bands = Vec::with_capacity(lines.len());
        for (index, line) in lines.iter().enumerate() {
            let place = self.outdented(column, setting.size * (line.width - 0.002) - column.width);
            let row = rect(place.x, Length::ZERO, place.width, height);
            let origin = paragraph.origin(line, row, setting.size, align);
            let underline = origin.y + setting.size * 0.15;
            let mut items = Vec::new();
            for segment in paragraph.draw(line, origin, setting.size, color) {
                items.extend(self.tag(segment, underline, column.parent, &mut open_link));
            }
            let lines_below = lines.len() - index - 1;
            let mut band = Band::new(height, items);
            band.is_outdented = place.indent < column.indent;
            if lines_below == 1 || (index == 0 && lines_below > 0) {
                band.keep = Keep::Firm;
            }
            bands.push(band);
        }
        bands
    }

    fn report_faults(&self, paragraph: &Paragraph, span: &Span) {
        for fault in &paragraph.faults {
            self.report.push(fault.clone().at(span));
        }
        let Some(word) = &paragraph.split_word else {
            return;
        };
        let (place, hint) = if self.style.is_leaflet {
            let hint = "shorten the word or put a space in it";
            ("in the leaflet".to_owned(), hint.into())
        } else {
            (format!("at {} pt", self.style.size.pt()), self.split_hint())
        };
        let split = warning!(
            SplitWord,
            "`{word}` is too long for a line {place}, so it is split"
        );
        self.report.push(split.at(span).hint(hint));
    }

    /// Paper and type size help only while it is the paper that limits the column.
    fn split_hint(&self) -> Hint {
        if self.style.widest_column().fits(self.page_width) {
            "shorten the word or put a space in it; in a table, fewer columns help too".into()
        } else if self.style.size.fits(RulesStyle::LEAST_LARGE) {
            "use a shorter word or larger paper".into()
        } else {
            hint![
                "use a shorter word, larger paper or a smaller ",
                Setting::RulesSize
            ]
        }
    }

    /// Adds `segment` to the structure under `node`, and gives its items. `underline` is the y of a
    /// link's line. `open_link` is the link of the segment before, which this one may continue.
    fn tag(
        &mut self,
        mut segment: LineSegment,
        underline: Length,
        node: NodeId,
        open_link: &mut Option<NodeId>,
    ) -> Vec<Item> {
        let last_link = open_link.take();
        let mut items = Vec::new();
        let parent = match &segment.kind {
            SegmentKind::Text => node,
            SegmentKind::Icon(name) => {
                items.extend(self.white_ground(segment.area));
                let description = name.clone();
                self.structure
                    .add(node, StructureRole::Figure { description })
            }
            SegmentKind::Link(target) => {
                let target = target.to_string();
                let role = StructureRole::Link { target };
                let link = match last_link {
                    Some(link) if self.structure.node(link).role == role => link,
                    _ => self.structure.add(node, role),
                };
                *open_link = Some(link);
                items.push(Item::Link(link, segment.area));
                if !self.style.is_large {
                    recolor(&mut segment.items, self.style.accent);
                    let ends = [segment.area.x, segment.area.right()].map(|x| point(x, underline));
                    items.push(Item::lines([ends], Stroke::new(self.style.accent, pt(0.5))));
                }
                link
            }
        };
        let content = self.structure.add(parent, StructureRole::Content);
        items.push(Item::Tagged(content, segment.items));
        items
    }
}

/// A paragraph that the layout itself makes, whose faults are reported at `span`.
pub fn paragraph_block(words: Vec<Inline>, span: &Span) -> Block {
    let (kind, span) = (BlockKind::Paragraph(words), span.clone());
    Block { kind, span }
}
