//! What sheets with the same slots have in common: margins and marks.

use std::sync::Arc;

use super::grid::{SheetGrid, SheetSlot};
use super::margins::Margins;
use super::{CardSheet, SheetOptions, marks, remedy};
use crate::base::diag::{Result, Setting, error, hint, warning};
use crate::base::geom::{Rect, Transform, pt};
use crate::deck::Words;
use crate::frame::{Frame, Item};
use crate::layout::card::Side;
use crate::layout::text::Shaper;

/// Everything about a sheet but its cards and its label.
pub struct SheetTemplate {
    grid: Arc<SheetGrid>,
    front: TemplateSide,
    back: TemplateSide,
}

/// The front or the back of a template.
pub struct TemplateSide {
    pub slots: Vec<SheetSlot>,
    pub margins: Margins,
    /// The cut marks and the ruler.
    pub marks: Arc<Frame>,
    /// Makes up for the printer's faults on this side.
    pub correction: Transform,
}

impl SheetTemplate {
    /// The template for `sheet`, and for any other that it `suits`.
    pub fn new(
        sheet: &CardSheet,
        options: &SheetOptions,
        words: &Words,
        shaper: &mut Shaper,
    ) -> Self {
        let grid = &sheet.grid;
        let margins = Margins::new(grid, options.margin);
        let fronts = sheet.slots();
        let backs: Vec<SheetSlot> = fronts.iter().map(|slot| grid.behind(slot)).collect();

        let mut front_marks = marks::front(options.marks, &fronts, grid, margins.limit);
        front_marks.extend(margins.settings(grid, words, shaper));
        let back_marks = marks::back(options.marks, &backs, grid, margins.limit);
        let mut side = |slots, mut marks: Vec<Item>, correction| {
            let margins = margins.kept_on_paper(grid.page, correction);
            marks.extend(margins.ruler(words, shaper));
            TemplateSide {
                slots,
                margins,
                marks: Arc::new(Frame::new(grid.page, marks)),
                correction,
            }
        };
        Self {
            grid: grid.clone(),
            front: side(fronts, front_marks, options.correction.front(grid.page)),
            back: side(backs, back_marks, options.correction.back(grid.page)),
        }
    }

    /// Its front or its back.
    pub fn side(&self, side: Side) -> &TemplateSide {
        match side {
            Side::Front => &self.front,
            Side::Back => &self.back,
        }
    }

    /// Whether `sheet` has the same slots.
    pub fn suits(&self, sheet: &CardSheet) -> bool {
        Arc::ptr_eq(&self.grid, &sheet.grid) && self.front.slots == sheet.slots()
    }

    /// Refuses a correction that pushes a card off the paper, and warns of one that nearly does.
    pub fn check(&self, options: &SheetOptions, has_back_page: bool) -> Result<()> {
        let card = self.grid.card_size();
        let remedy = || remedy::for_shifted_cards(card, options, has_back_page);
        let reach = reach(&self.grid, &self.front.slots, options, has_back_page);
        if !self.grid.page.rect().contains(reach) {
            let fault = error!(
                DoesNotFit,
                "the back offset or the printer profile pushes cards off the paper"
            );
            if !self.grid.fixed {
                return Err(fault.hint(remedy()));
            }
            let smaller = "use a smaller correction, or an ";
            return Err(fault.hint(hint![smaller, Setting::Origin, " further from the edge"]));
        }
        if self.grid.fixed {
            return remedy::check_fixed(&self.grid, reach, options);
        }

        if !printable(&self.grid, options).contains(reach) {
            let fault = warning!(
                NearPaperEdge,
                "the back offset or the printer profile pushes cards into the edge \
                 that most printers cannot reach"
            );
            return Err(fault.hint(remedy()));
        }

        if !self.front.margins.has_room_for_label() {
            let fault = warning!(
                NoRuler,
                "the cards leave no room for the sheet's label and ruler"
            );
            return Err(fault.hint(remedy::for_no_label(card, options)));
        }
        Ok(())
    }
}

/// The part of the page that cards may be shifted into, give or take rounding.
pub fn printable(grid: &SheetGrid, options: &SheetOptions) -> Rect {
    options.reachable(grid.page).outset(pt(0.1))
}

/// The box round both sides of the cards in `slots`, once they are corrected.
pub fn reach(
    grid: &SheetGrid,
    slots: &[SheetSlot],
    options: &SheetOptions,
    has_back_page: bool,
) -> Rect {
    let front = options.correction.front(grid.page);
    let back = options.correction.back(grid.page);
    let mut trims = Vec::new();
    for slot in slots {
        trims.push(slot.trim.transformed(front));
        if has_back_page {
            trims.push(grid.behind(slot).trim.transformed(back));
        }
    }
    trims.into_iter().reduce(Rect::union).unwrap_or(grid.block)
}
