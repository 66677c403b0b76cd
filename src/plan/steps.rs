//! How to print what a run gives.

use super::{OutputKind, Plan, SheetSide};
use crate::base::diag::{Hint, Setting, Task, hint};
use crate::layout::calibration::TestSheet;
use crate::layout::sheet::{SheetOptions, SheetSides};

/// The steps for plans that were made with these options.
pub fn printing_steps(plans: &[&Plan], options: &SheetOptions) -> Vec<Hint> {
    let kinds = || plans.iter().flat_map(|it| &it.outputs).map(|it| &it.kind);
    let [has_cards, has_backs] = [SheetSide::Cards, SheetSide::Backs].map(|wanted| {
        kinds().any(|kind| matches!(kind, OutputKind::Sheets { side, .. } if *side == wanted))
    });
    let mut first = hint!["Print at 100% (\"actual size\", not \"fit to page\")."];
    if has_cards && options.is_fixed() {
        first += " Try one sheet on plain paper first, and hold it to the light against the stock.";
    } else if has_cards {
        first += " Try one sheet on plain paper first, and measure its ruler.";
    }
    let edge = options.flip;
    let mend = if TestSheet::new(options.paper).is_ok() {
        hint!["run ", Task::Calibrate]
    } else {
        hint!["move them with ", Setting::BackOffset]
    };
    let drift = hint!["If the backs miss their fronts, ", mend, "."];
    match options.sides {
        SheetSides::Separate if has_backs => {
            let turn = format!(
                "For the backs, turn the sheets over on their {edge} edge and print on the other \
                 side."
            );
            vec![first, turn.into(), drift]
        }
        SheetSides::Duplex if has_cards => {
            let both = format!("Print the cards two-sided, flipping on the {edge} edge.");
            vec![first, both.into(), drift]
        }
        SheetSides::Fold if has_cards => {
            let fold = "Fold each sheet on the dashed line, glue it, and then cut.";
            vec![first, fold.into()]
        }
        _ => vec![first],
    }
}
