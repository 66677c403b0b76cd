//! Sheets of empty frames for a child to draw in, and the way back from a photo of one to the
//! pictures of a deck.
//!
//! Every sheet has the same `geometry`, scaled to its paper. The `flowers` in its corners give the
//! `perspective` from which it was photographed, and its QR `code` says what the frames are for.
//! The `lighting` of the paper is then measured, and `extract` cuts out each drawing.
//!
//! A sheet is found by its flowers and not by its QR codes. Such coarse marks are still seen in a
//! photo that is too blurred or cut off to read, which then gets an error and is not dealt as an
//! ordinary photo. rqrr only decodes. A photo that will not be printed gets only a `glance` at its
//! thumbnail, unless that or another photo shows a sheet.

mod code;
mod collect;
mod extract;
mod flowers;
mod geometry;
mod glance;
mod grey;
mod grid;
mod lighting;
mod perspective;
mod print;

use image::RgbaImage;
use rayon::prelude::*;

pub use collect::SheetCache;
pub(super) use collect::{SheetSearch, take_drawings};
pub use print::sheets;

use crate::base::diag::{Diagnostic, Hint, Result, Task, error, hint, warning};
use crate::base::geom::Size;
use crate::frame::Image;
use crate::picture::Picture;
use crate::picture::bitmap::Bitmap;
use crate::source::Place;
use code::{FrameCode, SheetCode};
use grey::GreyPhoto;
use lighting::Lighting;
use perspective::SheetView;

/// The long side, in pixels, at which every photo is searched for flowers. It is a quarter of a
/// phone photo's, which spares resampling its chroma.
const SEARCH_SIDE: u32 = 1008;
/// The long side at which a sheet is read. A finer photo has nothing more that a card could show.
const READING_SIDE: u32 = 3200;
/// Below this many pixels to the millimetre, a crayon's line is a smudge.
const LEAST_DETAIL: f32 = 2.0;

/// A picture of the deck that can be drawn.
#[derive(Clone, Debug)]
pub struct DrawingSlot {
    /// The picture's stem, as `--art` matches it.
    pub name: String,
    /// The cards that it is on, in words for a child.
    pub label: String,
    /// Its printed size, which gives the frame's shape.
    pub room: Size,
}

/// What a photo of a sheet holds.
#[derive(Clone)]
pub struct ScannedSheet {
    /// As printed on it, from 1.
    pub number: u16,
    /// Each frame's drawing as a PNG file, with the name of its slot. Empty frames are left out.
    pub drawings: Vec<(String, Vec<u8>)>,
    /// One for each drawing whose picture the deck does not have, and which is therefore left out.
    pub warnings: Vec<Diagnostic>,
}

/// The drawings in a photo of a sheet, or `None` if it is a picture of anything else.
/// `deck_id` is the deck's id without editions.
fn read(photo: &Place, deck_id: &str, slots: &[DrawingSlot]) -> Result<Option<ScannedSheet>> {
    read_loaded(Picture::of_photo(photo), deck_id, slots)
}

