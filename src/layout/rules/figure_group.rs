//! Pictures that have no text between them, in rows with their captions.

use super::band::{Band, Keep, squeezed_height};
use super::figure::{DrawnFigure, LARGE_CARD};
use super::squeeze::Squeeze;
use super::typesetter::{RulesColumn, Typesetter};
use crate::base::geom::{Length, mm};
use crate::deck::Align;
use crate::markup::Figure;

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
        let mut bands = match shown[..] {
            [] => return Vec::new(),
            [only] if self.style.is_large => return self.lone_figure(only, column),
            _ if self.style.is_large => self.large_rows(&shown, column),
            _ => self.rows(&shown, column),
        };
        let are_cards = shown.iter().all(|one| one.art.is_card);
        if are_cards && shown.len() <= MOST_COMPARED && bands.len() > 1 {
            self.group_cards(&mut bands);
        }
        let fits = squeezed_height(&bands, Squeeze::FAIR).fits(self.page_height);
        if shown.len() <= MOST_COMPARED && (fits || !self.style.is_large) {
            Band::keep_together(&mut bands, Keep::Compared);
        }
        bands
    }

    /// Marks the cards as one group, to be printed at one scale.
    fn group_cards(&mut self, bands: &mut [Band]) {
        self.card_groups += 1;
        // In giant print, captions may leave the cards too little of a page that has a heading.
        let heading = self.style.heading(2);
        let room = self.page_height - heading.size * heading.leading;
        let is_tight = self.style.is_giant() && squeezed_height(bands, Squeeze::FAIR) > room;
        for card in bands.iter_mut().flat_map(Band::pictures) {
            card.group = Some(self.card_groups);
            if is_tight {
                card.fair_height = (card.fair_height * 0.8).max(card.least_height);
            }
        }
    }

    /// Between the pictures of a row, and between rows.
    fn gap(&self) -> Length {
        // In large print, 4 mm is no more than a space, and two captions would read as one.
        if self.style.is_large {
            return self.style.size * 0.8;
        }
        mm(4.0)
    }

    /// Rows in large print, unless their captions make them so tall that they would leave holes.
    /// Then each picture stands alone.
    fn large_rows(&mut self, shown: &[DrawnFigure], column: RulesColumn) -> Vec<Band> {
        let (least, _) = self.cell_widths(shown, column);
        if (least * 2.0 + self.gap()).fits(column.width) {
            let start = self.structure.checkpoint(column.parent);
            let rows = self.rows(shown, column);
            let is_low = |row: &Band| row.height_at(Squeeze::UTMOST) < self.page_height * 0.45;
            if rows.len() < shown.len() && rows.iter().all(is_low) {
                return rows;
            }
            self.structure.rewind(start);
        }
        let mut bands = Vec::new();
        for pair in shown.chunks(2) {
            let start = bands.len();
            for &one in pair {
                bands.extend(self.captioned(one, &self.caption_words(one), column));
            }
            // An even number may be pairs.
            if shown.len().is_multiple_of(2) {
                Band::keep_together(&mut bands[start..], Keep::Loose);
            }
        }
        bands
    }

    /// Rows of cells of one width.
    fn rows(&mut self, shown: &[DrawnFigure], column: RulesColumn) -> Vec<Band> {
        let gap = self.gap();
        let (least, widest) = self.cell_widths(shown, column);
        let fitting = |width: Length| (width + gap).times_in(column.width + gap).max(1);
        let mut most_per_row = fitting(widest);
        if self.style.is_large {
            most_per_row = most_per_row.max(fitting(least).min(2));
        }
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

        let in_gallery = shown.len() > MOST_COMPARED;
        let mut bands = Vec::new();
        for row in shown.chunks(per_row) {
            let cells = self.cells(
                row,
                width,
                RulesColumn {
                    in_gallery,
                    ..column
                },
            );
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
            let shrunk = if one.figure.width.is_some() || self.is_small_print(one.art, column) {
                picture
            } else if !self.style.is_large {
                picture * 0.8
            } else if one.art.is_card {
                picture.min(LARGE_CARD)
            } else {
                picture / self.full_zoom().sqrt()
            };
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
    fn side_by_side(&self, cells: Vec<Vec<Band>>) -> Vec<Band> {
        if cells
            .iter()
            .any(|cell| squeezed_height(cell, Squeeze::FAIR) > self.page_height)
        {
            return cells.into_iter().flatten().collect();
        }
        vec![Band::row(cells).spaced(self.gap())]
    }
}
