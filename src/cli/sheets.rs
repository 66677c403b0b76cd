//! The options that put cards on sheets.

use super::console::{Failure, Outcome};
use super::options::{PaperArgs, PrintSetup};
use crate::base::diag::{Diagnostic, Report, Setting, error, hint, warning};
use crate::base::geom::{Extent, Length, Point, Size};
use crate::layout::card::typed_bleed;
use crate::layout::sheet::{CutMarks, Orientation, SheetOptions, SheetSides};
use crate::source::typed::{gap, grid, origin, parsed, with_unit};

#[derive(clap::Args)]
#[command(next_help_heading = "Sheets")]
pub struct SheetArgs {
    /// How fronts and backs are printed
    #[arg(long, value_enum, default_value_t)]
    pub sides: SheetSides,
    /// Move the backs right and down, in mm, as the back is seen
    #[arg(long, value_name = "X,Y", value_parser = offset, allow_hyphen_values = true)]
    back_offset: Option<[f32; 2]>,
    /// Space between cards, or X,Y for across and down [default: 0; 4mm for circles and
    /// hexagons; 1.25mm for a Silhouette]
    #[arg(long, value_name = "LENGTH", value_parser = gap)]
    gap: Option<Size>,
    /// Columns and rows of a pre-cut sheet, such as 2x5 [default: as many as fit]
    #[arg(long, value_name = "CxR", value_parser = grid)]
    grid: Option<[usize; 2]>,
    /// The first card's top left corner, from the paper's, such as 0.75in,0.5in [default: centred]
    #[arg(long, value_name = "X,Y", value_parser = origin)]
    origin: Option<Point>,
    /// Bleed round every card, such as 3mm [default: only round the outside of the block]
    #[arg(long, value_name = "LENGTH", value_parser = typed_bleed)]
    bleed: Option<Length>,
    /// The style of the cut marks [default: corners; none with --grid or --origin]
    #[arg(long, value_enum)]
    marks: Option<CutMarks>,
    /// Which way up the page is
    #[arg(long, value_enum, default_value_t)]
    pub orientation: Orientation,
    /// Leave spare slots empty, without the deck's extras
    #[arg(long)]
    no_extras: bool,
    #[command(flatten)]
    pub paper: PaperArgs,
}

impl SheetArgs {
    /// Every option of the sheets.
    pub fn setup(&self, report: &Report) -> Outcome<PrintSetup> {
        let setup = self.paper.setup(report)?;
        let mut options = SheetOptions {
            sides: self.sides,
            gap: self.gap,
            grid: self.grid,
            origin: self.origin,
            bleed: self.bleed,
            orientation: self.orientation,
            extras: !self.no_extras,
            ..setup.options
        };
        if let Some(marks) = self.marks {
            options.marks = marks;
        } else if options.is_fixed() {
            options.marks = CutMarks::None;
        }
        if let Some(offset) = self.back_offset {
            if matches!(self.sides, SheetSides::Fold | SheetSides::None) {
                let fault = error!(Usage, "--back-offset needs backs on a page of their own");
                let hint = "use it with --sides separate or duplex";
                return Err(Failure::Usage(fault.hint(hint)));
            }
            options.correction.back_offset_mm = offset;
        }
        options.check_fold().map_err(Failure::Usage)?;

        if self.paper.printer.is_some() {
            match self.orientation {
                Orientation::Landscape => report.push(profile_on_landscape()),
                // The profile was measured on a portrait page.
                Orientation::Auto if options.marks.is_for_machine() => {
                    options.orientation = Orientation::Portrait;
                }
                _ => {}
            }
        }
        report.extend(options.clipped_bleed());
        Ok(PrintSetup { options, ..setup })
    }
}

fn profile_on_landscape() -> Diagnostic {
    warning!(
        PrinterProfile,
        "a printer may turn a landscape page either way, so its profile may not apply"
    )
    .hint(hint![
        "leave out ",
        Setting::Orientation,
        ": cards are then turned, and the page is not"
    ])
}

fn offset(text: &str) -> Result<[f32; 2], String> {
    let (x, y) = text
        .split_once(',')
        .ok_or("write two distances in mm, as in 1.5,-0.5")?;
    let millimetres = |text| match parsed::<Extent>(&with_unit(text))? {
        Extent { fixed, share: 0.0 } => Ok(fixed.mm()),
        _ => Err("write distances in mm, not percentages".to_owned()),
    };
    Ok([millimetres(x)?, millimetres(y)?])
}
