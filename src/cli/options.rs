//! Options that several commands share: which cards, on what paper, and where to put the files.

use std::path::PathBuf;
use std::sync::Arc;

use super::console::Outcome;
use super::decks::{self, VersionArgs};
use super::disk::Disk;
use super::root::Root;
use super::{profiles, region};
use crate::base::diag::Report;
use crate::base::geom::Length;
use crate::compile::CardRequest;
use crate::deck::Filter;
use crate::frame::Flip;
use crate::layout::sheet;
use crate::source::Paper;
use crate::source::typed::{length, parsed};
use crate::studio::game_title;

#[derive(clap::Args)]
#[command(next_help_heading = "Cards")]
pub struct CardArgs {
    #[command(flatten)]
    version: VersionArgs,
    /// A folder of pictures that replace those with the same names; see `cutdeck art`
    #[arg(long, value_name = "DIR")]
    art: Option<PathBuf>,
    /// A folder of photos of any names, to deal onto the cards; or of sheets from `export drawing`
    #[arg(long, value_name = "DIR")]
    pub photos: Option<PathBuf>,
    /// Keep the deck's own back, where a spare photo would go on it
    #[arg(long, requires = "photos")]
    keep_back: bool,
    /// Your own name for the game, on its backs, box and rules
    #[arg(long, value_name = "NAME", value_parser = title)]
    title: Option<String>,
    /// Print this many decks, for more players
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = decks::at_least::<1>)]
    copies: u64,
    /// Only the cards with this value; a,b or 1..3 gives a choice, and repeating narrows
    #[arg(long = "where", value_name = "FIELD=VALUE", value_parser = decks::condition)]
    filter: Vec<(String, String)>,
}

impl CardArgs {
    /// The disk for one run, on which the folders of pictures may be read as well as `root`.
    pub fn disk(&self, root: &Root) -> Arc<Disk> {
        let mut root = root.clone();
        for folder in self.art.iter().chain(&self.photos) {
            root.allow(folder);
        }
        Disk::new(root)
    }

    /// The cards that are asked for.
    pub fn request(&self, disk: &Arc<Disk>) -> CardRequest {
        let mut request = self.version.request();
        request.selection.title.clone_from(&self.title);
        CardRequest {
            art: self.art.as_ref().map(|folder| disk.place(folder)),
            photos: self.photos.as_ref().map(|folder| disk.place(folder)),
            keeps_back: self.keep_back,
            copies: self.copies,
            filter: Filter::from_options(&self.filter),
            ..request
        }
    }
}

fn title(text: &str) -> Result<String, &'static str> {
    game_title(text).ok_or("give a few words, as in --title \"Our family\"")
}

#[derive(clap::Args)]
#[command(next_help_heading = "Files")]
pub struct OutputArgs {
    /// The folder to write into
    #[arg(long, short, value_name = "DIR", default_value = "output")]
    pub output: PathBuf,
    /// Replace files there that you have edited, or that cutdeck did not write for this deck
    #[arg(long)]
    pub force: bool,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Paper")]
pub struct PaperArgs {
    #[command(flatten)]
    pub page: PageArgs,
    /// The edge that the sheet is turned over on [default: long]
    #[arg(long)]
    pub flip: Option<Flip>,
    /// Use the paper and corrections that `cutdeck calibrate` saved under this name, or those
    /// in a .toml file
    #[arg(long, visible_alias = "profile", value_name = "NAME")]
    pub printer: Option<String>,
    /// The edge that the printer cannot reach [default: 6.35mm]
    #[arg(long, value_name = "LENGTH", value_parser = length)]
    margin: Option<Length>,
}

/// The paper alone, for pages that are read and not cut.
#[derive(clap::Args)]
#[command(next_help_heading = "Paper")]
pub struct PageArgs {
    /// a4, letter, legal, tabloid, a3, a5, a6, 4x6, 3x5, or WxH such as 200x280mm [default: by your
    /// locale, else a4]
    #[arg(long, value_parser = parsed::<Paper>)]
    pub paper: Option<Paper>,
}

impl PageArgs {
    /// The paper that is asked for, or else the local one.
    pub fn paper(&self) -> Paper {
        self.paper.unwrap_or_else(|| local_paper().0)
    }
}

/// How sheets are to be printed, and why that paper was chosen.
#[derive(Clone, Copy)]
pub struct PrintSetup {
    pub options: sheet::SheetOptions,
    pub paper_reason: &'static str,
}

impl PaperArgs {
    /// The options that the paper decides, with the defaults for the rest.
    pub fn setup(&self, report: &Report) -> Outcome<PrintSetup> {
        let profile = self.printer.as_deref().map(profiles::load).transpose()?;
        let (paper, paper_reason) = match (self.page.paper, &profile) {
            (Some(paper), _) => (paper, "as asked"),
            (None, Some(profile)) => (profile.paper()?, "from the printer profile"),
            (None, None) => local_paper(),
        };
        let mut options = sheet::SheetOptions::new(paper);
        options.margin = self.margin.unwrap_or(options.margin);
        options.flip = self.flip.unwrap_or_default();
        if let Some(profile) = profile {
            options.flip = self.flip.unwrap_or(profile.flip);
            options.correction = profile.correction;
            report.extend(profile.mismatch(&options)?);
        }
        Ok(PrintSetup {
            options,
            paper_reason,
        })
    }
}

/// The usual paper where the user lives, and how that is known.
pub fn local_paper() -> (Paper, &'static str) {
    match region::local() {
        Some(region) => (Paper::of_region(&region), "from your locale"),
        None => (Paper::A4, "the default"),
    }
}
