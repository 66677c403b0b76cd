//! Measures the pictures in a folder, and judges whether they are finished cards.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::backs::SortedSides;
use super::card_sizes::{NEAR_SHAPE, has_camera_shape, known};
use super::file_names::{PathParts, has_word_card};
use super::measure::{PictureExtent, PictureUnit};
use crate::base::diag::{Diagnostic, DiagnosticKind, list};
use crate::check::pictures::{SAME_SHAPE, difference};
use crate::deck::{Photo, PhotoFolder};
use crate::source::Place;

/// Of one card in several formats, the first of these is used. A bitmap needs no fonts.
const FORMATS: [&str; 7] = ["png", "jpg", "jpeg", "webp", "gif", "pdf", "svg"];

/// Few photos are narrower than this, and few cards are wider.
const PHOTO_PIXELS: f32 = 1200.0;
/// 5:3, 16:10, A4 and Letter.
const SCREEN_AND_PAPER_SHAPES: [f32; 4] = [3.0 / 5.0, 10.0 / 16.0, 210.0 / 297.0, 8.5 / 11.0];

/// A picture that may be a side of a card.
pub struct CardPicture<'a> {
    pub photo: &'a Photo,
    pub extent: PictureExtent,
    pub parts: PathParts,
}

/// Some files, by what is to be told of them, such as why they are not used.
#[derive(Default)]
pub struct FileLists(BTreeMap<&'static str, Vec<String>>);

impl FileLists {
    /// The reason is worded as a heading of the summary.
    pub fn add(&mut self, reason: &'static str, file: impl ToString) {
        self.0.entry(reason).or_default().push(file.to_string());
    }

    /// Rows for the summary.
    pub fn rows(self) -> impl Iterator<Item = Vec<String>> {
        let row = |(reason, files): (&str, Vec<String>)| vec![reason.into(), list(files)];
        self.0.into_iter().map(row)
    }
}

/// The pictures of a folder, each with its size.
pub struct FolderSurvey<'a> {
    pub(super) album: &'a PhotoFolder,
    pub(super) pictures: Vec<CardPicture<'a>>,
    pub(super) left_out: FileLists,
    /// Why the first file that cannot be read cannot.
    pub unreadable: Option<Diagnostic>,
}

impl<'a> FolderSurvey<'a> {
    /// Reads the header of each picture that is not marked `unused`.
    pub fn of(album: &'a PhotoFolder) -> Self {
        let mut survey = Self {
            album,
            pictures: Vec::new(),
            left_out: FileLists::default(),
            unreadable: None,
        };
        let photos = Vec::from_iter(album.photos.iter().filter(|it| !it.is_unused()));
        let extents: Vec<_> = photos.par_iter().map(|it| PictureExtent::of(it)).collect();
        for (photo, extent) in photos.into_iter().zip(extents) {
            match extent {
                Ok(extent) => survey.pictures.push(CardPicture {
                    photo,
                    extent,
                    parts: PathParts::of(photo),
                }),
                Err(fault) if fault.kind == DiagnosticKind::Unsettled => {
                    survey.left_out.add("Not one card", &photo.path);
                }
                Err(fault) => {
                    survey.left_out.add("Cannot be read", &photo.path);
                    survey.unreadable.get_or_insert(fault);
                }
            }
        }
        survey.keep_one_format();
        survey
    }

    /// Whether no picture could be measured.
    pub fn is_empty(&self) -> bool {
        self.pictures.is_empty()
    }

    /// Leaves out `elm.svg` beside `elm.png`, and `svg/elm.svg` beside `png/elm.png`.
    fn keep_one_format(&mut self) {
        let key = |it: &CardPicture| {
            let side = it.parts.folder_side.map(|side| side as u8);
            (
                it.parts.folders.clone(),
                side,
                it.photo.file.stem().into_owned(),
            )
        };
        let rank = |it: &CardPicture| {
            let found = FORMATS
                .iter()
                .position(|format| *format == it.photo.file.extension());
            found.unwrap_or(FORMATS.len())
        };
        let mut best = BTreeMap::new();
        for picture in &self.pictures {
            let known = best.entry(key(picture)).or_insert(usize::MAX);
            *known = rank(picture).min(*known);
        }
        for picture in self.pictures.extract_if(.., |it| rank(it) > best[&key(it)]) {
            self.left_out.add("Another format", &picture.photo.path);
        }
    }

    /// Whether they have the size of cards, or are alike and are named or shaped as no photos are.
    pub fn is_plainly_cards(&self, folder: &Place) -> bool {
        let sides = SortedSides::of(&self.pictures);
        let fronts = Vec::from_iter(sides.fronts.iter().map(|&it| &self.pictures[it]));
        let Some(usual) = commonest(fronts.iter().map(|it| it.extent)) else {
            return false;
        };
        let is_most = |count: usize| count * 2 > fronts.len();
        // A photo may be 1500 x 2250, which is also a bridge card at 600 dpi.
        let is_card = |it: PictureExtent| {
            let is_photo = has_camera_shape(it) && it.size.short_side().pt() >= PHOTO_PIXELS;
            known(it, None).is_some() && !is_photo
        };
        if is_most(fronts.iter().filter(|it| is_card(it.extent)).count()) {
            return true;
        }
        if !is_most(fronts.iter().filter(|it| it.extent == usual).count()) {
            return false;
        }
        let backs = sides.backs.iter().map(|&it| &self.pictures[it]);
        let is_for_cards =
            |it: &CardPicture| it.parts.name.is_side_sure || it.parts.is_in_side_folder;
        if usual.unit == PictureUnit::Point
            || is_most(sides.own.len())
            || backs.clone().any(is_for_cards)
        {
            return true;
        }
        if is_like_photo(usual) {
            return false;
        }
        let says_card = |picture: &&&CardPicture| {
            has_word_card(&folder.name()) || has_word_card(&picture.photo.path)
        };
        // A memory game has a `back` too.
        let has_backs = backs.clone().any(|it| it.photo.name() != "back");
        let has_card_shape = (0.55..0.8).contains(&usual.shape());
        let is_unlike_photos = fronts.len() > 5 && !has_camera_shape(usual);
        has_backs
            || (has_card_shape
                && (is_unlike_photos || is_most(fronts.iter().filter(says_card).count())))
    }
}

/// Whether it is as wide as a photo, a screen or a scanned page, and has the shape of one.
fn is_like_photo(picture: PictureExtent) -> bool {
    let is_near = |shape: &f32| difference(*shape, picture.shape()) < SAME_SHAPE;
    picture.unit == PictureUnit::Pixel
        && picture.size.w.pt() >= PHOTO_PIXELS
        && (has_camera_shape(picture) || SCREEN_AND_PAPER_SHAPES.iter().any(is_near))
}

/// The commonest size among the pictures of the commonest shape.
pub fn commonest(extents: impl Iterator<Item = PictureExtent>) -> Option<PictureExtent> {
    let mut counts = Vec::<(PictureExtent, usize)>::new();
    for extent in extents {
        match counts.iter_mut().find(|(known, _)| *known == extent) {
            Some((_, count)) => *count += 1,
            None => counts.push((extent, 1)),
        }
    }
    let of_shape = |extent: PictureExtent| -> usize {
        let is_near = |other: PictureExtent| difference(extent.shape(), other.shape()) < NEAR_SHAPE;
        counts
            .iter()
            .filter(|it| is_near(it.0))
            .map(|it| it.1)
            .sum()
    };
    let best = counts
        .iter()
        .rev()
        .max_by_key(|&&(it, count)| (of_shape(it), count));
    best.map(|(extent, _)| *extent)
}
