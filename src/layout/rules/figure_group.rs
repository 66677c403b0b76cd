//! Pictures that have no text between them, in rows with their captions.

use std::iter::successors;

use super::band::{Band, alongside, height_of, stacked};
use super::figure::DrawnFigure;
use super::prose::paragraph_block;
use super::typesetter::{RulesColumn, Typesetter};
use crate::base::geom::{Length, mm};
use crate::deck::Align;
use crate::markup::{Figure, Inline, List, ListItem};

/// Up to this many pictures are taken to be for comparing, and stay on one page.
const MOST_COMPARED: usize = 4;

impl Typesetter<'_, '_> {
    /// The figures of one block.
    pub fn figures(&mut self, figures: &[Figure], column: RulesColumn) -> Vec<Band> {
        let shown = Vec::from_iter(figures.iter().filter_map(|figure| self.drawn(figure)));
        let column = RulesColumn {
            outer_width: column.width,
            ..column
        };
        match shown.len() {
            0 => Vec::new(),
            count if !self.style.is_large => {
                let mut bands = self.rows(&shown, column);
                if count <= MOST_COMPARED {
                    Band::keep_together(&mut bands);
                }
                bands
            }
            1 => self.lone_figure(shown[0], column),
            2..=MOST_COMPARED => self.on_one_page(&shown, column),
            _ => self.across_pages(&shown, column),
        }
    }

    /// Between the pictures of a row, and between rows.
    fn gap(&self) -> Length {
        self.style.size.min(mm(4.0))
    }

    /// A few pictures in large print, as large as they can be on one page with their headings. If
    /// no page holds both, the pictures stay together and leave the headings behind.
    fn on_one_page(&mut self, shown: &[DrawnFigure], column: RulesColumn) -> Vec<Band> {
        let usual = self.style.line() * 1.6;
        let mut headrooms = vec![column.headroom.max(usual), usual];
        headrooms.dedup();
        for headroom in headrooms {
            if let Some(bands) = self.fit_height(self.page_height - headroom, shown, column) {
                return bands;
            }
        }
        self.rows(shown, column.zoomed(1.0))
    }

    /// The largest pictures that fit a height of `room`: with captions, or else numbered for a key.
    fn fit_height(
        &mut self,
        room: Length,
        shown: &[DrawnFigure],
        column: RulesColumn,
    ) -> Option<Vec<Band>> {
        let start = self.structure.checkpoint(column.parent);
        for zoom in self.zooms() {
            let bands = self.rows(shown, column.zoomed(zoom));
            if height_of(&bands).fits(room) {
                return Some(vec![self.merged(vec![bands])]);
            }
            self.structure.rewind(start);
        }
        for zoom in self.zooms() {
            if let Some(rows) = self.numbered(shown, column.zoomed(zoom))
                && height_of(&rows).fits(room)
            {
                let mut bands = vec![self.merged(vec![rows])];
                bands.extend(self.numbered_captions(shown, column));
                if height_of(&bands).fits(room) {
                    Band::keep_together(&mut bands);
                }
                return Some(bands);
            }
            self.structure.rewind(start);
        }
        None
    }

    /// Columns of bands, side by side as one band, which no page break can split.
    fn merged(&self, cells: Vec<Vec<Band>>) -> Band {
        let mut whole = Band::default().spaced(self.gap());
        for cell in cells {
            whole.height = whole.height.max(height_of(&cell));
            whole.items.extend(stacked(cell, Length::ZERO));
        }
        whole
    }

    /// The scales to try for large print's pictures, from the one that suits the type down to 1.
    fn zooms(&self) -> impl Iterator<Item = f32> + use<> {
        let steps = successors(Some(self.full_zoom()), |zoom| Some(zoom - 0.1));
        steps.take_while(|&zoom| zoom > 1.0).chain([1.0])
    }

    /// Many pictures in large print, at a size at which whole rows nearly fill a page.
    fn across_pages(&mut self, shown: &[DrawnFigure], column: RulesColumn) -> Vec<Band> {
        // An even number may be pairs, which stay together even where a row holds only one.
        let (least, _) = self.cell_widths(shown, column.zoomed(1.0));
        if shown.len().is_multiple_of(2) && least * 2.0 + self.gap() > column.width {
            let pairs = shown.chunks(2);
            return Vec::from_iter(pairs.flat_map(|pair| self.on_one_page(pair, column)));
        }
        let start = self.structure.checkpoint(column.parent);
        let larger = [1.0, 1.1, 1.2, 1.3, 1.4].map(|more| self.full_zoom() * more);
        for zoom in larger.into_iter().chain(self.zooms()) {
            let bands = self.rows(shown, column.zoomed(zoom));
            let heights = (1..=bands.len()).map(|count| height_of(&bands[..count]));
            let filled = heights.take_while(|height| height.fits(self.page_height));
            let filled = filled.last().unwrap_or_default();
            if filled > self.page_height * 0.8 || height_of(&bands).fits(filled) {
                return bands;
            }
            self.structure.rewind(start);
        }
        self.rows(shown, column)
    }

