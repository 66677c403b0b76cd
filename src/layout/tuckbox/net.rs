//! The flat shape of a tuck box, and where it is cut and folded.
//!
//! A box is two halves, each a wall with a side on its right. The top lid hinges on the front and
//! tucks in behind the rear wall, which has the thumb notch. The bottom lid hinges on the rear, so
//! that each half has one lid and they take the same room.

use std::f32::consts::FRAC_PI_2;

use crate::base::geom::{Length, Point, Rect, Size, mm, point, rect, size};

/// The thickness of the card that a box is made from.
pub const BOARD: Length = mm(0.3);

/// The inside of a folded box.
#[derive(Clone, Copy, Debug)]
pub struct BoxSize {
    /// The size of the front and of the rear.
    pub wall: Size,
    pub depth: Length,
}

impl BoxSize {
    /// How far a lid's tongue reaches into the box.
    pub fn tongue(self) -> Length {
        mm(14.0).min(self.wall.short_side() * 0.3)
    }

    /// How wide and deep the thumb notch is. The tongue lies behind all of it.
    pub fn notch(self) -> Size {
        size(self.tongue() * 1.4, self.tongue() * 0.5)
    }

    /// The size of a lid: a little short of the depth, so that its tongue goes inside the wall.
    pub fn lid(self) -> Size {
        size(self.wall.w, self.depth - BOARD)
    }

    /// How far the slits at the root of a tongue run in from its ends.
    fn slit(self) -> Length {
        self.tongue() * 0.35
    }

    fn tab(self) -> Length {
        mm(10.0).min(self.depth - BOARD * 2.0)
    }
}

/// The two large faces of a box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wall {
    Front,
    Rear,
}

/// The ends of a box, which open.
#[derive(Clone, Copy, PartialEq)]
pub enum End {
    Top,
    Bottom,
}

/// A wall, the side on its right, and the lid that hinges on it.
#[derive(Clone, Copy)]
pub struct BoxHalf {
    pub kind: Wall,
    pub wall: Rect,
    pub side: Rect,
    measures: BoxSize,
}

impl BoxHalf {
    fn new(kind: Wall, left: Length, measures: BoxSize) -> Self {
        let wall = measures.wall.at(left, Length::ZERO);
        Self {
            kind,
            wall,
            side: rect(wall.right(), wall.y, measures.depth, wall.h),
            measures,
        }
    }

    /// The end that its lid closes.
    pub fn hinge(&self) -> End {
        match self.kind {
            Wall::Front => End::Top,
            Wall::Rear => End::Bottom,
        }
    }

    /// The panel that closes one end.
    pub fn lid(&self) -> Rect {
        Self::beyond(self.wall, self.hinge(), self.measures.lid().h)
    }

    /// The box round the flap that folds in under the lid at this end.
    pub fn dust_flap(&self, end: End) -> Rect {
        Self::beyond(self.side, end, self.measures.tongue())
    }

    /// The box round the tongue of its lid.
    pub fn tongue(&self) -> Rect {
        Self::beyond(self.lid(), self.hinge(), self.measures.tongue())
    }

    fn beyond(panel: Rect, end: End, length: Length) -> Rect {
        match end {
            End::Top => rect(panel.x, panel.y - length, panel.w, length),
            End::Bottom => rect(panel.x, panel.bottom(), panel.w, length),
        }
    }

    /// The point at `x` that is `out` past this end of the wall.
    fn past(&self, end: End, x: Length, out: Length) -> Point {
        match end {
            End::Top => point(x, self.wall.y - out),
            End::Bottom => point(x, self.wall.bottom() + out),
        }
    }

    /// The cut along one end, from left to right.
    fn edge(&self, end: End) -> Vec<Point> {
        let mut edge = vec![self.past(end, self.wall.x, Length::ZERO)];
        if end == self.hinge() {
            edge.extend(self.lid_outline());
        } else if end == End::Top {
            edge.extend(self.notch_outline());
        }
        edge.extend(self.dust_flap_outline(end));
        edge
    }

    /// The tongue is narrower than the lid and has round corners, so that it slides in.
    fn lid_outline(&self) -> Vec<Point> {
        let depth = self.measures.depth;
        let tongue = self.measures.tongue();
        let radius = tongue * 0.7;
        let inset = self.wall.x + BOARD * 2.0;
        let straight = depth - BOARD + tongue - radius;
        let end = self.hinge();
        let mut left = vec![
            self.past(end, self.wall.x, depth),
            self.past(end, inset, depth),
        ];
        for (sin, cos) in quarter_turn() {
            left.push(self.past(end, inset + radius * (1.0 - cos), straight + radius * sin));
        }
        self.with_mirror_image(left)
    }

    fn notch_outline(&self) -> Vec<Point> {
        let notch = self.measures.notch();
        let middle = self.wall.centre().x;
        let mut left = Vec::new();
        for (sin, cos) in quarter_turn() {
            left.push(self.past(End::Top, middle - notch.w / 2.0 * cos, -notch.h * sin));
        }
        self.with_mirror_image(left)
    }

