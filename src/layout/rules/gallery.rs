//! Pictures that have no text between them, in rows with their captions.

use super::figures::Shown;
use super::flow::{Column, Flow};
use super::strip::{Strip, alongside, height_of, stacked};
use crate::base::geom::{Length, mm};
use crate::deck::Align;
use crate::frame::NodeId;
use crate::markup::{Block, BlockKind, Figure, Inline, List, ListItem};

/// Up to this many pictures are taken to be for comparing, and stay on one page.
const MOST_COMPARED: usize = 4;

impl Flow<'_, '_> {
    /// The figures of one block.
    pub fn figures(&mut self, figures: &[Figure], column: Column, parent: NodeId) -> Vec<Strip> {
        let shown = Vec::from_iter(figures.iter().filter_map(|figure| self.shown(figure)));
        let column = Column {
            outer_width: column.width,
            ..column
        };
        match shown.len() {
            0 => Vec::new(),
            count if !self.style.is_large => {
                let mut strips = self.rows(&shown, column, parent);
                if count <= MOST_COMPARED {
                    Strip::keep_together(&mut strips);
                }
                strips
            }
            1 => self.described(shown[0], column, parent),
            2..=MOST_COMPARED => self.compared(&shown, column, parent),
            _ => self.catalogue(&shown, column, parent),
        }
    }

    /// Between the pictures of a row, and between rows.
    fn gap(&self) -> Length {
        self.style.size.min(mm(4.0))
    }

    /// Large print's pictures, as large as they can be on one page with their headings. If no page
    /// holds both, the pictures stay together and leave the headings behind.
    fn compared(&mut self, shown: &[Shown], column: Column, parent: NodeId) -> Vec<Strip> {
        let usual = self.style.line() * 1.6;
        let mut headrooms = vec![column.headroom.max(usual), usual];
        headrooms.dedup();
        for headroom in headrooms {
            if let Some(strips) = self.within(self.page_height - headroom, shown, column, parent) {
                return strips;
            }
        }
        self.rows(shown, column.zoomed(1.0), parent)
    }

    /// The pictures in no more height than `room`, if they can be.
    fn within(
        &mut self,
        room: Length,
        shown: &[Shown],
        column: Column,
        parent: NodeId,
    ) -> Option<Vec<Strip>> {
        let start = self.structure.checkpoint(parent);
        for zoom in self.zooms() {
            let strips = self.rows(shown, column.zoomed(zoom), parent);
            if height_of(&strips).fits(room) {
                return Some(vec![self.unbreakable(vec![strips])]);
            }
            self.structure.rewind(start);
        }
        for zoom in self.zooms() {
            if let Some(rows) = self.numbered(shown, column.zoomed(zoom), parent)
                && height_of(&rows).fits(room)
            {
                let mut strips = vec![self.unbreakable(vec![rows])];
                strips.extend(self.key(shown, column, parent));
                if height_of(&strips).fits(room) {
                    Strip::keep_together(&mut strips);
                }
                return Some(strips);
            }
            self.structure.rewind(start);
        }
        None
    }

    /// Stacks that start level as one strip, which not even a tall heading above them can part.
    fn unbreakable(&self, stacks: Vec<Vec<Strip>>) -> Strip {
        let mut whole = Strip {
            space_before: self.gap(),
            ..Strip::default()
        };
        for stack in stacks {
            whole.height = whole.height.max(height_of(&stack));
            whole.items.extend(stacked(stack, Length::ZERO));
        }
        whole
    }

    /// From the size that suits the type down to the least.
    fn zooms(&self) -> Vec<f32> {
        let mut zooms = Vec::new();
        let mut zoom = self.full_zoom();
        while zoom > 1.0 {
            zooms.push(zoom);
            zoom -= 0.1;
        }
        zooms.push(1.0);
        zooms
    }

