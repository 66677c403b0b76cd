//! `cutdeck export`: files for other programs and machines, other forms of the rules, and a box.

use std::path::PathBuf;

use clap::value_parser;

use super::console::{Console, Outcome};
use super::decks;
use super::diagnostics::with_flags;
use super::job::DeckJob;
use super::options::{CardArgs, OutputArgs, PageArgs, PaperArgs};
use super::root::Root;
use super::sheets::SheetArgs;
use super::summary::SET_APART;
use crate::base::diag::{Report, Result, error};
use crate::base::geom::{Length, Size};
use crate::export::tts::PilesBy;
use crate::layout::card::typed_bleed;
use crate::layout::leaflet;
use crate::layout::sheet::Orientation;
use crate::plan::{Export, Goal, Host, RunOptions, Shop};
use crate::source::typed::{length, parsed};

/// Make files for a shop, Tabletop Simulator or a cutter, other forms of the rules, or a box
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cutdeck export png stool --shop mpc
  cutdeck export tts stool --base-url https://example.org/stool/
  cutdeck export cut stool --paper letter --gap 2mm
  cutdeck export cricut snap --paper letter
  cutdeck export docx stool
  cutdeck export labels thrones
  cutdeck export drawing stool
  cutdeck export translation stool --language de
  cutdeck export leaflet snap --flip short
  cutdeck export box stool --thickness 0.3mm
  cutdeck export box stool --sleeve 66x91mm")]
pub struct ExportArgs {
    #[command(subcommand)]
    format: ExportFormat,
}

#[derive(clap::Subcommand)]
enum ExportFormat {
    /// A PNG of each distinct face and back, with a list of counts
    Png {
        /// Use a print shop's exact size and bleed
        #[arg(long, conflicts_with = "bleed")]
        shop: Option<Shop>,
        /// Bleed on each side
        #[arg(long, value_name = "LENGTH", value_parser = typed_bleed, default_value = "0")]
        bleed: Length,
        #[command(flatten)]
        dots: DpiArgs,
        #[command(flatten)]
        common: CommonArgs,
    },
    /// A PDF with one card to a page, each front followed by its back, with trim and bleed boxes
    Pdf {
        /// Bleed on each side
        #[arg(long, value_name = "LENGTH", value_parser = typed_bleed, default_value = "0.125in")]
        bleed: Length,
        #[command(flatten)]
        common: CommonArgs,
    },
    /// A contact sheet: the whole deck in one picture
    Contact {
        #[command(flatten)]
        dots: DpiArgs,
        #[command(flatten)]
        common: CommonArgs,
    },
    /// Card sheets and a saved object for Tabletop Simulator
    Tts {
        /// Where you will host the pictures, for playing online [default: these files]
        #[arg(long, value_name = "URL")]
        base_url: Option<String>,
        /// Which cards lie apart on the table
        #[arg(long, value_name = "BY", value_enum, default_value_t)]
        piles: PilesBy,
        #[command(flatten)]
        dots: DpiArgs,
        #[command(flatten)]
        common: CommonArgs,
    },
    /// SVG and DXF outlines that match the sheets which `build` makes with the same options
    Cut {
        #[command(flatten)]
        corners: RadiusArgs,
        #[command(flatten)]
        common: CommonArgs,
        #[command(flatten)]
        sheets: SheetArgs,
    },
    /// Pictures for a Cricut's Print Then Cut, with the cards on a clear ground
    #[command(mut_arg("paper", |it| it.help("a4 or letter [default: by your locale, else a4]")))]
    Cricut {
        #[command(flatten)]
        corners: RadiusArgs,
        #[command(flatten)]
        common: CommonArgs,
        #[command(flatten)]
        page: PageArgs,
    },
    /// Sheets of frames to draw the deck's pictures in, which --photos reads back from photos
    Drawing {
        #[command(flatten)]
        common: CommonArgs,
        #[command(flatten)]
        paper: PaperArgs,
    },
    /// A fold-up tuck box with the deck's art
    #[command(alias = "tuckbox")]
    Box {
        /// The thickness of one card, with its sleeve if it has one [default: 0.32mm, or 0.6mm with
        /// --sleeve]
        #[arg(long, value_name = "LENGTH", value_parser = length)]
        thickness: Option<Length>,
        /// Make room for sleeves whose outside has this size, such as 66x91mm
        #[arg(long, value_name = "WxH", value_parser = parsed::<Size>)]
        sleeve: Option<Size>,
        #[command(flatten)]
        common: CommonArgs,
        #[command(flatten)]
        paper: PaperArgs,
    },
    /// The rules as a little book that fits the box, on two-sided sheets to cut and fold
    Leaflet {
        /// Make pages of half a sheet, such as A5, which need no cutting
        #[arg(long)]
        booklet: bool,
        #[command(flatten)]
        common: CommonArgs,
        #[command(flatten)]
        paper: PaperArgs,
    },
    /// The rules and the quick reference as Word documents, to restyle or transcribe
    Docx {
        #[command(flatten)]
        common: CommonArgs,
        #[command(flatten)]
        page: PageArgs,
        /// Which way up the page is
        #[arg(long, value_enum, default_value_t)]
        orientation: Orientation,
    },
    /// The rules and the quick reference as plain text
    Text {
        #[command(flatten)]
        common: CommonArgs,
    },
    /// A braille label for each card, as BRF and as a large-print list with a key
    Labels {
        #[command(flatten)]
        common: CommonArgs,
        #[command(flatten)]
        page: PageArgs,
    },
    /// A translation file with a line to fill in for each of the deck's texts
    Translation {
        /// The language to translate into, such as de or pt-BR
        #[arg(long, value_name = "TAG")]
        language: String,
        #[command(flatten)]
        common: CommonArgs,
    },
}

