//! Tells a page's pictures from its backgrounds, rules and ornaments.

use hayro::kurbo::Rect;

use super::clusters;
use super::content::{Graphic, GraphicKind, Marking};
use super::geometry::{enclosing, shared_height, shared_width};
use super::lines::{PageLine, SYMBOL};
use super::passages::{self, Passage};
use super::raster::PageRasters;
use super::side_by_side;
use super::survey::Survey;
use super::tables::{self, PageUnit};
use super::tags::PageTags;

/// In ems. Larger words are a heading.
const LARGEST_LABEL: f64 = 1.12;

/// A picture on a page.
pub struct PageFigure {
    pub rect: Rect,
    pub kind: GraphicKind,
    /// From its tag, or else the numbers and tiny words that are printed in it.
    pub description: String,
    /// Whether it has such words.
    pub has_small_print: bool,
    /// Whether it stands at the start of some lines.
    pub heads_text: bool,
    /// The labels in it and round it.
    pub captions: Vec<(Rect, String)>,
}

impl PageFigure {
    /// Its labels, row by row as they are read.
    pub fn caption(&self, is_rtl: bool) -> String {
        let mut labels = self.captions.clone();
        side_by_side::sort(&mut labels, |label| label.0, is_rtl);
        Vec::from_iter(labels.into_iter().map(|(_, words)| words)).join("; ")
    }
}

/// Finds the pictures among one page's text.
pub struct FigureFinder<'a> {
    bounds: Rect,
    survey: &'a Survey,
    /// The lines that are surely text, and no part of a picture.
    text: Vec<Rect>,
    /// Those of them that cannot be the labels of a picture.
    prose: Vec<Rect>,
    /// The room that tables of words take.
    tables: Vec<Rect>,
}

impl<'a> FigureFinder<'a> {
    /// For a page with these passages.
    pub fn new(passages: &[Passage], bounds: Rect, survey: &'a Survey) -> Self {
        let em = survey.body_size;
        let is_wording = |line: &PageLine| line.size > em * 0.75 && has_word(line);
        let has_words = |unit: &PageUnit| match unit {
            PageUnit::Table(table) => {
                table
                    .rows
                    .iter()
                    .flatten()
                    .flatten()
                    .filter(|it| is_wording(it))
                    .count()
                    > 1
            }
            PageUnit::Text(_) | PageUnit::Rows(_) => false,
        };
        let units = tables::find(&passages::split(passages), &mut Vec::new());
        let tables = Vec::from_iter(units.iter().filter(|it| has_words(it)).map(PageUnit::rect));
        let is_text = |it: &&Passage| {
            is_in(&tables, it) || !(is_small_print(it, em) || is_label(it, em * 0.9))
        };
        let text = passages.iter().filter(is_text);
        let prose = text
            .clone()
            .filter(|it| is_in(&tables, it) || !is_label(it, em * LARGEST_LABEL));
        let rects = |passage: &Passage| Vec::from_iter(passage.lines.iter().map(|line| line.rect));
        let (text, prose) = (
            text.flat_map(rects).collect(),
            prose.flat_map(rects).collect(),
        );
        Self {
            bounds,
            survey,
            text,
            prose,
            tables,
        }
    }

