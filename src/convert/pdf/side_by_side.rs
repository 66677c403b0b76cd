//! Pictures that stand in rows, as the steps of an example do.

use hayro::kurbo::Rect;

use super::figures::PageFigure;
use super::geometry::{facing, shared_height};
use super::passages::Passage;

fn are_in_row(a: Rect, b: Rect) -> bool {
    shared_height(a, b) > a.height().min(b.height()) * 0.5
}

/// Puts things in the order that they are read, row by row.
pub fn sort<T>(things: &mut [T], rect: impl Fn(&T) -> Rect, is_rtl: bool) {
    let start = |thing: &T| facing(rect(thing), is_rtl).x0;
    things.sort_by(|a, b| rect(a).y0.total_cmp(&rect(b).y0));
    for row in things.chunk_by_mut(|a, b| are_in_row(rect(a), rect(b))) {
        row.sort_by(|a, b| start(a).total_cmp(&start(b)));
    }
}

/// Where neighbours in a row each have words over or under them that were not taken for their
/// labels. Such words may be read across, away from their own picture.
pub fn doubts(figures: &[PageFigure], passages: &[Passage], em: f64) -> Vec<Rect> {
    let with_words = |figure: &PageFigure| {
        let near = figure.rect.inflate(em, em * 3.0);
        let touches = |it: &Rect| it.overlaps(figure.rect.inflate(0.0, em * 0.5));
        let mut rects = passages.iter().map(|passage| passage.rect);
        let words = rects.find(|it| touches(it) && near.contains_rect(*it))?;
        Some(words.union(figure.rect))
    };
    let neighbours = figures.windows(2);
    let pairs = neighbours.filter(|two| are_in_row(two[0].rect, two[1].rect));
    pairs
        .filter_map(|two| Some(with_words(&two[0])?.union(with_words(&two[1])?)))
        .collect()
}
