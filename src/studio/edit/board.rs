//! What the page is told of the places that a photo can take, and of the photos.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::thumbnails::thumbnail_key;
use crate::base::diag::Report;
use crate::compile::Project;
use crate::deck::{Artwork, CardPhotos, Crop, Fit, ItemShape, OrphanTable, PhotoFolder};
use crate::layout::card::Opening;
use crate::photos::{Photo, PhotoArrangement};
use crate::studio::desk::DeskView;
use crate::studio::faces::{CardViews, id_of};

/// The photos as they lie after one build.
#[derive(Default, Serialize)]
pub struct PhotoBoard {
    /// `None` until a deck has been given the photos.
    pub game: Option<PhotoGame>,
    places: Vec<BoardPlace>,
    pub photos: Vec<BoardPhoto>,
    #[serde(skip)]
    pub orphans: Vec<OrphanTable>,
}

/// What a deck does with photos.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum PhotoGame {
    /// They are dealt onto its pictures.
    Dealt { needs_all: bool, is_distinct: bool },
    /// Its cards are made from them.
    Made,
}

/// One of the deck's pictures, which a photo can replace.
#[derive(Clone, Serialize)]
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
#[derive(Clone, Serialize)]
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
    /// As it is typed, or as the file's name gives it.
    caption: String,
    framing: &'static str,
    /// Whether it is the studio's copy, which can be deleted, and not the user's own file.
    is_copy: bool,
    is_unused: bool,
    pub is_sheet: bool,
    #[serde(skip)]
    pub photo: Photo,
}

impl PhotoBoard {
    /// `faces` are the project's pictures in the page. `None` if it has not been given the photos.
    pub fn of(project: &Project, faces: &CardViews, desk: &DeskView) -> Option<Self> {
        if let Some(dealt) = &project.dealt {
            return Some(Self::dealt(&dealt.spread, project, faces, desk));
        }
        let made_from = project.deck.gallery.card_photos.as_ref();
        let photos = made_from.filter(|photos| photos.is_given)?;
        Some(Self {
            game: Some(PhotoGame::Made),
            places: made_places(photos, project, faces),
            ..Self::of_album(&photos.album, desk)
        })
    }

    /// The same places, with the photos that the folder has now. It needs no deck.
    pub fn with_photos_of(&self, desk: &DeskView) -> Self {
        Self {
            game: self.game,
            places: self.places.clone(),
            ..Self::of_folder(desk, |_| false)
        }
    }

    fn dealt(
        spread: &PhotoArrangement,
        project: &Project,
        faces: &CardViews,
        desk: &DeskView,
    ) -> Self {
        let mut board = Self::of_folder(desk, |name| spread.slots.find(name).is_some());
        let dealt = BTreeSet::from_iter(spread.photos.iter().map(|photo| photo.file.path()));
        for shown in &mut board.photos {
            shown.is_sheet = !dealt.contains(shown.photo.file.path());
        }
        // Photos that are all pinned print among the deck's own pictures.
        let is_bare = spread.places().all(|it| spread.photo_at(it).is_none());
        board.game = Some(PhotoGame::Dealt {
            needs_all: spread.must_be_full || (spread.rules.complete && is_bare),
            is_distinct: spread.rules.distinct,
        });
        board.places = dealt_places(spread, project, faces);
        board
    }

    /// The build reports any fault of the folder.
    fn of_folder(desk: &DeskView, is_named: impl Fn(&str) -> bool) -> Self {
        let album = PhotoFolder::read(&desk.photo_folder(), is_named, &Report::default());
        Self::of_album(&album.unwrap_or_default(), desk)
    }

    fn of_album(album: &PhotoFolder, desk: &DeskView) -> Self {
        let shown = |photo| BoardPhoto::new(photo, desk);
        Self {
            photos: album.photos.iter().map(shown).collect(),
            orphans: album.orphans.clone(),
            ..Self::default()
        }
    }