    /// A line on the wall's left, continued by its mirror image on the right.
    fn with_mirror_image(&self, mut line: Vec<Point>) -> Vec<Point> {
        for index in (0..line.len()).rev() {
            line.push(self.mirrored(line[index]));
        }
        line
    }

    fn mirrored(&self, Point { x, y }: Point) -> Point {
        point(self.wall.x + self.wall.right() - x, y)
    }

    /// A flap slants away from the lid's hinge. On the tongue's side it has a square shoulder,
    /// which catches in the slit there and holds the lid shut.
    fn dust_flap_outline(&self, end: End) -> Vec<Point> {
        let width = self.side.w;
        let length = self.measures.tongue();
        let shoulder = self.measures.slit() * 0.6;
        let step = shoulder.min(width * 0.15);
        let from_hinge = [
            (Length::ZERO, Length::ZERO),
            (step, shoulder),
            (step * 1.7, length),
            (width - step * 1.3, length),
            (width - step * 0.7, shoulder * 1.5),
            (width, shoulder),
            (width, Length::ZERO),
        ];
        if end == self.hinge() {
            let points = from_hinge.map(|(x, out)| self.past(end, self.side.x + x, out));
            return points.to_vec();
        }
        let points = from_hinge.map(|(x, out)| self.past(end, self.side.right() - x, out));
        points.into_iter().rev().collect()
    }

    /// The two cuts at the root of the tongue. They lie just past its fold, which leaves room above
    /// its corners for the dust flaps.
    fn slits(&self) -> [[Point; 2]; 2] {
        let depth = self.measures.depth;
        let left = [Length::ZERO, self.measures.slit()]
            .map(|along| self.past(self.hinge(), self.wall.x + along, depth));
        [left, left.map(|end| self.mirrored(end))]
    }

    /// The folds within this half, and the one along its left edge.
    fn folds(&self) -> Vec<[Point; 2]> {
        let Self { wall, side, .. } = *self;
        let across = |end, left, right, out| [left, right].map(|x| self.past(end, x, out));
        let slit = self.measures.slit();
        let hinge = self.hinge();
        vec![
            [wall.y, wall.bottom()].map(|y| point(wall.x, y)),
            [side.y, side.bottom()].map(|y| point(side.x, y)),
            across(End::Top, side.x, side.right(), Length::ZERO),
            across(End::Bottom, side.x, side.right(), Length::ZERO),
            across(hinge, wall.x, wall.right(), Length::ZERO),
            across(hinge, wall.x + slit, wall.right() - slit, self.lid().h),
        ]
    }
}

/// The sine and cosine at each step of a quarter circle.
fn quarter_turn() -> impl Iterator<Item = (f32, f32)> {
    const STEPS: u8 = 16;
    (0..=STEPS).map(|step| (FRAC_PI_2 * f32::from(step) / f32::from(STEPS)).sin_cos())
}

/// One piece of card to cut out: a glue tab, and one or both halves.
pub struct NetPiece {
    pub tab: Rect,
    /// From left to right.
    pub halves: Vec<BoxHalf>,
}

impl NetPiece {
    /// The piece that has these `walls`, with the first one's top left corner at the origin.
    pub fn new(walls: &[Wall], measures: BoxSize) -> Self {
        let mut halves = Vec::new();
        let mut left = Length::ZERO;
        for &kind in walls {
            let half = BoxHalf::new(kind, left, measures);
            left = half.side.right();
            halves.push(half);
        }
        let tab = measures.tab();
        Self {
            tab: rect(-tab, Length::ZERO, tab, measures.wall.h),
            halves,
        }
    }

    /// The box round its outline.
    pub fn bounds(&self) -> Rect {
        let mut bounds = self.tab;
        for half in &self.halves {
            bounds = bounds.union(half.tongue());
            bounds = bounds.union(half.dust_flap(End::Top));
            bounds = bounds.union(half.dust_flap(End::Bottom));
        }
        bounds
    }

    /// The line to cut round it, clockwise from the glue tab.
    pub fn outline(&self) -> Vec<Point> {
        let taper = (self.tab.w * 0.4).min(self.tab.h * 0.2);
        let mut outline = vec![point(self.tab.x, self.tab.y + taper)];
        for half in &self.halves {
            outline.extend(half.edge(End::Top));
        }
        for half in self.halves.iter().rev() {
            outline.extend(half.edge(End::Bottom).into_iter().rev());
        }
        outline.push(point(self.tab.x, self.tab.bottom() - taper));
        outline.dedup();
        outline
    }

    /// The cuts that run in from the outline.
    pub fn slits(&self) -> impl Iterator<Item = [Point; 2]> {
        self.halves.iter().flat_map(BoxHalf::slits)
    }

    /// The lines to fold, each away from the printed side.
    pub fn folds(&self) -> impl Iterator<Item = [Point; 2]> {
        self.halves.iter().flat_map(BoxHalf::folds)
    }
}
