//! What a page draws, kept so that any part of it can be taken as frame items.

use std::sync::Arc;

use hayro::kurbo::{Affine, BezPath, PathEl, Rect};
use resvg::tiny_skia::PathBuilder;

use crate::base::color::{Color, Paint};
use crate::base::geom::Transform;
use crate::frame::{
    Blend, Clip, Compositing, Group, Item, Path, Shape, SoftMask, Stroke, is_upright_box,
};

/// One thing that is drawn, in the coordinates of its page.
pub struct Mark {
    /// It draws nothing outside this.
    pub bounds: Rect,
    pub kind: MarkKind,
}

/// A path, which a part may need only some of, or an item that is taken whole, or other marks.
pub enum MarkKind {
    Fill(Outline, Paint),
    Line(BezPath, Box<Stroke>),
    Whole(Item),
    Clipped(Outline, Vec<Mark>),
    Layer(LayerStyle, Vec<Mark>),
}

/// A path, with the rule that says what is inside it.
pub struct Outline {
    pub path: BezPath,
    pub even_odd: bool,
}

/// How some marks are laid on the page as a whole.
#[derive(Clone)]
pub struct LayerStyle {
    pub opacity: f32,
    pub blend: Blend,
    pub mask: Option<Arc<MaskMarks>>,
}

/// What a soft mask draws.
pub struct MaskMarks {
    pub marks: Vec<Mark>,
    pub is_alpha: bool,
}

impl LayerStyle {
    /// As if there were no layer.
    pub const PLAIN: Self = Self {
        opacity: 1.0,
        blend: Blend::NORMAL,
        mask: None,
    };

    /// Whether the marks look the same with no layer round them.
    pub fn is_plain(&self) -> bool {
        self.opacity >= 1.0 && self.blend == Blend::NORMAL && self.mask.is_none()
    }

    fn item(&self, items: Vec<Item>, area: Rect) -> Option<Item> {
        let mask = self.mask.as_ref().map(|mask| SoftMask {
            items: items_in(&mask.marks, area),
            is_alpha: mask.is_alpha,
        });
        if items.is_empty() || mask.as_ref().is_some_and(|it| it.items.is_empty()) {
            return None;
        }
        let blend = self.blend;
        let is_composited = mask.is_some() || blend != Blend::NORMAL || items.iter().any(blends);
        Some(Item::Group(Box::new(Group {
            opacity: self.opacity,
            compositing: is_composited.then(|| Arc::new(Compositing { blend, mask })),
            ..Group::new(items)
        })))
    }
}

/// Whether two boxes share some area.
pub fn touches(first: Rect, second: Rect) -> bool {
    first.intersect(second).area() > 0.0
}

/// The marks that touch `area`. They blend with one another, and not with what they are put on.
pub fn items_in(marks: &[Mark], area: Rect) -> Vec<Item> {
    let mut items = taken(marks, area);
    // A viewer that smooths edges would let a white page show as a hairline round a dark card.
    let ground = items.iter().rposition(|item| covers(item, area));
    items.drain(..ground.unwrap_or(0));
    if !items.iter().any(blends) {
        return items;
    }
    vec![Item::Group(Box::new(Group {
        compositing: Some(Arc::new(Compositing {
            blend: Blend::NORMAL,
            mask: None,
        })),
        ..Group::new(items)
    }))]
}

fn taken(marks: &[Mark], area: Rect) -> Vec<Item> {
    let mut items = Vec::new();
    for mark in marks.iter().filter(|mark| touches(mark.bounds, area)) {
        match &mark.kind {
            MarkKind::Clipped(outline, inner) => {
                let inner = taken(inner, area.intersect(mark.bounds));
                items.extend(clipped(inner, outline, area));
            }
            MarkKind::Layer(style, inner) => items.extend(style.item(taken(inner, area), area)),
            MarkKind::Whole(item) => items.push(item.clone()),
            MarkKind::Fill(outline, paint) => {
                items.extend(path_near(&outline.path, area).map(|path| {
                    Item::Shape(Shape {
                        path,
                        fill: Some(paint.clone()),
                        even_odd: outline.even_odd,
                        stroke: None,
                    })
                }));
            }
            MarkKind::Line(path, stroke) => {
                let path = path_near(path, area.inflate(reach(stroke), reach(stroke)));
                items.extend(path.map(|path| Item::stroked(path, Stroke::clone(stroke))));
            }
        }
    }
    items
}

