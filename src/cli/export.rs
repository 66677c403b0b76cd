//! `cutdeck export`: files for print shops, Tabletop Simulator and cutting machines, and a box.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use clap::value_parser;
use rayon::prelude::*;

use super::console::{Console, Failure, Outcome};
use super::decks;
use super::options::{self, CardArgs, OutputArgs, PaperArgs, SheetArgs};
use super::staging::{Folder, Staging};
use crate::deck::slug;
use crate::diag::{Report, Result, error, plural};
use crate::export::pdf::{Pdf, Resolution};
use crate::export::png::{self, Painter};
use crate::export::{cut, tts};
use crate::frame::{Document, Frame, Page};
use crate::geom::{Length, inch};
use crate::layout::card::{Face, Printable};
use crate::layout::{contact, sheet, tuckbox};
use crate::progress::Progress;
use crate::project::Project;
use crate::source::Watchlist;

/// Make files for a print shop, Tabletop Simulator or a cutting machine, or a box
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cutdeck export png stool --shop mpc
  cutdeck export tts stool --base-url https://example.org/stool/
  cutdeck export cut stool --paper letter --gap 2mm
  cutdeck export box stool --thickness 0.3mm")]
pub struct Args {
    #[command(subcommand)]
    format: Format,
}

#[derive(clap::Subcommand)]
enum Format {
    /// A PNG of each distinct face and back, with a list of counts
    Png {
        /// Use a print shop's exact size and bleed
        #[arg(long, conflicts_with = "bleed")]
        shop: Option<Shop>,
        /// Bleed on each side
        #[arg(long, value_name = "LENGTH", value_parser = options::bleed, default_value = "0")]
        bleed: Length,
        #[command(flatten)]
        dots: Dots,
        #[command(flatten)]
        common: Common,
    },
    /// A PDF with one card to a page, each front followed by its back, with trim and bleed boxes
    Pdf {
        /// Bleed on each side
        #[arg(long, value_name = "LENGTH", value_parser = options::bleed, default_value = "0.125in")]
        bleed: Length,
        #[command(flatten)]
        common: Common,
    },
    /// A contact sheet: the whole deck in one picture
    Contact {
        #[command(flatten)]
        dots: Dots,
        #[command(flatten)]
        common: Common,
    },
    /// Card sheets and a saved object for Tabletop Simulator
    Tts {
        /// Where you will host the pictures, for playing online [default: these files]
        #[arg(long, value_name = "URL")]
        base_url: Option<String>,
        #[command(flatten)]
        dots: Dots,
        #[command(flatten)]
        common: Common,
    },
    /// SVG outlines that match the sheets which `build` makes with the same options
    Cut {
        /// The radius of the corners [default: a playing card's]
        #[arg(long, value_name = "LENGTH", value_parser = options::length)]
        radius: Option<Length>,
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        sheets: SheetArgs,
    },
    /// A fold-up tuck box with the deck's art
    #[command(alias = "tuckbox")]
    Box {
        /// The thickness of one card, with its sleeve if it has one
        #[arg(long, value_name = "LENGTH", value_parser = options::length, default_value = "0.32mm")]
        thickness: Length,
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        paper: PaperArgs,
    },
}

#[derive(clap::Args)]
struct Dots {
    /// Pixels to the inch
    #[arg(long, value_name = "N", default_value_t = 300, value_parser = value_parser!(u16).range(10..=4800))]
    dpi: u16,
}

