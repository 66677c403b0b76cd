//! What bare paper would look like at each place on a photographed sheet.
//!
//! Light changes gently, and whatever is drawn has an edge. So the sheet is divided into smooth
//! patches. The large ones outside the frames are paper, and so is each that is as bright as the
//! paper next to it. The light on the rest is filled in from those, which is why an area that is
//! coloured solidly is not taken for a shadow.

use super::geometry::DrawingPanel;
use super::grid::{interpolate, patches, quantile};
use super::perspective::{Rgb, SheetView};
use crate::base::geom::{mm, point};

/// The sheet is measured in cells of one millimetre.
const COLUMNS: usize = 196;
const ROWS: usize = 266;
/// The largest second difference of a smooth cell's brightness, as a share of that brightness.
const GENTLE: f32 = 0.04;
/// Paper is at least this bright beside other paper.
const AS_BRIGHT: f32 = 0.93;
/// A patch with this many cells outside the frames is paper. A thumbnail has fewer.
const MARGIN_CELLS: usize = 150;
/// How many cells away paper counts as next to a patch.
const NEAR: usize = 6;

/// The colour of paper in each cell.
pub struct Lighting {
    paper: Vec<Rgb>,
    is_bare: Vec<bool>,
}

impl Lighting {
    /// Measures the whole sheet, since a shadow is known by its crossing the margins.
    pub fn measure(view: &SheetView, panels: &[DrawingPanel]) -> Self {
        let mut search = PaperSearch::new(view, panels);
        let smooth = (0..COLUMNS * ROWS).map(|cell| search.is_smooth(cell));
        let mut patches = patches(&Vec::from_iter(smooth), COLUMNS);
        search.accept(&mut patches, PaperSearch::is_margin);
        // Each round steps over one more line: the frame's, and then those of the drawing.
        for _ in 0..3 {
            let expected = search.filled_in();
            search.accept(&mut patches, |search, patch| {
                let edge = patch.iter().filter(|&&cell| search.is_near_paper(cell));
                search.is_as_bright(edge, &expected)
            });
        }
        let expected = search.filled_in();
        search.accept(&mut patches, |search, patch| {
            search.is_as_bright(patch.iter(), &expected)
        });
        search.accept_edges_of_shadows();
        Self {
            paper: search.filled_in(),
            is_bare: search.is_paper,
        }
    }

    /// The colour that paper has at a place.
    pub fn paper(&self, x: f32, y: f32) -> Rgb {
        interpolate(&self.paper, COLUMNS, [x, y], |&color| color)
    }

    /// Whether nothing seems to be drawn at a place.
    pub fn is_bare(&self, x: f32, y: f32) -> bool {
        self.is_bare[(y as usize).min(ROWS - 1) * COLUMNS + (x as usize).min(COLUMNS - 1)]
    }
}

/// The cells as they are seen, and which are known to be paper so far.
struct PaperSearch {
    seen: Vec<Rgb>,
    is_outside: Vec<bool>,
    is_paper: Vec<bool>,
    /// The usual colour of well-lit paper on this sheet.
    white: Rgb,
}

impl PaperSearch {
    fn new(view: &SheetView, panels: &[DrawingPanel]) -> Self {
        let frames = Vec::from_iter(panels.iter().map(|panel| panel.line.outset(mm(2.0))));
        let mut seen = Vec::new();
        let mut is_outside = Vec::new();
        let mut margins = Vec::new();
        for cell in 0..COLUMNS * ROWS {
            let x = (cell % COLUMNS) as f32 + 0.5;
            let y = (cell / COLUMNS) as f32 + 0.5;
            let color = view.average(x, y, 1.0).map(|level| level.max(1.0));
            let outside = !frames.iter().any(|frame| frame.holds(point(mm(x), mm(y))));
            if outside {
                margins.push(color);
            }
            seen.push(color);
            is_outside.push(outside);
        }
        let white = [0, 1, 2].map(|channel| {
            let levels = margins.iter().map(|color| color[channel]);
            quantile(levels.collect(), 0.75).unwrap_or(255.0)
        });
        Self {
            is_paper: vec![false; seen.len()],
            seen,
            is_outside,
            white,
        }
    }

    /// Whether the cell has no edge in it, and a colour that paper could have.
    fn is_smooth(&self, cell: usize) -> bool {
        let has_neighbours = (1..COLUMNS - 1).contains(&(cell % COLUMNS))
            && (1..ROWS - 1).contains(&(cell / COLUMNS));
        has_neighbours
            && self.is_gentle(cell, 1)
            && self.is_gentle(cell, COLUMNS)
            && self.is_neutral(cell)
    }

    fn is_gentle(&self, cell: usize, step: usize) -> bool {
        let [before, here, after] = [cell - step, cell, cell + step].map(|at| self.seen[at]);
        let bend = |channel: usize| before[channel] + after[channel] - 2.0 * here[channel];
        // One channel alone is noisier than their mean, but it is all that shows pale yellow.
        let overall = (bend(0) + bend(1) + bend(2)).abs() / brightness(here);
        let yellow = bend(2).abs() / here[2];
        overall < GENTLE && yellow < GENTLE * 2.0
    }

