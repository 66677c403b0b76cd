//! The margins of a sheet, and the label and ruler that are printed in them.

use std::ops::Neg;

use super::grid::{SheetGrid, SheetSlot};
use super::marks::{ARM, HAIRLINE};
use crate::base::color::Color;
use crate::base::geom::{
    Edges, Length, Point, Rect, Size, Transform, mm, point, pt, rect, rotation, translate,
};
use crate::deck::{Align, Words};
use crate::frame::{Item, Stroke};
use crate::layout::axis::{Axis, BOTTOM, LEFT, RIGHT, TOP};
use crate::layout::text::Shaper;

/// The type size of the label and of the ruler's caption.
pub const LABEL_SIZE: Length = pt(7.0);
/// The width of the strip of margin that the label or the ruler takes.
pub const LANE: Length = mm(3.0);
/// Few printers reach nearer to the edge of the paper.
const NEAREST_EDGE: Length = mm(3.0);
/// Between a lane and a machine's mark, so that its sensor is not misled.
const FROM_MARKS: Length = mm(10.0);

/// The margins of a sheet, and the strips of them in which the label and the ruler go.
pub struct Margins {
    /// Marks stay inside this.
    pub limit: Rect,
    lanes: Option<Lanes>,
}

/// The lanes of the label and the ruler, each as the transform from its own top left corner.
#[derive(Clone, Copy)]
struct Lanes {
    /// How near the nearer one comes to the edge of the paper.
    from_edge: Length,
    length: Length,
    /// Each is `None` where a correction leaves it no place on the paper.
    label: Option<Transform>,
    ruler: Option<Transform>,
}

/// Where the lanes start, measured across them from the top or the left of the page.
struct LaneStarts {
    label: Length,
    ruler: Length,
}

impl Lanes {
    fn new(page: Size, along: Axis, starts: LaneStarts, length: Length) -> Self {
        let lane = |at: Length| match along {
            Axis::Across => translate((page.w - length) / 2.0, at),
            Axis::Down => {
                let turn = rotation(-90.0, Point::default());
                translate(at, (page.h + length) / 2.0).pre_concat(turn)
            }
        };
        Self {
            from_edge: starts.label.min(page[along.other()] - starts.ruler - LANE),
            length,
            label: Some(lane(starts.label)),
            ruler: Some(lane(starts.ruler)),
        }
    }
}

impl Margins {
    /// Puts the lanes in the wider pair of margins, if those can hold them.
    pub fn new(grid: &SheetGrid, margin: Length) -> Self {
        let page = grid.page;
        let block = printed_block(grid);
        let free = page.rect().beyond(block);
        let mut limit = tick_limit(grid, free, margin);
        let lanes = place_lanes(grid, free, margin).map(|(along, starts)| {
            let [before, after] = sides_of(along);
            for start in [starts.label, starts.ruler] {
                if start < free[before] {
                    limit[before] = limit[before].max(start + LANE);
                } else {
                    limit[after] = limit[after].max(page[along.other()] - start);
                }
            }
            let ends = grid
                .registration
                .map_or(margin, |marks| marks.keep_out() + FROM_MARKS);
            let wanted = block.size()[along].max(mm(130.0));
            Lanes::new(page, along, starts, wanted.min(page[along] - ends * 2.0))
        });
        let limit = page.rect().grown(limit.map(Neg::neg));
        Self { limit, lanes }
    }

    /// The same margins, for a side that a printer's `correction` moves. A lane that it would push
    /// into the edge of the paper goes beyond the other lane, where the same shift makes room.
    pub fn kept_on_paper(&self, page: Size, correction: Transform) -> Self {
        let lanes = self.lanes.map(|lanes| {
            let strip = rect(Length::ZERO, Length::ZERO, lanes.length, LANE);
            let beyond = |lane: Option<Transform>, steps: f32| {
                Some(lane?.pre_concat(translate(Length::ZERO, LANE * steps)))
            };
            let best_of = |places: [Option<Transform>; 2]| {
                let edges = [lanes.from_edge.min(NEAREST_EDGE), Length::ZERO];
                edges.into_iter().find_map(|edge| {
                    let paper = page.rect().outset(pt(0.1) - edge);
                    let mut places = places.into_iter().flatten();
                    places.find(|&at| paper.contains(strip.transformed(correction.pre_concat(at))))
                })
            };
            Lanes {
                label: best_of([lanes.label, beyond(lanes.ruler, 1.0)]),
                ruler: best_of([lanes.ruler, beyond(lanes.label, -1.0)]),
                ..lanes
            }
        });
        Self { lanes, ..*self }
    }

    /// False if the cards come too near the edge of the paper.
    pub fn has_room_for_label(&self) -> bool {
        self.lanes.is_some()
    }

    /// How near the label and the ruler come to the edge of the paper, if there is room for them.
    pub fn lanes_from_edge(&self) -> Option<Length> {
        Some(self.lanes?.from_edge)
    }

    /// The first of `texts` that fits the margin.
    pub fn label(&self, texts: &[String], shaper: &mut Shaper) -> Option<Item> {
        self.line(texts, Length::ZERO, shaper)
    }

