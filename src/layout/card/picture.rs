//! Fits a picture to its box, and mirrors it into the bleed where it has none of its own.

use std::sync::Arc;

use super::MAX_BLEED;
use super::resolve::PictureBlock;
use crate::base::color::{Color, Paint, Stop};
use crate::base::geom::{Edges, Length, Rect, Size, Transform, point, pt};
use crate::deck::{Crop, Fit, ItemShape};
use crate::frame::{Frame, Item, colors_at, rect_path};
use crate::layout::axis::{Axis, BOTTOM, LEFT, RIGHT, TOP};
use crate::picture::subject::{CropDirection, CropWindow, LostHeads};
use crate::source::{Focus, FocusMode};

/// Mirror images tuck under the picture, or a hairline of paper would show between them.
const OVERLAP: Length = pt(0.3);
/// A share of a picture too small for anyone to miss.
const SLIVER: f32 = 0.01;

/// A mirror image of a picture, past one edge or corner of its box.
pub struct Reflection {
    pub item: Item,
    /// The bleed that must be exceeded on each edge for it to show.
    pub beyond: [Option<Length>; 4],
}

/// The box that a picture is fitted to, and what shows in it.
#[derive(Clone, Copy)]
pub struct Opening {
    /// With any bleed that the picture includes.
    pub size: Size,
    pub outline: ItemShape,
    /// The part of the picture in the box, before any mirroring. It reaches past a picture that
    /// does not fill the box.
    pub shown: Crop,
}

impl Opening {
    /// For a picture that is `placed` in `area`.
    pub(super) fn new(block: &PictureBlock, area: Rect, placed: Rect, outline: ItemShape) -> Self {
        let target = area.outset(block.bleed.unwrap_or_default());
        let [own, item] = block.mirrors;
        Self {
            size: target.size(),
            outline,
            shown: own.part(item.part(part_under(target, placed))),
        }
    }
}

/// Where a picture goes in its box.
pub struct FittedPicture {
    /// Where all of it goes, which may be larger than the box.
    pub placed: Rect,
    /// Whether it is fitted inside the box, and so may leave some of that bare.
    pub is_whole: bool,
    /// The people whom the box crops out.
    pub losses: LostHeads,
}

/// Scales the picture to `area`, and moves it as its `focus` says.
pub fn fitted(block: &PictureBlock, area: Rect) -> FittedPicture {
    let target = area.outset(block.bleed.unwrap_or_default());
    let natural = block.picture.frame.size;
    let mut focus = match block.focus {
        FocusMode::At(focus) => focus,
        FocusMode::Auto => Focus::CENTRE,
    };
    match block.fit {
        Fit::Contain => return whole(natural, target, block.whole_in, focus),
        Fit::Stretch => return stretched(target),
        Fit::Cover => {}
    }

    // Here the focus is a point of the picture, and so is mirrored with it.
    let [own, item] = block.mirrors;
    focus = item.point(own.point(focus));
    let drawn = natural.scaled((target.w / natural.w).max(target.h / natural.h));
    let mut losses = LostHeads::default();
    if block.focus == FocusMode::Auto
        && let Some(window) = window_on(drawn, area.size(), target.size())
        && let Some(subject) = block.picture.subject()
    {
        let crop = subject.crop(window);
        losses = crop.losses;
        match window.direction {
            CropDirection::Across => focus.0 = crop.shown.middle(),
            CropDirection::Down => focus.1 = crop.shown.middle(),
        }
    }
    let placed = drawn.at(
        target.x + shift_to_focus(target.w, drawn.w, focus.0),
        target.y + shift_to_focus(target.h, drawn.h, focus.1),
    );
    let may_be_whole =
        block.whole_in.is_some() && block.focus == FocusMode::Auto && !block.is_framed;
    if may_be_whole && (losses != LostHeads::default() || covers_somebody(block, area, placed)) {
        return whole(natural, target, block.whole_in, Focus::CENTRE);
    }
    FittedPicture {
        placed,
        is_whole: false,
        losses,
    }
}

fn stretched(target: Rect) -> FittedPicture {
    FittedPicture {
        placed: target,
        is_whole: false,
        losses: LostHeads::default(),
    }
}

/// Whether the layout's other items would hide a face of the picture that is `placed` in `area`.
fn covers_somebody(block: &PictureBlock, area: Rect, placed: Rect) -> bool {
    block.covered.is_some_and(|covered| {
        let part = part_under(covered.of(area), placed);
        let subject = block.picture.subject();
        subject.is_some_and(|subject| subject.is_anybody_in(part))
    })
}

/// The part of a picture, which is `placed`, that lies under `area`.
fn part_under(area: Rect, placed: Rect) -> Crop {
    Crop {
        left: (area.x - placed.x) / placed.w,
        top: (area.y - placed.y) / placed.h,
        width: area.w / placed.w,
        height: area.h / placed.h,
    }
}

