//! `cutdeck calibrate`: prints the test sheet, and saves its readings as a printer profile.

use super::console::{Console, Failure, Outcome};
use super::options::{OutputArgs, PaperArgs};
use super::profiles;
use super::staging::{OutputFolder, Staging};
use crate::base::diag::{Report, error};
use crate::deck::slug;
use crate::layout::calibration::{REACH, Readings, TestSheet};
use crate::layout::sheet::SheetOptions;
use crate::plan::{PrinterProfile, test_sheet};

/// The name of the test sheet.
pub const FILE: &str = "calibration.pdf";

/// Measure your printer, so that backs land behind their fronts
#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "\
Examples:
  cutdeck calibrate                    print this sheet first
  cutdeck calibrate --save home --top 1.5 --middle -1 --bottom 2
  cutdeck build --printer home         use the profile
  cutdeck calibrate --printer home     a sheet with it applied, which should now read 0"
)]
pub struct CalibrateArgs {
    /// Save the readings under this name
    #[arg(long, value_name = "NAME", requires = "top")]
    save: Option<String>,
    /// The reading on the top scale
    #[arg(long, value_name = "MM", value_parser = reading, requires_all = ["middle", "bottom"])]
    top: Option<f32>,
    /// The reading on the middle scale
    #[arg(long, value_name = "MM", value_parser = reading, requires = "top")]
    middle: Option<f32>,
    /// The reading on the bottom scale
    #[arg(long, value_name = "MM", value_parser = reading, requires = "top")]
    bottom: Option<f32>,
    /// The measured length of the line across the front
    #[arg(long, value_name = "MM", requires = "top")]
    across: Option<f32>,
    /// The measured length of the line down the front
    #[arg(long, value_name = "MM", requires = "top")]
    down: Option<f32>,
    /// List the saved profiles
    #[arg(long, exclusive = true)]
    list: bool,
    #[command(flatten)]
    paper: PaperArgs,
    #[command(flatten)]
    files: OutputArgs,
}

fn reading(text: &str) -> Result<f32, String> {
    match text.parse::<f32>() {
        Ok(reading) if reading.abs() <= REACH.into() => Ok(reading),
        _ => Err(format!(
            "give a number from -{REACH} to {REACH}, such as -1.5"
        )),
    }
}

impl CalibrateArgs {
    fn readings(&self) -> Option<Readings> {
        Some(Readings {
            top: self.top?,
            middle: self.middle?,
            bottom: self.bottom?,
            across: self.across,
            down: self.down,
        })
    }
}

/// Lists the profiles, saves one from readings, or else writes the test sheet.
pub fn run(args: &CalibrateArgs, console: Console) -> Outcome {
    if args.list {
        for name in profiles::names()? {
            console.result(name)?;
        }
        let folder = profiles::folder()?.display().to_string();
        return console.summary(format_args!("Printer profiles are kept in {folder}"));
    }
    let report = Report::default();
    let options = args.paper.setup(&report)?.options;
    console.settle(&report)?;
    let sheet = TestSheet::new(options.paper).map_err(Failure::Usage)?;
    let Some(readings) = args.readings() else {
        return print(&options, args, console);
    };
    let correction = sheet.correction(&readings, options.correction);
    let profile = PrinterProfile::new(options.paper, options.flip, correction);
    save(&profile, args, console)
}

/// The command that saves the sheet's readings, with a capital letter standing for each.
fn saving_command(options: &SheetOptions, printer: Option<&str>) -> String {
    let name = match printer {
        Some(name) => format!("--printer {0} --save {0}", slug(name)),
        None => "--save NAME".to_owned(),
    };
    format!(
        "cutdeck calibrate --paper {} --flip {} {name} --top T --middle M --bottom B --across A \
         --down D",
        options.paper.as_option(),
        options.flip
    )
}

fn print(options: &SheetOptions, args: &CalibrateArgs, console: Console) -> Outcome {
    let command = saving_command(options, args.paper.printer.as_deref());
    let pdf = test_sheet(options, Some(&command))?;

    let mut staging = Staging::for_output(console);
    let folder = OutputFolder::open(&staging, args.files.output.clone(), args.files.force)?;
    folder.write(FILE, |out| pdf.save(out))?;
    let warnings = Report::default();
    folder.finish(None, false, |_| false, &warnings)?;
    staging.commit()?;
    drop(staging);
    console.show(&warnings);
    console.summary(format_args!(
        "{}\nPrint it on both sides of one {} sheet at 100%, flipping on the {} edge, and follow \
         its steps. Then:\n  {command}",
        args.files.output.join(FILE).display(),
        options.paper,
        options.flip,
    ))
}

fn save(profile: &PrinterProfile, args: &CalibrateArgs, console: Console) -> Outcome {
    profile.validate().map_err(Failure::Usage)?;
    let words = profile.in_words();
    let Some(name) = &args.save else {
        return console.result(format_args!("{words}\nAdd --save NAME to keep this."));
    };
    let path = profiles::path(name).map_err(Failure::Usage)?;
    let is_refined = args.paper.printer.as_deref().map(slug) == Some(slug(name));
    if path.exists() && !is_refined && !args.files.force {
        let fault = error!(
            WouldOverwrite,
            "the printer profile `{name}` already exists"
        );
        let hint = "choose another name, or replace it with --force";
        return Err(fault.hint(hint).into());
    }

    let mut staging = Staging::new("name another config folder in XDG_CONFIG_HOME", console);
    staging.write(&path, profile.to_toml().as_bytes())?;
    staging.commit()?;
    console.summary(format_args!(
        "{words}\nSaved {}. Use it with: cutdeck build --printer {}",
        path.display(),
        slug(name)
    ))
}
