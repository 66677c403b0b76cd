//! Pictures that would not print as they were meant to: blurred, cut, shrunk or blotted out.

use crate::base::diag::{Diagnostic, Severity, note, warning};
use crate::base::geom::{Length, Size, inch, mm};
use crate::deck::PictureOrigin;
use crate::frame::Frame;
use crate::layout::card::{PaintedSide, PictureNote};

const MIN_DPI: f32 = 150.0;
/// The share of a picture that may be cut off without a note.
const DEEP_CROP: f32 = 0.4;
/// A picture fits its place if no more than this share is cut off.
const SLIGHT_CROP: f32 = 0.25;

/// The bleeds that print shops ask for, each as a deck would write it.
pub const SHOP_BLEEDS: [(Length, &str); 3] = [
    (inch(0.125), "0.125in"),
    (inch(0.12), "0.12in"),
    (mm(3.0), "3mm"),
];
/// The resolutions of shops' templates.
pub const TEMPLATE_DPIS: [f32; 4] = [300.0, 600.0, 800.0, 1200.0];
/// The aspect ratios of cameras, which say nothing about bleed.
pub const CAMERA_SHAPES: [f32; 5] = [1.0, 4.0 / 5.0, 3.0 / 4.0, 2.0 / 3.0, 9.0 / 16.0];
/// Two aspect ratios count as equal if fitting either to the other cuts off less than this share.
pub const SAME_SHAPE: f32 = 0.004;

/// The faults of the pictures on one side. A message that leaves out the file's name is reported
/// once for all the cards that share it.
pub(super) fn check(drawing: &PaintedSide) -> Vec<Diagnostic> {
    let mut faults = Vec::new();
    let of = |placed: &PictureNote, fault: Diagnostic| {
        fault.at(&placed.span).about([&placed.picture.file])
    };
    for placed in &drawing.pictures {
        faults.extend(low_resolution(placed).map(|fault| of(placed, fault)));
    }
    for placed in &drawing.pictures {
        let warnings = placed.picture.warnings.iter();
        faults.extend(warnings.map(|warning| of(placed, warning.clone())));
    }
    for placed in &drawing.pictures {
        for check in [deep_crop, lost_people, own_bleed, solid_tint] {
            faults.extend(check(placed).map(|fault| of(placed, fault)));
        }
    }
    faults
}

/// Warns of each photo whose caption is not among the words of its side, as where large print
/// leaves no room for it. A file's name was only offered as a caption, and gets a note.
pub(super) fn missing_captions(drawing: &PaintedSide) -> Vec<Diagnostic> {
    let letters = |text: &str| text.replace(|c: char| !c.is_alphanumeric(), "");
    let mut faults = Vec::new();
    for PictureNote { picture, .. } in drawing.pictures.iter().filter(|it| it.is_art) {
        if picture.origin != PictureOrigin::Deck
            && let Some(own) = &picture.settings
            && (own.caption.is_some() || picture.origin == PictureOrigin::Photos)
            && !picture.own_words.is_empty()
            && let words = Frame::new(drawing.size, drawing.items.clone()).words()
            && !letters(&words).contains(&letters(&picture.own_words))
        {
            let file = &picture.file;
            let mut fault = warning!(Caption, "the card does not print the caption of `{file}`");
            if own.caption.is_none() {
                fault.severity = Severity::Note;
            }
            faults.push(fault.at(&own.span).hint("a shorter one may find room"));
        }
    }
    faults
}

fn low_resolution(placed: &PictureNote) -> Option<Diagnostic> {
    let PictureNote { picture, drawn, .. } = placed;
    let pixels = picture.frame.size;
    // A stretched picture is coarser one way than the other.
    let across = pixels.w.pt() / drawn.w.inches();
    let dpi = across.min(pixels.h.pt() / drawn.h.inches()).round();
    (picture.is_bitmap && dpi < MIN_DPI).then(|| {
        let [width, height] = [drawn.w, drawn.h].map(|side| (side.inches() * 300.0).ceil());
        let fault = warning!(
            LowResolution,
            "`{}` prints at only {dpi} dpi, under {MIN_DPI}, and will look blurred",
            picture.file
        );
        fault.hint(format!("use a picture of about {width} x {height} pixels"))
    })
}

