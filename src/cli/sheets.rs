//! The options that put cards on sheets.

use super::console::{Failure, Outcome};
use super::decks::parsed;
use super::options::{PaperArgs, PrintSetup, bleed, length, with_unit};
use crate::base::diag::{Diagnostic, Report, Setting, error, hint, warning};
use crate::base::geom::{Extent, Length, Point, Size, point, size};
use crate::layout::sheet::{CutMarks, Orientation, SheetOptions, SheetSides};

/// The most columns or rows. No more of the smallest card fit on the largest paper.
const MOST_IN_LINE: usize = 500;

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
    #[arg(long, value_name = "LENGTH", value_parser = bleed)]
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

/// One length for both ways, or one across and one down.
pub fn gap(text: &str) -> Result<Size, String> {
    if !text.contains(',') {
        return length(text).map(|both| size(both, both));
    }
    let [across, down] = two_lengths(text)?;
    Ok(size(across, down))
}

/// Two lengths, across and down.
pub fn origin(text: &str) -> Result<Point, String> {
    let [x, y] = two_lengths(text)?;
    Ok(point(x, y))
}

fn two_lengths(text: &str) -> Result<[Length; 2], String> {
    let parts: Vec<&str> = text.split(',').map(str::trim).collect();
    let [across, down] = parts[..] else {
        return Err("write two lengths, across and down, as in 0.75in,0.5in".to_owned());
    };
    // In `0.75,0.5in` the first is more likely inches than millimetres.
    let is_bare = |part: &str| part.parse().is_ok_and(|number: f32| number != 0.0);
    let is_metric = |part: &str| part.parse::<f32>().is_ok() || part.ends_with("mm");
    if (is_bare(across) && !is_metric(down)) || (is_bare(down) && !is_metric(across)) {
        return Err("give each length its unit, as in 0.75in,0.5in".to_owned());
    }
    Ok([length(across)?, length(down)?])
}

/// Columns and rows, as in `2x5`.
pub fn grid(text: &str) -> Result<[usize; 2], String> {
    let wanted = || format!("write columns x rows, each from 1 to {MOST_IN_LINE}, as in 2x5");
    let (columns, rows) = text.split_once(['x', 'X', '×']).ok_or_else(wanted)?;
    let count = |text: &str| match text.trim().parse() {
        Ok(count @ 1..=MOST_IN_LINE) => Ok(count),
        _ => Err(wanted()),
    };
    Ok([count(columns)?, count(rows)?])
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
