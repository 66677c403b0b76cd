//! Headings and paragraphs, as a strip for each line.

use super::flow::{Column, Flow};
use super::strip::Strip;
use super::style::Typesetting;
use super::{Style, zero};
use crate::base::diag::{Hint, Setting, Span, hint, warning};
use crate::base::geom::{Length, point, pt, rect};
use crate::deck::{Align, anchor};
use crate::frame::{Item, NodeId, Role, Stroke, Structure};
use crate::layout::flow::Widths;
use crate::layout::text::{Line, Paragraph, Segment, SegmentKind, TextStyle, recolor};
use crate::markup::{self, Inline};

/// Where the lines of one text go in the reading structure.
struct Tagging {
    node: NodeId,
    /// The link that the last line ended in, which the next may go on with.
    open_link: Option<NodeId>,
}

impl Flow<'_, '_> {
    /// A heading, which stays on the page of what follows it.
    pub fn heading(
        &mut self,
        level: u8,
        words: &[Inline],
        span: &Span,
        column: Column,
        parent: NodeId,
    ) -> Vec<Strip> {
        let mut anchor = anchor(words);
        if self.anchors.contains(&anchor) {
            anchor = format!("{anchor}.{}", self.anchors.len());
        }
        self.anchors.insert(anchor.clone());
        let role = Role::Heading {
            level,
            text: markup::plain_text(words),
            anchor: anchor.clone(),
        };
        let node = self.structure.add(parent, role);

        // A long word makes its heading smaller, as far as the lowest level's size, before it
        // is split.
        let mut setting = self.style.heading(level);
        let longest_word = self.widths(words, setting).least;
        let scale = (column.width / longest_word).min(1.0);
        setting.size = (setting.size * scale).max(self.style.heading(6).size);

        let mut strips = self.text(words, setting, span, column, Some(node));
        if level <= 2 && !self.style.is_large && column.color.is_none() {
            let weight = setting.size * 0.07;
            let mut line = self.line_across(column, self.style.second, weight);
            line.space_before = Length::ZERO;
            line.height += self.style.size * 0.3;
            strips.push(line);
        }
        for strip in &mut strips {
            strip.keep_with_next = true;
        }
        if level <= 2
            && parent == Structure::ROOT
            && let Some(first) = strips.first_mut()
        {
            first.section = Some(anchor);
        }
        strips
    }

