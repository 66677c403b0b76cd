//! Each field that is seen changes a fingerprint, and released values hold.

use std::collections::HashMap;
use std::sync::Arc;

use image::RgbaImage;
use resvg::tiny_skia::{LineCap, LineJoin};

use super::*;
use crate::base::diag::Result;
use crate::base::geom::{Transform, point, pt, size};
use crate::frame::{Cluster, ImageData, NodeId, polyline_path};

const REGULAR: &[u8] = include_bytes!("../../../fonts/AtkinsonHyperlegibleNext-Regular.ttf");
const BOLD: &[u8] = include_bytes!("../../../fonts/AtkinsonHyperlegibleNext-Bold.ttf");

const TEAL: Color = Color {
    rgb: [0, 128, 120],
    alpha: 200,
};

fn font(data: &'static [u8]) -> Arc<Font> {
    Font::new(data.into(), 0).unwrap()
}

fn triangle(side: f32, closed: bool) -> Path {
    let corners = [(0.0, 0.0), (side, 1.0), (2.0, side)];
    polyline_path(&corners.map(|(x, y)| point(pt(x), pt(y))), closed)
}

struct NoPixels;

impl ImageData for NoPixels {
    fn pixels(&self, _: &Image, _: u32, _: u32) -> Result<RgbaImage> {
        unreachable!("a fingerprint decodes nothing")
    }
}

/// The parts of a frame that holds one item of every kind.
struct FrameParts {
    size: Size,
    run: GlyphRun,
    shape: Shape,
    stroke: Option<Stroke>,
    pixels: Fingerprint,
    recolor: Option<Recolor>,
    group: Group,
    shared: Frame,
    node: NodeId,
}

impl FrameParts {
    fn new() -> Self {
        Self {
            size: size(pt(180.0), pt(252.0)),
            run: GlyphRun {
                typeface: Typeface {
                    font: font(REGULAR),
                    embolden: true,
                    slant: false,
                    palette: None,
                },
                size: pt(9.0),
                paint: TEAL.into(),
                origin: point(pt(10.0), pt(20.0)),
                glyphs: vec![Glyph {
                    id: 7,
                    advance: 600,
                    dx: 5,
                    dy: -3,
                    character: 'a',
                }],
                clusters: Vec::new(),
            },
            shape: Shape {
                path: triangle(30.0, true),
                fill: Some(Color::WHITE.into()),
                even_odd: false,
                stroke: None,
            },
            stroke: Some(Stroke {
                cap: LineCap::Square,
                ..Stroke::new(TEAL, pt(0.5)).dashed(pt(2.0))
            }),
            // `picture::bitmap` has a test that a bitmap with these bytes has this fingerprint.
            pixels: Fingerprint::of_bytes(b"pixels").and(b"profile"),
            recolor: Some(Recolor::Tint(TEAL)),
            group: Group {
                transform: Transform::from_row(1.0, 2.0, 3.0, 4.0, 5.0, 6.0),
                clip: Some(Clip {
                    path: triangle(40.0, true),
                    even_odd: true,
                }),
                ..Group::new(vec![Item::filled(triangle(5.0, true), Color::BLACK)])
            },
            shared: Frame::new(size(pt(8.0), pt(9.0)), Vec::new()),
            node: NodeId(1),
        }
    }

    fn stroke(&mut self) -> &mut Stroke {
        self.stroke.as_mut().unwrap()
    }

    fn clip(&mut self) -> &mut Clip {
        self.group.clip.as_mut().unwrap()
    }

    fn fingerprint(mut self) -> Fingerprint {
        self.shape.stroke = self.stroke.map(Box::new);
        let mut image = Image::new(Arc::new(NoPixels), "art.png".to_owned(), self.pixels);
        if let Some(recolor) = self.recolor {
            image = image.recolored(recolor);
        }
        let items = vec![
            Item::Tagged(self.node, vec![Item::Text(self.run)]),
            Item::Link(self.node, self.size.rect()),
            Item::Shape(self.shape),
            Item::Image(Arc::new(image)),
            Item::Group(Box::new(self.group)),
            Item::Shared(Arc::new(self.shared)),
        ];
        Frame::new(self.size, items).fingerprint()
    }
}

type PartChange = fn(&mut FrameParts);

fn after(change: PartChange) -> Fingerprint {
    let mut sample = FrameParts::new();
    change(&mut sample);
    sample.fingerprint()
}

