//! The outlines to which cards are cut: a rectangle, a circle or a regular hexagon.

use std::fmt;

use super::{Length, Point, Rect, Size, point, pt, size};

/// A regular hexagon's measure across its flats, as a share of that across its points. It is also
/// how far apart staggered rows lie, as a share of the step along one.
pub const FLATS_TO_POINTS: f32 = 0.866_025_4;

/// The outline of a card, which touches each side of the card's box. A hexagon has a point at the
/// top if its box is upright, and a flat side if its box is landscape.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Contour {
    #[default]
    Rect,
    Circle,
    Hex,
}

impl Contour {
    /// The word for it in a deck file.
    pub fn name(self) -> &'static str {
        match self {
            Self::Rect => "rect",
            Self::Circle => "circle",
            Self::Hex => "hex",
        }
    }

    /// Whether it is anything but a rectangle.
    pub fn is_shaped(self) -> bool {
        self != Self::Rect
    }

    /// The box of the outline that runs `by` inside the one in `area`, all the way round.
    pub fn inset(self, area: Rect, by: Length) -> Rect {
        if self != Self::Hex {
            return area.outset(-by);
        }
        let share = 1.0 - by * 2.0 / area.size().short_side();
        area.align(area.size().scaled(share), (0.5, 0.5))
    }

    /// Whether the point is within the outline in `area`, give or take rounding.
    pub fn holds(self, area: Rect, at: Point) -> bool {
        let centre = area.centre();
        let across = (at.x - centre.x).pt().abs();
        let down = (at.y - centre.y).pt().abs();
        let to_hexagon =
            |to_flat: f32, to_point: f32| to_flat.max(to_flat / 2.0 + to_point * FLATS_TO_POINTS);
        let reach = match self {
            Self::Rect => return area.contains(Size::default().at(at.x, at.y)),
            Self::Circle => across.hypot(down),
            Self::Hex if area.w > area.h => to_hexagon(down, across),
            Self::Hex => to_hexagon(across, down),
        };
        pt(reach).fits(area.size().short_side() / 2.0)
    }

    /// A large upright rectangle within the outline in `area`.
    pub fn inner_box(self, area: Rect) -> Rect {
        if self == Self::Rect {
            return area;
        }
        let side = area.size().short_side() * std::f32::consts::FRAC_1_SQRT_2;
        area.align(size(side, side), (0.5, 0.5))
    }

    /// The corners of the outline in `area`, clockwise. A circle has one every five degrees.
    pub fn corners(self, area: Rect) -> Vec<Point> {
        match self {
            Self::Rect => area.corners().into(),
            Self::Hex => hexagon_corners(area).into(),
            Self::Circle => {
                let round = |step: u16| towards(area.centre(), f32::from(step) * 5.0, area.w / 2.0);
                (0..72).map(round).collect()
            }
        }
    }
}

/// Clockwise, from the point at the top or on the left.
fn hexagon_corners(area: Rect) -> [Point; 6] {
    let shares = if area.w > area.h {
        [
            (0.0, 0.5),
            (0.25, 0.0),
            (0.75, 0.0),
            (1.0, 0.5),
            (0.75, 1.0),
            (0.25, 1.0),
        ]
    } else {
        [
            (0.5, 0.0),
            (1.0, 0.25),
            (1.0, 0.75),
            (0.5, 1.0),
            (0.0, 0.75),
            (0.0, 0.25),
        ]
    };
    shares.map(|(x, y)| point(area.x + area.w * x, area.y + area.h * y))
}

/// The ends of each side of the hexagon in `area`, clockwise. Each side is moved `out` from the
/// middle, and arcs of that radius would join them again.
pub fn hexagon_sides(area: Rect, out: Length) -> [[Point; 2]; 6] {
    let corners = hexagon_corners(area);
    let first_faces = if area.w > area.h { -150.0 } else { -60.0 };
    std::array::from_fn(|side| {
        let faces = first_faces + 60.0 * side as f32;
        [corners[side], corners[(side + 1) % 6]].map(|end| towards(end, faces, out))
    })
}

/// The point that is `distance` away, at `degrees` clockwise from the right.
fn towards(from: Point, degrees: f32, distance: Length) -> Point {
    let (sin, cos) = degrees.to_radians().sin_cos();
    point(from.x + distance * cos, from.y + distance * sin)
}

/// What a card's `size` says: its box, and its outline in that box.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CardSize {
    pub size: Size,
    pub contour: Contour,
}

impl CardSize {
    /// A circle of this diameter.
    pub fn circle(width: Length) -> Self {
        Self {
            size: size(width, width),
            contour: Contour::Circle,
        }
    }

    /// A hexagon with a point at the top, and `width` from one flat side to the opposite one.
    pub fn hex(width: Length) -> Self {
        Self {
            size: size(width, width / FLATS_TO_POINTS),
            contour: Contour::Hex,
        }
    }

    /// The same piece after a quarter turn.
    pub fn turned(self) -> Self {
        Self {
            size: self.size.turned(),
            ..self
        }
    }

    /// As a user would type it.
    pub fn as_option(self) -> String {
        if self.contour == Contour::Rect {
            return self.size.to_string().replace(' ', "");
        }
        let top = if self.size.w > self.size.h {
            "flat "
        } else {
            ""
        };
        let width = self.size.short_side().to_string().replace(' ', "");
        format!("{top}{} {width}", self.contour.name())
    }
}

impl From<Size> for CardSize {
    fn from(size: Size) -> Self {
        Self {
            size,
            contour: Contour::Rect,
        }
    }
}

/// As `63 x 88 mm`, or `40 mm (circle)`.
impl fmt::Display for CardSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.contour {
            Contour::Rect => self.size.fmt(f),
            shape => write!(f, "{} ({})", self.size.short_side(), shape.name()),
        }
    }
}
