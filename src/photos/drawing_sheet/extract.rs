//! Cuts one drawing out of a photographed sheet, and clears the paper round its strokes.

use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};

use super::DrawingSlot;
use super::geometry::DrawingPanel;
use super::grid::{mix, quantile};
use super::lighting::Lighting;
use super::perspective::{Rgb, SheetView};
use crate::base::geom::{Length, Rect, Size};
use crate::deck::Artwork;

/// Pixels to the inch of the drawing as it is printed on a card.
const DPI: f32 = 320.0;
/// A frame has no more detail than this many pixels along it, however large the card.
const LONGEST_SIDE: f32 = 3000.0;
/// Square millimetres of strokes that make a drawing. Less is dust, or a slip of the crayon.
const LEAST_DRAWN: f32 = 8.0;
/// A camera dulls crayon. These bring back its depth and its colour.
const DEPTH: f32 = 1.15;
const SATURATION: f32 = 1.12;

/// The drawing in a frame as a PNG file, or `None` if the frame is empty.
pub fn drawing(
    view: &SheetView,
    light: &Lighting,
    panel: &DrawingPanel,
    slot: Option<&DrawingSlot>,
) -> Option<Vec<u8>> {
    let window = panel.window().size();
    let pixels = pixels_for(window, slot.map_or(window.scaled(0.5), |slot| slot.room));
    let strokes = Strokes::sample(view, light, panel, pixels);
    let strengths = strokes.strengths();
    let noise_floor = strokes.noise_floor(&strengths);

    let drawn = strengths.iter().filter(|&&level| level > noise_floor * 1.8);
    let area = window.w.mm() * window.h.mm() * drawn.count() as f32 / strengths.len() as f32;
    if area < LEAST_DRAWN {
        return None;
    }
    // The drawing on the back keeps its white paper.
    let is_opaque = slot.is_some_and(|slot| slot.name == Artwork::BACK);
    let mut samples = Vec::with_capacity(strengths.len() * 4);
    for (absorbed, strength) in strokes.absorbed.iter().zip(strengths) {
        let kept = ((strength / noise_floor - 1.0) / 0.6).clamp(0.0, 1.0);
        samples.extend_from_slice(&pixel(*absorbed, kept, is_opaque));
    }
    let mut png = Vec::new();
    let [width, height] = pixels.map(|side| side as u32);
    PngEncoder::new(&mut png)
        .write_image(&samples, width, height, ExtendedColorType::Rgba8)
        .expect("there is a sample for each pixel, and memory takes any write");
    Some(png)
}

/// The width and height at which `window` covers `room`.
fn pixels_for(window: Size, room: Size) -> [usize; 2] {
    let printed = window.scaled((room.w / window.w).max(room.h / window.h));
    let dpi = DPI.min(LONGEST_SIDE / printed.w.max(printed.h).inches());
    [printed.w, printed.h].map(|side| ((side.inches() * dpi).ceil() as usize).max(64))
}

/// The colour and alpha that look, on white, like paper with this share of its light `absorbed`.
fn pixel([r, g, b]: Rgb, kept: f32, is_opaque: bool) -> [u8; 4] {
    if kept == 0.0 {
        return [255, 255, 255, if is_opaque { 255 } else { 0 }];
    }
    let grey = (r + g + b) / 3.0;
    let brighten = |share: f32| (mix(grey, share, SATURATION) * DEPTH * kept).clamp(0.0, 1.0);
    let [r, g, b] = [brighten(r), brighten(g), brighten(b)];
    // Wax hides what is under it, so a firm stroke keeps its colour on a coloured card.
    let cover = (r.max(g).max(b) * 2.5).clamp(0.004, 1.0);
    let alpha = if is_opaque { 1.0 } else { cover };
    let level = |share: f32| (255.5 - 255.0 * share / alpha) as u8;
    [level(r), level(g), level(b), (alpha * 255.0 + 0.5) as u8]
}

/// What is drawn in a window, pixel by pixel.
struct Strokes {
    /// The share of the paper's light that is missing.
    absorbed: Vec<Rgb>,
    /// Some of the pixels where nothing seems to be drawn.
    bare: Vec<usize>,
    width: usize,
}

impl Strokes {
    fn sample(
        view: &SheetView,
        light: &Lighting,
        panel: &DrawingPanel,
        [width, height]: [usize; 2],
    ) -> Self {
        let window = panel.window();
        let [left, top, right, bottom] = FrameSide::all(panel.line).map(|side| side.trace(view));
        let mut columns = Vec::with_capacity(width);
        for column in 0..width {
            let across = (column as f32 + 0.5) / width as f32;
            let from = window.y.mm() + top.at(across);
            let to = window.bottom().mm() + bottom.at(across);
            columns.push((across, [from, to]));
        }

        let mut absorbed = Vec::with_capacity(width * height);
        let mut bare = Vec::new();
        for row in 0..height {
            let down = (row as f32 + 0.5) / height as f32;
            let start = window.x.mm() + left.at(down);
            let end = window.right().mm() + right.at(down);
            for &(across, [from, to]) in &columns {
                let x = mix(start, end, across);
                let y = mix(from, to, down);
                if row % 8 == 0 && light.is_bare(x, y) {
                    bare.push(absorbed.len());
                }
                let [r, g, b] = view.color(x, y);
                let paper = light.paper(x, y);
                absorbed.push([1.0 - r / paper[0], 1.0 - g / paper[1], 1.0 - b / paper[2]]);
            }
        }
        Self {
            absorbed,
            bare,
            width,
        }
    }

