//! Tells a drawing on a clear ground from a picture that fills its rectangle.

use crate::base::color::Color;
use crate::base::geom::{Length, point};
use crate::frame::{Frame, Item, Shape, colors_at, rect_path};

/// The points that are looked at along each side.
const SIDE: u16 = 20;
/// Round corners leave fewer of the points clear than this.
const LEAST_CLEAR: usize = 12;

/// Whether what is behind the frame shows through more of it than its corners.
pub fn is_clear(frame: &Frame) -> bool {
    let share = |index: u16| (f32::from(index) + 0.5) / f32::from(SIDE);
    let at = |index| {
        point(
            frame.size.w * share(index % SIDE),
            frame.size.h * share(index / SIDE),
        )
    };
    let points = Vec::from_iter((0..SIDE * SIDE).map(at));
    let backing = Shape {
        path: rect_path(frame.size.rect(), Length::ZERO),
        even_odd: false,
        fill: Some(Color::BLACK.into()),
        stroke: None,
    };
    let mut backed = vec![Item::Shape(backing)];
    backed.extend_from_slice(&frame.items);
    let on_white = colors_at(&frame.items, &points).into_iter();
    let pairs = on_white.zip(colors_at(&backed, &points));
    let clear = pairs.filter(|(on_white, on_black)| on_white.contrast(*on_black) > 10.0);
    clear.count() >= LEAST_CLEAR
}