/// The same, for a photo that has been loaded.
pub fn read_loaded(
    picture: Result<Picture>,
    deck_id: &str,
    slots: &[DrawingSlot],
) -> Result<Option<ScannedSheet>> {
    // The fault of a file that cannot be loaded or decoded is reported where it is used.
    let Ok(picture) = picture else {
        return Ok(None);
    };
    let photo = &picture.file;
    let Some((image, _)) = picture.bitmap_image() else {
        return Ok(None);
    };
    let Ok(small) = pixels_within(&image, SEARCH_SIDE) else {
        return Ok(None);
    };
    let unreadable = |why: &str, how: &str| {
        let fault = error!(DrawingSheet, "the drawing sheet in `{photo}` is {why}");
        fault.hint(format!("take the photo again {how}"))
    };
    let sighting = flowers::find(&GreyPhoto::of(&small));
    let Some(corners) = sighting.corners else {
        if !sighting.is_proven {
            return Ok(None);
        }
        return Err(unreadable(
            "cut off, or one of its corners is hidden",
            "from straight above, with the flowers in all four corners in view and nothing over \
             them",
        ));
    };
    if sighting.has_several_sheets {
        let fault = error!(DrawingSheet, "`{photo}` shows more than one drawing sheet");
        return Err(fault.hint("take the photo again, with one sheet in each"));
    }
    let view = SheetView::new(pixels_within(&image, READING_SIDE)?, corners);
    let code = SheetCode::read(&view);
    if code.is_none() && !sighting.is_proven {
        return Ok(None);
    }
    if view.least_detail() < LEAST_DETAIL {
        return Err(unreadable(
            "too small to read",
            "from closer, so that the sheet fills it, and copy it from the phone at full size",
        ));
    }
    let Some(code) = code else {
        return Err(unreadable(
            "too blurred to read, or its square codes are hidden",
            "in good light: lay the sheet flat, tap it on the screen to focus, and hold still",
        ));
    };
    if !code.is_for(deck_id) {
        return Err(from_another_deck(photo, deck_id));
    }
    extract_all(photo, &view, &code, slots).map(Some)
}

/// A bitmap's pixels, within a square of `side`. They are not turned upright, since a sheet can be
/// read any way up.
fn pixels_within(image: &Image, side: u32) -> Result<RgbaImage> {
    let size = image
        .data()
        .map_or([side; 2], |own: &Bitmap| [own.width, own.height]);
    let scale = side as f32 / size[0].max(size[1]) as f32;
    let [width, height] = size.map(|length| (length as f32 * scale).round() as u32);
    image.pixels(width, height)
}

fn extract_all(
    photo: &Place,
    view: &SheetView,
    code: &SheetCode,
    slots: &[DrawingSlot],
) -> Result<ScannedSheet> {
    let slot_of = |frame: &FrameCode| slots.iter().find(|slot| frame.is_for(slot));
    let slots = Vec::from_iter(code.frames.iter().map(slot_of));
    if slots.iter().all(Option::is_none) {
        let fault = error!(
            DrawingSheet,
            "`{photo}` is a drawing sheet for pictures that the deck does not have"
        );
        return Err(fault.hint(print_again()));
    }
    let panels = geometry::panels(code.frames.iter().map(|frame| frame.aspect));
    let light = Lighting::measure(view, &panels);
    let extracted: Vec<_> = (panels.par_iter().zip(slots))
        .map(|(panel, slot)| Some((panel, slot, extract::drawing(view, &light, panel, slot)?)))
        .collect();

    let mut sheet = ScannedSheet {
        number: code.number,
        drawings: Vec::new(),
        warnings: Vec::new(),
    };
    for (panel, slot, png) in extracted.into_iter().flatten() {
        match slot {
            Some(slot) => sheet.drawings.push((slot.name.clone(), png)),
            None => sheet.warnings.push(picture_gone(photo, panel.position)),
        }
    }
    Ok(sheet)
}

fn print_again() -> Hint {
    hint![
        "give the deck's pictures the names that they had when the sheet was printed, or print \
         new sheets with ",
        Task::PrintDrawingSheets
    ]
}

fn picture_gone(photo: &Place, position: &str) -> Diagnostic {
    let fault = warning!(
        DrawingSheet,
        "the {position} drawing in `{photo}` is for a picture that the deck does not have"
    );
    fault.hint(print_again())
}

fn from_another_deck(photo: &Place, deck_id: &str) -> Diagnostic {
    let fault = error!(
        DrawingSheet,
        "`{photo}` is a drawing sheet of another deck, not of `{deck_id}`"
    );
    fault.hint(hint![
        "move it out of the folder, and take the photo again of a sheet with this deck's name at \
         the top; ",
        Task::PrintDrawingSheets,
        " prints them"
    ])
}
