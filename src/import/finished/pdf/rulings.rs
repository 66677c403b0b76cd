//! Grids that are shown by lines: crop marks, crosses, cut lines and the rules of a table.
//!
//! The lines that mark the cuts along one axis start or end level with each other, and are evenly
//! spaced. Each such set is a [`Ruling`], and one along each axis makes a grid.

use hayro::kurbo::Rect;

use super::grid::{CardGrid, Evidence, is_same_size};
use super::ink::PageInk;
use super::shapes::{RuledLine, SHORTEST_SIDE, ends};
use crate::base::limits;

/// How far a line may be from its place, in millimetres. Browsers round to a quarter of one.
const SLACK: f64 = 0.4;
/// The widest gap in a dashed line.
const DASH_GAP: f64 = 2.2;
const MOST_RULINGS: usize = 16;

/// The cards along one axis.
struct Ruling {
    /// Where each starts and ends.
    spans: Vec<[f64; 2]>,
    /// How far its lines go, along the other axis.
    reach: [f64; 2],
    /// The length of the longest.
    longest: f64,
}

impl Ruling {
    fn ends(&self) -> [f64; 2] {
        [self.spans[0][0], self.spans[self.spans.len() - 1][1]]
    }

    fn covered(&self) -> f64 {
        self.spans.iter().map(|[from, to]| to - from).sum()
    }

    /// Whether its lines stand out from the cards that `other` gives, and near them, as marks do.
    fn stands_out_from(&self, other: &Self) -> bool {
        let ([from, to], [start, end]) = (other.ends(), self.reach);
        (start < from - 0.9 || end > to + 0.9) && start < to + 25.0 && end > from - 25.0
    }

    /// Whether they run along those cards, and are not just ticks at their ends.
    fn runs_along(&self, other: &Self) -> bool {
        self.reaches_round(other) && self.longest > (other.spans[0][1] - other.spans[0][0]) / 2.0
    }

    /// Whether they get to both ends of those cards, apart from round corners.
    fn reaches_round(&self, other: &Self) -> bool {
        let [from, to] = other.ends();
        self.reach[0] < from + 6.0 && self.reach[1] > to - 6.0
    }
}

/// Every grid that the page's lines could mean.
pub fn grids(page: &PageInk) -> Vec<CardGrid> {
    let [across, down] =
        [0, 1].map(|axis| rulings(&page.shapes.lines[axis], ends(page.bounds, axis)));
    let (mut grids, mut blocks) = (Vec::new(), Vec::<Vec<Rect>>::new());
    for columns in &across {
        let is_allowed =
            |rows: &&Ruling| rows.spans.len() * columns.spans.len() <= limits::PAGE_CARDS;
        for rows in down.iter().filter(is_allowed) {
            let evidence = if columns.stands_out_from(rows) && rows.stands_out_from(columns) {
                Evidence::Marks
            } else if columns.runs_along(rows) && rows.runs_along(columns) {
                Evidence::Edges
            } else {
                continue;
            };
            let row = |&[y0, y1]: &[f64; 2]| {
                let cell = move |&[x0, x1]: &[f64; 2]| Rect::new(x0, y0, x1, y1);
                columns.spans.iter().map(cell)
            };
            let slots = Vec::from_iter(rows.spans.iter().flat_map(row));
            if evidence == Evidence::Marks
                && columns.reaches_round(rows)
                && rows.reaches_round(columns)
            {
                gather(&mut blocks, &slots);
            }
            grids.push(CardGrid::new(slots, evidence));
        }
    }
    grids.extend(
        blocks
            .into_iter()
            .map(|slots| CardGrid::new(slots, Evidence::Marks)),
    );
    grids
}

/// Rows that have marks of their own need not line up. This joins those of one size.
fn gather(blocks: &mut Vec<Vec<Rect>>, slots: &[Rect]) {
    let is_own = |block: &&mut Vec<Rect>| is_same_size(block[0].size(), slots[0].size());
    let Some(block) = blocks.iter_mut().find(is_own) else {
        return blocks.push(slots.to_vec());
    };
    let is_taken = |slot: &Rect| block.iter().any(|it| it.overlaps(slot.inflate(-1.0, -1.0)));
    if !slots.iter().any(is_taken) {
        block.extend(slots);
    }
}