/// How far a line may be drawn from its path.
pub fn reach(stroke: &Stroke) -> f64 {
    f64::from(stroke.width.pt() * stroke.miter_limit.max(2.0) / 2.0)
}

/// Whether the item is an opaque box that hides all that is under it in `area`.
fn covers(item: &Item, area: Rect) -> bool {
    let is_opaque = |fill: &Paint| fill.colors().all(|color| color.alpha == u8::MAX);
    matches!(item, Item::Shape(shape)
        if shape.fill.as_ref().is_some_and(is_opaque) && is_box_round(&shape.path, area))
}

/// The plain colour that the marks first fill all of `area` with, if they do.
pub fn ground_color(marks: &[Mark], area: Rect) -> Option<Color> {
    match taken(marks.get(..1)?, area).first()? {
        item @ Item::Shape(shape) if covers(item, area) => shape.fill.as_ref()?.as_solid(),
        _ => None,
    }
}

/// Whether the path is an upright rectangle that holds `area`.
pub fn is_box_round(path: &Path, area: Rect) -> bool {
    let own = path.bounds();
    let [x0, y0, x1, y1] = [own.left(), own.top(), own.right(), own.bottom()].map(f64::from);
    Rect::new(x0, y0, x1, y1).contains_rect(area) && is_upright_box(path)
}

fn blends(item: &Item) -> bool {
    matches!(item, Item::Group(group) if group.blend() != Blend::NORMAL)
}

/// The items within a clip, which goes inside each group that blends.
fn clipped(items: Vec<Item>, outline: &Outline, area: Rect) -> Vec<Item> {
    let Some(path) = path_near(&outline.path, area) else {
        return Vec::new();
    };
    if is_box_round(&path, area) {
        return items;
    }
    let even_odd = outline.even_odd;
    let clip = |items| {
        let path = path.clone();
        Item::Group(Box::new(Group {
            clip: Some(Clip { path, even_odd }),
            ..Group::new(items)
        }))
    };
    let mut all = Vec::new();
    let mut run = Vec::new();
    for item in items {
        match item {
            Item::Group(mut group) if group.blend() != Blend::NORMAL => {
                all.extend((!run.is_empty()).then(|| clip(std::mem::take(&mut run))));
                group.items = vec![clip(group.items)];
                all.push(Item::Group(group));
            }
            other => run.push(other),
        }
    }
    all.extend((!run.is_empty()).then(|| clip(run)));
    all
}

/// The subpaths that come near `area`. One path may hold the borders of a whole sheet of cards.
fn path_near(path: &BezPath, area: Rect) -> Option<Path> {
    let goes_on = |_: &PathEl, next: &PathEl| !matches!(next, PathEl::MoveTo(_));
    let is_near = |own: &&[PathEl]| {
        own.len() > 1
            && BezPath::from_iter(own.iter().copied())
                .control_box()
                .overlaps(area)
    };
    frame_path(path.elements().chunk_by(goes_on).filter(is_near).flatten())
}

/// `None` if it has no points, or has some at infinity.
pub fn frame_path<'p>(elements: impl IntoIterator<Item = &'p PathEl>) -> Option<Path> {
    let mut builder = PathBuilder::new();
    for element in elements {
        match *element {
            PathEl::MoveTo(to) => builder.move_to(to.x as f32, to.y as f32),
            PathEl::LineTo(to) => builder.line_to(to.x as f32, to.y as f32),
            PathEl::QuadTo(a, to) => {
                builder.quad_to(a.x as f32, a.y as f32, to.x as f32, to.y as f32);
            }
            PathEl::CurveTo(a, b, to) => {
                let [ax, ay, bx, by, x, y] = [a.x, a.y, b.x, b.y, to.x, to.y].map(|it| it as f32);
                builder.cubic_to(ax, ay, bx, by, x, y);
            }
            PathEl::ClosePath => builder.close(),
        }
    }
    builder.finish()
}

/// The same transform, as frames take it.
pub fn frame_transform(transform: Affine) -> Transform {
    let [a, b, c, d, e, f] = transform.as_coeffs().map(|it| it as f32);
    Transform::from_row(a, b, c, d, e, f)
}