    /// The pictures among these graphics. `None` if the page is nothing but a picture.
    pub fn find(
        &self,
        mut graphics: Vec<Graphic>,
        passages: &[Passage],
        tags: &PageTags,
        raster: &mut PageRasters,
    ) -> Option<Vec<PageFigure>> {
        let backdrops = self.backdrops(&graphics);
        graphics.retain(|it| !self.survey.is_repeated(it, self.bounds) && !self.is_background(it));
        if !backdrops.is_empty() {
            let mut details = raster.details(enclosing(backdrops.iter().copied()));
            details.retain(|square| backdrops.iter().any(|it| it.overlaps(*square)));
            graphics.extend(self.showing_through(details, passages));
        }
        let mut figures = self.figures(&graphics, tags);
        // A flattened background comes in pieces, each of which is plain.
        let mut is_plain =
            |rect: Rect| raster.details(rect).len() as f64 <= (rect.area() / 1000.0).max(1.0);
        figures.retain(|it| {
            it.kind != GraphicKind::Image || !it.description.is_empty() || !is_plain(it.rect)
        });

        let pictured: f64 = figures.iter().map(|it| it.rect.area()).sum();
        let is_only_picture = match passages.iter().map(Passage::word_count).sum() {
            0 => !backdrops.is_empty() || !figures.is_empty(),
            1..5 if backdrops.is_empty() => pictured > self.bounds.area() * 0.3,
            1..5usize => !figures.is_empty(),
            _ => false,
        };
        (!is_only_picture).then_some(figures)
    }

    /// The share of a rectangle that text covers.
    fn covered(&self, rect: Rect) -> f64 {
        self.text
            .iter()
            .map(|line| line.intersect(rect).area())
            .sum::<f64>()
            / rect.area()
    }

    /// Whether a rectangle can be one picture that is still enlarged, with no prose in it or beside it.
    fn is_diagram(&self, rect: Rect) -> bool {
        let em = self.survey.body_size;
        let around = rect.inflate(em * 1.2, -em * 0.3);
        rect.size().max_side() < em * 32.0 && !self.prose.iter().any(|line| line.overlaps(around))
    }

    /// Whether it is a strip along the edge of the page, or an upright one that is too thin for symbols.
    fn is_border(&self, rect: Rect) -> bool {
        let inner = self.bounds.inflate(-6.0, -6.0);
        let is_long = rect.width() > inner.width() * 0.75 || rect.height() > inner.height() * 0.75;
        let is_thin = rect.width() < self.survey.body_size && rect.height() > rect.width();
        rect.size().max_side() > rect.size().min_side() * 7.0
            && (is_thin || (is_long && !inner.contains_rect(rect)))
    }

    fn is_background(&self, graphic: &Graphic) -> bool {
        let rect = graphic.rect;
        let holds_text = || {
            self.text
                .iter()
                .any(|line| line.intersect(rect).area() > line.area() * 0.7)
        };
        let is_box =
            graphic.kind < GraphicKind::Image || rect.height() < self.survey.body_size * 4.0;
        let shades_cells =
            graphic.kind == GraphicKind::Ruled && self.tables.iter().any(|it| it.overlaps(rect));
        // A symbol between two lines may reach into both.
        let middle = rect.inflate(
            0.0,
            -(rect.height() * 0.35).min(self.survey.body_size * 0.5),
        );
        rect.area() > self.bounds.area() * 0.6
            || shades_cells
            || self.covered(middle) > 0.12
            || (is_box && holds_text())
    }

    /// The images and drawings behind the text that are this page's own. They may have pictures or words in them.
    fn backdrops(&self, graphics: &[Graphic]) -> Vec<Rect> {
        let is_large = |rect: Rect| rect.size().min_side() > self.survey.body_size * 4.0;
        let images = graphics
            .iter()
            .filter(|it| it.kind >= GraphicKind::Intricate && is_large(it.rect));
        let behind =
            images.filter(|it| self.is_background(it) && !self.survey.is_repeated(it, self.bounds));
        behind.map(|it| it.rect).collect()
    }

    /// The details of a backdrop that are clear of the text and of the page's border, as graphics.
    fn showing_through(&self, details: Vec<Rect>, passages: &[Passage]) -> Vec<Graphic> {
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
        let squares = Vec::from_iter(details.into_iter().filter(is_clear).map(graphic));
        let patches = clusters::of(squares.iter().enumerate(), em * 1.5, |rect| {
            self.covered(rect) < 0.02
        });
        let large = patches
            .into_iter()
            .filter(|it| it.rect.area() > em * em * 12.0);
        large.map(|it| graphic(it.rect)).collect()
    }

