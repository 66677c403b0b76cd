//! Options of the sheets that cannot be used together, or that weaken each other.

use crate::base::diag::{Diagnostic, Result, Setting, error, hint, note};
use crate::base::geom::Length;
use crate::layout::sheet::{SheetOptions, SheetSides};

impl SheetOptions {
    /// Refuses what cannot be done on a sheet that is folded.
    pub fn check_fold(&self) -> Result<()> {
        let clash = match self.sides {
            SheetSides::Fold if self.marks.is_for_machine() => {
                "a fold would hide the marks from the cutting machine"
            }
            SheetSides::Fold if self.is_fixed() => {
                "a fixed grid or origin is for pre-cut sheets, which are not folded"
            }
            _ => return Ok(()),
        };
        let hint = hint!["use ", Setting::Sides.to("separate"), ", duplex or none"];
        Err(error!(Usage, "{clash}").hint(hint))
    }

    /// A note if the grid is fixed, and its gaps are too narrow for the bleed.
    pub fn clipped_bleed(&self) -> Option<Diagnostic> {
        let needed = self.bleed? * 2.0;
        let spacing = self.spacing();
        let [columns, rows] = self.grid.unwrap_or([usize::MAX; 2]);
        let is_clipped = |count: usize, gap: Length| count > 1 && !needed.fits(gap);
        if !is_clipped(columns, spacing.w) && !is_clipped(rows, spacing.h) {
            return None;
        }
        let gap = needed.to_string().replace(' ', "");
        let clipped = note!(
            NoEffect,
            "on a fixed grid the bleed moves no card, so between cards it is cut short"
        );
        Some(clipped.hint(hint![
            "that is right for pre-cut stock; if you cut these yourself, make room with ",
            Setting::Gap.to(gap)
        ]))
    }
}
