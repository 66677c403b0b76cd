//! Writes a frame's items as a content stream.

mod shape;
mod text;

use std::fmt;
use std::io::Write;

use super::census::Census;
use super::objects::deflate;
use super::resource::Resource;
use crate::base::geom::{Rect, Transform, matrix};
use crate::export::number;
use crate::frame::{Blend, Frame, Group, Image, Item, NodeId};
use crate::picture::visible::Cutout;
use shape::LineStyle;

/// A finished stream, and what the rest of the file must know of it.
pub struct ContentStream {
    pub deflated: Vec<u8>,
    /// Sorted, with none twice.
    pub resources: Vec<Resource>,
    /// The leaves of the structure that are drawn here. A leaf's index is its
    /// marked-content id.
    pub leaves: Vec<NodeId>,
    /// Each link's node, and its area on the page.
    pub links: Vec<(NodeId, Rect)>,
}

impl ContentStream {
    /// A page of a document that has no reading structure.
    pub fn page(frame: &Frame, census: &Census) -> Self {
        let mut writer = ContentWriter::new(census);
        writer.flip(frame.size.h.pt());
        writer.items(&frame.items);
        writer.finish()
    }

    /// A page on which each item is marked, as a leaf of the structure or else
    /// as decoration.
    pub fn tagged_page(frame: &Frame, census: &Census) -> Self {
        let mut writer = ContentWriter::new(census);
        writer.flip(frame.size.h.pt());
        let mut leaves = Vec::new();
        let mut links = Vec::new();
        for item in &frame.items {
            match item {
                Item::Link(node, area) => links.push((*node, *area)),
                Item::Tagged(leaf, items) => {
                    writer.text(format_args!("/Span<</MCID {}>>BDC\n", leaves.len()));
                    writer.items(items);
                    writer.op([], "EMC");
                    leaves.push(*leaf);
                }
                decoration => {
                    writer.op([], "/Artifact BMC");
                    writer.item(decoration);
                    writer.op([], "EMC");
                }
            }
        }
        Self {
            leaves,
            links,
            ..writer.finish()
        }
    }

    /// Items that are stored once, and drawn by name under a page's transform.
    pub fn form(items: &[Item], census: &Census) -> Self {
        let mut writer = ContentWriter::new(census);
        writer.items(items);
        writer.finish()
    }
}

/// What is known to be set, so that it is not set again. A form knows nothing
/// at its start.
#[derive(Clone, Copy, Default)]
struct GraphicsState {
    fill: Option<[u8; 3]>,
    stroke: Option<[u8; 3]>,
    width: Option<f32>,
    line_style: Option<LineStyle>,
    is_undashed: bool,
    /// The font's index in the census, and the type size.
    font: Option<(usize, f32)>,
}

/// Notes a setting's new value, and says whether it has to be written.
fn changes<T: Copy + PartialEq>(known: &mut Option<T>, value: T) -> bool {
    known.replace(value) != Some(value)
}

struct ContentWriter<'a> {
    census: &'a Census<'a>,
    out: Vec<u8>,
    state: GraphicsState,
    resources: Vec<Resource>,
}

impl<'a> ContentWriter<'a> {
    fn new(census: &'a Census) -> Self {
        Self {
            census,
            out: Vec::with_capacity(16 << 10),
            state: GraphicsState::default(),
            resources: Vec::new(),
        }
    }

    fn finish(mut self) -> ContentStream {
        self.resources.sort_unstable();
        self.resources.dedup();
        ContentStream {
            deflated: deflate(&self.out),
            resources: self.resources,
            leaves: Vec::new(),
            links: Vec::new(),
        }
    }

    fn items(&mut self, items: &[Item]) {
        for item in items {
            self.item(item);
        }
    }

    fn item(&mut self, item: &Item) {
        match item {
            Item::Text(run) => self.run(run),
            Item::Shape(shape) => self.shape(shape),
            Item::Image(image) => self.saved(|writer| writer.image(image)),
            Item::Group(group) => self.saved(|writer| writer.group(group)),
            Item::Shared(frame) => match self.census.form(frame) {
                Some(index) => self.draw(Resource::Form(index)),
                None => self.items(&frame.items),
            },
            Item::Tagged(_, items) => self.items(items),
            Item::Link(..) => {}
        }
    }

    fn image(&mut self, image: &Image) {
        let index = self.census.image(image);
        self.transform(self.census.stored_areas[index].mapping(Cutout::WHOLE));
        self.flip(1.0);
        self.draw(Resource::Image(index));
    }

    fn group(&mut self, group: &Group) {
        self.transform(group.transform);
        if let Some(clip) = &group.clip {
            self.clip(&clip.path, clip.even_odd);
        }
        if !group.is_layer() {
            return self.items(&group.items);
        }
        if let Some(mask) = group.mask() {
            let (form, is_alpha) = (self.census.mask(mask), mask.is_alpha);
            self.name(Resource::FormMask { form, is_alpha });
            self.op([], "gs");
        }
        if group.blend() != Blend::NORMAL {
            self.name(Resource::Blend(group.blend()));
            self.op([], "gs");
        }
        let alpha = (group.opacity * 255.0).round() as u8;
        let layer = Resource::Form(self.census.layer(group));
        self.with_alpha(alpha, alpha, |writer| writer.draw(layer));
    }

    fn draw(&mut self, object: Resource) {
        self.name(object);
        self.op([], "Do");
    }

    /// Frames run down the page and PDF runs up it.
    fn flip(&mut self, height: f32) {
        self.transform(Transform::from_row(1.0, 0.0, 0.0, -1.0, 0.0, height));
    }

    fn transform(&mut self, transform: Transform) {
        if !transform.is_identity() {
            self.op(matrix(transform), "cm");
        }
    }

    /// Undoes afterwards whatever `inside` sets.
    fn saved(&mut self, inside: impl FnOnce(&mut Self)) {
        let state = self.state;
        self.op([], "q");
        inside(self);
        self.op([], "Q");
        self.state = state;
    }

    fn with_alpha(&mut self, fill: u8, stroke: u8, inside: impl FnOnce(&mut Self)) {
        if fill == 255 && stroke == 255 {
            return inside(self);
        }
        self.saved(|writer| {
            writer.name(Resource::Alpha { fill, stroke });
            writer.op([], "gs");
            inside(writer);
        });
    }

    /// Writes a resource's name as an operand, and notes that it is used.
    fn name(&mut self, resource: Resource) {
        self.resources.push(resource);
        self.text(format_args!("/{resource} "));
    }

    fn op(&mut self, operands: impl IntoIterator<Item = f32>, operator: &str) {
        number::push_all(&mut self.out, operands);
        self.out.extend_from_slice(operator.as_bytes());
        self.out.push(b'\n');
    }

    fn text(&mut self, text: fmt::Arguments) {
        // Writing to a vector cannot fail.
        let _ = self.out.write_fmt(text);
    }
}