    /// The pictures that these graphics make.
    fn figures(&self, graphics: &[Graphic], tags: &PageTags) -> Vec<PageFigure> {
        let em = self.survey.body_size;
        let is_part = |(_, it): &(usize, &Graphic)| {
            let is_rule = it.rect.size().min_side() < 3.0 && it.kind < GraphicKind::Intricate;
            // A line between columns, or along a fold, may be drawn as dashes.
            let is_divider = it.rect.width() < em && it.rect.height() > self.bounds.height() * 0.4;
            !is_divider && (!is_rule || self.covered(it.rect.inflate(em * 0.5, em * 0.5)) == 0.0)
        };
        let parts = graphics.iter().enumerate().filter(is_part);
        let close = clusters::of(parts, em * 0.7, |rect| self.covered(rect) < 0.04);
        // The parts of a diagram may be further apart, but have only its labels between them.

        let mut figures = Vec::new();
        for cluster in clusters::joined(close, em * 3.0, |rect| self.is_diagram(rect)) {
            let size = cluster.rect.size() / em;
            let is_large = size.min_side() > 2.4 || (size.height > 0.7 && size.area() > 10.0);
            let is_drawing = cluster.kind > GraphicKind::Simple
                || cluster.members.len() > 3
                || (cluster.kind == GraphicKind::Simple && size.min_side() > 4.0);
            // What is small but stands by a line may be a symbol that could not be put in it.
            let is_by_text = size.min_side() > 0.8
                && self.covered(cluster.rect.inflate(em * 2.0, em * 0.6)) > 0.0;
            let is_grid_of_words =
                cluster.kind == GraphicKind::Ruled && self.covered(cluster.rect) > 0.0;
            if (is_large || is_by_text)
                && is_drawing
                && !is_grid_of_words
                && !self.is_border(cluster.rect)
            {
                let mut tagged = cluster
                    .members
                    .iter()
                    .filter_map(|&it| tags.get(&graphics[it].marking.content?));
                let description = tagged.find_map(|tag| tag.description.as_deref());
                figures.push(PageFigure {
                    rect: cluster.rect,
                    kind: cluster.kind,
                    description: description.unwrap_or_default().to_owned(),
                    has_small_print: false,
                    heads_text: false,
                    captions: Vec::new(),
                });
            }
        }
        figures
    }

    /// Moves into each picture the words that belong to it. Read where they stand, they would be
    /// nonsense in the midst of the rules.
    pub fn take_labels(&self, figures: &mut Vec<PageFigure>, passages: &mut Vec<Passage>) {
        let em = self.survey.body_size;
        let prose = Vec::from_iter(passages.iter().filter(|it| it.is_prose()).map(|it| it.rect));
        let pictures = Vec::from_iter(figures.iter().map(|it| it.rect));
        passages.retain(|passage| {
            let (rect, is_small) = (passage.rect, is_small_print(passage, em));
            let under = Rect::new(rect.x0, rect.y1, rect.x1, rect.y1 + em);
            let may_head_text =
                passage.first().size > em * 0.9 && prose.iter().any(|it| it.overlaps(under));
            let gap =
                |picture: Rect| (-shared_width(picture, rect)).max(-shared_height(picture, rect));
            let Some(index) =
                (0..pictures.len()).min_by(|&a, &b| gap(pictures[a]).total_cmp(&gap(pictures[b])))
            else {
                return true;
            };
            // Words in a grid are a table.
            let is_caption = is_label(passage, em * LARGEST_LABEL)
                && !may_head_text
                && (figures[index].kind > GraphicKind::Ruled
                    || !pictures[index].contains_rect(rect));
            let reach = match passage.word_count() {
                _ if passage.lines.iter().any(|line| !line.symbols.is_empty()) => {
                    -passage.first().size / 2.0
                }
                ..4 if is_small => em * 3.5,
                ..8 => em,
                _ => -em,
            };
            if !(is_small || is_caption)
                || gap(pictures[index]) > reach
                || is_in(&self.tables, passage)
            {
                return true;
            }
            let words = passage
                .lines
                .iter()
                .map(|line| line.text.replace(SYMBOL, ""));
            let words = Vec::from_iter(words).join(" ").trim().to_owned();
            let figure = &mut figures[index];
            if is_small {
                figure.description = format!("{} {words}", figure.description);
                figure.has_small_print = true;
            } else {
                figure.captions.push((rect, words));
            }
            figure.rect = figure.rect.union(rect);
            false
        });
        // One that has grown may now reach another.
        let mut count = usize::MAX;
        while figures.len() < count {
            count = figures.len();
            self.join_near(figures);
        }
    }

