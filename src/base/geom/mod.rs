//! Lengths and rectangles. The origin is the top left, and y runs down the page.

mod contour;
mod extent;

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};

pub use contour::{CardSize, Contour, FLATS_TO_POINTS, hexagon_sides};
pub use extent::Extent;
pub use resvg::tiny_skia::Transform;

/// A distance on paper.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Length(f32);

/// A length in points, of which an inch has 72.
pub const fn pt(points: f32) -> Length {
    Length(points)
}

/// A length in millimetres.
pub const fn mm(millimetres: f32) -> Length {
    Length(millimetres * 72.0 / 25.4)
}

/// A length in inches.
pub const fn inch(inches: f32) -> Length {
    Length(inches * 72.0)
}

impl Length {
    pub const ZERO: Self = Self(0.0);
    pub const INFINITE: Self = Self(f32::INFINITY);
    /// Rounding must not cost a row: three poker cards fill Letter's printable height exactly.
    const TOLERANCE: f32 = 0.01;

    /// In points, the unit of paths and transforms.
    pub fn pt(self) -> f32 {
        self.0
    }

    /// In millimetres, the unit of messages.
    pub fn mm(self) -> f32 {
        self.0 * 25.4 / 72.0
    }

    /// In inches, for working with dots per inch.
    pub fn inches(self) -> f32 {
        self.0 / 72.0
    }

    /// The shorter of the two.
    pub fn min(self, other: Self) -> Self {
        Self(self.0.min(other.0))
    }

    /// The longer of the two.
    pub fn max(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }

    /// Whether this length is no more than `room`, give or take rounding.
    pub fn fits(self, room: Self) -> bool {
        self.0 <= room.0 + Self::TOLERANCE
    }

    /// How many of this length fit in `room`.
    pub fn times_in(self, room: Self) -> usize {
        ((room.0 + Self::TOLERANCE) / self.0) as usize
    }
}

/// Millimetres to two places at most, without the unit.
fn millimetres(length: Length) -> f32 {
    // Adding zero turns -0 into 0.
    (length.mm() * 100.0).round() / 100.0 + 0.0
}

impl fmt::Display for Length {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} mm", millimetres(*self))
    }
}

impl Add for Length {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Length {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl AddAssign for Length {
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

impl SubAssign for Length {
    fn sub_assign(&mut self, other: Self) {
        self.0 -= other.0;
    }
}

impl Neg for Length {
    type Output = Self;
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Mul<f32> for Length {
    type Output = Self;
    fn mul(self, factor: f32) -> Self {
        Self(self.0 * factor)
    }
}

impl Div<f32> for Length {
    type Output = Self;
    fn div(self, divisor: f32) -> Self {
        Self(self.0 / divisor)
    }
}

impl Div for Length {
    type Output = f32;
    fn div(self, other: Self) -> f32 {
        self.0 / other.0
    }
}

impl Sum for Length {
    fn sum<I: Iterator<Item = Self>>(lengths: I) -> Self {
        lengths.fold(Self::ZERO, Add::add)
    }
}

/// A move right by `x` and down by `y`.
pub fn translate(x: Length, y: Length) -> Transform {
    Transform::from_translate(x.0, y.0)
}

/// A position, measured from the top left.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: Length,
    pub y: Length,
}

/// The point `x` across and `y` down.
pub const fn point(x: Length, y: Length) -> Point {
    Point { x, y }
}

impl Point {
    /// Where the transform takes this point.
    pub fn transformed(self, t: Transform) -> Self {
        let x = t.sx * self.x.0 + t.kx * self.y.0 + t.tx;
        let y = t.ky * self.x.0 + t.sy * self.y.0 + t.ty;
        point(pt(x), pt(y))
    }
}

/// A width and a height. It displays in millimetres, as `63 x 88 mm`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Size {
    pub w: Length,
    pub h: Length,
}

/// The size `w` wide and `h` high.
pub const fn size(w: Length, h: Length) -> Size {
    Size { w, h }
}

impl Size {
    /// The size after a quarter turn.
    pub fn turned(self) -> Self {
        size(self.h, self.w)
    }

    /// The lesser of the width and the height.
    pub fn short_side(self) -> Length {
        self.w.min(self.h)
    }

    /// The largest factor by which this size can be scaled and stay within `room`.
    pub fn scale_to_fit(self, room: Self) -> f32 {
        (room.w / self.w).min(room.h / self.h)
    }

    /// Both sides multiplied by `factor`.
    pub fn scaled(self, factor: f32) -> Self {
        size(self.w * factor, self.h * factor)
    }

    /// A rectangle of this size at the origin.
    pub fn rect(self) -> Rect {
        self.at(Length::ZERO, Length::ZERO)
    }

    /// A rectangle of this size with its top left corner here.
    pub fn at(self, x: Length, y: Length) -> Rect {
        rect(x, y, self.w, self.h)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} x {}", millimetres(self.w), self.h)
    }
}

/// An upright rectangle, by its top left corner and its size.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub x: Length,
    pub y: Length,
    pub w: Length,
    pub h: Length,
}

