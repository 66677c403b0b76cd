//! One thing that the page shows: a side of a card, a sheet or a page of the rules.

use std::sync::Arc;

use serde::Serialize;

use crate::base::geom::Rect;
use crate::frame::{Fingerprint, Frame};

/// A frame, with what the page needs to know of it. Lengths are in millimetres.
#[derive(Clone, Serialize)]
pub struct Picture {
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
    pub cut: Option<Cut>,
    #[serde(skip)]
    pub frame: Arc<Frame>,
    #[serde(skip)]
    pub shows: Vec<Shown>,
    /// The messages of the errors that kept a side of its card from being drawn.
    #[serde(skip)]
    pub lacks: Vec<String>,
}

/// What only a side of a card has.
#[derive(Clone, Serialize)]
pub struct Cut {
    pub bleed: f32,
    pub safe: f32,
    /// How many are printed.
    pub count: u64,
    pub is_dealt: bool,
    pub outline: &'static str,
    /// Set for a circle or a hexagon.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outlines: Option<Outlines>,
}

/// The corners of a shaped face's trim and of its safe zone, across its picture.
#[derive(Clone, Serialize)]
pub struct Outlines {
    pub trim: Vec<[f32; 2]>,
    pub safe: Vec<[f32; 2]>,
}

/// A side of a card that a picture shows, by which its faults are found.
#[derive(Clone)]
pub struct Shown {
    /// As messages name it.
    pub card: String,
    pub face: Fingerprint,
    /// Whether it is the face that stands for the card as a whole.
    pub is_first: bool,
    /// Where it is, if the picture is a sheet.
    pub seat: Option<Rect>,
}

impl Picture {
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
            cut: None,
            frame: Arc::new(frame),
            shows: Vec::new(),
            lacks: Vec::new(),
        }
    }
}