#[derive(clap::Args)]
struct Common {
    /// A bundled deck, a .toml file or a folder [default: deck.toml]
    deck: Option<PathBuf>,
    #[command(flatten)]
    cards: CardArgs,
    #[command(flatten)]
    files: OutputArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Shop {
    /// The Game Crafter
    Tgc,
    /// MakePlayingCards
    Mpc,
}

impl Format {
    /// The shared options, and the folder under the deck's that is this export's alone.
    fn place(&self) -> (&Common, &'static str) {
        match self {
            Self::Png { common, shop: None, .. } => (common, "png"),
            Self::Png { common, shop: Some(Shop::Tgc), .. } => (common, "png-tgc"),
            Self::Png { common, shop: Some(Shop::Mpc), .. } => (common, "png-mpc"),
            Self::Pdf { common, .. } => (common, "pdf"),
            Self::Contact { common, .. } => (common, "contact"),
            Self::Tts { common, .. } => (common, "tts"),
            Self::Cut { common, .. } => (common, "cut"),
            Self::Box { common, .. } => (common, "box"),
        }
    }
}

pub fn run(args: &Args, console: Console) -> Outcome {
    let (common, name) = args.format.place();
    let (report, progress, watchlist) = (Report::default(), console.progress(), Watchlist::default());
    let file = decks::locate(decks::only(common.deck.as_deref())?, &watchlist)?;
    let project =
        Project::load(&file, &common.cards.request(&watchlist), &report, &progress).filter(|_| !report.has_errors());
    let export = |project: &Project| -> Outcome<String> {
        let staging = Staging::new();
        let folder = staging.folder(common.files.output.join(&project.deck.id).join(name), common.files.force);
        let cards = project.selected(&common.cards.filter())?;
        let done =
            Exporter { project, cards, folder: &folder, progress: &progress, report: &report }.export(&args.format)?;
        let summary = format!("{}\n{done}", folder.path.display());
        folder.finish(|_| true)?;
        if !report.has_errors() {
            staging.commit()?;
        }
        Ok(summary)
    };
    let summary = project.as_ref().map(export);
    drop(progress);
    console.settle(&report)?;
    console.summary(summary.ok_or(Failure::Reported)??)
}

struct Exporter<'a> {
    project: &'a Project,
    cards: Vec<(&'a Printable, u64)>,
    folder: &'a Folder<'a>,
    progress: &'a Progress,
    report: &'a Report,
}

impl Exporter<'_> {
    /// Returns what to tell the user.
    fn export(&self, format: &Format) -> Outcome<String> {
        Ok(match format {
            Format::Png { shop: Some(Shop::Tgc), dots, .. } => self.pngs(inch(0.125), dots.dpi.into())?,
            Format::Png { shop: Some(Shop::Mpc), dots, .. } => self.pngs(inch(0.12), dots.dpi.into())?,
            Format::Png { bleed, dots, .. } => self.pngs(*bleed, dots.dpi.into())?,
            Format::Pdf { bleed, .. } => self.singles(*bleed)?,
            Format::Contact { dots, .. } => {
                let pages = contact::draw(&self.cards, &mut self.project.context());
                let named: Vec<_> = pages
                    .into_iter()
                    .enumerate()
                    .map(|(index, page)| (format!("contact-{}.png", index + 1), page))
                    .collect();
                self.write_pngs(&named, dots.dpi.into())?;
                format!("{} of the deck.", plural(named.len(), "contact sheet"))
            }
            Format::Tts { base_url, dots, .. } => self.tabletop(base_url.as_deref(), dots.dpi.into())?,
            Format::Cut { radius, sheets, .. } => self.outlines(&sheets.printing(self.report)?.options, *radius)?,
            Format::Box { thickness, paper, .. } => {
                let options = paper.printing(self.report)?.options;
                let tuckbox = tuckbox::draw(&self.cards, *thickness, &options, &mut self.project.context())?;
                self.write_pdf("box.pdf", &self.project.document("box", vec![tuckbox.page.into()]))?;
                format!(
                    "box.pdf, on {}: {} inside, and {} deep for cards of {thickness}. Print at 100%.",
                    options.paper, tuckbox.inside, tuckbox.depth
                )
            }
        })
    }

    fn write_pngs(&self, pictures: &[(String, Frame)], dpi: f32) -> Result<()> {
        let painter = Painter::default();
        self.progress.start("Painting", pictures.len() as u64);
        pictures.par_iter().try_for_each(|(name, frame)| {
            self.folder.write_bytes(name, &self.progress.counting(png::encode(frame, dpi, &painter))?)
        })
    }

    fn write_pdf(&self, name: &str, document: &Document) -> Result<()> {
        self.progress.start("Writing pages", document.pages.len() as u64);
        let pdf = Pdf::new(document, Resolution::Auto, self.progress)?;
        self.folder.write(name, |out| pdf.save(out))
    }

