//! Puts a box on paper under the steps for making it: whole if it fits, and otherwise in halves.

use super::net::{BoxSize, NetPiece, Wall};
use crate::base::diag::{Diagnostic, Setting, error, hint};
use crate::base::geom::{Length, Rect, Transform, mm, pt, rotation, size, translate};
use crate::base::limits;
use crate::layout::Context;
use crate::layout::sheet::SheetOptions;
use crate::layout::text::Label;
use crate::source::Paper;

/// How far colour runs past a cut.
pub const BLEED: Length = mm(2.0);
/// The size of the steps, unless they are in large print.
pub const STEPS_TYPE: Length = pt(8.5);
/// Between pieces, and under the steps.
const GAP: Length = mm(4.5);

/// The sheets of a box, with the pieces on each.
pub struct BoxSheets {
    /// The instructions, which are at the head of each sheet.
    pub steps: Label,
    pub sheets: Vec<Vec<PlacedPiece>>,
}

/// A piece, and what takes it to its place on the sheet.
pub struct PlacedPiece {
    pub piece: NetPiece,
    pub place: Transform,
}

/// The ways to cut a box, best first: for each sheet, the walls of each piece.
const DIVISIONS: [&[&[&[Wall]]]; 3] = [
    &[&[&[Wall::Rear, Wall::Front]]],
    &[&[&[Wall::Front], &[Wall::Rear]]],
    &[&[&[Wall::Front]], &[&[Wall::Rear]]],
];

impl BoxSheets {
    /// In the fewest pieces, and then on the fewest sheets. `None` if a half does not fit.
    pub fn new(
        measures: BoxSize,
        printable: Rect,
        steps_type: Length,
        context: &mut Context,
    ) -> Option<Self> {
        for division in DIVISIONS {
            let is_whole = division[0][0].len() > 1;
            let steps = steps(is_whole, steps_type, context);
            let mut room = printable;
            let taken = steps.measure(room.w).h + GAP;
            room.y += taken;
            room.h -= taken;
            let sheets = division.iter().map(|sheet| place(sheet, measures, room));
            if let Some(sheets) = sheets.collect() {
                return Some(Self { steps, sheets });
            }
        }
        None
    }
}

fn steps(is_whole: bool, type_size: Length, context: &mut Context) -> Label {
    let words = &context.deck.words;
    let glue = words.get(if is_whole {
        "box_glue_whole"
    } else {
        "box_glue_halves"
    });
    let steps = words.fill("box_steps", &[("glue", &glue)]);
    // A number stays on the line of its step.
    let steps = steps.replace("** ", "**\u{a0}");
    context.shaper.note(&steps, type_size)
}

/// Pieces of one size in the middle of `room`: upright if they can be, in a column or else a row.
pub fn place(pieces: &[&[Wall]], measures: BoxSize, room: Rect) -> Option<Vec<PlacedPiece>> {
    let natural = NetPiece::new(pieces[0], measures).bounds().size();
    let more = (pieces.len() - 1) as f32;
    for (degrees, cell) in [(0.0, natural), (90.0, natural.turned())] {
        let down = size(Length::ZERO, cell.h + GAP);
        let across = size(cell.w + GAP, Length::ZERO);
        for step in [down, across] {
            let block = size(cell.w + step.w * more, cell.h + step.h * more);
            let block = room.align(block, (0.5, 0.5));
            if !room.contains(block) {
                continue;
            }
            let mut area = cell.at(block.x, block.y);
            let mut placed = Vec::new();
            for walls in pieces {
                placed.push(centred_in(area, NetPiece::new(walls, measures), degrees));
                area = cell.at(area.x + step.w, area.y + step.h);
            }
            return Some(placed);
        }
    }
    None
}

fn centred_in(area: Rect, piece: NetPiece, degrees: f32) -> PlacedPiece {
    let from = piece.bounds().centre();
    let to = area.centre();
    let place = rotation(degrees, to).pre_concat(translate(to.x - from.x, to.y - from.y));
    PlacedPiece { piece, place }
}

/// The part of the paper that a printer reaches.
pub fn printable(paper: Paper, options: &SheetOptions) -> Rect {
    paper.portrait().rect().outset(-options.margin)
}

/// The error for a box of which even a half does not fit, with the paper that would hold it.
pub fn too_large(measures: BoxSize, options: &SheetOptions, context: &mut Context) -> Diagnostic {
    let half = NetPiece::new(&[Wall::Front], measures).bounds().size();
    let fault = error!(
        DoesNotFit,
        "the box does not fit on {} paper, even in two pieces of {half}", options.paper
    );
    let fits_with = |paper: String| hint!["it fits with ", Setting::Paper.to(paper)];
    for (name, paper) in Paper::NAMED {
        let area = printable(Paper(paper), options);
        if BoxSheets::new(measures, area, STEPS_TYPE, context).is_some() {
            return fault.hint(fits_with(name.to_lowercase()));
        }
    }
    let steps = steps(false, STEPS_TYPE, context);
    let short = half.short_side();
    let long = half.w.max(half.h) + steps.measure(short).h + GAP;
    let [short, long] = [short, long].map(|side| side + options.margin * 2.0);
    if !long.fits(pt(limits::LENGTH)) {
        return fault.hint(hint![
            "check ",
            Setting::Thickness,
            ", or box part of the deck with ",
            Setting::Where
        ]);
    }
    let [w, h] = [short, long].map(|side| side.mm().floor() + 1.0);
    fault.hint(fits_with(format!("{w}x{h}mm")))
}