fn rulings(lines: &[RuledLine], page: [f64; 2]) -> Vec<Ruling> {
    let mut lines = joined(lines.to_vec());
    let keys: [fn(&RuledLine) -> [f64; 2]; 3] = [
        |line| [line.from, line.to],
        |line| [line.from, 0.0],
        |line| [line.to, 0.0],
    ];
    let mut found: Vec<Ruling> = Vec::new();
    for key in keys {
        for level in clusters(&mut lines, SLACK * 2.0, |line| key(line)[0]) {
            for set in clusters(level, SLACK * 2.0, |line| key(line)[1]) {
                let from = set.iter().map(|it| it.from).fold(f64::MAX, f64::min);
                let to = set.iter().map(|it| it.to).fold(f64::MIN, f64::max);
                let longest = set.iter().map(|it| it.to - it.from).fold(0.0, f64::max);
                let places = clusters(set, SLACK, |line| line.at);
                let middle = |same: &mut [RuledLine]| (same[0].at + same[same.len() - 1].at) / 2.0;
                for spans in spans_at(&Vec::from_iter(places.map(middle)), page) {
                    let reach = [from, to];
                    add(
                        &mut found,
                        Ruling {
                            spans,
                            reach,
                            longest,
                        },
                    );
                }
            }
        }
    }
    found.sort_by(|a, b| b.covered().total_cmp(&a.covered()));
    found.truncate(MOST_RULINGS);
    found
}

/// The marks above the cards and those below them are one ruling.
fn add(found: &mut Vec<Ruling>, new: Ruling) {
    let Ruling { spans, reach, .. } = &new;
    let is_same = |known: &&mut Ruling| {
        let mut pairs = known.spans.as_flattened().iter().zip(spans.as_flattened());
        known.spans.len() == spans.len() && pairs.all(|(a, b)| (a - b).abs() < SLACK / 2.0)
    };
    if let Some(known) = found.iter_mut().find(is_same) {
        known.reach = [known.reach[0].min(reach[0]), known.reach[1].max(reach[1])];
        known.longest = known.longest.max(new.longest);
    } else if found.len() < 2_000 {
        found.push(new);
    }
}

/// Sorts the lines, and parts them wherever their keys are more than `slack` apart.
fn clusters(
    lines: &mut [RuledLine],
    slack: f64,
    key: impl Fn(&RuledLine) -> f64,
) -> impl Iterator<Item = &mut [RuledLine]> {
    lines.sort_by(|a, b| key(a).total_cmp(&key(b)));
    lines.chunk_by_mut(move |a, b| key(b) - key(a) <= slack)
}

/// With dashes and the sides of neighbours made into whole lines, and specks left out.
fn joined(mut lines: Vec<RuledLine>) -> Vec<RuledLine> {
    let mut whole = Vec::new();
    for same in clusters(&mut lines, 0.05, |line| line.at) {
        same.sort_by(|a, b| a.from.total_cmp(&b.from));
        let mut open = same[0];
        for line in &same[1..] {
            if line.from > open.to + DASH_GAP {
                whole.push(std::mem::replace(&mut open, *line));
            }
            open.to = open.to.max(line.to);
        }
        whole.push(open);
    }
    whole.retain(|line| line.to - line.from > 1.2);
    whole
}

/// The ways in which cards could lie between cuts at these places.
fn spans_at(places: &[f64], [start, end]: [f64; 2]) -> Vec<Vec<[f64; 2]>> {
    if places.len() > 100 {
        return Vec::new();
    }
    // The paper's own edge needs no mark.
    let inner = places
        .iter()
        .filter(|at| **at > start + 1.0 && **at < end - 1.0);
    let with_edges = Vec::from_iter([start].iter().chain(inner).chain(&[end]).copied());
    let to_edges = butted(&with_edges).filter(|spans| spans.len() > 1);
    // One card may have a mark at its middle too.
    let whole = <[f64; 3]>::try_from(places)
        .ok()
        .and_then(|[from, _, to]| butted(&[from, to]));
    let ways = [butted(places), parted(places), to_edges, whole];
    ways.into_iter().flatten().collect()
}

/// As many cards as can lie side by side from the first place to the last.
fn butted(places: &[f64]) -> Option<Vec<[f64; 2]>> {
    let (first, last) = (places.first()?, places.last()?);
    let most = (((last - first) / SHORTEST_SIDE) as usize).min(places.len() - 1);
    let cuts = |count: usize| {
        let cut = |index: usize| {
            let even = first + (last - first) * index as f64 / count as f64;
            places.iter().copied().find(|at| (at - even).abs() < SLACK)
        };
        (0..=count).map(cut).collect::<Option<Vec<f64>>>()
    };
    let cuts = (1..=most).rev().find_map(cuts)?;
    Some(cuts.windows(2).map(|pair| [pair[0], pair[1]]).collect())
}

/// Cards that each have two cuts of their own, with perhaps one more line in the gap.
fn parted(places: &[f64]) -> Option<Vec<[f64; 2]>> {
    let steps = Vec::from_iter(places.windows(2).map(|pair| [pair[0], pair[1]]));
    let widest = steps.iter().map(|[a, b]| b - a).reduce(f64::max)?;
    let is_card = |[from, to]: &[f64; 2]| to - from > widest - SLACK * 1.5;
    let spans = Vec::from_iter(steps.into_iter().filter(is_card));
    let is_close = |pair: &[[f64; 2]]| pair[1][0] - pair[0][1] < widest * 0.6;
    (widest >= SHORTEST_SIDE && spans.windows(2).all(is_close)).then_some(spans)
}