    fn pngs(&self, bleed: Length, dpi: f32) -> Result<String> {
        let (mut names, mut pictures, mut numbers) = (BTreeMap::new(), Vec::new(), [0, 0]);
        let digits = self.cards.len().to_string().len().max(3);
        // The number makes each name unique, whatever the cards are called.
        let mut file_of = |face: &Face, card: Option<&str>| {
            let name = names.entry((card.is_some(), face.fingerprint)).or_insert_with(|| {
                let number = &mut numbers[usize::from(card.is_some())];
                *number += 1;
                let stem =
                    card.map_or_else(|| format!("back-{number}"), |card| format!("{number:0digits$}-{}", slug(card)));
                pictures.push((format!("{}.png", stem.trim_end_matches('-')), face.frame(bleed)));
                pictures[pictures.len() - 1].0.clone()
            });
            name.clone()
        };
        let row = |(card, count): &(&Printable, u64)| {
            let back = card.back.as_ref().map(|back| file_of(back, None)).unwrap_or_default();
            [card.card.name.clone(), count.to_string(), file_of(&card.front, Some(&card.card.label())), back]
        };
        let rows: Vec<_> = [["name", "count", "face", "back"].map(str::to_owned)]
            .into_iter()
            .chain(self.cards.iter().map(row))
            .collect();
        self.folder.write("counts.csv", |out| {
            let mut list = csv::Writer::from_writer(out);
            rows.iter().try_for_each(|row| list.write_record(row))?;
            list.flush()
        })?;
        self.write_pngs(&pictures, dpi)?;
        let [backs, faces] = numbers;
        Ok(format!(
            "{} and {} at {dpi} dpi, with {bleed} of bleed. counts.csv says how many of each.",
            plural(faces, "face"),
            plural(backs, "back")
        ))
    }

    fn singles(&self, bleed: Length) -> Result<String> {
        let has_backs = self.cards.iter().any(|(card, _)| card.back.is_some());
        let mut pages = Vec::new();
        for card in self.cards.iter().flat_map(|(card, count)| std::iter::repeat_n(card, *count as usize)) {
            let (front, trim) = (card.front.frame(bleed), Some(card.front.size.at(bleed, bleed)));
            // A blank page keeps every later front on an odd page.
            let back = has_backs.then(|| {
                card.back.as_ref().map_or_else(|| Frame::new(front.size, Vec::new()), |back| back.frame(bleed))
            });
            pages.extend([front].into_iter().chain(back).map(|frame| Page { frame, trim }));
        }
        let summary =
            format!("single-cards.pdf: {}, with {bleed} of bleed. It is RGB, not PDF/X.", plural(pages.len(), "page"));
        self.write_pdf("single-cards.pdf", &self.project.document("single cards", pages)).map(|()| summary)
    }

    fn tabletop(&self, base_url: Option<&str>, dpi: f32) -> Result<String> {
        let base = base_url.map_or_else(|| file_url(&self.folder.path), |url| Ok(url.to_owned()))?;
        let export =
            tts::export(&self.project.deck.name, &self.cards, &format!("{}/", base.trim_end_matches('/')), dpi);
        self.write_pngs(&export.pictures, tts::DPI)?;
        let name = format!("{}.json", self.project.deck.id);
        self.folder.write(&name, |out| Ok(serde_json::to_writer_pretty(out, &export.saved_object)?))?;
        let hosting = if base_url.is_some() {
            format!("Upload the PNGs to {base}")
        } else {
            "To play online, host the PNGs and export again with --base-url".to_owned()
        };
        Ok(format!("Copy {name} into Tabletop Simulator's Saves/Saved Objects folder. {hosting}."))
    }

    fn outlines(&self, options: &sheet::Options, radius: Option<Length>) -> Result<String> {
        let loose_backs =
            if options.sides == sheet::Sides::None { self.project.second_faces(&self.cards) } else { Vec::new() };
        let cards: Vec<_> =
            self.cards.iter().copied().chain(loose_backs.iter().map(|card| (card, card.card.count))).collect();
        let sheets = sheet::plan(&cards, options, self.report);
        for (index, sheet) in sheets.iter().enumerate() {
            let trims = sheet.grid.fronts(sheet.cards.len()).into_iter().map(|slot| slot.trim);
            let svg = cut::encode(sheet.grid.page, trims, radius.unwrap_or(Face::corner_radius(sheet.grid.card)));
            self.folder.write_bytes(&format!("sheet-{}.svg", index + 1), svg.as_bytes())?;
        }
        Ok(format!(
            "Outlines for {} of {}. Build the cards with the same sheet options.",
            plural(sheets.len(), "sheet"),
            options.paper
        ))
    }
}

fn file_url(folder: &Path) -> Result<String> {
    let path = std::path::absolute(folder)
        .map_err(|cause| error!("cannot find `{}`: {cause}", folder.display()).hint("give --base-url"))?;
    Ok(format!("file:///{}", path.to_string_lossy().replace('\\', "/").trim_start_matches('/')))
}