    /// The photo with this path.
    pub fn find(&self, path: &str) -> Option<&Photo> {
        Some(&self.photos.iter().find(|it| it.path == path)?.photo)
    }

    /// Whether there is no photo.
    pub fn is_empty(&self) -> bool {
        self.photos.is_empty()
    }

    /// Whether a photo has this path.
    pub fn has(&self, path: &str) -> bool {
        self.find(path).is_some()
    }

    /// The photo whose thumbnail has this key.
    pub fn with_key(&self, key: &str) -> Option<&Photo> {
        Some(&self.photos.iter().find(|it| it.key == key)?.photo)
    }
}

impl BoardPlace {
    /// For the picture at `path` in the deck.
    fn new(name: &str, path: &str, photo: Option<&Photo>, project: &Project) -> Self {
        let used = project.picture_uses.of(path);
        let fronts = used.iter().flat_map(|used| &used.fronts);
        let mut cards = Vec::from_iter(fronts.map(|&at| project.deck.cards[at].name.clone()));
        cards.dedup();
        let opening = used.and_then(|used| used.opening);
        Self {
            name: name.to_owned(),
            is_back: false,
            faces: Vec::new(),
            cards,
            photo: photo.map(|photo| photo.file.to_string()),
            sheet: None,
            can_clear: false,
            window: opening
                .zip(photo)
                .map(|(opening, photo)| PhotoWindow::new(opening, photo)),
        }
    }
}

/// Each card picture that photos are dealt onto, and then the back.
fn dealt_places(
    spread: &PhotoArrangement,
    project: &Project,
    faces: &CardViews,
) -> Vec<BoardPlace> {
    let paths = project.picture_names();
    let mut places = Vec::new();
    for name in spread.places() {
        let path = paths.get(name).map_or("", String::as_str);
        let photo = spread.photo_at(name).map(|photo| &spread.photos[photo]);
        let mut place = BoardPlace::new(name, path, photo, project);
        place.sheet = spread.sheet_at(name).map(ToString::to_string);
        place.can_clear = spread.can_clear(name);
        if spread.slots.back.as_ref() == Some(name) {
            (place.is_back, place.faces) = (true, backs_with(path, project, faces));
        }
        places.push(place);
    }
    for (card, place) in main_places(&places, &paths, project) {
        places[place].faces.push(id_of(&project.deck.cards[card]));
    }
    places
}

/// The cards that each photo makes, and then the back.
fn made_places(photos: &CardPhotos, project: &Project, faces: &CardViews) -> Vec<BoardPlace> {
    let (fronts, back) = photos.album.faces_and_back();
    let mut places = Vec::new();
    for photo in fronts {
        let path = photos.path_of(photo);
        let mut place = BoardPlace::new(&path, &path, Some(photo), project);
        place.faces = project.cards_with(&path).into_iter().map(id_of).collect();
        places.push(place);
    }
    let path = back.map(|photo| photos.path_of(photo)).unwrap_or_default();
    places.push(BoardPlace {
        is_back: true,
        faces: backs_with(&path, project, faces),
        can_clear: back.is_some_and(|photo| photo.name() != Artwork::BACK),
        ..BoardPlace::new(Artwork::BACK, &path, back, project)
    });
    places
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
    fn new(photo: &Photo, desk: &DeskView) -> Self {
        let settings = photo.settings.as_ref();
        let turn = settings.and_then(|own| own.rotate);
        let framing = match settings {
            Some(own) if own.fit == Some(Fit::Contain) => "whole",
            Some(own) if own.crop.is_some() || own.focus.is_some() || own.fit.is_some() => {
                "by hand"
            }
            _ => "automatic",
        };
        Self {
            path: photo.file.to_string(),
            name: photo.path.clone(),
            key: thumbnail_key(&photo.file, turn).to_string(),
            caption: photo.caption(),
            framing,
            is_copy: desk.photo_copies().has(photo.file.path()),
            is_unused: photo.is_unused(),
            is_sheet: false,
            photo: photo.clone(),
        }
    }
}