/// All of a picture, as large as it goes in a `part` of `target`.
fn whole(natural: Size, target: Rect, part: Option<Crop>, focus: Focus) -> FittedPicture {
    let room = part.map_or(target, |part| part.of(target));
    let drawn = natural.scaled(natural.scale_to_fit(room.size()));
    FittedPicture {
        placed: room.align(drawn, (focus.0, focus.1)),
        is_whole: true,
        losses: LostHeads::default(),
    }
}

/// What fills a box round a photo that is shown whole: a fade from the mean colour of its top to
/// that of its foot, so that the photo seems to go on.
pub fn backdrop(photo: &Frame, placed: Rect) -> Paint {
    const SAMPLES: usize = 12;
    let stop = |offset: f32, height: f32| {
        let across = (0..SAMPLES).map(|index| (index as f32 + 0.5) / SAMPLES as f32);
        let row = across.map(|x| point(photo.size.w * x, photo.size.h * height));
        let mut color = Color::WHITE;
        for (count, sample) in (1..).zip(colors_at(&photo.items, &Vec::from_iter(row))) {
            color = color.mix(sample, 1.0 / count as f32);
        }
        Stop { offset, color }
    };
    let [top, _, _, foot] = placed.corners();
    let stops = [stop(0.0, 0.05), stop(1.0, 0.95)];
    Paint::linear(top, foot, &stops, Transform::identity())
}

/// The part of a picture that shows in `room`, along the side on which it overflows `target`.
/// `None` if it overflows so little that there is nothing to choose.
fn window_on(drawn: Size, room: Size, target: Size) -> Option<CropWindow> {
    let is_too_wide = drawn.w / target.w > drawn.h / target.h;
    let (direction, axis) = match is_too_wide {
        true => (CropDirection::Across, Axis::Across),
        false => (CropDirection::Down, Axis::Down),
    };
    if target[axis] / drawn[axis] > 1.0 - SLIVER {
        return None;
    }
    Some(CropWindow {
        direction,
        length: room[axis] / drawn[axis],
        inset: (target[axis] - room[axis]) / drawn[axis] / 2.0,
    })
}

/// The focal point goes as near to the middle as it can without uncovering an edge.
fn shift_to_focus(room: Length, drawn: Length, focus: f32) -> Length {
    let centred = room / 2.0 - drawn * focus;
    centred.max(room - drawn).min(Length::ZERO)
}

/// Whether a picture has so nearly the card's size and place that its corners are the card's.
pub fn matches_card(placed: Rect, card: Size) -> bool {
    let slack = card.short_side() * 0.02;
    let reach = placed.beyond(card.rect());
    reach.into_iter().all(|past| past < slack && -past < slack)
}

/// `area`, carried on into the bleed on each edge that `bleeds`.
pub fn with_bleed(area: Rect, bleeds: [bool; 4]) -> Rect {
    area.grown(bleeds.map(|bleeds| if bleeds { MAX_BLEED } else { Length::ZERO }))
}

/// Mirror images of the picture for each edge and corner that `bleeds` and that it does not cover.
/// Those of a PDF stop where they are hinged, or a line along its edge would show through it twice.
pub fn mirrored(
    frame: &Arc<Frame>,
    is_pdf: bool,
    placed: Rect,
    area: Rect,
    bleeds: [bool; 4],
) -> Vec<Reflection> {
    let reach = placed.beyond(area);
    let falls_short =
        |edge: usize| bleeds[edge] && Length::ZERO.fits(reach[edge]) && reach[edge] < MAX_BLEED;
    let tucked = placed.outset(-OVERLAP);
    let axes = [tucked.x, tucked.y, tucked.right(), tucked.bottom()];
    let visible = with_bleed(area, bleeds);

    let mut reflections = Vec::new();
    for across in [None, Some(LEFT), Some(RIGHT)] {
        for down in [None, Some(TOP), Some(BOTTOM)] {
            let edges = [across, down];
            if edges == [None, None] || !edges.into_iter().flatten().all(falls_short) {
                continue;
            }
            let mut beyond = [None; 4];
            let mut trims = [Length::ZERO; 4];
            for edge in edges.into_iter().flatten() {
                beyond[edge] = Some(reach[edge]);
                if is_pdf {
                    let opposite = (edge + 2) % 4;
                    let hinge = tucked.beyond(visible)[edge];
                    trims[opposite] = -hinge - [visible.w, visible.h][edge % 2];
                }
            }
            let image = Item::transformed(flip(across, down, axes), vec![frame.placed(placed)]);
            let item = Item::clipped(rect_path(visible.grown(trims), Length::ZERO), vec![image]);
            reflections.push(Reflection { item, beyond });
        }
    }
    reflections
}

/// Mirrors in each of the given edges, whose positions are the `axes`.
fn flip(across: Option<usize>, down: Option<usize>, axes: Edges) -> Transform {
    let mut transform = Transform::identity();
    if let Some(edge) = across {
        transform.sx = -1.0;
        transform.tx = 2.0 * axes[edge].pt();
    }
    if let Some(edge) = down {
        transform.sy = -1.0;
        transform.ty = 2.0 * axes[edge].pt();
    }
    transform
}