#[test]
fn each_field_that_is_seen_changes_the_fingerprint() {
    let changes: &[PartChange] = &[
        |_| {},
        |s| s.size.w = pt(1.0),
        |s| s.size.h = pt(1.0),
        |s| s.run.typeface.font = font(BOLD),
        |s| s.run.typeface.embolden = false,
        |s| s.run.typeface.slant = true,
        |s| s.run.size = pt(1.0),
        |s| s.run.paint = Color { alpha: 1, ..TEAL }.into(),
        |s| s.run.paint = Color::rgb([0, 0, 0]).into(),
        |s| s.run.paint = Color::rgb([1, 0, 0]).into(),
        |s| s.run.paint = Color::rgb([0, 1, 0]).into(),
        |s| s.run.paint = Color::rgb([0, 0, 1]).into(),
        |s| s.run.origin.x = pt(1.0),
        |s| s.run.origin.y = pt(1.0),
        |s| s.run.glyphs.clear(),
        |s| s.run.glyphs[0].id = 1,
        |s| s.run.glyphs[0].advance = 1,
        |s| s.run.glyphs[0].dx = 1,
        |s| s.run.glyphs[0].dy = 1,
        |s| s.shape.path = triangle(31.0, true),
        |s| s.shape.path = triangle(30.0, false),
        |s| s.shape.fill = None,
        |s| s.shape.fill = Some(TEAL.into()),
        |s| s.shape.even_odd = true,
        |s| s.stroke = None,
        |s| s.stroke().paint = Color::BLACK.into(),
        |s| s.stroke().width = pt(1.0),
        |s| s.stroke().cap = LineCap::Round,
        |s| s.stroke().join = LineJoin::Round,
        |s| s.stroke().miter_limit = 1.0,
        |s| s.stroke().dashes[1] = 1.0,
        |s| s.stroke().dashes.clear(),
        |s| s.stroke().dash_offset = 1.0,
        |s| s.pixels = Fingerprint::of_bytes(b"others"),
        |s| s.recolor = None,
        |s| s.recolor = Some(Recolor::Grey),
        |s| s.recolor = Some(Recolor::Tint(Color::rgb(TEAL.rgb))),
        |s| s.recolor = Some(Recolor::Tint(Color::BLACK)),
        |s| s.group.transform.sx = 9.0,
        |s| s.group.transform.ky = 9.0,
        |s| s.group.transform.kx = 9.0,
        |s| s.group.transform.sy = 9.0,
        |s| s.group.transform.tx = 9.0,
        |s| s.group.transform.ty = 9.0,
        |s| s.group.opacity = 0.5,
        |s| s.group.compositing = compositing("Normal", None),
        |s| s.group.compositing = compositing("Multiply", None),
        |s| s.group.compositing = compositing("Normal", Some(true)),
        |s| s.group.compositing = compositing("Normal", Some(false)),
        |s| s.group.clip = None,
        |s| s.clip().path = triangle(41.0, true),
        |s| s.clip().even_odd = false,
        |s| s.group.items.clear(),
        |s| s.shared.size.w = pt(1.0),
        |s| s.shared.items = s.group.items.clone(),
    ];
    let mut seen = HashMap::new();
    for (index, change) in changes.iter().enumerate() {
        if let Some(earlier) = seen.insert(after(*change), index) {
            panic!("changes {earlier} and {index} give the same fingerprint");
        }
    }
}

#[test]
fn what_is_not_seen_leaves_the_fingerprint_alone() {
    let mut sample = FrameParts::new();
    sample.run.glyphs[0].character = 'b';
    sample.run.clusters.push(Cluster {
        glyphs: 0..1,
        text: "ffi".to_owned(),
    });
    sample.node = NodeId(2);
    sample.shared.is_picture = true;
    assert_eq!(sample.fingerprint(), FrameParts::new().fingerprint());
}

/// If this fails, `--changed` would reprint cards that users already have.
#[test]
fn fingerprints_keep_their_released_values() {
    let tinted = FrameParts::new().fingerprint();
    assert_eq!(tinted.to_string(), "4740ccdd3424c157a02dd9b556bb8976");
    let grey = after(|s| s.recolor = Some(Recolor::Grey));
    assert_eq!(grey.to_string(), "16f53d9640f4b7950e27cd49fa97864c");
}

/// With an empty mask, if `is_alpha` says which kind.
fn compositing(blend: &str, is_alpha: Option<bool>) -> Option<Arc<Compositing>> {
    let mask = is_alpha.map(|is_alpha| SoftMask {
        items: Vec::new(),
        is_alpha,
    });
    let blend = crate::frame::Blend::named(blend);
    Some(Arc::new(Compositing { blend, mask }))
}
