//! One page as it is read: its lines in order, with its tables, its pictures and its doubts.

use hayro::RenderCache;
use hayro::hayro_syntax::page::Page;
use hayro::kurbo::Rect;

use super::content::{Graphic, GraphicKind, PageContent, PageView};
use super::figures::{FigureFinder, PageFigure};
use super::flow::{self, FlowLine};
use super::lines::{self, PageLine};
use super::order::PageOrder;
use super::passages::{self, Passage, enclosing, shared_width};
use super::raster::{PageRasters, pieces};
use super::survey::Survey;
use super::symbols::PlacedSymbol;
use super::tables::{self, PageTable};
use super::tags::PageTags;

/// Why part of a page cannot be trusted.
#[derive(Clone, Copy, PartialEq)]
pub enum DoubtKind {
    /// It has no text that can be read.
    Unread,
    /// Its text was recognised from a scan.
    Scan,
    Order,
}

/// One thing that is read.
pub enum PagePart {
    Line(FlowLine),
    Table(PageTable),
    Picture(PageFigure, Vec<u8>),
    /// With JPEGs of the part.
    Doubt(DoubtKind, Vec<Vec<u8>>),
}

/// A page whose lines are known, but not yet their order.
pub struct LinedPage {
    pub view: PageView,
    pub lines: Vec<PageLine>,
    graphics: Vec<Graphic>,
    tags: PageTags,
    /// What is wrong with the page as a whole.
    pub doubt: Option<DoubtKind>,
    /// The symbols that no earlier page has.
    pub new_symbols: Vec<PlacedSymbol>,
}

/// A page that has been read.
pub struct ReadPage {
    pub parts: Vec<PagePart>,
    /// A JPEG of each new symbol, with its identity.
    pub symbols: Vec<(u64, Vec<u8>)>,
}

impl LinedPage {
    /// Finds the lines of a page.
    pub fn new(mut content: PageContent, tags: PageTags, survey: &Survey) -> Self {
        let glyphs = &content.glyphs;
        let is_recognised = glyphs.iter().filter(|it| it.is_invisible).count() * 2 > glyphs.len();
        let unknown = glyphs.iter().filter(|it| it.text.is_none()).count();
        if unknown > 100 && unknown * 3 > glyphs.len() {
            content.glyphs.clear();
            content.is_incomplete = true;
        }
        if is_recognised {
            content.graphics.clear();
        }
        let lines = lines::find(content.glyphs, &mut content.graphics, &tags, survey);
        let doubt = if content.is_incomplete || lines.is_none() {
            Some(DoubtKind::Unread)
        } else {
            is_recognised.then_some(DoubtKind::Scan)
        };
        Self {
            view: content.view,
            lines: lines.unwrap_or_default(),
            graphics: content.graphics,
            tags,
            doubt,
            new_symbols: Vec::new(),
        }
    }