    /// Many pictures in large print, at a size at which whole rows nearly fill a page.
    fn catalogue(&mut self, shown: &[Shown], column: Column, parent: NodeId) -> Vec<Strip> {
        // An even number may be pairs, which stay together even where a row holds only one.
        let (least, _) = self.cell_widths(shown, column.zoomed(1.0));
        if shown.len().is_multiple_of(2) && least * 2.0 + self.gap() > column.width {
            let mut strips = Vec::new();
            for pair in shown.chunks(2) {
                strips.extend(self.compared(pair, column, parent));
            }
            return strips;
        }
        let start = self.structure.checkpoint(parent);
        let larger = [1.0, 1.1, 1.2, 1.3, 1.4].map(|more| self.full_zoom() * more);
        for zoom in larger.into_iter().chain(self.zooms()) {
            let strips = self.rows(shown, column.zoomed(zoom), parent);
            let heights = (1..=strips.len()).map(|count| height_of(&strips[..count]));
            let filled = heights.take_while(|height| height.fits(self.page_height));
            let filled = filled.last().unwrap_or_default();
            if filled > self.page_height * 0.8 || height_of(&strips).fits(filled) {
                return strips;
            }
            self.structure.rewind(start);
        }
        self.rows(shown, column, parent)
    }

    /// Two pictures to a row, each with a number beside it. `None` if they are too wide for that.
    fn numbered(&mut self, shown: &[Shown], column: Column, parent: NodeId) -> Option<Vec<Strip>> {
        let width = (column.width - self.gap()) / 2.0;
        let mut strips = Vec::new();
        for (row, pair) in shown.chunks(2).enumerate() {
            let mut cells = Vec::new();
            for (index, &one) in pair.iter().enumerate() {
                let place = self.part(column, (width + self.gap()) * index as f32, width);
                let label_room = self.style.size * 0.9;
                let inner = self.part(place, label_room, width - label_room);
                let is_squeezed = !self.figure_size(one, column).w.fits(inner.width);
                if is_squeezed && (one.illustration.is_card || inner.width < mm(30.0)) {
                    return None;
                }
                let number = [Inline::bold((row * 2 + index + 1).to_string())];
                let label = self.paragraph(&number, &one.figure.span, place, parent);
                cells.push(alongside(self.picture(one, inner, parent), label, 1));
            }
            strips.extend(self.side_by_side(cells));
        }
        Some(strips)
    }

    /// The captions of numbered pictures, as lists that skip those with none.
    fn key(&mut self, shown: &[Shown], column: Column, parent: NodeId) -> Vec<Strip> {
        let captions = Vec::from_iter(shown.iter().map(|&one| self.caption_words(one)));
        let span = &shown[0].figure.span;
        let mut strips = Vec::new();
        let mut number = 1;
        for run in captions.split(Vec::is_empty) {
            let mut items = Vec::new();
            for words in run {
                let kind = BlockKind::Paragraph(words.clone());
                let span = span.clone();
                items.push(ListItem {
                    own_label: None,
                    blocks: vec![Block { kind, span }],
                });
            }
            if !items.is_empty() {
                let first_number = Some(number);
                strips.extend(self.list(
                    &List {
                        first_number,
                        items,
                    },
                    span,
                    column,
                    parent,
                ));
            }
            number += run.len() as u64 + 1;
        }
        strips
    }

    /// Rows of cells of one width.
    fn rows(&mut self, shown: &[Shown], column: Column, parent: NodeId) -> Vec<Strip> {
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

        let mut strips = Vec::new();
        for row in shown.chunks(per_row) {
            let cells = self.cells(row, width, column, parent);
            strips.extend(self.side_by_side(cells));
        }
        strips
    }

    /// The width to which a cell may shrink so that a few share a row, and the width that it likes.
    /// A caption widens its cell a little before it wraps.
    fn cell_widths(&mut self, shown: &[Shown], column: Column) -> (Length, Length) {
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

    /// The picture and caption of each figure of a row, which is centred unless it is large print.
    fn cells(
        &mut self,
        row: &[Shown],
        width: Length,
        column: Column,
        parent: NodeId,
    ) -> Vec<Vec<Strip>> {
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
            let mut cell = vec![self.picture(one, place, parent)];
            cell.extend(self.caption(one, &self.caption_words(one), place, parent));
            cells.push(cell);
        }
        cells
    }

    /// The cells as one strip or, if no page could hold that, one after another.
    fn side_by_side(&self, mut cells: Vec<Vec<Strip>>) -> Vec<Strip> {
        // Under headings in giant type, the caption may yet have to run on to the next page.
        if let [only] = cells.as_mut_slice()
            && self.style.is_large
        {
            only[0].space_before = self.gap();
            Strip::keep_together(only);
            return std::mem::take(only);
        }
        if cells.iter().any(|cell| height_of(cell) > self.page_height) {
            return cells.into_iter().flatten().collect();
        }
        vec![self.unbreakable(cells)]
    }
}
