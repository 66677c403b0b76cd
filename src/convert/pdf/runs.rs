//! Gathers a page's glyphs into runs: the pieces of lines that have no wide gap in them.

use hayro::kurbo::{Point, Rect};
use rustc_hash::FxHashMap;

use super::content::{Graphic, GraphicKind, PageGlyph};
use super::survey::commonest_size;
use super::tags::{ContentTag, PageTags};

/// The widest gap within a run, in ems. LaTeX's columns are just one em apart.
const WIDEST_SPACE: f64 = 0.9;

/// Glyphs side by side.
pub struct TextRun {
    pub glyphs: Vec<PageGlyph>,
    pub rect: Rect,
    pub baseline: f64,
    pub size: f64,
    pub tag: Option<ContentTag>,
    /// Its place in the order of drawing.
    pub drawn: usize,
}

impl TextRun {
    /// `None` if they are all spaces.
    fn new(glyphs: Vec<PageGlyph>, tags: &PageTags) -> Option<Self> {
        let inked = || glyphs.iter().filter(|glyph| !glyph.is_space());
        let size = commonest_size(inked().map(|glyph| glyph.size))?;
        let usual = inked().find(|glyph| (glyph.size - size).abs() < 0.1)?;
        let usual_rect = usual.rect();
        let mut rect = inked().fold(usual_rect, |all, glyph| all.union(glyph.rect()));
        // A large bullet or capital must not reach into the lines above and below.
        if usual.direction.y.abs() < 0.01 {
            (rect.y0, rect.y1) = (usual_rect.y0, usual_rect.y1);
        }
        Some(Self {
            rect,
            baseline: usual.origin.y,
            size,
            tag: inked().rev().find_map(|glyph| tag_of(glyph, tags)).cloned(),
            drawn: 0,
            glyphs,
        })
    }

    /// Whether it runs up, down or at a steep slant.
    pub fn is_turned(&self) -> bool {
        self.glyphs[0].direction.x < 0.94
    }

    /// Whether the two are on one line, if they are near.
    pub fn is_level_with(&self, other: &Self) -> bool {
        let is_upright = !self.is_turned() && !other.is_turned();
        is_upright && (self.baseline - other.baseline).abs() < self.size.max(other.size) * 0.45
    }

    /// The tagged cell of a table that it is in.
    pub fn cell(&self) -> Option<usize> {
        self.tag.as_ref()?.cell
    }

    /// Its characters, without any spaces.
    pub fn letters(&self) -> String {
        let inked = self.glyphs.iter().filter(|glyph| !glyph.is_space());
        inked
            .map(|glyph| glyph.text.as_deref().unwrap_or("\u{fffc}"))
            .collect()
    }

    /// Takes in a run of the same line.
    pub fn absorb(&mut self, other: Self) {
        let (x0, x1) = (
            self.rect.x0.min(other.rect.x0),
            self.rect.x1.max(other.rect.x1),
        );
        if other.glyphs.len() > self.glyphs.len() {
            (self.rect, self.baseline, self.size) = (other.rect, other.baseline, other.size);
            self.tag = other.tag.or(self.tag.take());
        }
        (self.rect.x0, self.rect.x1) = (x0, x1);
        self.glyphs.extend(other.glyphs);
    }
}

fn tag_of<'a>(glyph: &PageGlyph, tags: &'a PageTags) -> Option<&'a ContentTag> {
    tags.get(&glyph.marking.content?)
}