    /// How strongly each pixel is drawn on. It is averaged with its neighbours, which a faint
    /// stroke shares and noise does not.
    fn strengths(&self) -> Vec<f32> {
        let absorbed = self.absorbed.as_slice();
        let mut strengths = Vec::with_capacity(absorbed.len());
        for (at, here) in absorbed.iter().enumerate() {
            let column = at % self.width;
            let beside = |exists: bool, index: usize| if exists { &absorbed[index] } else { here };
            let left = beside(column > 0, at.wrapping_sub(1));
            let right = beside(column + 1 < self.width, at + 1);
            let above = beside(at >= self.width, at.wrapping_sub(self.width));
            let below = beside(at + self.width < absorbed.len(), at + self.width);
            let mean = |c: usize| (here[c] + left[c] + right[c] + above[c] + below[c]) / 5.0;
            strengths.push(mean(0).max(mean(1)).max(mean(2)));
        }
        strengths
    }

    /// The strength that bare paper reaches by its grain and the camera's noise.
    fn noise_floor(&self, strengths: &[f32]) -> f32 {
        let bare = self.bare.iter().map(|&at| strengths[at]);
        let usual = quantile(bare.collect(), 0.9).unwrap_or_default();
        (usual * 2.2).clamp(0.05, 0.16)
    }
}

/// One side of a frame's line, in millimetres, where it would be on flat paper.
struct FrameSide {
    is_upright: bool,
    /// Its x if it is upright, and otherwise its y.
    position: f32,
    /// Where it starts and ends, along the other axis.
    span: [f32; 2],
}

/// How far a side is from its place, in the middle of each third of it. Paper is never quite flat.
struct SideWarp([f32; 3]);

impl FrameSide {
    /// The search for the line takes this many steps to either side.
    const STEPS: i8 = 15;
    const STEP: f32 = 0.2;

    /// Left, top, right and bottom.
    fn all(line: Rect) -> [Self; 4] {
        let side = |is_upright, position: Length, span: [Length; 2]| Self {
            is_upright,
            position: position.mm(),
            span: span.map(Length::mm),
        };
        [
            side(true, line.x, [line.y, line.bottom()]),
            side(false, line.y, [line.x, line.right()]),
            side(true, line.right(), [line.y, line.bottom()]),
            side(false, line.bottom(), [line.x, line.right()]),
        ]
    }

    /// Finds where the line really is. A third of it that crayon hides is taken to be like the
    /// rest.
    fn trace(&self, view: &SheetView) -> SideWarp {
        let found = [0.0, 1.0, 2.0].map(|third| self.shift_of(view, third));
        let usual = quantile(found.iter().flatten().copied().collect(), 0.5).unwrap_or_default();
        let plausible = |shift: &f32| (shift - usual).abs() < 1.5;
        SideWarp(found.map(|shift| shift.filter(plausible).unwrap_or(usual)))
    }

    /// The shift at which one third of the side is most like a thin dark line.
    fn shift_of(&self, view: &SheetView, third: f32) -> Option<f32> {
        let mut best = None;
        let mut best_score = 0.05;
        for step in -Self::STEPS..=Self::STEPS {
            let shift = f32::from(step) * Self::STEP;
            let mut depths = Vec::new();
            for sample in 1..12_u8 {
                let share = (third + f32::from(sample) / 12.0) / 3.0;
                depths.push(self.depth(view, share, shift));
            }
            let score = quantile(depths, 0.3)? * (1.0 - shift.abs() / 6.0);
            if score > best_score {
                best = Some(shift);
                best_score = score;
            }
        }
        best
    }

    /// How much darker a point is than the darker of those to either side of it.
    fn depth(&self, view: &SheetView, share: f32, shift: f32) -> f32 {
        let along = mix(self.span[0], self.span[1], share);
        let grey = |offset: f32| {
            let across = self.position + shift + offset;
            if self.is_upright {
                view.grey(across, along)
            } else {
                view.grey(along, across)
            }
        };
        1.0 - grey(0.0) / grey(-0.9).min(grey(0.9)).max(1.0)
    }
}

impl SideWarp {
    /// The shift at a share of the way along the side.
    fn at(&self, share: f32) -> f32 {
        let [first, middle, last] = self.0;
        let end = if share < 0.5 { first } else { last };
        mix(middle, end, (share - 0.5).abs() * 3.0)
    }
}