    /// Two pictures to a row, each with a number beside it. `None` if they are too wide for that.
    fn numbered(&mut self, shown: &[DrawnFigure], column: RulesColumn) -> Option<Vec<Band>> {
        let width = (column.width - self.gap()) / 2.0;
        let mut bands = Vec::new();
        for (row, pair) in shown.chunks(2).enumerate() {
            let mut cells = Vec::new();
            for (index, &one) in pair.iter().enumerate() {
                let place = self.part(column, (width + self.gap()) * index as f32, width);
                let label_room = self.style.size * 0.9;
                let inner = self.part(place, label_room, width - label_room);
                let is_squeezed = !self.figure_size(one, column).w.fits(inner.width);
                if is_squeezed && (one.art.is_card || inner.width < mm(30.0)) {
                    return None;
                }
                let number = [Inline::bold((row * 2 + index + 1).to_string())];
                let label = self.paragraph(&number, &one.figure.span, place);
                cells.push(alongside(self.picture(one, inner), label, 1));
            }
            bands.extend(self.side_by_side(cells));
        }
        Some(bands)
    }

    /// The captions of numbered pictures, as lists that skip those with none.
    fn numbered_captions(&mut self, shown: &[DrawnFigure], column: RulesColumn) -> Vec<Band> {
        let captions = Vec::from_iter(shown.iter().map(|&one| self.caption_words(one)));
        let span = &shown[0].figure.span;
        let mut bands = Vec::new();
        let mut number = 1;
        for run in captions.split(Vec::is_empty) {
            let items = run.iter().map(|words| ListItem {
                own_label: None,
                blocks: vec![paragraph_block(words.clone(), span)],
            });
            let list = List {
                first_number: Some(number),
                items: items.collect(),
            };
            if !run.is_empty() {
                bands.extend(self.list(&list, span, column));
            }
            number += run.len() as u64 + 1;
        }
        bands
    }

    /// Rows of cells of one width.
    fn rows(&mut self, shown: &[DrawnFigure], column: RulesColumn) -> Vec<Band> {
        let gap = self.gap();
        let (least, widest) = self.cell_widths(shown, column);
        let fitting = |width: Length| (width + gap).times_in(column.width + gap).max(1);
        let mut most_per_row = fitting(widest);
        if shown.len() <= fitting(least).min(MOST_COMPARED) {
            most_per_row = shown.len();
        }
        // An even number may be pairs, which an odd row would part.
        if most_per_row > 1 && shown.len() > most_per_row && shown.len().is_multiple_of(2) {
            most_per_row -= most_per_row % 2;
        }
        // Rows are made even, so that one picture is not left by itself.
        let rows = shown.len().div_ceil(most_per_row);
        let per_row = shown.len().div_ceil(rows);
        let mut width = (column.width + gap) / per_row as f32 - gap;
        if per_row > 1 && !self.style.is_large {
            width = width.min(widest.max(self.style.size * 11.0));
        }

        let mut bands = Vec::new();
        for row in shown.chunks(per_row) {
            let cells = self.cells(row, width, column);
            bands.extend(self.side_by_side(cells));
        }
        bands
    }

    /// The least width of a cell, to which a few shrink to share a row, and its preferred width.
    /// A caption widens its cell a little before it wraps.
    fn cell_widths(&mut self, shown: &[DrawnFigure], column: RulesColumn) -> (Length, Length) {
        let mut least = mm(5.0);
        let mut widest = least;
        for &one in shown {
            let picture = self.figure_size(one, column).w;
            let words = self.caption_words(one);
            let caption = self.widths(&words, self.style.body());
            let may_shrink = !self.style.is_large && one.figure.width.is_none();
            let shrunk = if may_shrink { picture * 0.8 } else { picture };
            least = least.max(shrunk).max(caption.least);
            let unwrapped = caption.most.min(self.style.size * 8.5).min(mm(36.0));
            widest = widest.max(picture).max(least).max(unwrapped);
        }
        (least, widest)
    }

    /// The picture and caption of each figure of a row, which is centred except in large print.
    fn cells(&mut self, row: &[DrawnFigure], width: Length, column: RulesColumn) -> Vec<Vec<Band>> {
        let pitch = width + self.gap();
        let spare = column.width - pitch * row.len() as f32 + self.gap();
        let (start, align) = if self.style.is_large {
            (Length::ZERO, Align::Start)
        } else {
            (spare / 2.0, Align::Centre)
        };
        let mut cells = Vec::with_capacity(row.len());
        for (index, &one) in row.iter().enumerate() {
            let mut place = self.part(column, start + pitch * index as f32, width);
            place.align = align;
            let mut cell = vec![self.picture(one, place)];
            cell.extend(self.caption(one, &self.caption_words(one), place));
            cells.push(cell);
        }
        cells
    }

    /// The cells as one band or, if no page could hold that, one after another.
    fn side_by_side(&self, mut cells: Vec<Vec<Band>>) -> Vec<Band> {
        // Under headings in giant type, the caption may yet have to run on to the next page.
        if let [only] = cells.as_mut_slice()
            && self.style.is_large
        {
            only[0].space_before = self.gap();
            Band::keep_together(only);
            return std::mem::take(only);
        }
        if cells.iter().any(|cell| height_of(cell) > self.page_height) {
            return cells.into_iter().flatten().collect();
        }
        vec![self.merged(cells)]
    }
}