/// The runs in the file's order: that of its tags, or else the one in which they are drawn.
pub fn find(glyphs: Vec<PageGlyph>, rules: &UprightRules, tags: &PageTags) -> Vec<TextRun> {
    let mut runs = Vec::new();
    let mut open: Vec<PageGlyph> = Vec::new();
    let cell = |glyph: &PageGlyph| tag_of(glyph, tags).and_then(|tag| tag.cell);
    for glyph in without_overprints(glyphs) {
        let last = open.iter().rfind(|glyph| !glyph.is_space());
        let continues = last.is_some_and(|last| {
            follows(last, &glyph)
                && cell(last) == cell(&glyph)
                && !rules.separate(last.rect(), glyph.rect())
        });
        if !continues && !glyph.is_space() {
            runs.extend(TextRun::new(std::mem::take(&mut open), tags));
        }
        if continues || !glyph.is_space() {
            open.push(glyph);
        }
    }
    runs.extend(TextRun::new(open, tags));

    // What has no tag stays after what was drawn before it.
    let mut order = 0;
    let mut ordered = Vec::from_iter(runs.into_iter().zip(0..).map(|(run, drawn)| {
        order = run.tag.as_ref().map_or(order, |tag| tag.order);
        (order, TextRun { drawn, ..run })
    }));
    ordered.sort_by_key(|(order, _)| *order);
    ordered.into_iter().map(|(_, run)| run).collect()
}

fn follows(last: &PageGlyph, glyph: &PageGlyph) -> bool {
    let (small, large) = (last.size.min(glyph.size), last.size.max(glyph.size));
    let step = glyph.origin - last.end();
    let gap = step.dot(last.direction);
    // An accent is drawn back over its letter, and Hebrew may be drawn from the right.
    let furthest_back = last.width + glyph.width + small * 0.4;
    last.direction.dot(glyph.direction) > 0.9
        && step.cross(last.direction).abs() < large * 0.5
        && large < small * 2.5
        && (-furthest_back..small * WIDEST_SPACE).contains(&gap)
}

/// Outlines, shadows and false bold draw the same letters twice.
fn without_overprints(mut glyphs: Vec<PageGlyph>) -> Vec<PageGlyph> {
    let mut drawn = FxHashMap::<_, Vec<Point>>::default();
    glyphs.retain(|glyph| {
        if glyph.is_space() || glyph.text.as_deref() == Some("") {
            return true;
        }
        let first = glyph.text.as_ref().and_then(|text| text.chars().next());
        let look = first.map_or(glyph.identity, u64::from);
        let row = (glyph.origin.y / 8.0) as i32;
        let is_same = |other: &Point| {
            let offset = *other - glyph.origin;
            // On one baseline, a narrow letter may be that near its own twin.
            let is_twin = offset.cross(glyph.direction).abs() < glyph.size * 0.02
                && offset.length() > glyph.width * 0.6;
            offset.length() < glyph.size * 0.2 && !is_twin
        };
        let mut others = (row - 1..=row + 1)
            .filter_map(|row| drawn.get(&(look, row)))
            .flatten();
        let is_new = !others.any(is_same);
        if is_new {
            drawn.entry((look, row)).or_default().push(glyph.origin);
        }
        is_new
    });
    glyphs
}

/// The upright lines of a page, which part the cells of a table however close their words are.
pub struct UprightRules(Vec<Rect>);

impl UprightRules {
    /// Those among the graphics, from left to right.
    pub fn among(graphics: &[Graphic]) -> Self {
        let ruled = graphics.iter().filter(|it| it.kind == GraphicKind::Ruled);
        let is_rule = |rect: &Rect| rect.width() < 2.5 && rect.height() > 8.0;
        let mut rules = Vec::from_iter(ruled.map(|it| it.rect).filter(is_rule));
        rules.sort_by(|a, b| a.x0.total_cmp(&b.x0));
        Self(rules)
    }

    /// Whether one stands between these two on a line.
    pub fn separate(&self, left: Rect, right: Rect) -> bool {
        let from = self.0.partition_point(|rule| rule.x0 < left.x1);
        let mut between = self.0[from..].iter().take_while(|rule| rule.x1 < right.x0);
        right.x0 - left.x1 > left.height() * 0.5
            && between.any(|rule| rule.y0 < left.y0 + 1.0 && left.y1 - 1.0 < rule.y1)
    }
}
