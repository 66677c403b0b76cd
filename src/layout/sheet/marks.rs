//! The marks that show where to cut and where to fold.

use super::CutMarks;
use super::grid::{SheetGrid, SheetSlot};
use crate::base::color::Color;
use crate::base::geom::{Contour, Length, Point, Rect, mm, point, pt};
use crate::frame::{Item, Stroke, contour_path, rect_path};
use crate::layout::axis::Axis;
use crate::layout::card::Face;

/// How far a corner's cross reaches along each cut.
pub const ARM: Length = mm(1.5);
/// The width of a mark.
pub const HAIRLINE: Length = pt(0.3);
const TICK: Length = mm(6.0);
/// The width of the white line under a mark.
const HALO: Length = pt(0.75);
/// Each dash and gap of the line round a circle or a hexagon.
const DASH: Length = mm(1.0);

/// The fold line and cut marks of the side that is cut. They stay inside `limit`.
pub fn front(style: CutMarks, slots: &[SheetSlot], grid: &SheetGrid, mut limit: Rect) -> Vec<Item> {
    let mut items = Vec::new();
    if grid.folded {
        let centre = grid.page.rect().centre();
        let fold = match grid.mirror {
            Axis::Across => {
                limit.w = centre.x - limit.x;
                [point(centre.x, limit.y), point(centre.x, limit.bottom())]
            }
            Axis::Down => {
                limit.h = centre.y - limit.y;
                [point(limit.x, centre.y), point(limit.right(), centre.y)]
            }
        };
        let dashes = Stroke::new(Color::BLACK, pt(0.5)).dashed(mm(2.0));
        items.push(Item::lines([fold], Stroke::new(Color::WHITE, pt(1.2))));
        items.push(Item::lines([fold], dashes));
    }
    match style {
        CutMarks::Corners | CutMarks::Lines | CutMarks::Rounded if grid.contour.is_shaped() => {
            items.extend(
                slots
                    .iter()
                    .flat_map(|slot| outline(style, slot, grid.contour)),
            );
        }
        CutMarks::Corners | CutMarks::Lines => {
            items.extend(haloed(&cut_lines(style, slots, limit)))
        }
        CutMarks::Rounded => {
            let radius = Face::corner_radius(grid.card);
            for slot in slots {
                for stroke in halo_strokes() {
                    items.push(Item::stroked(rect_path(slot.trim, radius), stroke));
                }
            }
        }
        CutMarks::Silhouette | CutMarks::Silhouette4 | CutMarks::None => {}
    }
    if let Some(registration) = grid.registration {
        items.extend(registration.draw());
    }
    items
}

/// The line round a circle or a hexagon. It lies just outside the cut, where there is bleed for it,
/// so that none of it need stay on the piece.
fn outline(style: CutMarks, slot: &SheetSlot, contour: Contour) -> [Item; 2] {
    let out = slot.bleed.into_iter().fold(HALO / 2.0, Length::min);
    let path = contour_path(contour, slot.trim, out);
    let [halo, mut line] = halo_strokes();
    if style == CutMarks::Corners {
        line = line.dashed(DASH);
    }
    [Item::stroked(path.clone(), halo), Item::stroked(path, line)]
}

/// A printer's drift would carry any mark on a back into the card, so backs get only ticks, in line
/// with the cuts that run right across.
pub fn back(style: CutMarks, slots: &[SheetSlot], grid: &SheetGrid, limit: Rect) -> Vec<Item> {
    let lines = ticks(slots, ARM, limit);
    let is_marked = style != CutMarks::None && !style.is_for_machine();
    if !is_marked || grid.contour.is_shaped() || lines.is_empty() {
        return Vec::new();
    }
    haloed(&lines).into()
}