    /// The part of the page where many small pictures stand beside text, as in a key to symbols.
    /// Which words go with which is only a guess.
    pub fn legend(&self, figures: &[PageFigure]) -> Option<Rect> {
        let em = self.survey.body_size;
        // Those that touch have become one strip.
        let is_strip = |it: &Rect| it.height() > (it.width() * 2.0).max(em * 15.0);
        let small = figures
            .iter()
            .map(|it| it.rect)
            .filter(|it| it.height() < em * 5.0 || is_strip(it));
        let with_words = |picture: Rect| {
            let beside = self
                .prose
                .iter()
                .find(|it| it.overlaps(picture.inflate(em * 2.0, -em * 0.3)));
            beside.map(|line| line.union(picture))
        };
        let entries = Vec::from_iter(small.filter_map(with_words));
        (entries.len() > 3 || entries.iter().any(|it| it.height() > em * 15.0))
            .then(|| enclosing(entries.into_iter()))
    }

    fn join_near(&self, figures: &mut Vec<PageFigure>) {
        for index in (1..figures.len()).rev() {
            let rect = figures[index].rect;
            let joins = |other: &PageFigure| {
                let whole = other.rect.union(rect);
                let (em, covered) = (
                    self.survey.body_size,
                    self.covered(rect).max(self.covered(other.rect)),
                );
                (other.rect.overlaps(rect) && self.covered(whole) < covered + 0.03)
                    || (other.rect.overlaps(rect.inflate(em * 2.0, em * 2.0))
                        && self.is_diagram(whole))
            };
            if let Some(earlier) = figures[..index].iter().position(joins) {
                let (later, earlier) = (figures.remove(index), &mut figures[earlier]);
                earlier.rect = earlier.rect.union(rect);
                earlier.description += &later.description;
                earlier.has_small_print |= later.has_small_print;
                earlier.captions.extend(later.captions);
            }
        }
    }
}

fn is_in(tables: &[Rect], passage: &Passage) -> bool {
    let is_cell = passage
        .first()
        .tag
        .as_ref()
        .is_some_and(|tag| tag.cell.is_some());
    is_cell || tables.iter().any(|table| table.overlaps(passage.rect))
}

fn has_word(line: &PageLine) -> bool {
    let is_word = |text: &str| text.chars().filter(|c| c.is_alphabetic()).count() > 2;
    line.text.split(' ').any(is_word)
}

/// Whether it is tiny, turned or only numbers, like the print on a picture of a card.
fn is_small_print(passage: &Passage, em: f64) -> bool {
    let lines = || passage.lines.iter();
    let is_value = passage.first().size > em * 0.85
        && passage.first().text.contains(char::is_alphabetic)
        && passage.word_count() > 2;
    let is_bare = !is_value && !lines().any(|line| has_word(line) || line.marker().is_some());
    passage.first().is_turned || lines().all(|line| line.size < em * 0.62) || is_bare
}

/// Whether it is a few words, in type of less than this size.
fn is_label(passage: &Passage, size: f64) -> bool {
    let is_short =
        |line: &PageLine| line.size < size && line.marker().is_none() && !line.text.ends_with(':');
    passage.word_count() < 8 && passage.lines.len() < 5 && passage.lines.iter().all(is_short)
}