    /// Body text. A paragraph that ends in a colon introduces what follows, and stays with it.
    pub fn paragraph(
        &mut self,
        words: &[Inline],
        span: &Span,
        column: Column,
        parent: NodeId,
    ) -> Vec<Strip> {
        let node = self.structure.add(parent, Role::Paragraph);
        let mut strips = self.text(words, self.style.body(), span, column, Some(node));
        if let Some(last) = strips.last_mut() {
            last.keep_with_next = markup::plain_text(words).trim_end().ends_with(':');
        }
        strips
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
    pub fn widths(&mut self, words: &[Inline], setting: Typesetting) -> Widths {
        let paragraph = self.shape(words, setting.text);
        let wrapped_to = |ems| setting.size * (Line::widest(&paragraph.lines(ems)) + 0.01);
        Widths {
            least: wrapped_to(0.0),
            most: wrapped_to(f32::INFINITY),
        }
    }

    /// Measures plain body text.
    pub fn plain_widths(&mut self, text: &str) -> Widths {
        self.widths(&[Inline::plain(text)], self.style.body())
    }

    /// A strip for each line, with no widow or orphan. Without a `node` the text is decoration.
    pub fn text(
        &mut self,
        words: &[Inline],
        setting: Typesetting,
        span: &Span,
        column: Column,
        node: Option<NodeId>,
    ) -> Vec<Strip> {
        let measure = column.width / setting.size;
        let style = TextStyle {
            split_beyond: measure + 0.002,
            bold: setting.text.bold || column.bold,
            ..setting.text
        };
        let paragraph = self.shape(words, style);
        self.report_faults(&paragraph, span);

        let lines = paragraph.lines(measure);
        let height = setting.size * paragraph.leading(setting.leading, lines.len());
        let row = rect(column.x, Length::ZERO, column.width, height);
        let align = match column.align {
            Align::Start if self.rtl => Align::Right,
            align => align,
        };
        let color = column.color.unwrap_or(setting.color);
        let mut tagging = node.map(|node| Tagging {
            node,
            open_link: None,
        });
        let mut strips = Vec::with_capacity(lines.len());
        for (index, line) in lines.iter().enumerate() {
            let origin = paragraph.origin(line, row, setting.size, align);
            let underline = origin.y + setting.size * 0.15;
            let mut items = Vec::new();
            for mut segment in paragraph.draw(line, origin, setting.size, color) {
                if !self.style.is_large {
                    segment.items = zero::unslashed(segment.items);
                }
                match &mut tagging {
                    Some(tagging) => self.tag(segment, underline, tagging, &mut items),
                    None => items.extend(segment.items),
                }
            }
            let lines_below = lines.len() - index - 1;
            let keep_with_next = lines_below == 1 || (index == 0 && lines_below > 0);
            strips.push(Strip {
                height,
                items,
                keep_with_next,
                ..Strip::default()
            });
        }
        strips
    }

    fn report_faults(&self, paragraph: &Paragraph, span: &Span) {
        for fault in &paragraph.faults {
            self.report.push(fault.clone().at(span));
        }
        if let Some(word) = &paragraph.split_word {
            let points = self.style.size.pt();
            let split = warning!(
                SplitWord,
                "`{word}` is too long for a line at {points} pt, so it is split"
            );
            self.report
                .push(split.at(span).hint(self.remedy_for_split()));
        }
    }

    /// Paper and type size help only while it is the paper that limits the column.
    fn remedy_for_split(&self) -> Hint {
        if self.style.widest_column().fits(self.page_width) {
            "shorten the word or put a space in it; in a table, fewer columns help too".into()
        } else if self.style.size.fits(Style::LEAST_LARGE) {
            "use a shorter word or larger paper".into()
        } else {
            hint![
                "use a shorter word, larger paper or a smaller ",
                Setting::RulesSize
            ]
        }
    }

    /// Adds `segment` to `items` and to the structure. `underline` is the height of a link's line.
    fn tag(
        &mut self,
        mut segment: Segment,
        underline: Length,
        tagging: &mut Tagging,
        items: &mut Vec<Item>,
    ) {
        let open_link = tagging.open_link.take();
        let parent = match &segment.kind {
            SegmentKind::Text => tagging.node,
            SegmentKind::Icon(name) => {
                items.extend(self.plate(segment.area));
                let description = name.clone();
                self.structure
                    .add(tagging.node, Role::Figure { description })
            }
            SegmentKind::Link(target) => {
                let link = self.link_node(target, open_link, tagging.node);
                tagging.open_link = Some(link);
                items.push(Item::Link(link, segment.area));
                if !self.style.is_large {
                    recolor(&mut segment.items, self.style.accent);
                    let ends = [
                        point(segment.area.x, underline),
                        point(segment.area.right(), underline),
                    ];
                    items.push(Item::lines([ends], Stroke::new(self.style.accent, pt(0.5))));
                }
                link
            }
        };
        let content = self.structure.add(parent, Role::Content);
        items.push(Item::Tagged(content, segment.items));
    }

    /// The `open` link if it has the same target, or else a new one.
    fn link_node(&mut self, target: &str, open: Option<NodeId>, parent: NodeId) -> NodeId {
        let role = Role::Link {
            target: target.to_owned(),
        };
        match open {
            Some(open) if self.structure.nodes[open.0].role == role => open,
            _ => self.structure.add(parent, role),
        }
    }
}
