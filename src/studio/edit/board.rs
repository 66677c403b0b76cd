//! What the page is told of the places that a photo can take, and of the photos.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::base::diag::Result;
use crate::compile::Project;
use crate::deck::{Crop, Fit, ItemShape, PictureRotation};
use crate::export::png::{self, Rasterizer};
use crate::frame::Fingerprint;
use crate::layout::card::Opening;
use crate::photos::{Photo, PhotoArrangement};
use crate::picture::Picture;
use crate::source::Place;
use crate::studio::faces::{CardViews, id_of};

/// The photos as they lie after one build.
#[derive(Default, Serialize)]
pub struct PhotoBoard {
    places: Vec<BoardPlace>,
    photos: Vec<BoardPhoto>,
}

/// One of the deck's pictures, which a photo can replace.
#[derive(Serialize)]
struct BoardPlace {
    name: String,
    is_back: bool,
    /// The ids of the fronts or backs that open this place in the editor when they are picked.
    faces: Vec<String>,
    /// The names of the cards whose fronts show it.
    cards: Vec<String>,
    /// The path of its photo.
    photo: Option<String>,
    /// The photo of a drawing sheet that it comes from.
    sheet: Option<String>,
    can_clear: bool,
    window: Option<PhotoWindow>,
}

/// The box that a picture shows in, in millimetres.
#[derive(Serialize)]
struct PhotoWindow {
    width: f32,
    height: f32,
    outline: &'static str,
    /// Left, top, width and height, in shares of the photo as it is turned.
    shown: [f32; 4],
}

/// One of the folder's photos.
#[derive(Serialize)]
pub struct BoardPhoto {
    path: String,
    name: String,
    /// Changes whenever its thumbnail would.
    key: String,
    caption: String,
    framing: &'static str,
    #[serde(skip)]
    file: Place,
    #[serde(skip)]
    turn: Option<PictureRotation>,
}

impl PhotoBoard {
    /// `project` is drawn with the photos of `spread`, and `faces` are its pictures in the page.
    pub fn new(spread: &PhotoArrangement, project: &Project, faces: &CardViews) -> Self {
        let paths = project.picture_names();
        let mut places = Vec::new();
        for name in spread.places() {
            let path = paths.get(name).map_or("", String::as_str);
            let mut spot = BoardPlace::new(name, path, spread, project);
            if spot.is_back {
                spot.faces = backs_with(path, project, faces);
            }
            places.push(spot);
        }
        for (card, place) in main_places(&places, &paths, project) {
            places[place].faces.push(id_of(&project.deck.cards[card]));
        }
        Self {
            places,
            photos: spread.photos.iter().map(BoardPhoto::new).collect(),
        }
    }

    /// Whether there is no photo.
    pub fn is_empty(&self) -> bool {
        self.photos.is_empty()
    }

    /// Whether a photo has this path.
    pub fn has(&self, path: &str) -> bool {
        self.photos.iter().any(|photo| photo.path == path)
    }

    /// The photo whose thumbnail has this key.
    pub fn photo(&self, key: &str) -> Option<&BoardPhoto> {
        self.photos.iter().find(|photo| photo.key == key)
    }
}

impl BoardPlace {
    fn new(name: &str, path: &str, spread: &PhotoArrangement, project: &Project) -> Self {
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
                .map(|(opening, photo)| PhotoWindow::new(opening, photo)),
        }
    }
}

/// For each card, the index of the place that picking it opens: its `art`, or else the picture that
/// the fewest cards share.
fn main_places(
    places: &[BoardPlace],
    paths: &BTreeMap<String, String>,
    project: &Project,
) -> BTreeMap<usize, usize> {
    let deck = &project.deck;
    let mut own = BTreeMap::new();
    for (index, place) in places.iter().enumerate() {
        let path = paths.get(&place.name);
        let used = path.and_then(|path| project.picture_uses.of(path));
        for &card in used.iter().flat_map(|used| &used.fronts) {
            let art = deck.gallery.name_of(&deck.cards[card].text("art"));
            let rank = |&index: &usize| (places[index].name != art, places[index].cards.len());
            let best = own.entry(card).or_insert(index);
            *best = std::cmp::min_by_key(*best, index, rank);
        }
    }
    own
}

/// The ids of the backs that show the picture at `path`, or that a photo would take the place of.
fn backs_with(path: &str, project: &Project, faces: &CardViews) -> Vec<String> {
    let showing = project.cards_with(path);
    let showing = BTreeSet::from_iter(showing.iter().map(|card| card.mention()));
    let mut fingerprints = BTreeSet::new();
    for printable in &project.cards {
        let card = &printable.card;
        let would_take_it = showing.is_empty() && !card.is_marker();
        if would_take_it || showing.contains(&card.mention()) {
            fingerprints.extend(printable.usual_back().map(|back| back.fingerprint));
        }
    }
    let mut backs = Vec::from_iter(&faces.backs);
    backs.retain(|back| {
        back.shows
            .iter()
            .any(|shown| fingerprints.contains(&shown.face))
    });
    backs.iter().map(|back| back.id.clone()).collect()
}

impl PhotoWindow {
    fn new(opening: Opening, photo: &Photo) -> Self {
        let crop = photo.settings.as_ref().and_then(|own| own.crop);
        let shown = crop.unwrap_or(Crop::WHOLE).narrowed(opening.shown);
        let outline = match opening.outline {
            ItemShape::Circle | ItemShape::Ellipse => "round",
            ItemShape::Hex => "hex-pointed",
            ItemShape::FlatHex => "hex-flat",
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

impl BoardPhoto {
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
            file: photo.file.clone(),
            turn,
        }
    }

    /// A PNG of the photo: a large one to frame it, or a small one to choose it.
    pub fn thumbnail(&self, is_large: bool) -> Result<Vec<u8>> {
        thumbnail(&self.file, self.turn, is_large)
    }
}

/// A photo of any format as a PNG that a browser can show. Fails if the photo is damaged.
pub fn thumbnail(file: &Place, turn: Option<PictureRotation>, is_large: bool) -> Result<Vec<u8>> {
    let picture = Picture::of_photo(file, turn)?;
    let size = picture.frame.size;
    let longer_side_pixels = if is_large { 1100.0 } else { 200.0 };
    let dpi = longer_side_pixels / size.w.max(size.h).inches();
    png::encode_clear(&picture.frame, dpi, &Rasterizer::default())
}