/// The rectangle with this top left corner and this size.
pub const fn rect(x: Length, y: Length, w: Length, h: Length) -> Rect {
    Rect { x, y, w, h }
}

/// A length for each side of a rectangle: left, top, right, bottom.
pub type Edges = [Length; 4];

impl Rect {
    /// The x of the right edge.
    pub fn right(self) -> Length {
        self.x + self.w
    }

    /// The y of the bottom edge.
    pub fn bottom(self) -> Length {
        self.y + self.h
    }

    /// The width and height, without the position.
    pub fn size(self) -> Size {
        size(self.w, self.h)
    }

    /// Where the diagonals cross.
    pub fn centre(self) -> Point {
        point(self.x + self.w / 2.0, self.y + self.h / 2.0)
    }

    /// Clockwise from the top left.
    pub fn corners(self) -> [Point; 4] {
        [
            point(self.x, self.y),
            point(self.right(), self.y),
            point(self.right(), self.bottom()),
            point(self.x, self.bottom()),
        ]
    }

    /// Each side moved outwards by its own length, or inwards by a negative
    /// one.
    pub fn grown(self, [left, top, right, bottom]: Edges) -> Self {
        rect(
            self.x - left,
            self.y - top,
            self.w + left + right,
            self.h + top + bottom,
        )
    }

    /// Every side moved outwards by the same length.
    pub fn outset(self, by: Length) -> Self {
        self.grown([by; 4])
    }

    /// How far this rectangle reaches past each side of `inner`; negative where it falls short.
    pub fn beyond(self, inner: Self) -> Edges {
        [
            inner.x - self.x,
            inner.y - self.y,
            self.right() - inner.right(),
            self.bottom() - inner.bottom(),
        ]
    }

    /// The smallest rectangle round both.
    pub fn union(self, other: Self) -> Self {
        self.grown(other.beyond(self).map(|edge| edge.max(Length::ZERO)))
    }

    /// Whether all of `inner` is within this rectangle, give or take rounding.
    pub fn contains(self, inner: Self) -> bool {
        self.beyond(inner)
            .iter()
            .all(|&edge| Length::ZERO.fits(edge))
    }

    /// Whether the two share more than an edge.
    pub fn overlaps(self, other: Self) -> bool {
        let apart_across = self.right().fits(other.x) || other.right().fits(self.x);
        let apart_down = self.bottom().fits(other.y) || other.bottom().fits(self.y);
        !apart_across && !apart_down
    }

    /// Whether the point is inside or on the edge.
    pub fn holds(self, p: Point) -> bool {
        self.x <= p.x && p.x <= self.right() && self.y <= p.y && p.y <= self.bottom()
    }

    /// A rectangle of size `inner` within this one. 0 is flush left or top, and 1 right or bottom.
    pub fn align(self, inner: Size, (x, y): (f32, f32)) -> Self {
        inner.at(
            self.x + (self.w - inner.w) * x,
            self.y + (self.h - inner.h) * y,
        )
    }

    /// The upright box round this rectangle after a transform.
    pub fn transformed(self, transform: Transform) -> Self {
        let [first, rest @ ..] = self.corners().map(|corner| corner.transformed(transform));
        let mut low = first;
        let mut high = first;
        for corner in rest {
            low = point(low.x.min(corner.x), low.y.min(corner.y));
            high = point(high.x.max(corner.x), high.y.max(corner.y));
        }
        rect(low.x, low.y, high.x - low.x, high.y - low.y)
    }

    /// The transform that stretches `from` onto this rectangle.
    pub fn mapping(self, from: Self) -> Transform {
        let sx = self.w / from.w;
        let sy = self.h / from.h;
        let tx = self.x.0 - from.x.0 * sx;
        let ty = self.y.0 - from.y.0 * sy;
        Transform::from_row(sx, 0.0, 0.0, sy, tx, ty)
    }
}

/// A clockwise turn about `centre`, exact at right angles.
pub fn rotation(degrees: f32, centre: Point) -> Transform {
    let tidy = |value: f32| if value.abs() < 1e-6 { 0.0 } else { value };
    let (sin, cos) = degrees.to_radians().sin_cos();
    let turn = Transform::from_row(tidy(cos), tidy(sin), tidy(-sin), tidy(cos), 0.0, 0.0);
    translate(centre.x, centre.y)
        .pre_concat(turn)
        .pre_concat(translate(-centre.x, -centre.y))
}

/// A transform's six numbers, in the order that PDF and SVG write them.
pub fn matrix(transform: Transform) -> [f32; 6] {
    let Transform {
        sx,
        ky,
        kx,
        sy,
        tx,
        ty,
    } = transform;
    [sx, ky, kx, sy, tx, ty]
}

/// The lengths of a unit across and a unit down, after the transform.
pub fn unit_lengths(t: Transform) -> [f32; 2] {
    [t.sx.hypot(t.ky), t.kx.hypot(t.sy)]
}
