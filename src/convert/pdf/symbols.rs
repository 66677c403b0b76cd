//! Small pictures that stand for words in a line of text, and those that are only its bullet.

use hayro::kurbo::{Point, Rect, Vec2};
use rustc_hash::FxHashMap;

use super::clusters::{self, GraphicCluster};
use super::content::{Graphic, GraphicKind, PageGlyph};
use super::lines::{PageLine, SYMBOL};
use super::runs::TextRun;
use super::survey::Survey;
use crate::markup::Inline;

/// A symbol in a line.
#[derive(Clone, Copy)]
pub struct PlacedSymbol {
    pub identity: u64,
    pub rect: Rect,
}

impl PlacedSymbol {
    /// The symbol that this glyph draws.
    pub fn of(glyph: &PageGlyph) -> Self {
        // A font's symbols are taller than its letters, and some take no room.
        let is_of_font = glyph.font.family != 0;
        let extra = if is_of_font { glyph.size * 0.1 } else { 0.0 };
        let wider = (glyph.size * 0.3 - glyph.width).max(extra * 0.3);
        Self {
            identity: glyph.identity,
            rect: glyph.rect().inflate(wider, extra),
        }
    }
}

/// Moves each small graphic that is in a line, or just beside one, into that line.
pub fn place(runs: &mut [TextRun], graphics: &mut Vec<Graphic>, survey: &Survey) {
    let em = survey.body_size;
    let may_be_part = |graphic: &Graphic| {
        let (size, is_ruled) = (graphic.rect.size(), graphic.kind == GraphicKind::Ruled);
        // Underlines and highlights are ruled and long, but a cube is square.
        let is_cube = size.max_side() < size.min_side() * 1.4 && size.max_side() > em * 0.2;
        size.height < em * 4.0
            && size.width < em * 7.0
            && (!is_ruled || is_cube)
            && !survey.is_repeated(graphic)
    };
    let parts = graphics
        .iter()
        .enumerate()
        .filter(|(_, graphic)| may_be_part(graphic));
    let mut waiting = clusters::of(parts, 0.0, |_| true);
    waiting.retain(|cluster| cluster.rect.height() < em * 4.0 && cluster.rect.width() < em * 7.0);
    waiting.sort_by(|a, b| a.rect.x0.total_cmp(&b.rect.x0));
    let mut is_placed = vec![false; graphics.len()];
    // A row of symbols joins its line one by one, from either end.
    for _ in 0..2 {
        waiting.retain(|cluster| {
            let Some(run) = line_of(cluster, runs) else {
                return true;
            };
            add(cluster, &mut runs[run]);
            for &member in &cluster.members {
                is_placed[member] = true;
            }
            false
        });
        waiting.reverse();
    }
    let mut is_placed = is_placed.into_iter();
    graphics.retain(|_| is_placed.next() == Some(false));
}

/// The index of the run that a cluster belongs in.
fn line_of(cluster: &GraphicCluster, runs: &[TextRun]) -> Option<usize> {
    let rect = cluster.rect;
    let near = runs.iter().filter(|run| run.rect.overlaps(rect));
    let covered = near.flat_map(|run| &run.glyphs);
    let covered = covered.filter(|it| !it.is_space() && rect.contains(it.rect().center()));
    // A number may be printed on a coin, but what is behind words is their background.
    let is_picture = cluster.kind == GraphicKind::Image || cluster.members.len() > 2;
    if covered.count() > if is_picture { 2 } else { 0 } {
        return None;
    }
    let distance = |run: &TextRun| {
        let (line, em) = (run.rect, run.size);
        let shared = line.y1.min(rect.y1) - line.y0.max(rect.y0);
        let gap = (line.x0 - rect.x1).max(rect.x0 - line.x1).max(0.0);
        let is_before = rect.center().x < line.x0;
        let fits = !run.is_turned()
            && shared > line.height().min(rect.height()) * 0.6
            && gap < em * if is_before { 1.8 } else { 1.0 }
            && rect.height() > em * if is_before { 0.2 } else { 0.45 }
            && (is_before || rect.height() < em * 2.4);
        // One that is beside several lines heads the first of them.
        let is_tall = is_before && rect.height() > em * 2.0;
        let offset = if is_tall {
            line.y0 - rect.y0
        } else {
            line.center().y - rect.center().y
        };
        fits.then(|| gap * if is_tall { 0.2 } else { 1.0 } + offset.abs())
    };
    let distances = runs
        .iter()
        .enumerate()
        .filter_map(|(index, run)| Some((index, distance(run)?)));
    distances
        .min_by(|a, b| a.1.total_cmp(&b.1))
        .map(|(index, _)| index)
}

fn add(cluster: &GraphicCluster, run: &mut TextRun) {
    let rect = cluster.rect;
    let is_bullet = rect.size().max_side() < run.size * 0.6 && rect.x1 < run.rect.x0;
    let size = rect.height() / 0.95;
    run.glyphs.push(PageGlyph {
        text: is_bullet.then(|| "•".to_owned()),
        origin: Point::new(rect.x0, rect.y1 - size * 0.2),
        direction: Vec2::new(1.0, 0.0),
        width: rect.width(),
        size,
        font: Default::default(),
        identity: cluster.identity,
        marking: run.glyphs[0].marking,
        is_invisible: false,
    });
    (run.rect.x0, run.rect.x1) = (run.rect.x0.min(rect.x0), run.rect.x1.max(rect.x1));
}

/// Makes a bullet of each small symbol that starts several lines and is found nowhere else.
pub fn find_bullets(mut lines: Vec<&mut PageLine>) {
    let mut starts = FxHashMap::<u64, Option<usize>>::default();
    for line in &lines {
        for (index, symbol) in line.symbols.iter().enumerate() {
            let is_small = symbol.rect.height() < line.size * 1.3;
            let is_first = index == 0 && line.text.starts_with(SYMBOL) && line.word_count() > 1;
            let count = starts.entry(symbol.identity).or_insert(Some(0));
            *count = count
                .filter(|_| is_small && is_first)
                .map(|count| count + 1);
        }
    }
    for line in &mut lines {
        if line
            .symbols
            .first()
            .is_some_and(|it| starts[&it.identity] > Some(1))
        {
            line.symbols.remove(0);
            line.words[0] = Inline::plain("•");
            line.text = line.text.replacen(SYMBOL, "•", 1);
        }
    }
}
