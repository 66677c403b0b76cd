//! Tells a page's pictures from its backgrounds, rules and ornaments.

use hayro::kurbo::Rect;

use super::clusters;
use super::content::{Graphic, GraphicKind, Marking};
use super::passages::Passage;
use super::survey::Survey;
use super::tags::PageTags;

/// A picture on a page.
pub struct PageFigure {
    pub rect: Rect,
    /// From its tag, or else the words that are printed in it.
    pub description: String,
    /// Whether it has words that are not in the text.
    pub has_labels: bool,
}

/// Finds the pictures among one page's text.
pub struct FigureFinder<'a> {
    bounds: Rect,
    survey: &'a Survey,
    /// The lines that are surely text, and no part of a picture.
    text: Vec<Rect>,
}

impl<'a> FigureFinder<'a> {
    /// For a page with these passages.
    pub fn new(passages: &[Passage], bounds: Rect, survey: &'a Survey) -> Self {
        let text = passages
            .iter()
            .filter(|it| !may_be_label(it, survey.body_size));
        let text = text
            .flat_map(|it| &it.lines)
            .map(|line| line.rect)
            .collect();
        Self {
            bounds,
            survey,
            text,
        }
    }

    /// The share of a rectangle that text covers.
    fn covered(&self, rect: Rect) -> f64 {
        self.text
            .iter()
            .map(|line| line.intersect(rect).area())
            .sum::<f64>()
            / rect.area()
    }

    fn is_background(&self, graphic: &Graphic) -> bool {
        let rect = graphic.rect;
        let holds_text = || {
            self.text
                .iter()
                .any(|line| line.intersect(rect).area() > line.area() * 0.7)
        };
        let is_shape = graphic.kind < GraphicKind::Image;
        rect.area() > self.bounds.area() * 0.6
            || self.covered(rect) > 0.12
            || (is_shape && holds_text())
    }

    /// The images behind the text that are this page's own. They may have pictures or words in them.
    pub fn backdrops(&self, graphics: &[Graphic]) -> Vec<Rect> {
        let is_large = |rect: Rect| rect.area() > self.bounds.area() * 0.04;
        let images = graphics
            .iter()
            .filter(|it| it.kind == GraphicKind::Image && is_large(it.rect));
        let behind = images.filter(|it| self.is_background(it) && !self.survey.is_repeated(it));
        behind.map(|it| it.rect).collect()
    }

    /// The graphics that are in front, and may be parts of pictures.
    pub fn foreground(&self, mut graphics: Vec<Graphic>) -> Vec<Graphic> {
        graphics.retain(|it| !self.survey.is_repeated(it) && !self.is_background(it));
        graphics
    }

    /// The details of a backdrop that are clear of the text and of the page's border, as graphics.
    pub fn showing_through(&self, details: Vec<Rect>, passages: &[Passage]) -> Vec<Graphic> {
        let em = self.survey.body_size;
        let border = self.bounds.size().min_side() * 0.05;
        let inner = self.bounds.inflate(-border, -border);
        let lines = passages.iter().flat_map(|it| &it.lines);
        let lines = Vec::from_iter(lines.map(|line| line.rect.inflate(em * 0.3, em * 0.3)));
        let is_clear = |square: &Rect| {
            inner.contains_rect(*square) && !lines.iter().any(|it| it.overlaps(*square))
        };
        let graphic = |rect| Graphic {
            rect,
            kind: GraphicKind::Intricate,
            identity: 0,
            marking: Marking::default(),
        };
        details.into_iter().filter(is_clear).map(graphic).collect()
    }

    /// The pictures that these graphics make. Rules alone make none, unless `ruled` allows it.
    pub fn figures(&self, graphics: &[Graphic], tags: &PageTags) -> Vec<PageFigure> {
        let em = self.survey.body_size;
        let is_part = |(_, it): &(usize, &Graphic)| {
            let is_rule = it.rect.size().min_side() < 3.0 && it.kind < GraphicKind::Intricate;
            !is_rule || self.covered(it.rect.inflate(em * 0.5, em * 0.5)) == 0.0
        };
        let allowed = |rect| self.covered(rect) < 0.04;
        let mut figures = Vec::new();
        for cluster in clusters::of(
            graphics.iter().enumerate().filter(is_part),
            em * 0.7,
            allowed,
        ) {
            let size = cluster.rect.size() / em;
            let is_large = size.min_side() > 2.4 || (size.height > 0.7 && size.area() > 10.0);
            let is_drawing = cluster.kind > GraphicKind::Simple || cluster.members.len() > 3;
            if is_large && is_drawing {
                let mut tagged = cluster
                    .members
                    .iter()
                    .filter_map(|&it| tags.get(&graphics[it].marking.content?));
                let description = tagged.find_map(|tag| tag.description.as_deref());
                figures.push(PageFigure {
                    rect: cluster.rect,
                    description: description.unwrap_or_default().to_owned(),
                    has_labels: false,
                });
            }
        }
        figures
    }
}

/// Moves the numbers and small words in each picture into its description. Read as text, they would
/// be nonsense in the midst of the rules.
pub fn take_labels(figures: &mut [PageFigure], passages: &mut Vec<Passage>, em: f64) {
    passages.retain(|passage| {
        let is_on = |figure: &&mut PageFigure| {
            let reach = if passage.first().text.chars().count() < 4 {
                em * 1.5
            } else {
                0.0
            };
            figure
                .rect
                .inflate(reach, reach)
                .intersect(passage.rect)
                .area()
                > passage.rect.area() * 0.5
        };
        let Some(figure) = figures
            .iter_mut()
            .find(is_on)
            .filter(|_| may_be_label(passage, em))
        else {
            return true;
        };
        for line in &passage.lines {
            figure.description += if figure.description.is_empty() {
                ""
            } else {
                " "
            };
            figure.description += line.text.replace(super::lines::SYMBOL, "").trim();
        }
        figure.rect = figure.rect.union(passage.rect);
        figure.has_labels = true;
        false
    });
}

/// Whether it is tiny, turned, or a few words that are no part of the running text.
fn may_be_label(passage: &Passage, em: f64) -> bool {
    let size = passage
        .lines
        .iter()
        .map(|line| line.size)
        .fold(0.0, f64::max)
        / em;
    let has_word = |text: &str| text.chars().filter(|c| c.is_alphabetic()).count() > 2;
    let has_words = passage
        .lines
        .iter()
        .any(|line| line.text.split(' ').any(has_word));
    let is_in_table = passage
        .first()
        .tag
        .as_ref()
        .is_some_and(|tag| tag.cell.is_some());
    !is_in_table
        && (passage.first().is_turned
            || size < 0.62
            || !has_words
            || (size < 0.9 && !passage.is_prose()))
}
