//! `cutdeck art`: which picture is on which cards, and what size its replacement should be.

use std::path::PathBuf;

use serde::Serialize;

use super::console::{Console, Failure, Outcome, columns};
use super::decks::{self, VersionArgs};
use super::disk::Disk;
use super::root::Root;
use crate::base::diag::{Report, Result};
use crate::base::geom::{Size, mm, size};
use crate::compile::Project;

#[derive(clap::Args)]
pub struct ArtArgs {
    /// A bundled deck, a .toml file or a folder [default: deck.toml]
    deck: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    version: VersionArgs,
}

/// What someone needs to know to replace a picture.
#[derive(Serialize)]
struct PictureListing<'a> {
    name: String,
    path: String,
    shape: &'static str,
    /// In pixels at 300 dpi.
    width: u32,
    height: u32,
    description: String,
    cards: Vec<&'a str>,
    #[serde(skip)]
    room: Size,
    #[serde(skip)]
    whereabouts: String,
}

impl<'a> PictureListing<'a> {
    /// The room given to a picture that is on no card, such as an icon.
    const SMALL: Size = size(mm(25.4), mm(25.4));

    fn new(name: String, path: String, project: &'a Project) -> Result<Self> {
        let used = project.picture_uses.of(&path);
        let room = used.map_or(Self::SMALL, |used| used.room);
        let [width, height] = [room.w, room.h].map(|side| (side.inches() * 300.0).round() as u32);
        let shape = match room.w / room.h {
            ..0.9 => "portrait",
            0.9..1.1 => "square",
            _ => "landscape",
        };
        let picture = project.assets.pictures.get(&path)?;
        let description = project.context().description_of(&picture);
        let cards = project.cards_with(&path);
        Ok(Self {
            description: description.unwrap_or_default(),
            cards: cards.iter().map(|card| card.mention()).collect(),
            whereabouts: project.whereabouts(&path).unwrap_or_else(|| "-".to_owned()),
            name,
            path,
            shape,
            width,
            height,
            room,
        })
    }

    fn into_row(self) -> Vec<String> {
        vec![
            self.name,
            self.whereabouts,
            self.shape.to_owned(),
            format!("{:.0} x {:.0} mm", self.room.w.mm(), self.room.h.mm()),
            format!("{} x {}", self.width, self.height),
            self.description,
        ]
    }
}

/// Lists a deck's pictures.
pub fn run(args: &ArtArgs, root: &Root, console: Console) -> Outcome {
    let disk = Disk::new(root.clone());
    let file = decks::locate(decks::only(args.deck.as_deref())?, &disk)?;
    let request = args.version.request();
    let report = Report::default();
    let project = Project::load(&file, &request, &report, &console.progress());
    if let Some(project) = &project {
        project.finish_report(&*disk, &report);
    }
    disk.report_refusals(&report);
    console.settle(&report)?;
    let project = project.ok_or(Failure::Reported)?;

    let mut listings = Vec::new();
    for (name, path) in project.picture_names() {
        listings.push(PictureListing::new(name, path, &project)?);
    }
    if args.json {
        return console.json(&listings);
    }
    let headings = [
        "Name",
        "Used on",
        "Shape",
        "Printed at",
        "Ideal pixels",
        "Now shows",
    ];
    let mut rows = vec![headings.map(str::to_owned).into()];
    rows.extend(listings.into_iter().map(PictureListing::into_row));
    console.result(columns(&rows))?;
    console.summary(
        "\nBuild with --photos FOLDER to deal any pictures onto the cards. To choose a picture's \
         place,\ngive it one of these names, in any format.",
    )
}
