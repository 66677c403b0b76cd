//! What the page is told of the places that a photo can take, and of the photos.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use serde::Serialize;

use crate::compile::Project;
use crate::deck::{Crop, Fit, Outline, Turn};
use crate::frame::Fingerprint;
use crate::layout::card::Opening;
use crate::photos::{Photo, Spread};
use crate::studio::faces::{Faces, id_of};

/// The photos as they lie after one build.
#[derive(Default)]
pub struct Board {
    pub places: Vec<Spot>,
    pub photos: Vec<Listed>,
}

/// One of the deck's pictures.
#[derive(Serialize)]
pub struct Spot {
    name: String,
    is_back: bool,
    /// The ids of the fronts or the backs on which picking leads here.
    faces: Vec<String>,
    /// The names of the cards whose fronts show it.
    cards: Vec<String>,
    /// The path of its photo.
    photo: Option<String>,
    /// The photo of a drawing sheet that it comes from.
    sheet: Option<String>,
    can_clear: bool,
    window: Option<Window>,
}

/// The box that a picture shows in, in millimetres.
#[derive(Serialize)]
struct Window {
    width: f32,
    height: f32,
    outline: &'static str,
    /// Left, top, width and height, in shares of the photo as it is turned.
    shown: [f32; 4],
}

/// One of the folder's photos.
#[derive(Serialize)]
pub struct Listed {
    path: String,
    name: String,
    /// Changes whenever its thumbnail would.
    pub key: String,
    caption: String,
    framing: &'static str,
    #[serde(skip)]
    pub file: PathBuf,
    #[serde(skip)]
    pub turn: Option<Turn>,
}

impl Board {
    /// `project` is drawn with the photos of `spread`, and `faces` are its pictures in the page.
    pub fn new(spread: &Spread, project: &Project, faces: &Faces) -> Self {
        let paths = project.picture_names();
        let mut places = Vec::new();
        for name in spread.places() {
            let path = paths.get(name).map_or("", String::as_str);
            let mut spot = Spot::new(name, path, spread, project);
            if spot.is_back {
                spot.faces = backs_with(path, project, faces);
            }
            places.push(spot);
        }
        for (card, place) in own_places(&places, &paths, project) {
            places[place].faces.push(id_of(&project.deck.cards[card]));
        }
        Self {
            places,
            photos: spread.photos.iter().map(Listed::new).collect(),
        }
    }
}

impl Spot {
    fn new(name: &str, path: &str, spread: &Spread, project: &Project) -> Self {
        let used = project.picture_uses.of(path);
        let photo = spread.photo_at(name).map(|photo| &spread.photos[photo]);
        let fronts = used.iter().flat_map(|used| &used.fronts);
        let mut cards = Vec::from_iter(fronts.map(|&at| project.deck.cards[at].name.clone()));
        cards.dedup();
        let opening = used.and_then(|used| used.opening);
        Self {
            name: name.to_owned(),
            is_back: spread.slots.back.as_deref() == Some(name),
            faces: Vec::new(),
            cards,
            photo: photo.map(|photo| photo.file.to_string()),
            sheet: spread.sheet_at(name).map(ToString::to_string),
            can_clear: spread.can_clear(name),
            window: opening
                .zip(photo)
                .map(|(opening, photo)| Window::new(opening, photo)),
        }
    }
}

/// For each card, the place that is most its own: its `art`, or else the one that fewest share.
fn own_places(
    places: &[Spot],
    paths: &BTreeMap<String, String>,
    project: &Project,
) -> BTreeMap<usize, usize> {
    let deck = &project.deck;
    let mut candidates: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (index, place) in places.iter().enumerate() {
        let path = paths.get(&place.name);
        let used = path.and_then(|path| project.picture_uses.of(path));
        for &card in used.iter().flat_map(|used| &used.fronts) {
            candidates.entry(card).or_default().push(index);
        }
    }
    let mut own = BTreeMap::new();
    for (card, candidates) in candidates {
        let art = deck.gallery.name_of(&deck.cards[card].text("art"));
        let remoteness = |&index: &usize| (places[index].name != art, places[index].cards.len());
        if let Some(place) = candidates.into_iter().min_by_key(remoteness) {
            own.insert(card, place);
        }
    }
    own
}

/// The ids of the backs that show the picture at `path`, or that a photo would take the place of.
fn backs_with(path: &str, project: &Project, faces: &Faces) -> Vec<String> {
    let showing = project.cards_with(path);
    let showing = BTreeSet::from_iter(showing.iter().map(|card| card.mention()));
    let mut looks = BTreeSet::new();
    for printable in &project.cards {
        let card = &printable.card;
        let would_take_it = showing.is_empty() && !card.is_marker();
        if would_take_it || showing.contains(&card.mention()) {
            looks.extend(printable.usual_back().map(|back| back.fingerprint));
        }
    }
    let mut backs = Vec::from_iter(&faces.backs);
    backs.retain(|back| back.shows.iter().any(|shown| looks.contains(&shown.face)));
    backs.iter().map(|back| back.id.clone()).collect()
}

impl Window {
    fn new(opening: Opening, photo: &Photo) -> Self {
        let crop = photo.settings.as_ref().and_then(|own| own.crop);
        let shown = crop.unwrap_or(Crop::WHOLE).narrowed(opening.shown);
        let outline = match opening.outline {
            Outline::Circle | Outline::Ellipse => "round",
            Outline::Hex => "hex-pointed",
            Outline::FlatHex => "hex-flat",
            _ => "rect",
        };
        Self {
            width: opening.size.w.mm(),
            height: opening.size.h.mm(),
            outline,
            shown: [shown.left, shown.top, shown.width, shown.height],
        }
    }
}

impl Listed {
    fn new(photo: &Photo) -> Self {
        let settings = photo.settings.as_ref();
        let turn = settings.and_then(|own| own.rotate);
        let file = photo.file.path();
        let stamp = photo.file.stamp();
        let key = Fingerprint::of_bytes(format!("{file:?}{stamp:?}{turn:?}").as_bytes());
        let framing = match settings {
            Some(own) if own.fit == Some(Fit::Contain) => "whole",
            Some(own) if own.crop.is_some() || own.focus.is_some() || own.fit.is_some() => {
                "by hand"
            }
            _ => "automatic",
        };
        Self {
            path: photo.file.to_string(),
            name: photo.file.name().into_owned(),
            key: key.to_string(),
            caption: settings
                .and_then(|own| own.caption.clone())
                .unwrap_or_default(),
            framing,
            file: file.to_owned(),
            turn,
        }
    }
}
