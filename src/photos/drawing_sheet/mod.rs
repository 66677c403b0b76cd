//! Sheets of empty frames for a child to draw in, and the way back from a photo of one to the
//! pictures of a deck.
//!
//! Every sheet has one `plan`, scaled to its paper. The `flowers` in its corners give the `view`
//! from which it was photographed, and its `ticket` says what the frames are for. The `light` on
//! the paper is then measured, and each drawing is `cut` out.

mod blobs;
mod cut;
mod flowers;
mod light;
mod plan;
mod print;
mod ticket;
mod view;

use image::RgbaImage;
use rayon::prelude::*;

pub use print::sheets;

use crate::base::diag::{Diagnostic, Hint, Result, Task, error, hint, warning};
use crate::base::geom::Size;
use crate::deck::Artwork;
use crate::frame::Item;
use crate::picture::Picture;
use crate::picture::bitmap::Bitmap;
use crate::source::Place;
use flowers::Sighting;
use light::Light;
use ticket::Ticket;
use view::View;

/// The long side, in pixels, at which every photo is searched for flowers.
const GLANCE: u32 = 1024;
/// The long side at which a sheet is read. A finer photo has nothing more that a card could show.
const CLOSE_LOOK: u32 = 3200;
/// Below this many pixels to the millimetre, a crayon's line is a smudge.
const LEAST_DETAIL: f32 = 2.0;

/// A picture of the deck that can be drawn.
#[derive(Clone, Debug)]
pub struct Slot {
    /// The picture's stem, as `--art` matches it.
    pub name: String,
    /// The cards that it is on, in words for a child.
    pub label: String,
    /// Its printed size, which gives the frame's shape.
    pub room: Size,
}

impl Slot {
    /// The name of the back, whose drawing keeps its white paper.
    pub const BACK: &str = Artwork::BACK;
}

/// What a photo of a sheet holds.
#[derive(Clone)]
pub struct Sheet {
    /// As printed on it, from 1.
    pub number: u16,
    pub frames: Vec<Framed>,
    /// One for each drawing whose picture the deck does not have. Those are not among the frames.
    pub warnings: Vec<Diagnostic>,
}

/// What one frame holds.
#[derive(Clone)]
pub struct Framed {
    /// The name of its slot.
    pub name: String,
    /// The drawing as a PNG file, or `None` if the frame is empty.
    pub png: Option<Vec<u8>>,
}

/// The drawings in a photo of a sheet, or `None` if it is a picture of anything else.
/// `deck_id` is the deck's id without editions.
pub fn read(photo: &Place, deck_id: &str, slots: &[Slot]) -> Result<Option<Sheet>> {
    // The fault of a file that cannot be loaded is reported where it is used.
    let Ok(picture) = Picture::of_photo(photo, None) else {
        return Ok(None);
    };
    let Some(glance) = pixels_of(&picture, GLANCE)? else {
        return Ok(None);
    };
    let corners = match flowers::find(&glance) {
        Sighting::Nothing => return Ok(None),
        Sighting::Part => return Err(cut_off(photo)),
        Sighting::Several => return Err(several_sheets(photo)),
        Sighting::Whole(corners) => corners,
    };
    let pixels = pixels_of(&picture, CLOSE_LOOK)?.unwrap_or(glance);
    let view = View::new(pixels, corners);
    if view.least_detail() < LEAST_DETAIL {
        return Err(too_small(photo));
    }
    let ticket = Ticket::read(&view).ok_or_else(|| too_blurred(photo))?;
    if !ticket.is_for(deck_id) {
        return Err(from_another_deck(photo, deck_id));
    }
    cut_apart(photo, &view, &ticket, slots).map(Some)
}

/// A bitmap's pixels, within a square of `side`. They are left as they are stored, since a sheet is
/// read at any turn.
fn pixels_of(picture: &Picture, side: u32) -> Result<Option<RgbaImage>> {
    let mut pixels = None;
    picture.frame.visit(&mut |item, _| {
        if picture.is_bitmap
            && let Item::Image(image) = item
            && let Some(bitmap) = image.data::<Bitmap>()
        {
            let scale = side as f32 / bitmap.width.max(bitmap.height) as f32;
            let scaled = |length: u32| (length as f32 * scale).round() as u32;
            pixels = Some(image.pixels(scaled(bitmap.width), scaled(bitmap.height)));
        }
    });
    pixels.transpose()
}

fn cut_apart(photo: &Place, view: &View, ticket: &Ticket, slots: &[Slot]) -> Result<Sheet> {
    let panels = plan::panels(ticket.frames.iter().map(|frame| frame.shape));
    let light = Light::measure(view, &panels);
    let mut wanted = Vec::new();
    for (frame, panel) in ticket.frames.iter().zip(&panels) {
        let slot = slots.iter().find(|slot| frame.is_for(slot));
        wanted.push((panel, slot));
    }
    let drawings: Vec<_> = wanted
        .par_iter()
        .map(|(panel, slot)| cut::drawing(view, &light, panel, *slot))
        .collect();

    let mut sheet = Sheet {
        number: ticket.number,
        frames: Vec::new(),
        warnings: Vec::new(),
    };
    for ((panel, slot), png) in wanted.into_iter().zip(drawings) {
        if let Some(slot) = slot {
            let name = slot.name.clone();
            sheet.frames.push(Framed { name, png });
        } else if png.is_some() {
            sheet.warnings.push(picture_gone(photo, panel.position));
        }
    }
    if sheet.frames.is_empty() {
        let fault = error!(
            DrawingSheet,
            "`{photo}` is a drawing sheet for pictures that the deck does not have"
        );
        return Err(fault.hint(print_again()));
    }
    Ok(sheet)
}

fn print_again() -> Hint {
    hint![
        "give the deck's pictures the names that they had when the sheet was printed, or print new sheets with ",
        Task::PrintDrawingSheets
    ]
}

fn picture_gone(photo: &Place, position: &str) -> Diagnostic {
    warning!(
        DrawingSheet,
        "the {position} drawing in `{photo}` is for a picture that the deck does not have"
    )
    .hint(print_again())
}

fn cut_off(photo: &Place) -> Diagnostic {
    error!(
        DrawingSheet,
        "the drawing sheet in `{photo}` is cut off, or one of its corners is hidden"
    )
    .hint(
        "take the photo again from straight above, with the flowers in all four corners in view \
         and nothing over them",
    )
}

fn several_sheets(photo: &Place) -> Diagnostic {
    error!(DrawingSheet, "`{photo}` shows more than one drawing sheet")
        .hint("take the photo again, with one sheet in each")
}

fn too_small(photo: &Place) -> Diagnostic {
    error!(
        DrawingSheet,
        "the drawing sheet in `{photo}` is too small to read"
    )
    .hint(
        "take the photo again from closer, so that the sheet fills it, and copy it from the phone \
         at full size",
    )
}

fn too_blurred(photo: &Place) -> Diagnostic {
    error!(
        DrawingSheet,
        "the drawing sheet in `{photo}` is too blurred to read, or its square codes are hidden"
    )
    .hint(
        "take the photo again in good light: lay the sheet flat, tap it on the screen to \
             focus, and hold still",
    )
}

fn from_another_deck(photo: &Place, deck_id: &str) -> Diagnostic {
    error!(DrawingSheet, "`{photo}` is a drawing sheet of another deck, not of `{deck_id}`").hint(
        hint!["move it out of the folder, and take the photo again of a sheet with this deck's name at the top; ", Task::PrintDrawingSheets, " prints them"],
    )
}