    /// What to type into the cutter's program, on the line after the label. The margins that pass
    /// a machine's marks always have room for two lines.
    pub fn settings(&self, grid: &SheetGrid, words: &Words, shaper: &mut Shaper) -> Option<Item> {
        let marks = grid.registration?;
        let short = marks.in_words(words);
        let orientation = words.get(marks.orientation());
        let long = format!("Silhouette Studio: {orientation}, {short}");
        self.line(&[long, short], LANE, shaper)
    }

    fn line(&self, texts: &[String], down: Length, shaper: &mut Shaper) -> Option<Item> {
        let lanes = self.lanes?;
        let area = rect(Length::ZERO, down, lanes.length, LANE);
        for text in texts {
            let label = shaper.label(text, LABEL_SIZE);
            if label.measure(Length::INFINITE).w.fits(lanes.length) {
                let items = label.draw(area, Align::Left);
                return Some(Item::transformed(lanes.label?, items));
            }
        }
        None
    }

    /// A scale that shows whether the sheet was printed at its true size.
    pub fn ruler(&self, words: &Words, shaper: &mut Shaper) -> Option<Item> {
        let lanes = self.lanes?;
        for span in [100, 50, 20] {
            let end = mm(span as f32);
            let inches = format!("{:.2}", end.inches());
            let text = words.fill("ruler", &[("mm", &span), ("inches", &inches)]);
            let caption = shaper.label(&text, LABEL_SIZE);
            let needed = mm(span as f32 + 2.0) + caption.measure(Length::INFINITE).w;
            if needed.fits(lanes.length) {
                let area = rect(end + mm(2.0), Length::ZERO, lanes.length, LANE);
                let mut items = vec![scale(span)];
                items.extend(caption.draw(area, Align::Left));
                return Some(Item::transformed(lanes.ruler?, items));
            }
        }
        None
    }
}

/// The way that the lanes run, and where they start. `free` is the width of each margin.
fn place_lanes(grid: &SheetGrid, free: Edges, margin: Length) -> Option<(Axis, LaneStarts)> {
    let narrower = |along: Axis| {
        let [before, after] = sides_of(along);
        free[before].min(free[after])
    };
    let along = if narrower(Axis::Down).fits(narrower(Axis::Across)) {
        Axis::Across
    } else {
        Axis::Down
    };
    let room = narrower(along);
    let clear_of_cards = room - LANE - grid.outer_bleed;
    if grid.fixed
        && clear_of_cards < margin
        && let Some(shared) = in_one_margin(grid, free, margin)
    {
        return Some(shared);
    }

    // At the edge of what prints if there is room, but never over the cards.
    let from_edge = margin.min(clear_of_cards).max(Length::ZERO);
    let starts = LaneStarts {
        label: from_edge,
        ruler: grid.page[along.other()] - from_edge - LANE,
    };
    (from_edge + LANE).fits(room).then_some((along, starts))
}

/// Both lanes side by side, for a grid that is off centre and leaves one margin wide.
fn in_one_margin(grid: &SheetGrid, free: Edges, margin: Length) -> Option<(Axis, LaneStarts)> {
    let both = margin + LANE * 2.0;
    let needed = both + grid.outer_bleed;
    for along in Axis::BOTH {
        let [before, after] = sides_of(along);
        let label = if needed.fits(free[before]) {
            margin
        } else if needed.fits(free[after]) {
            grid.page[along.other()] - both
        } else {
            continue;
        };
        let ruler = label + LANE;
        return Some((along, LaneStarts { label, ruler }));
    }
    None
}

/// The two margins that run along an axis.
fn sides_of(along: Axis) -> [usize; 2] {
    along.pick([[TOP, BOTTOM], [LEFT, RIGHT]])
}

/// How far ticks keep from each edge of the paper. They stop at the margin, unless too little
/// would then show beyond the bleed: many printers do reach further.
fn tick_limit(grid: &SheetGrid, free: Edges, margin: Length) -> Edges {
    let needed = margin + grid.outer_bleed + ARM;
    free.map(|room| {
        if needed.fits(room) {
            margin
        } else {
            Length::ZERO
        }
    })
}

/// The box round a full sheet's fronts and backs. Both pages have the same margins.
fn printed_block(grid: &SheetGrid) -> Rect {
    let fronts = SheetSlot {
        trim: grid.block,
        turns: 0,
        bleed: Default::default(),
    };
    grid.block.union(grid.behind(&fronts).trim)
}

/// A line of `span` millimetres, with a tick at each.
fn scale(span: usize) -> Item {
    let base = LANE * 0.85;
    let mut lines = Vec::new();
    for at in 0..=span {
        let height = match at % 10 {
            0 => 0.75,
            5 => 0.5,
            _ => 0.28,
        };
        let x = mm(at as f32);
        lines.push([point(x, base), point(x, base - LANE * height)]);
    }
    lines.push([point(Length::ZERO, base), point(mm(span as f32), base)]);
    Item::lines(lines, Stroke::new(Color::BLACK, HAIRLINE))
}
