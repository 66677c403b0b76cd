//! Small pictures that stand for words in a line of text, and those that are only its bullet.

use hayro::kurbo::{Point, Rect};
use rustc_hash::FxHashMap;

use super::clusters::{self, GraphicCluster};
use super::content::{Graphic, GraphicKind, PageGlyph, hash};
use super::geometry::{enclosing, shared_height, shared_width};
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
            identity: glyph.look,
            rect: glyph.rect().inflate(wider, extra),
        }
    }
}

/// Moves each small graphic that is in a line, or just beside one, into that line.
pub fn place(runs: &mut [TextRun], graphics: &mut Vec<Graphic>, page: Rect, survey: &Survey) {
    let em = survey.body_size;
    // A font's symbol is pictured with whatever is round it, such as a card's rank.
    for index in 0..runs.len() {
        for at in 0..runs[index].glyphs.len() {
            let glyph = &runs[index].glyphs[at];
            if glyph.text.is_none() {
                let look = look_of(PlacedSymbol::of(glyph).rect, graphics, runs);
                runs[index].glyphs[at].look = hash((glyph.identity, look));
            }
        }
    }
    let may_be_part = |graphic: &Graphic| {
        let (size, is_ruled) = (graphic.rect.size(), graphic.kind == GraphicKind::Ruled);
        // Underlines and highlights are ruled and long, but a cube is square.
        let is_cube = size.max_side() < size.min_side() * 1.4 && size.max_side() > em * 0.2;
        size.height < em * 4.0
            && size.width < em * 7.0
            && (!is_ruled || is_cube)
            && !survey.is_repeated(graphic, page)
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
            let identity = look_of(cluster.rect, graphics, runs);
            add(cluster.rect, identity, &mut runs[run]);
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
    let middle = rect.inflate(rect.width() * -0.15, rect.height() * -0.25);
    let covered = covered.filter(|it| {
        !it.is_space() && middle.overlaps(it.rect().inflate(-it.width * 0.3, -it.size * 0.3))
    });
    // A number may be printed on a coin, but what is behind words is their background.
    let is_picture = cluster.kind == GraphicKind::Image || cluster.members.len() > 2;
    let is_coin = |glyph: &&PageGlyph| is_picture && rect.width() > glyph.size * 0.9;
    if !covered.clone().all(|it| is_coin(&it)) || covered.count() > 2 {
        return None;
    }
    let is_at_left = |run: &TextRun| {
        shared_height(run.rect, rect) > 0.0
            && (0.0..run.size * 1.5).contains(&(rect.x0 - run.rect.x1))
    };
    let ends_column = runs.iter().any(is_at_left);
    let distance = |run: &TextRun| {
        let (line, em) = (run.rect, run.size);
        let shared = shared_height(line, rect);
        let gap = (-shared_width(line, rect)).max(0.0);
        let is_before = rect.center().x < line.x0;
        // A picture that only stands beside a paragraph is no part of its sentences.
        let is_flush = |other: &TextRun| {
            (other.rect.x0 - line.x0).abs() < 1.0
                && (em * 0.5..em * 2.0).contains(&(run.baseline - other.baseline))
        };
        let is_aside = || match is_before {
            true => run.letters().starts_with(char::is_lowercase) && runs.iter().any(is_flush),
            false => {
                gap > 0.0
                    && (run.letters().ends_with('-')
                        || (gap > em * 0.5 && rect.height() > em * 1.8))
            }
        };
        let fits = !run.is_turned()
            && shared > line.height().min(rect.height()) * 0.6
            && gap < em * if is_before { 2.2 } else { 1.0 }
            && rect.height() > em * if is_before { 0.2 } else { 0.45 }
            && ((is_before && !ends_column) || rect.height() < em * 2.6)
            && !is_aside();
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

/// The identity of all that is drawn in a rectangle, but for its background. One picture serves
/// every symbol that has it, so the least difference must count.
fn look_of(rect: Rect, graphics: &[Graphic], runs: &[TextRun]) -> u64 {
    let inner = rect.inflate(rect.width() * -0.1, rect.height() * -0.1);
    let offset = |other: Rect| {
        let offset = (other.center() - rect.center()).round();
        (offset.x as i32, offset.y as i32)
    };
    let drawn = graphics
        .iter()
        .filter(|it| it.rect.overlaps(inner) && it.rect.area() < rect.area() * 30.0);
    let glyphs = runs
        .iter()
        .filter(|run| run.rect.overlaps(rect))
        .flat_map(|run| &run.glyphs);
    let glyphs = glyphs.filter(|it| !it.is_space() && inner.contains(it.rect().center()));
    let looks = drawn
        .map(|it| (it.identity, offset(it.rect)))
        .chain(glyphs.map(|it| (it.identity, offset(it.rect()))));
    hash(Vec::from_iter(looks))
}

fn add(rect: Rect, identity: u64, run: &mut TextRun) {
    let is_bullet = rect.size().max_side() < run.size * 0.6 && rect.x1 < run.rect.x0;
    run.glyphs.push(PageGlyph {
        text: is_bullet.then(|| "•".to_owned()),
        ..symbol_over(rect, identity, &run.glyphs[0])
    });
    (run.rect.x0, run.rect.x1) = (run.rect.x0.min(rect.x0), run.rect.x1.max(rect.x1));
}

/// A glyph with no text that fills `rect`, in the line of `neighbour`.
fn symbol_over(rect: Rect, identity: u64, neighbour: &PageGlyph) -> PageGlyph {
    let size = rect.height() / 0.95;
    PageGlyph {
        text: None,
        origin: Point::new(rect.x0, rect.y1 - size * 0.2),
        width: rect.width(),
        size,
        font: Default::default(),
        identity,
        look: identity,
        ..neighbour.clone()
    }
}

/// Makes one symbol of each fraction that is set one part over the other, which as text would be a
/// wrong number. The glyphs must be in order from the left.
pub fn fold_fractions(run: &mut TextRun) {
    let rise = |glyph: &PageGlyph| (run.baseline - glyph.origin.y) / run.size;
    let is_off_line = |glyph: &PageGlyph| {
        glyph.text.is_some() && glyph.size < run.size * 0.9 && rise(glyph).abs() > 0.15
    };
    let mut glyphs = Vec::new();
    for group in run.glyphs.chunk_by(|a, b| is_off_line(a) && is_off_line(b)) {
        if group.iter().any(|it| rise(it) > 0.0) && group.iter().any(|it| rise(it) < 0.0) {
            let identity = hash(Vec::from_iter(group.iter().map(|it| it.identity)));
            glyphs.push(symbol_over(
                enclosing(group.iter().map(PageGlyph::rect)),
                identity,
                &group[0],
            ));
        } else {
            glyphs.extend_from_slice(group);
        }
    }
    run.glyphs = glyphs;
}

/// Makes a bullet of each small symbol that starts several lines and is found nowhere else.
pub fn find_bullets(mut lines: Vec<&mut PageLine>) {
    let mut starts = FxHashMap::<u64, Option<usize>>::default();
    for line in &lines {
        for (index, symbol) in line.symbols.iter().enumerate() {
            let is_small = symbol.rect.height() < line.size * 1.3;
            let is_first = index == 0 && line.text.starts_with("\u{fffc} ");
            let count = starts.entry(symbol.identity).or_insert(Some(0));
            *count = count
                .filter(|_| is_small && is_first)
                .map(|count| count + 1);
        }
    }
    // Where they differ from one item to the next, they mean something.
    let items = Vec::from_iter(
        lines
            .iter()
            .filter(|it| it.text.starts_with(SYMBOL))
            .filter_map(|it| it.symbols.first()),
    );
    for two in items.windows(2) {
        let step = two[1].rect.origin() - two[0].rect.origin();
        if two[0].identity != two[1].identity && step.x.abs() < 2.0 && (0.0..60.0).contains(&step.y)
        {
            starts.extend(two.iter().map(|it| (it.identity, None)));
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