fn deep_crop(placed: &PictureNote) -> Option<Diagnostic> {
    let lost = cut_off(placed.drawn, placed.room);
    if placed.is_framed || lost <= DEEP_CROP {
        return None;
    }
    let picture = &placed.picture;
    // A photo of people loses only background, or else has a note of its own.
    if placed.is_auto_framed && picture.subject().is_some_and(|it| it.has_people()) {
        return None;
    }
    let loss = format!("`{}` loses {:.0}%", picture.file, lost * 100.0);
    let table = &picture.settings_table;
    let other_keys = "choose what stays with `focus` or `crop`, or show it all with \
                      `fit = \"contain\"`";
    // A photo that is framed for its subject is the right way up already.
    if !placed.is_auto_framed && cut_off(placed.drawn.turned(), placed.room) <= SLIGHT_CROP {
        let fault = note!(
            HeavyCrop,
            "a picture lies the other way from its place, so much of it is cut off"
        );
        let hint = format!("{loss}; under {table}, turn it with `rotate = 90`, {other_keys}");
        return Some(fault.hint(hint));
    }
    let fault = note!(HeavyCrop, "much of a picture is cut off to fill its place");
    Some(fault.hint(format!("{loss}; under {table}, {other_keys}")))
}

fn lost_people(placed: &PictureNote) -> Option<Diagnostic> {
    let loss = match (placed.losses.cut, placed.losses.left_out) {
        (0, 0) => return None,
        (0, _) => "somebody is left out",
        _ => "a head is cut",
    };
    let picture = &placed.picture;
    let fault = note!(
        HeadsCut,
        "the heads in `{}` do not fit its place, so {loss}",
        picture.file
    );
    let hint = format!(
        "under {}, show it all with `fit = \"contain\"`, or choose who stays with a `focus` \
         such as \"30% 50%\"",
        picture.settings_table
    );
    Some(fault.hint(hint))
}

/// The share of a picture that is lost when it covers the room.
pub fn cut_off(picture: Size, room: Size) -> f32 {
    difference(picture.w / picture.h, room.w / room.h)
}

/// How far apart two aspect ratios are, from 0 to 1.
pub fn difference(first: f32, second: f32) -> f32 {
    1.0 - first.min(second) / first.max(second)
}

fn own_bleed(placed: &PictureNote) -> Option<Diagnostic> {
    let settings = placed.picture.settings.as_ref();
    let is_cropped = settings.is_some_and(|own| own.crop.is_some());
    if !placed.fills_card || placed.has_bleed || is_cropped {
        return None;
    }
    let picture = &placed.picture;
    let size = picture.frame.size;
    let by_size = bleed_by_size(size, placed.room).filter(|_| picture.is_bitmap);
    let bleed = by_size.or_else(|| bleed_by_shape(size, placed.room))?;
    let fault = note!(
        PictureBleed,
        "a picture seems to include {bleed} of bleed, and is shrunk to fit the card"
    );
    let hint = format!(
        "for `{}`, set `bleed = \"{bleed}\"` under {}, or `bleed = \"0mm\"` if it has none; \
         a layout's picture takes the same key, for all its cards",
        picture.file, picture.settings_table
    );
    Some(fault.hint(hint))
}

/// The bleed of the shop's template that has exactly this size in pixels.
fn bleed_by_size(pixels: Size, card: Size) -> Option<&'static str> {
    for (bleed, written) in SHOP_BLEEDS {
        let whole = card.rect().outset(bleed).size();
        for dpi in TEMPLATE_DPIS {
            let matches =
                |side: Length, count: Length| (side.inches() * dpi - count.pt()).abs() < 1.0;
            if matches(whole.w, pixels.w) && matches(whole.h, pixels.h) {
                return Some(written);
            }
        }
    }
    None
}

/// The bleed that gives the card the picture's shape, if nothing likelier explains that shape.
fn bleed_by_shape(picture: Size, card: Size) -> Option<&'static str> {
    let shape = picture.short_side() / picture.w.max(picture.h);
    let is_cameras = |&other: &f32| difference(shape, other) < SAME_SHAPE;
    if CAMERA_SHAPES.iter().any(is_cameras) || cut_off(picture, card) < 3.0 * SAME_SHAPE {
        return None;
    }
    let misfit = |bleed: Length| cut_off(picture, card.rect().outset(bleed).size());
    let (bleed, written) = SHOP_BLEEDS
        .into_iter()
        .min_by(|a, b| misfit(a.0).total_cmp(&misfit(b.0)))?;
    (misfit(bleed) < SAME_SHAPE).then_some(written)
}

fn solid_tint(placed: &PictureNote) -> Option<Diagnostic> {
    let picture = &placed.picture;
    if !placed.is_tinted || !picture.is_lost_when_tinted() {
        return None;
    }
    let fault = warning!(
        SolidTint,
        "`{}` is drawn in one colour here, and would print as a solid block",
        picture.file
    );
    let hint = "all that is not transparent takes that colour: remove the picture's background, \
                or use a layout that gives it no `tint`";
    Some(fault.hint(hint))
}