    /// Puts it in order. It is rendered only if some part has to be shown as a picture.
    pub fn read<'a>(
        self,
        page: &'a Page<'a>,
        survey: &Survey,
        cache: &RenderCache<'a>,
    ) -> ReadPage {
        let (bounds, em) = (self.view.bounds, survey.body_size);
        let mut raster = PageRasters::new(page, self.view, &self.graphics, cache);
        let is_tagged =
            self.lines.iter().filter(|it| it.tag.is_some()).count() * 10 > self.lines.len() * 7;
        let mut passages = passages::find(self.lines);

        let finder = FigureFinder::new(&passages, bounds, survey);
        let backdrops = finder.backdrops(&self.graphics);
        let mut graphics = finder.foreground(self.graphics);
        let has_backdrop = !backdrops.is_empty();
        if has_backdrop {
            let details = raster.details(enclosing(backdrops.into_iter()));
            graphics.extend(finder.showing_through(details, &passages));
        }
        let mut figures = finder.figures(&graphics, &self.tags);
        // A flattened background comes in pieces, each of which is plain.
        figures.retain(|it| {
            it.kind != GraphicKind::Image
                || raster.details(it.rect).len() as f64 > (it.rect.area() / 1000.0).max(1.0)
        });

        let words: usize = passages.iter().map(Passage::word_count).sum();
        let pictured: f64 = figures.iter().map(|it| it.rect.area()).sum();
        let is_only_picture = words < 5
            && !figures.is_empty()
            && (has_backdrop || words == 0 || pictured > bounds.area() * 0.3);
        let page_doubt = self.doubt.or(is_only_picture.then_some(DoubtKind::Unread));
        if page_doubt.is_some_and(|kind| kind != DoubtKind::Order) {
            figures.clear();
        }
        finder.take_labels(&mut figures, &mut passages);

        let mut doubts = Vec::new();
        let mut parts = in_order(passages, &figures, is_tagged, survey, &mut doubts);
        for figure in figures {
            let at = place_of(figure.rect, &parts);
            if let Some(jpeg) = raster.jpeg(figure.rect.inflate(2.0, 2.0)) {
                parts.insert(at, PagePart::Picture(figure, jpeg));
            }
        }
        if let Some(kind) = page_doubt {
            let pieces = pieces(raster.details(bounds), bounds.width() * 0.5);
            parts.insert(
                0,
                PagePart::Doubt(
                    kind,
                    pieces
                        .into_iter()
                        .filter_map(|it| raster.jpeg(it))
                        .collect(),
                ),
            );
        } else {
            for rect in merged(doubts) {
                let is_in = |part: &PagePart| {
                    part.text_rect()
                        .is_some_and(|it| rect.contains(it.center()))
                };
                let at = parts.iter().position(is_in).unwrap_or(0);
                let jpeg = raster.jpeg(rect.inflate(em * 0.5, em * 0.5));
                parts.insert(at, PagePart::Doubt(DoubtKind::Order, Vec::from_iter(jpeg)));
            }
        }
        let pictured = |symbol: &PlacedSymbol| Some((symbol.identity, raster.jpeg(symbol.rect)?));
        let symbols = self.new_symbols.iter().filter_map(pictured).collect();
        ReadPage { parts, symbols }
    }
}

impl PagePart {
    fn text_rect(&self) -> Option<Rect> {
        match self {
            Self::Line(flowed) => Some(flowed.line.rect),
            Self::Table(table) => Some(table.rect),
            Self::Picture(..) | Self::Doubt(..) => None,
        }
    }
}

/// The lines and tables in reading order. Text that runs another way comes last.
fn in_order(
    passages: Vec<Passage>,
    figures: &[PageFigure],
    is_tagged: bool,
    survey: &Survey,
    doubts: &mut Vec<Rect>,
) -> Vec<PagePart> {
    let (turned, upright): (Vec<_>, Vec<_>) =
        passages.into_iter().partition(|it| it.first().is_turned);
    if turned.len() > 2 {
        doubts.push(enclosing(turned.iter().map(|it| it.rect)));
    }
    let mut units = tables::find(&passages::split(&upright), doubts);
    let mut order = PageOrder::new(&units, survey.body_size, survey.is_rtl, doubts).find(is_tagged);
    order.extend(units.len()..units.len() + turned.len());
    units.extend(turned.into_iter().map(tables::PageUnit::Text));
    let mut units = Vec::from_iter(units.into_iter().map(Some));
    let ordered = order.into_iter().filter_map(|index| units[index].take());
    flow::of(ordered.collect(), figures, survey.is_rtl)
}

/// A picture goes before the nearest line if that is under it, as a caption is, and else after it.
fn place_of(picture: Rect, parts: &[PagePart]) -> usize {
    let distance = |line: Rect| {
        let across = (-shared_width(picture, line)).max(0.0);
        // Of the lines beside it, the last is the nearest.
        let down = (line.y0 - picture.y1).max(picture.y0 - line.y1).max(0.0);
        across * 2.0 + down - line.y0 * 0.001
    };
    let lines = parts
        .iter()
        .enumerate()
        .filter_map(|(index, part)| Some((index, part.text_rect()?)));
    match lines.min_by(|a, b| distance(a.1).total_cmp(&distance(b.1))) {
        Some((index, line)) if line.y1 > picture.y1 && line.y0 > picture.center().y => index,
        Some((index, _)) => {
            let pictures = parts[index + 1..]
                .iter()
                .take_while(|it| it.text_rect().is_none());
            index + 1 + pictures.count()
        }
        None => parts.len(),
    }
}

/// Joins the rectangles that overlap.
fn merged(rects: Vec<Rect>) -> Vec<Rect> {
    let mut merged: Vec<Rect> = Vec::new();
    for mut rect in rects {
        while let Some(index) = merged.iter().position(|other| other.overlaps(rect)) {
            rect = rect.union(merged.remove(index));
        }
        merged.push(rect);
    }
    merged
}