    /// A shadow is lit by other lamps, so the darker it is, the more its hue may differ.
    fn is_neutral(&self, cell: usize) -> bool {
        let [r, g, b] = self.share_of(cell, self.white);
        let most = r.max(g).max(b);
        let least = r.min(g).min(b);
        let tolerance = 0.09 + 0.4 * (1.0 - most).max(0.0);
        most > 0.25 && 1.0 - least / most < tolerance
    }

    fn share_of(&self, cell: usize, paper: Rgb) -> Rgb {
        let [r, g, b] = self.seen[cell];
        [r / paper[0], g / paper[1], b / paper[2]]
    }

    /// Takes the patches that pass the test out of the list, and marks them as paper.
    fn accept(&mut self, patches: &mut Vec<Vec<usize>>, test: impl Fn(&Self, &[usize]) -> bool) {
        let passed: Vec<_> = patches.extract_if(.., |patch| test(self, patch)).collect();
        for cell in passed.into_iter().flatten() {
            self.is_paper[cell] = true;
        }
    }

    fn is_margin(&self, patch: &[usize]) -> bool {
        patch.iter().filter(|&&cell| self.is_outside[cell]).count() >= MARGIN_CELLS
    }

    fn is_as_bright<'a>(&self, cells: impl Iterator<Item = &'a usize>, expected: &[Rgb]) -> bool {
        let shares = cells.map(|&cell| {
            let [r, g, b] = self.share_of(cell, expected[cell]);
            r.min(g).min(b)
        });
        quantile(shares.collect(), 0.5).is_some_and(|share| share >= AS_BRIGHT)
    }

    fn is_near_paper(&self, cell: usize) -> bool {
        let mut steps = [[1, 0], [-1, 0], [0, 1], [0, -1]].into_iter();
        steps.any(|step| self.next_paper(cell, step).is_some())
    }

    /// The first cell of paper in one direction, if it is near.
    fn next_paper(&self, cell: usize, [across, down]: [isize; 2]) -> Option<usize> {
        for distance in 1..NEAR as isize + 1 {
            let column = (cell % COLUMNS).checked_add_signed(across * distance)?;
            let row = (cell / COLUMNS).checked_add_signed(down * distance)?;
            if column < COLUMNS && row < ROWS && self.is_paper[row * COLUMNS + column] {
                return Some(row * COLUMNS + column);
            }
        }
        None
    }

    /// A sharp shadow's edge has paper on both sides, and is no darker than its dark side.
    fn accept_edges_of_shadows(&mut self) {
        let mut edges = Vec::from_iter(0..self.seen.len());
        edges.retain(|&cell| {
            !self.is_paper[cell]
                && self.is_neutral(cell)
                && (self.is_on_slope(cell, [1, 0]) || self.is_on_slope(cell, [0, 1]))
        });
        for cell in edges {
            self.is_paper[cell] = true;
        }
    }

    fn is_on_slope(&self, cell: usize, [across, down]: [isize; 2]) -> bool {
        let before = self.next_paper(cell, [-across, -down]);
        let after = self.next_paper(cell, [across, down]);
        let (Some(before), Some(after)) = (before, after) else {
            return false;
        };
        let [before, here, after] = [before, cell, after].map(|at| brightness(self.seen[at]));
        let dark = before.min(after);
        dark < before.max(after) * 0.9 && here > dark * 0.98
    }

    /// The paper's colour in every cell.
    fn filled_in(&self) -> Vec<Rgb> {
        let cells = self.seen.iter().zip(&self.is_paper);
        let known = Vec::from_iter(cells.map(|(&color, is_paper)| is_paper.then_some(color)));
        fill_in(&known, COLUMNS, self.white)
    }
}

fn brightness([r, g, b]: Rgb) -> f32 {
    r + g + b
}

/// Gives each unknown cell its colour from a grid half as fine, which is filled in likewise.
fn fill_in(known: &[Option<Rgb>], columns: usize, fallback: Rgb) -> Vec<Rgb> {
    let rows = known.len() / columns;
    if columns <= 2 || rows <= 2 {
        return known.iter().map(|cell| cell.unwrap_or(fallback)).collect();
    }
    let half = columns.div_ceil(2);
    let mut sums = vec![([0.0; 3], 0.0); half * rows.div_ceil(2)];
    for (cell, color) in known.iter().enumerate() {
        if let Some([r, g, b]) = color {
            let (sum, count) = &mut sums[cell / columns / 2 * half + cell % columns / 2];
            *sum = [sum[0] + r, sum[1] + g, sum[2] + b];
            *count += 1.0;
        }
    }
    let mean = |(sum, count): (Rgb, f32)| (count > 0.0).then(|| sum.map(|total| total / count));
    let coarse = fill_in(&Vec::from_iter(sums.into_iter().map(mean)), half, fallback);

    let mut filled = Vec::with_capacity(known.len());
    for (cell, color) in known.iter().enumerate() {
        let x = ((cell % columns) as f32 + 0.5) / 2.0;
        let y = ((cell / columns) as f32 + 0.5) / 2.0;
        filled.push(color.unwrap_or_else(|| interpolate(&coarse, half, [x, y], |&color| color)));
    }
    filled
}
