//! Sets a whole text, and puts its bands in columns and on pages.

use super::band::{Band, height_of, stacked_at};
use super::breaks::{ColumnFill, PageBreaker};
use super::contents::{first_section, section_pages};
use super::typesetter::{RulesColumn, Typesetter};
use crate::base::color::Color;
use crate::base::geom::{Length, Size, point, pt};
use crate::deck;
use crate::frame::{Frame, Item, Page, Stroke, rect_path};
use crate::markup::{Block, BlockKind};

/// Ordinary rules of more pages than this have a contents list.
const MOST_UNLISTED: usize = 4;

/// A text that is set and broken into columns.
pub struct BrokenText {
    bands: Vec<Band>,
    fills: Vec<ColumnFill>,
}

impl Typesetter<'_, '_> {
    /// Sets the text, with a contents list if it is `listed`. `None` if it is too short for one.
    pub fn break_text(
        &mut self,
        source: &deck::RulesDocument,
        page: Size,
        listed: bool,
    ) -> Option<BrokenText> {
        let (title, blocks) = source.blocks.split_first()?;
        let mut breaker = PageBreaker {
            height: self.style.text_area(page).h,
            gap: self.style.paragraph_gap(),
            has_two_columns: self.has_two_columns(source, page),
        };
        self.page_height = breaker.height;
        let mut bands = self.head(title, source, &mut breaker);
        let head_count = bands.len();
        let column = self.text_column(breaker);

        let (opening, rest) = blocks.split_at(if listed { first_section(blocks) } else { 0 });
        bands.extend(self.body(opening, breaker));
        let place = bands.len();
        let contents = listed.then(|| self.contents_heading(column));
        bands.extend(self.body(rest, breaker));
        if let [head, first, ..] = &mut bands[head_count.saturating_sub(1)..]
            && head.spans_columns
        {
            first.space_before = breaker.gap;
        }
        let mut fills = self.fill(&mut bands, breaker);
        let Some((heading, list)) = contents else {
            return Some(BrokenText { bands, fills });
        };
        let pages = page_count(&fills);
        if pages
            <= if self.style.is_large {
                1
            } else {
                MOST_UNLISTED
            }
        {
            return None;
        }

        // Page numbers have a fixed room, so nothing moves when the true ones are put in.
        let entries = self.choose_entries(&bands, pages, list);
        let start = self.structure.checkpoint(list.parent);
        let draft = self.contents(heading.clone(), &entries, &[], list);
        let range = place..place + draft.len();
        bands.splice(place..place, draft);
        fills = self.fill(&mut bands, breaker);
        self.structure.rewind(start);
        let numbers = section_pages(&bands, &fills);
        bands.splice(range, self.contents(heading, &entries, &numbers, list));
        Some(BrokenText { bands, fills })
    }

    fn has_two_columns(&self, source: &deck::RulesDocument, page: Size) -> bool {
        let is_asked = self.banner_theme().is_some_and(|theme| theme.columns == 2);
        let is_roomy = self.style.holds_two_columns(self.page_width);
        self.style.needs_two_columns(page) || (is_asked && is_roomy && !source.is_reference)
    }

    fn text_column(&self, breaker: PageBreaker) -> RulesColumn {
        if breaker.has_two_columns {
            return RulesColumn::new(self.style.half_of(self.page_width));
        }
        RulesColumn::new(self.page_width)
    }

    /// The title, which spans the columns of ordinary rules. One of half a page leaves them one.
    fn head(
        &mut self,
        title: &Block,
        source: &deck::RulesDocument,
        breaker: &mut PageBreaker,
    ) -> Vec<Band> {
        if self.style.is_large {
            return self.title(title, source, self.text_column(*breaker));
        }
        let mut bands = self.title(title, source, RulesColumn::new(self.page_width));
        breaker.has_two_columns &= height_of(&bands) < self.page_height / 2.0;
        if breaker.has_two_columns {
            self.page_height -= height_of(&bands) + breaker.gap;
            span_columns(&mut bands);
        }
        bands
    }

    /// In ordinary rules, a table that is too wide for one of two columns spans both, and takes
    /// its headings with it.
    fn body(&mut self, blocks: &[Block], breaker: PageBreaker) -> Vec<Band> {
        let column = self.text_column(breaker);
        let whole = RulesColumn::new(self.page_width);
        let may_span = breaker.has_two_columns && !self.style.is_large;
        let leads_in =
            |block: &Block| matches!(block.kind, BlockKind::Heading(..) | BlockKind::PageBreak);
        let mut bands = Vec::new();
        let mut done = 0;
        for (index, block) in blocks.iter().enumerate() {
            if let BlockKind::Table(table) = &block.kind
                && may_span
                && self.is_wide(table, column, whole)
            {
                let last_text = blocks[..index].iter().rposition(|block| !leads_in(block));
                let start = last_text.map_or(0, |last| last + 1);
                bands.extend(self.blocks(&blocks[done..start], column));
                let mut wide = self.blocks(&blocks[start..=index], whole);
                span_columns(&mut wide);
                bands.extend(wide);
                done = index + 1;
            }
        }
        bands.extend(self.blocks(&blocks[done..], column));
        bands
    }

    fn fill(&self, bands: &mut [Band], breaker: PageBreaker) -> Vec<ColumnFill> {
        if self.style.is_large {
            return breaker.fill_evenly(bands);
        }
        breaker.fill_in_turn(bands)
    }

    /// The text on pages of size `page`, each with its footer.
    pub fn pages(
        &mut self,
        text: BrokenText,
        source: &deck::RulesDocument,
        page: Size,
    ) -> Vec<Page> {
        let area = self.style.text_area(page);
        let mut footers = self.footers(source, &text.bands, page_count(&text.fills), area.size());
        let mut bands = text.bands.into_iter();
        let mut pages = Vec::new();
        for fills in text.fills.chunk_by(|a, b| a.page == b.page) {
            let count = fills.iter().map(|fill| fill.count).sum();
            let footer = self.footer(&mut footers, pages.len() + 1, &bands.as_slice()[..count]);
            let mut items = Vec::new();
            if self.style.paper != Color::WHITE {
                let ground = rect_path(page.rect(), Length::ZERO);
                items.push(Item::filled(ground, self.style.paper));
            }
            for fill in fills {
                let mut own = Vec::from_iter(bands.by_ref().take(fill.count));
                if let Some(header) = own[0].table_header.clone() {
                    own.insert(0, Band::clone(&header));
                }
                let mut left = area.x;
                if fill.column == Some(usize::from(!self.rtl)) {
                    left += area.w - self.style.half_of(area.w);
                }
                items.extend(stacked_at(own, left, area.y + fill.top, fill.squeeze));
            }
            // Under a magnifier, a gap alone does not show where a column ends.
            if self.style.is_large && fills.len() == 2 {
                let ends = [area.y, area.bottom()].map(|y| point(area.centre().x, y));
                items.push(Item::lines([ends], Stroke::new(self.style.ink, pt(1.0))));
            }
            items.extend(footer.into_iter().map(|item| item.moved(area.x, area.y)));
            pages.push(Page::from(Frame::new(page, items)));
        }
        pages
    }
}

fn page_count(fills: &[ColumnFill]) -> usize {
    fills.last().map_or(0, |last| last.page + 1)
}

fn span_columns(bands: &mut [Band]) {
    for band in bands {
        band.spans_columns = true;
    }
}