/// The straight marks of the side that is cut. The first cut removes the ticks, so the corners
/// have crosses too.
pub fn cut_lines(style: CutMarks, slots: &[SheetSlot], limit: Rect) -> Vec<[Point; 2]> {
    let mut lines = ticks(slots, Length::ZERO, limit);
    match style {
        CutMarks::Corners => {
            for Point { x, y } in corners(slots) {
                lines.push([point(x - ARM, y), point(x + ARM, y)]);
                lines.push([point(x, y - ARM), point(x, y + ARM)]);
            }
        }
        CutMarks::Lines => lines.extend(lines_along(
            &cuts(slots, Axis::Across),
            &cuts(slots, Axis::Down),
            bounds(slots),
        )),
        CutMarks::Rounded | CutMarks::Silhouette | CutMarks::Silhouette4 | CutMarks::None => {
            lines.clear()
        }
    }
    lines
}

/// A line from one side of `area` to the other at each of these xs, and then at each of these ys.
pub fn lines_along(xs: &[Length], ys: &[Length], area: Rect) -> Vec<[Point; 2]> {
    let upright = |&x: &Length| [point(x, area.y), point(x, area.bottom())];
    let level = |&y: &Length| [point(area.x, y), point(area.right(), y)];
    xs.iter().map(upright).chain(ys.iter().map(level)).collect()
}

/// Short lines outside the block, in line with the cuts, starting `gap` from it.
fn ticks(slots: &[SheetSlot], gap: Length, limit: Rect) -> Vec<[Point; 2]> {
    let block = bounds(slots);
    let [left, top, right, bottom] = limit.beyond(block);
    let mut lines = Vec::new();
    let mut add = |outwards: Axis, edge: Length, sign: f32, room: Length| {
        let reach = room.min(gap + TICK);
        if reach <= gap {
            return;
        }
        let near = edge + gap * sign;
        let far = edge + reach * sign;
        for cut in cuts(slots, outwards.other()) {
            lines.push(match outwards {
                Axis::Across => [point(near, cut), point(far, cut)],
                Axis::Down => [point(cut, near), point(cut, far)],
            });
        }
    };
    add(Axis::Down, block.y, -1.0, top);
    add(Axis::Down, block.bottom(), 1.0, bottom);
    add(Axis::Across, block.x, -1.0, left);
    add(Axis::Across, block.right(), 1.0, right);
    lines
}

/// The box round some slots' trims.
fn bounds(slots: &[SheetSlot]) -> Rect {
    let trims = slots.iter().map(|slot| slot.trim);
    trims.reduce(Rect::union).unwrap_or_default()
}

/// The places along `axis` at which there is a cut, in order.
fn cuts(slots: &[SheetSlot], axis: Axis) -> Vec<Length> {
    let ends = |slot: &SheetSlot| [axis.start_of(slot.trim), axis.end_of(slot.trim)];
    let mut cuts = Vec::from_iter(slots.iter().flat_map(ends));
    cuts.sort_by(|a, b| a.pt().total_cmp(&b.pt()));
    cuts.dedup_by(|later, earlier| later.fits(*earlier));
    cuts
}

/// The corners of the slots. One that several share is given once.
fn corners(slots: &[SheetSlot]) -> Vec<Point> {
    let mut corners: Vec<Point> = slots.iter().flat_map(|slot| slot.trim.corners()).collect();
    corners.sort_by_key(|p| (p.x.pt().round() as i64, p.y.pt().round() as i64));
    corners.dedup_by(|a, b| coincide(a.x, b.x) && coincide(a.y, b.y));
    corners
}

fn coincide(a: Length, b: Length) -> bool {
    a.fits(b) && b.fits(a)
}

fn haloed(lines: &[[Point; 2]]) -> [Item; 2] {
    halo_strokes().map(|stroke| Item::lines(lines.iter().copied(), stroke))
}

/// Black on white, so that a mark shows on any art.
fn halo_strokes() -> [Stroke; 2] {
    [
        Stroke::new(Color::WHITE, HALO),
        Stroke::new(Color::BLACK, HAIRLINE),
    ]
}
