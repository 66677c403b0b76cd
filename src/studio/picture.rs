//! One thing that the page shows: a side of a card, a sheet or a page of the rules.

use std::sync::Arc;

use serde::Serialize;

use crate::base::geom::Rect;
use crate::frame::{Fingerprint, Frame};

/// A frame, with what the page needs to know of it. Lengths are in millimetres.
#[derive(Clone, Serialize)]
pub struct PreviewPicture {
    /// The same from one save to the next.
    pub id: String,
    /// Made from its fingerprint, so that a browser fetches only what changed.
    pub url: String,
    pub caption: String,
    pub alt: String,
    /// What is printed on it.
    pub words: String,
    width: f32,
    height: f32,
    /// For a back or a sheet: the ids of the fronts that it belongs to.
    pub cards: Vec<String>,
    #[serde(flatten)]
    pub face: Option<FaceDetails>,
    #[serde(skip)]
    pub frame: Arc<Frame>,
    #[serde(skip)]
    pub shows: Vec<ShownFace>,
    /// The messages of the errors in its card's layouts, which kept a side from being drawn.
    #[serde(skip)]
    pub layout_errors: Vec<String>,
}

/// What only a side of a card has.
#[derive(Clone, Serialize)]
pub struct FaceDetails {
    pub bleed: f32,
    pub safe: f32,
    /// How many are printed.
    pub count: u64,
    pub is_dealt: bool,
    pub outline: &'static str,
    /// Set for a circle or a hexagon.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outlines: Option<FaceOutlines>,
}

/// The corners of a shaped face's trim and of its safe zone, across its picture.
#[derive(Clone, Serialize)]
pub struct FaceOutlines {
    pub trim: Vec<[f32; 2]>,
    pub safe: Vec<[f32; 2]>,
}

/// A side of a card that a picture shows, by which its faults are found.
#[derive(Clone)]
pub struct ShownFace {
    /// The card's name, as diagnostics give it.
    pub card: String,
    pub face: Fingerprint,
    /// Whether a problem of the card as a whole is marked on this face.
    pub is_first: bool,
    /// The card's place, if the picture is a sheet.
    pub seat: Option<Rect>,
}

impl PreviewPicture {
    /// A picture that belongs to no card, and that its caption describes.
    pub fn new(id: String, frame: Frame, caption: String) -> Self {
        Self {
            id,
            url: format!("/pictures/{}.svg", frame.fingerprint()),
            alt: caption.clone(),
            caption,
            words: frame.words(),
            width: frame.size.w.mm(),
            height: frame.size.h.mm(),
            cards: Vec::new(),
            face: None,
            frame: Arc::new(frame),
            shows: Vec::new(),
            layout_errors: Vec::new(),
        }
    }
}
