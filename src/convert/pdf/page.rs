//! One page as it is read: its lines in order, with its tables, its pictures and its doubts.

use hayro::RenderCache;
use hayro::hayro_syntax::page::Page;
use hayro::kurbo::Rect;

use super::content::{Graphic, PageContent, PageGlyph, PageView};
use super::figures::{FigureFinder, PageFigure};
use super::flow::{self, FlowLine};
use super::geometry::{enclosing, merged, shared_height, shared_width};
use super::lines::{self, PageLine};
use super::order::{self, PageOrder};
use super::passages::{self, Passage};
use super::raster::PageRasters;
use super::side_by_side;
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
    /// Where words have been painted out, and perhaps corrected.
    covered: Vec<Rect>,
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
    /// Whether its order rests on its layout alone.
    pub is_unconfirmed: bool,
}

impl LinedPage {
    /// Finds the lines of a page.
    pub fn new(mut content: PageContent, tags: PageTags, survey: &Survey) -> Self {
        let glyphs = &content.glyphs;
        let is_recognised = glyphs.iter().filter(|it| it.is_invisible).count() * 2 > glyphs.len();
        let unknown = glyphs.iter().filter(|it| it.text.is_none()).count();
        if (unknown > 100 && unknown * 3 > glyphs.len()) || runs_downwards(glyphs) {
            content.glyphs.clear();
            content.is_incomplete = true;
        }
        if is_recognised {
            content.graphics.clear();
        }
        let lines = lines::find(
            content.glyphs,
            &mut content.graphics,
            &tags,
            content.view.bounds,
            survey,
        );
        let doubt = if content.is_incomplete || lines.is_none() {
            Some(DoubtKind::Unread)
        } else {
            is_recognised.then_some(DoubtKind::Scan)
        };
        Self {
            view: content.view,
            lines: lines.unwrap_or_default(),
            graphics: content.graphics,
            covered: content.covered,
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
        let bounds = self.view.bounds;
        let mut raster = PageRasters::new(page, self.view, &self.graphics, cache);
        let tagged = self.lines.iter().filter(|it| it.tag.is_some()).count();
        let is_tagged = tagged * 10 > self.lines.len() * 7;
        let mut passages = passages::find(self.lines);

        let finder = FigureFinder::new(&passages, bounds, survey);
        let found = finder.find(self.graphics, &passages, &self.tags, &mut raster);
        let page_doubt = self.doubt.or(found.is_none().then_some(DoubtKind::Unread));
        let is_shown_whole = page_doubt.is_some_and(|kind| kind != DoubtKind::Order);
        let mut figures = found.filter(|_| !is_shown_whole).unwrap_or_default();
        finder.take_labels(&mut figures, &mut passages);
        side_by_side::sort(&mut figures, |it| it.rect, survey.is_rtl);

        let mut doubts = self.covered;
        doubts.extend(side_by_side::doubts(&figures, &passages, survey.body_size));
        doubts.extend(finder.legend(&figures));
        let mut read = in_order(passages, &figures, is_tagged, survey, &mut doubts);
        let parts = &mut read.parts;
        for mut figure in figures {
            let at = place_of(&mut figure, parts);
            let jpeg = raster.jpeg(figure.rect.inflate(2.0, 2.0));
            parts.insert(at, PagePart::Picture(figure, jpeg.unwrap_or_default()));
        }
        match page_doubt {
            Some(kind) => parts.insert(0, PagePart::Doubt(kind, raster.whole_in_pieces())),
            None => mark_doubts(parts, doubts, &mut raster),
        }
        let pictured = |symbol: &PlacedSymbol| Some((symbol.identity, raster.jpeg(symbol.rect)?));
        read.symbols = self.new_symbols.iter().filter_map(pictured).collect();
        read
    }
}

/// Whether most of the letters stand in columns, as Japanese and Chinese may.
fn runs_downwards(glyphs: &[PageGlyph]) -> bool {
    let is_over = |two: &&[PageGlyph]| {
        let step = (two[1].origin - two[0].origin) / two[0].size;
        step.x.abs() < 0.1 && (0.8..1.3).contains(&step.y)
    };
    glyphs.len() > 20 && glyphs.windows(2).filter(is_over).count() * 2 > glyphs.len()
}

/// Puts a picture of each doubted area before the first words in it.
fn mark_doubts(parts: &mut Vec<PagePart>, doubts: Vec<Rect>, raster: &mut PageRasters) {
    for rect in merged(doubts) {
        let is_in = |part: &PagePart| {
            part.text_rect()
                .is_some_and(|it| rect.contains(it.center()))
        };
        let at = parts.iter().position(is_in).unwrap_or(0);
        let jpeg = raster.jpeg(rect.inflate(5.0, 5.0));
        parts.insert(at, PagePart::Doubt(DoubtKind::Order, Vec::from_iter(jpeg)));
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
) -> ReadPage {
    let (turned, mut upright): (Vec<_>, Vec<_>) =
        passages.into_iter().partition(|it| it.first().is_turned);
    if turned.len() > 2 {
        doubts.push(enclosing(turned.iter().map(|it| it.rect)));
    }
    passages::mark_sidebars(&mut upright);
    let mut units = tables::find(&passages::split(&upright), doubts);
    let mut order = PageOrder::new(&units, survey.body_size, survey.is_rtl, doubts).find(is_tagged);
    let is_unconfirmed = order::is_unconfirmed(&units, &order);
    order.extend(units.len()..units.len() + turned.len());
    units.extend(turned.into_iter().map(tables::PageUnit::Text));
    let mut units = Vec::from_iter(units.into_iter().map(Some));
    let ordered = order.into_iter().filter_map(|index| units[index].take());
    let parts = flow::of(ordered.collect(), figures, survey.is_rtl);
    ReadPage {
        parts,
        symbols: Vec::new(),
        is_unconfirmed,
    }
}

/// A picture goes before the words that it heads or that are its caption, and else after the
/// nearest line.
fn place_of(figure: &mut PageFigure, parts: &[PagePart]) -> usize {
    let picture = figure.rect;
    let distance = |line: Rect| {
        let across = (-shared_width(picture, line)).max(0.0);
        // Of the lines beside it, the last is the nearest.
        let down = (-shared_height(picture, line)).max(0.0);
        across * 2.0 + down - line.y0 * 0.001
    };
    let mut lines = parts
        .iter()
        .enumerate()
        .filter_map(|(index, part)| Some((index, part.text_rect()?)));
    let Some((index, line)) = lines
        .clone()
        .min_by(|a, b| distance(a.1).total_cmp(&distance(b.1)))
    else {
        return parts.len();
    };
    let is_after = |it: Rect| shared_height(picture, it) > 0.0 && it.x0 > picture.center().x;
    let is_headed = |it: Rect| {
        let em = it.height();
        // A wider picture may only be at the edge of the column before.
        let is_icon =
            picture.width() < em * 5.0 && it.x0 - picture.x1 < em * 2.0 && line.x1 > picture.x1;
        is_after(it)
            && shared_height(picture, it) > em * 0.5
            && shared_width(it, line) > 0.0
            && (is_after(line) || is_icon)
    };
    if let Some((first, _)) = lines.find(|(_, it)| is_headed(*it)) {
        figure.heads_text = true;
        return first;
    }
    if line.y1 > picture.y1 && line.y0 > picture.center().y && shared_width(picture, line) > 0.0 {
        return index;
    }
    // The last line of a paragraph over the picture may be too short to be the nearest.
    let ends_above =
        |it: Rect| it.y0 > line.y0 && it.y1 <= picture.y0 && shared_width(it, line) > 0.0;
    let earlier = parts[index + 1..]
        .iter()
        .take_while(|it| it.text_rect().is_none_or(ends_above));
    index + 1 + earlier.count()
}
