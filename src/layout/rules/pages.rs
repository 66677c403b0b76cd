//! Sets a whole text, and breaks its bands into columns and pages.

use std::collections::VecDeque;

use super::band::{Band, height_of, stacked};
use super::breaks::PageBreaker;
use super::contents::{SectionStart, Sections, section_name};
use super::footer::Footer;
use super::typesetter::{RulesColumn, Typesetter};
use crate::base::color::Color;
use crate::base::geom::{Length, Size};
use crate::deck;
use crate::frame::{Frame, Item, Page, rect_path};

/// Between two columns, in ems.
const GUTTER: f32 = 1.8;
/// A column of fewer ems than this is too narrow to read.
const NARROWEST: f32 = 16.0;

/// What one page holds, before its number is known.
struct PageContent {
    /// What runs across the top of both columns.
    head: Vec<Band>,
    columns: Vec<Vec<Band>>,
}

impl Typesetter<'_, '_> {
    /// Fills pages of size `page` with the text, and finds where each section starts.
    pub fn pages(
        &mut self,
        source: &deck::RulesDocument,
        contents: &Sections,
        page: Size,
    ) -> (Vec<Page>, Vec<SectionStart>) {
        let area = self.style.text_area(page);
        let is_stacked = self.needs_stacked_footer(&contents.names, area.w);
        self.page_height = area.h;
        if is_stacked {
            self.page_height -= self.style.line();
        }
        let filled = self.fill_pages(source, contents);

        let total = filled.len();
        let is_named = !contents.names.is_empty() || self.banner_theme().is_some();
        let mut name = source.title.clone();
        let mut pages = Vec::with_capacity(total);
        let mut starts = Vec::new();
        for (index, content) in filled.into_iter().enumerate() {
            let number = index + 1;
            let mut name_at_top = name.clone();
            for (row, band) in content.columns.iter().flatten().enumerate() {
                let Some(anchor) = &band.section else {
                    continue;
                };
                let Some(section) = contents.names.get(starts.len()) else {
                    break;
                };
                name.clone_from(section);
                if row == 0 {
                    name_at_top.clone_from(section);
                }
                starts.push(SectionStart {
                    anchor: anchor.clone(),
                    page: number,
                });
            }
            let footer = Footer {
                number,
                total,
                name: if is_named { &name_at_top } else { "" },
                is_stacked,
            };
            pages.push(self.page(content, footer, page));
        }
        (pages, starts)
    }

    fn fill_pages(
        &mut self,
        source: &deck::RulesDocument,
        contents: &Sections,
    ) -> Vec<PageContent> {
        let Some((title, blocks)) = source.blocks.split_first() else {
            return Vec::new();
        };
        let whole = RulesColumn::new(self.page_width);
        let mut bands = self.title(title, source, whole);
        if self.has_two_columns(source) && height_of(&bands) < self.page_height / 2.0 {
            let breaker = self.breaker();
            self.page_height -= self.top_of_columns(&bands);
            let column = RulesColumn::new(self.column_width());
            let text = self.blocks(blocks, column);
            return self.in_two_columns(bands, text, breaker);
        }

        let mut rest = blocks;
        let first_section = blocks
            .iter()
            .position(|block| section_name(block).is_some());
        if let Some(first) = first_section
            && contents.is_listed
        {
            bands.extend(self.blocks(&blocks[..first], whole));
            bands.extend(self.contents(contents, whole));
            rest = &blocks[first..];
        }
        bands.extend(self.blocks(rest, whole));
        self.in_one_column(bands)
    }

    fn has_two_columns(&self, source: &deck::RulesDocument) -> bool {
        let is_asked = self.banner_theme().is_some_and(|theme| theme.columns == 2);
        is_asked && !source.is_reference && self.column_width() >= self.style.size * NARROWEST
    }

    fn column_width(&self) -> Length {
        (self.page_width - self.style.size * GUTTER) / 2.0
    }

    fn breaker(&self) -> PageBreaker {
        PageBreaker {
            height: self.page_height,
            gap: self.style.paragraph_gap(),
        }
    }

    fn top_of_columns(&self, head: &[Band]) -> Length {
        if head.is_empty() {
            return Length::ZERO;
        }
        height_of(head) + self.style.paragraph_gap()
    }

    fn in_one_column(&self, bands: Vec<Band>) -> Vec<PageContent> {
        let breaker = self.breaker();
        let mut bands = VecDeque::from(bands);
        let mut even_counts = Vec::new().into_iter();
        if self.style.is_large {
            even_counts = breaker.fill_evenly(bands.make_contiguous()).into_iter();
        }
        let mut filled = Vec::new();
        while !bands.is_empty() {
            let count = even_counts
                .next()
                .unwrap_or_else(|| breaker.fill(up_to_page_break(&mut bands)));
            let mut page = take(&mut bands, count);
            if self.style.is_large && !bands.is_empty() {
                breaker.spread(&mut page);
            }
            filled.push(PageContent {
                head: Vec::new(),
                columns: vec![page],
            });
        }
        filled
    }

    /// The last page, and any that ends at a page break, has columns of about one length.
    fn in_two_columns(
        &self,
        mut head: Vec<Band>,
        bands: Vec<Band>,
        page: PageBreaker,
    ) -> Vec<PageContent> {
        let mut bands = VecDeque::from(bands);
        let mut filled = Vec::new();
        while !bands.is_empty() || !head.is_empty() {
            let breaker = PageBreaker {
                height: page.height - self.top_of_columns(&head),
                ..page
            };
            let run = up_to_page_break(&mut bands);
            let first = breaker.balance(run).unwrap_or_else(|| breaker.fill(run));
            let second = breaker.fill(&run[first..]);
            filled.push(PageContent {
                head: std::mem::take(&mut head),
                columns: vec![take(&mut bands, first), take(&mut bands, second)],
            });
        }
        filled
    }

    fn page(&mut self, content: PageContent, footer: Footer, page: Size) -> Page {
        let area = self.style.text_area(page);
        let top = self.top_of_columns(&content.head);
        let mut items = stacked(content.head, Length::ZERO);
        let has_two = content.columns.len() == 2;
        for (index, bands) in content.columns.into_iter().enumerate() {
            let is_right = has_two && (index == 0) == self.rtl;
            let x = if is_right {
                area.w - self.column_width()
            } else {
                Length::ZERO
            };
            items.extend(
                stacked(bands, top)
                    .into_iter()
                    .map(|item| item.moved(x, Length::ZERO)),
            );
        }
        items.extend(self.footer(footer, area.size()));

        let mut placed = Vec::with_capacity(items.len() + 1);
        if self.style.paper != Color::WHITE {
            let ground = rect_path(page.rect(), Length::ZERO);
            placed.push(Item::filled(ground, self.style.paper));
        }
        placed.extend(items.into_iter().map(|item| item.moved(area.x, area.y)));
        Page::from(Frame::new(page, placed))
    }
}

fn up_to_page_break(bands: &mut VecDeque<Band>) -> &[Band] {
    let bands = bands.make_contiguous();
    let end = (1..bands.len()).find(|&index| bands[index].starts_page);
    &bands[..end.unwrap_or(bands.len())]
}

/// The first `count` bands. If they open inside a table, its header row is repeated above them.
fn take(bands: &mut VecDeque<Band>, count: usize) -> Vec<Band> {
    let mut taken = Vec::from_iter(bands.drain(..count));
    if let Some(header) = taken.first().and_then(|first| first.table_header.clone()) {
        taken.insert(0, Band::clone(&header));
    }
    taken
}
