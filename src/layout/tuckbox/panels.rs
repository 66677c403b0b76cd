//! The six faces of a box, each drawn upright in a frame of its own size.

use std::f32::consts::TAU;

use super::design::{BoxColors, BoxDesign};
use super::net::BoxSize;
use super::text::BoxTypesetter;
use crate::base::color::Color;
use crate::base::geom::{Length, Point, Rect, Size, mm, point, pt, rotation, size};
use crate::frame::{Frame, Item, Stroke, ellipse_path, polyline_path, rect_path};
use crate::layout::lettering::centred;
use crate::layout::ornament::{Exhibit, Fan};

/// How many rays shine from behind the front's cards.
const RAYS: u8 = 14;
/// A side or a lid that is at least this broad shows cards too.
const BROAD: Length = mm(40.0);

/// The faces, without their ground. What is drawn past a frame's edge is for bleed.
pub struct Panels {
    pub front: Frame,
    pub rear: Frame,
    pub side: Frame,
    pub lid: Frame,
}

impl Panels {
    /// Whatever has no room is reported.
    pub fn draw(design: &BoxDesign, measures: BoxSize, setter: &mut BoxTypesetter) -> Self {
        let (front, is_described) = front(design, measures.wall, setter);
        Self {
            front,
            rear: rear(design, measures, is_described, setter),
            side: side(design, size(measures.depth, measures.wall.h), setter),
            lid: name_panel(&design.front_art, "", measures.lid(), setter),
        }
    }
}

/// An area that is filled from its top and its bottom, leaving the middle for a picture.
struct PanelLayout {
    free: Rect,
    gap: Length,
    items: Vec<Item>,
}

impl PanelLayout {
    fn new(free: Rect, gap: Length) -> Self {
        Self {
            free,
            gap,
            items: Vec::new(),
        }
    }

    /// The room for words that take up to `height`.
    fn room(&self, height: Length) -> Size {
        size(self.free.w, height.min(self.free.h))
    }

    fn add_top(&mut self, frame: Frame) {
        let taken = frame.size.h + self.gap;
        let area = self.free.align(frame.size, (0.5, 0.0));
        self.items.push(centred(frame, area));
        self.free.y += taken;
        self.free.h -= taken;
    }

    fn add_bottom(&mut self, frame: Frame) {
        let area = self.free.align(frame.size, (0.5, 1.0));
        self.free.h -= frame.size.h + self.gap;
        self.items.push(centred(frame, area));
    }

    /// The exhibits in what is left, unless they would be mere specks.
    fn fan(&self, exhibits: &[Exhibit]) -> Option<Item> {
        let inner = size(self.free.w, self.free.h * 0.92);
        let area = self.free.align(inner, (0.5, 0.5));
        (inner.short_side() >= mm(6.0)).then(|| Fan::within(area, exhibits))
    }
}

/// A hundredth of a wall's mean side, from which its type and spacing follow.
fn unit_of(wall: Size) -> Length {
    ((wall.w + wall.h) / 200.0).min(wall.short_side() / 60.0)
}

/// The name, the art, the description and the facts, and whether the description had room.
fn front(design: &BoxDesign, wall: Size, setter: &mut BoxTypesetter) -> (Frame, bool) {
    let deck = setter.context.deck;
    let colors = design.colors;
    let unit = unit_of(wall);
    let margin = unit * if colors.is_plain() { 6.5 } else { 5.0 };
    let mut layout = PanelLayout::new(wall.rect().outset(-margin), unit * 2.6);

    // A name looks best in two large lines, but large print's badges need the room, and a name
    // without spaces has no good place to break.
    let largest = unit * 17.0;
    let likes_wrapping = deck.name.contains(' ') && !deck.large_print;
    let unwrapped = largest * if likes_wrapping { 0.85 } else { 0.55 };
    match setter.name(largest, unwrapped, layout.room(wall.h * 0.28)) {
        Some(name) => layout.add_top(name),
        None => setter.report_long_name("front"),
    }
    if !design.facts.is_empty() {
        match setter.badges(&design.facts, unit * 4.2, layout.room(wall.h * 0.42)) {
            Some(badges) => layout.add_bottom(badges),
            None => setter.report_no_room(&design.facts.join(", "), "shorten them in [words]"),
        }
    }
    let mut lettering = setter.optional(unit * 4.0, colors.ground.ink());
    lettering.style.bold = true;
    let room = layout.room((wall.h * 0.15).min(layout.free.h - wall.h * 0.33));
    let description = setter.text(&deck.description, lettering, room);
    let is_described = description.is_some();
    if let Some(description) = description {
        layout.add_bottom(description);
    }

    let mut items = Vec::new();
    if colors.is_plain() {
        let border = rect_path(wall.rect().outset(-unit * 3.0), unit * 4.0);
        items.push(Item::stroked(border, Stroke::new(colors.deep, pt(1.2))));
    } else if !deck.large_print {
        items.extend(rays(layout.free.centre(), wall.w + wall.h, colors));
    }
    items.extend(centrepiece(design, &layout));
    items.extend(layout.items);
    (Frame::new(wall, items), is_described)
}

