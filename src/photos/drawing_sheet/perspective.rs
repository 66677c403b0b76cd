//! A photo of a sheet, seen as if from straight above. Places are in millimetres on the sheet.

use image::RgbaImage;

use super::geometry::FLOWERS;
use super::grid::interpolate;

pub type Rgb = [f32; 3];

/// A photo, and the perspective that takes the sheet into it.
pub struct SheetView {
    photo: RgbaImage,
    /// The rows of a matrix from places on the sheet to pixels.
    perspective: [[f32; 3]; 3],
}

impl SheetView {
    /// `corners` are the flowers' centres, as shares of the photo's width and height.
    pub fn new(photo: RgbaImage, corners: [[f32; 2]; 4]) -> Self {
        let (width, height) = photo.dimensions();
        let corners = corners.map(|[x, y]| [x * width as f32, y * height as f32]);
        let [origin, _, opposite, _] = FLOWERS;
        let perspective = unit_square_onto(corners).map(|[across, down, constant]| {
            let across = across / (opposite.x - origin.x).mm();
            let down = down / (opposite.y - origin.y).mm();
            let shift = across * origin.x.mm() + down * origin.y.mm();
            [across, down, constant - shift]
        });
        Self { photo, perspective }
    }

    /// Pixels to the millimetre, in the corner that is furthest from the camera.
    pub fn least_detail(&self) -> f32 {
        let mut least = f32::INFINITY;
        for flower in FLOWERS {
            let [x, y] = [flower.x.mm(), flower.y.mm()];
            let at = self.project(x, y);
            let across = self.project(x + 1.0, y);
            let down = self.project(x, y + 1.0);
            let area =
                (across[0] - at[0]) * (down[1] - at[1]) - (across[1] - at[1]) * (down[0] - at[0]);
            least = least.min(area.abs().sqrt());
        }
        least
    }

    /// The colour at a place, from 0 to 255. Past the photo's edge it is that of the edge.
    pub fn color(&self, x: f32, y: f32) -> Rgb {
        let [x, y] = self.project(x, y);
        let (pixels, _) = self.photo.as_raw().as_chunks::<4>();
        let rgb = |&[r, g, b, _]: &[u8; 4]| [r as f32, g as f32, b as f32];
        interpolate(pixels, self.photo.width() as usize, [x, y], rgb)
    }

    /// The brightness at a place, from 0 to 255.
    pub fn grey(&self, x: f32, y: f32) -> f32 {
        let [r, g, b] = self.color(x, y);
        (r + g + b) / 3.0
    }

    /// The mean colour of a small square with this centre.
    pub fn average(&self, x: f32, y: f32, side: f32) -> Rgb {
        let step = side / 3.0;
        let mut mean = [0.0; 3];
        for y in [y - step, y, y + step] {
            for x in [x - step, x, x + step] {
                let [r, g, b] = self.color(x, y);
                mean = [mean[0] + r / 9.0, mean[1] + g / 9.0, mean[2] + b / 9.0];
            }
        }
        mean
    }

    fn project(&self, x: f32, y: f32) -> [f32; 2] {
        let [a, b, c] = &self.perspective;
        let depth = c[0] * x + c[1] * y + c[2];
        [
            (a[0] * x + a[1] * y + a[2]) / depth,
            (b[0] * x + b[1] * y + b[2]) / depth,
        ]
    }
}

/// The perspective that takes the unit square's corners, clockwise from the origin, to these.
fn unit_square_onto([[x0, y0], [x1, y1], [x2, y2], [x3, y3]]: [[f32; 2]; 4]) -> [[f32; 3]; 3] {
    let skew_x = x0 - x1 + x2 - x3;
    let skew_y = y0 - y1 + y2 - y3;
    let determinant = (x1 - x2) * (y3 - y2) - (x3 - x2) * (y1 - y2);
    let g = (skew_x * (y3 - y2) - skew_y * (x3 - x2)) / determinant;
    let h = (skew_y * (x1 - x2) - skew_x * (y1 - y2)) / determinant;
    [
        [x1 - x0 + g * x1, x3 - x0 + h * x3, x0],
        [y1 - y0 + g * y1, y3 - y0 + h * y3, y0],
        [g, h, 1.0],
    ]
}
