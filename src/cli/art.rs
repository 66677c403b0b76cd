//! `cutdeck art`, and what a summary says of replaced pictures: which is on which cards.

use std::path::PathBuf;

use serde::Serialize;

use super::console::{Console, Failure, Outcome, columns, one_line};
use super::decks::{self, VersionArgs};
use super::disk::Disk;
use super::root::Root;

use crate::base::diag::{Report, Result, list};
use crate::base::geom::{Size, mm, size};
use crate::compile::{Project, Purpose, Request};
use crate::deck::Filter;
use crate::source::Place;

#[derive(clap::Args)]
pub struct Args {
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
struct Listing<'a> {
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

impl<'a> Listing<'a> {
    /// The room given to a picture that is on no card, such as an icon.
    const SMALL: Size = size(mm(25.4), mm(25.4));

    fn new(name: String, path: String, project: &'a Project) -> Result<Self> {
        let room = project
            .picture_uses
            .of(&path)
            .map_or(Self::SMALL, |used| used.room);
        let [width, height] = [room.w, room.h].map(|side| (side.inches() * 300.0).round() as u32);
        let shape = match room.w / room.h {
            ..0.9 => "portrait",
            0.9..1.1 => "square",
            _ => "landscape",
        };
        let picture = project.assets.pictures.get(&path)?;
        Ok(Self {
            description: project
                .context()
                .description_of(&picture)
                .unwrap_or_default(),
            cards: project
                .cards_with(&path)
                .iter()
                .map(|card| card.mention())
                .collect(),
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
pub fn run(args: &Args, root: &Root, console: Console) -> Outcome {
    let disk = Disk::new(root.clone());
    let file = decks::locate(decks::only(args.deck.as_deref())?, &disk)?;
    let request = Request {
        purpose: Purpose::Print,
        kept: None,
        selection: args.version.selection(),
        art: None,
        photos: None,
        awaits_photos: false,
        copies: 1,
        filter: Filter::default(),
    };
    let report = Report::default();
    let project = Project::load(&file, &request, &report, &console.progress());
    if let Some(project) = &project {
        project.report_on_fonts(&*disk, &report);
    }
    disk.report_refusals(&report);
    console.settle(&report)?;
    let project = project.ok_or(Failure::Reported)?;

    let mut listings = Vec::new();
    for (name, path) in project.picture_names() {
        listings.push(Listing::new(name, path, &project)?);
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
    rows.extend(listings.into_iter().map(Listing::into_row));
    console.result(columns(&rows))?;
    console.summary(
        "\nBuild with --photos FOLDER to deal any pictures onto the cards. To choose a picture's \
         place,\ngive it one of these names, in any format.",
    )
}

/// A line for each replaced picture, in the deck's order, and for what became of other photos.
pub fn replacements(project: &Project) -> Vec<String> {
    let mut pictures = Vec::from_iter(project.picture_names());
    pictures.sort_by_cached_key(|(_, path)| {
        let used = project.picture_uses.of(path);
        let first = used.and_then(|used| used.fronts.first());
        first.copied().unwrap_or(usize::MAX)
    });
    let mut lines = Vec::new();
    for (name, path) in pictures {
        if let Some((file, _)) = project.deck.gallery.replacement(&name) {
            lines.push(match project.whereabouts(&path) {
                Some(place) => format!("Replaced {name} with {file}, on {place}"),
                None => format!("Not used: {file}, since this edition prints no {name}"),
            });
        }
    }
    if let Some(dealt) = &project.dealt {
        let groups = [
            ("Left over", names(&dealt.left_over)),
            ("Not pictures", names(&dealt.not_pictures)),
            ("Left as they were", dealt.left_alone.clone()),
        ];
        for (what, names) in groups {
            if !names.is_empty() {
                lines.push(format!("{what}: {}", list(names)));
            }
        }
    }
    lines.iter().map(|line| one_line(line)).collect()
}

fn names(files: &[Place]) -> Vec<String> {
    files.iter().map(|file| file.name().into_owned()).collect()
}