/// Wedges a shade lighter than the ground, which cost no more ink than it does.
fn rays(centre: Point, reach: Length, colors: BoxColors) -> Vec<Item> {
    let color = colors.ground.mix(Color::WHITE, 0.09);
    let step = TAU / f32::from(RAYS);
    let mut rays = Vec::new();
    for ray in 0..RAYS {
        let [from, to] = [0.25, 0.75].map(|share| {
            let (sin, cos) = (step * (f32::from(ray) + share)).sin_cos();
            point(centre.x + reach * sin, centre.y - reach * cos)
        });
        let wedge = polyline_path(&[centre, from, to], true);
        rays.push(Item::filled(wedge, color));
    }
    rays
}

/// The front's art on a disc, in the room that the words leave.
fn centrepiece(design: &BoxDesign, layout: &PanelLayout) -> Vec<Item> {
    let Some(fan) = layout.fan(&design.front_art) else {
        return Vec::new();
    };
    let mut items = Vec::new();
    if !design.colors.is_plain() {
        let across = layout.free.w.min(layout.free.h + layout.gap * 0.6);
        let disc = layout.free.align(size(across, across), (0.5, 0.5));
        items.push(Item::filled(ellipse_path(disc), design.colors.accent));
    }
    items.push(fan);
    items
}

/// What the game is and what is in the box, on a white panel that spares ink.
fn rear(
    design: &BoxDesign,
    measures: BoxSize,
    is_described: bool,
    setter: &mut BoxTypesetter,
) -> Frame {
    let wall = measures.wall;
    let colors = design.colors;
    let unit = unit_of(wall);
    let mut panel = wall.rect().outset(-unit * 3.5);
    let under_notch = measures.notch().h - unit;
    panel.y += under_notch;
    panel.h -= under_notch;
    let edge = colors.is_plain().then(|| Stroke::new(colors.deep, pt(1.2)));
    let outline = rect_path(panel, unit * 4.0);
    let mut items = vec![Item::shape(outline, Some(Color::WHITE), edge)];

    let mut layout = PanelLayout::new(panel.outset(-unit * 3.5), unit * 3.0);
    let lettering = setter.heading(unit * 7.0, colors.deep);
    match setter.text(&design.contents, lettering, layout.room(wall.h * 0.2)) {
        Some(contents) => layout.add_bottom(contents),
        None => setter.report_no_room(&design.contents, "shorten `cards` in [words]"),
    }
    let room = layout.room(layout.free.h * 0.72);
    if let Some(words) = introduction(design, is_described, unit * 4.4, room, setter) {
        layout.add_top(words);
    }
    items.extend(layout.fan(&design.rear_art));
    items.extend(layout.items);
    Frame::new(wall, items)
}

/// The rules' opening words if they fit, unless the description still needs a place.
fn introduction(
    design: &BoxDesign,
    is_described: bool,
    largest: Length,
    room: Size,
    setter: &mut BoxTypesetter,
) -> Option<Frame> {
    let description = setter.context.deck.description.trim();
    let optional = setter.optional(largest, Color::BLACK);
    if !is_described && !description.is_empty() {
        let set = setter.text(description, setter.required(largest, Color::BLACK), room);
        if set.is_none() {
            setter.report_no_room("the description", "shorten `description`");
        }
        return set;
    }
    let blurb = design
        .blurb
        .and_then(|blurb| setter.styled(blurb, optional, room));
    blurb.or_else(|| setter.text(description, optional, room))
}

/// A spine reads downwards, unless it is broad enough to read across.
fn side(design: &BoxDesign, panel: Size, setter: &mut BoxTypesetter) -> Frame {
    let facts = design.facts.join("  ·  ");
    if panel.w > panel.h * 0.6 {
        return name_panel(&design.front_art, &facts, panel, setter);
    }
    let spine = name_panel(&design.front_art, &facts, panel.turned(), setter);
    let turn = rotation(90.0, panel.rect().centre());
    let turned = Item::transformed(turn, vec![centred(spine, panel.rect())]);
    Frame::new(panel, vec![turned])
}

/// A side or a lid: the name, with the `facts` and the `art` if there is room for them too.
fn name_panel(art: &[Exhibit], facts: &str, panel: Size, setter: &mut BoxTypesetter) -> Frame {
    let BoxColors { ground, accent, .. } = setter.colors;
    let along = panel.w * 0.07;
    let across = (panel.h * 0.1).min(along);
    let area = panel.rect().grown([-along, -across, -along, -across]);
    let is_broad = panel.short_side() >= BROAD;
    let name_height = if is_broad { area.h * 0.35 } else { area.h };
    let largest = (panel.h * 0.45).min(panel.w / 7.0).max(mm(3.5));
    let Some(name) = setter.name(largest, largest * 0.7, size(area.w, name_height)) else {
        setter.report_long_name("sides and lids");
        return Frame::new(panel, Vec::new());
    };

    let color = if accent.contrast(ground) >= 4.5 {
        accent
    } else {
        ground.ink()
    };
    let mut lettering = setter.optional(largest * 0.36, color);
    lettering.style.bold = true;
    lettering.style.wrap = false;
    let gap = across * 0.3;
    let facts = setter.text(facts, lettering, size(area.w, area.h - name.size.h - gap));

    let mut layout = PanelLayout::new(area, across);
    if !is_broad {
        let below = facts.as_ref().map_or(Length::ZERO, |set| set.size.h + gap);
        layout.free = area.align(size(area.w, name.size.h + below), (0.5, 0.5));
    }
    layout.add_top(name);
    if let Some(facts) = facts {
        layout.add_bottom(facts);
    }
    layout.items.extend(layout.fan(art));
    Frame::new(panel, layout.items)
}