#[derive(clap::Args)]
struct DpiArgs {
    /// Pixels to the inch
    #[arg(long, value_name = "N", default_value_t = 300)]
    #[arg(value_parser = value_parser!(u16).range(10..=4800))]
    dpi: u16,
}

#[derive(clap::Args)]
struct RadiusArgs {
    /// The radius of the corners, or 0 for square ones [default: a playing card's]
    #[arg(long, value_name = "LENGTH", value_parser = length)]
    radius: Option<Length>,
}

#[derive(clap::Args)]
struct CommonArgs {
    /// A bundled deck, a .toml file or a folder [default: deck.toml]
    deck: Option<PathBuf>,
    #[command(flatten)]
    cards: CardArgs,
    #[command(flatten)]
    files: OutputArgs,
}

impl ExportFormat {
    fn common(&self) -> &CommonArgs {
        match self {
            Self::Png { common, .. }
            | Self::Pdf { common, .. }
            | Self::Contact { common, .. }
            | Self::Tts { common, .. }
            | Self::Cut { common, .. }
            | Self::Cricut { common, .. }
            | Self::Leaflet { common, .. }
            | Self::Docx { common, .. }
            | Self::Text { common }
            | Self::Labels { common, .. }
            | Self::Translation { common, .. }
            | Self::Drawing { common, .. }
            | Self::Box { common, .. } => common,
        }
    }

    fn export(&self, report: &Report) -> Outcome<Export> {
        Ok(match self {
            Self::Png {
                shop, bleed, dots, ..
            } => Export::Png {
                shop: *shop,
                bleed: *bleed,
                dpi: dots.dpi.into(),
            },
            Self::Pdf { bleed, .. } => Export::Pdf { bleed: *bleed },
            Self::Contact { dots, .. } => Export::Contact {
                dpi: dots.dpi.into(),
            },
            Self::Tts {
                base_url,
                piles,
                dots,
                common,
            } => Export::Tabletop {
                host: host(base_url.as_deref(), &common.files)?,
                piles: *piles,
                dpi: dots.dpi.into(),
            },
            Self::Cut {
                corners, sheets, ..
            } => Export::Cut {
                radius: corners.radius,
                sheets: sheets.setup(report)?.options,
            },
            Self::Cricut { corners, page, .. } => Export::Cricut {
                radius: corners.radius,
                paper: page.paper(),
            },
            Self::Drawing { paper, .. } => Export::Drawing {
                paper: paper.setup(report)?.options,
            },
            Self::Box {
                thickness,
                sleeve,
                paper,
                ..
            } => Export::Box {
                thickness: *thickness,
                sleeve: *sleeve,
                paper: paper.setup(report)?.options,
            },
            Self::Leaflet { booklet, paper, .. } => Export::Leaflet {
                format: if *booklet {
                    leaflet::LeafletFormat::Booklet
                } else {
                    leaflet::LeafletFormat::Box
                },
                paper: paper.setup(report)?.options,
            },
            Self::Docx {
                page, orientation, ..
            } => Export::Word {
                paper: orientation.turn(page.paper()),
            },
            Self::Text { .. } => Export::PlainText,
            Self::Translation { language, .. } => Export::Translation {
                language: language.replace('_', "-"),
            },
            Self::Labels { page, .. } => Export::Labels {
                paper: page.paper(),
            },
        })
    }
}

fn host(base_url: Option<&str>, files: &OutputArgs) -> Result<Host> {
    if let Some(address) = base_url {
        return Ok(Host::Web(address.to_owned()));
    }
    let folder = std::path::absolute(&files.output).map_err(|cause| {
        let folder = files.output.display();
        error!(MissingFile, "cannot find `{folder}`: {cause}").hint("give --base-url")
    })?;
    Ok(Host::Disk(folder))
}

/// Writes one export of one deck.
pub fn run(args: &ExportArgs, root: &Root, console: Console) -> Outcome {
    let common = args.format.common();
    let deck = decks::only(common.deck.as_deref())?;
    let job = DeckJob::new(common.cards.disk(root), console);
    let cards = common.cards.request(&job.disk);
    let goal = Goal::Export(args.format.export(&job.report)?);
    let output = &common.files.output;
    let plans = job.plan(&[deck.into()], &RunOptions::new(cards, goal), Some(output));
    job.write(&plans, &common.files)?;

    for plan in &plans {
        let folder = output.join(&plan.folder);
        let advice = with_flags(&plan.advice);
        console.summary(format_args!("{}\n{advice}", folder.display()))?;
        if plan.is_set_apart {
            console.summary(SET_APART)?;
        }
    }
    Ok(())
}
