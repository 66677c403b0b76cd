//! One pass over a document that finds what it uses: glyphs, images, gradients, and frames
//! drawn more than once.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::fonts::UsedFont;
use crate::color::{Paint, Ramp};
use crate::frame::{Document, Fingerprint, Frame, Group, Image, Item, Run, Shape};
use crate::geom::{Size, Transform, pt, size, unit_lengths};

/// An image, however many times it is drawn.
pub struct UsedImage {
    pub image: Arc<Image>,
    /// The largest that it is printed.
    pub size: Size,
}

/// Items that are stored once and drawn by name.
pub enum Form {
    /// A frame that is drawn more than once.
    Shared(Arc<Frame>),
    /// The items of a translucent group, which PDF can lay on as one only in this way.
    Layer(Vec<Item>),
}

impl Form {
    /// What it draws.
    pub fn items(&self) -> &[Item] {
        match self {
            Self::Shared(frame) => &frame.items,
            Self::Layer(items) => items,
        }
    }
}

/// What a document uses. Each list is in order of first use, which keeps the
/// output the same from run to run.
#[derive(Default)]
pub struct Census {
    pub fonts: Vec<UsedFont>,
    pub images: Vec<UsedImage>,
    pub forms: Vec<Form>,
    pub ramps: Vec<Ramp>,
    ramp_index: FxHashMap<Fingerprint, usize>,
    layer_index: FxHashMap<Fingerprint, usize>,
    image_index: FxHashMap<Fingerprint, usize>,
    frames: FxHashMap<Fingerprint, Seen>,
}

struct Seen {
    form: Option<usize>,
    largest_scale: f32,
}

impl Census {
    /// Walks every page.
    pub fn of(document: &Document) -> Self {
        let mut census = Self::default();
        for page in &document.pages {
            census.items(&page.frame.items, Transform::identity(), true);
        }
        for font in &mut census.fonts {
            font.number_glyphs();
        }
        census
    }

    /// The font's index in `fonts`, if any text is set in it.
    pub fn font(&self, fingerprint: Fingerprint) -> Option<usize> {
        self.fonts
            .iter()
            .position(|used| used.font.fingerprint() == fingerprint)
    }

    /// The index in `images` of an image of this document.
    pub fn image(&self, image: &Image) -> usize {
        self.image_index[&image.fingerprint]
    }

    /// The index in `forms` of a shared frame of this document, or `None` if it
    /// is drawn only once.
    pub fn form(&self, frame: &Frame) -> Option<usize> {
        self.frames[&frame.fingerprint()].form
    }

    /// The index in `forms` of a translucent group of this document.
    pub fn layer(&self, group: &Group) -> usize {
        self.layer_index[&Fingerprint::of_items(&group.items)]
    }

    /// The index in `ramps` of a ramp of this document.
    pub fn ramp(&self, ramp: &Ramp) -> usize {
        self.ramp_index[&Fingerprint::of_ramp(ramp)]
    }

    /// A frame is visited again, with `first_visit` off, only to find a larger use of its images.
    fn items(&mut self, items: &[Item], transform: Transform, first_visit: bool) {
        for item in items {
            match item {
                Item::Text(run) if first_visit => self.note_run(run),
                Item::Image(image) => self.note_image(image, transform),
                Item::Shape(shape) if first_visit => self.note_shape(shape),
                Item::Group(group) => {
                    if first_visit && group.opacity < 1.0 {
                        self.note_layer(&group.items);
                    }
                    let inner = transform.pre_concat(group.transform);
                    self.items(&group.items, inner, first_visit);
                }
                Item::Tagged(_, items) => self.items(items, transform, first_visit),
                Item::Shared(frame) => self.shared(frame, transform, first_visit),
                Item::Text(_) | Item::Shape(_) | Item::Link(..) => {}
            }
        }
    }

    fn note_shape(&mut self, shape: &Shape) {
        for paint in shape.paints() {
            self.note_paint(paint);
        }
    }

    fn note_paint(&mut self, paint: &Paint) {
        if let Paint::Gradient(gradient) = paint
            && let Entry::Vacant(entry) =
                self.ramp_index.entry(Fingerprint::of_ramp(&gradient.ramp))
        {
            entry.insert(self.ramps.len());
            self.ramps.push(gradient.ramp.clone());
        }
    }

    fn note_layer(&mut self, items: &[Item]) {
        if let Entry::Vacant(entry) = self.layer_index.entry(Fingerprint::of_items(items)) {
            entry.insert(self.forms.len());
            self.forms.push(Form::Layer(items.to_vec()));
        }
    }

    fn note_run(&mut self, run: &Run) {
        self.note_paint(&run.paint);
        let font = &run.typeface.font;
        let index = self.font(font.fingerprint()).unwrap_or(self.fonts.len());
        if index == self.fonts.len() {
            self.fonts.push(UsedFont::new(font.clone()));
        }
        self.fonts[index].note(run);
    }

    fn note_image(&mut self, image: &Arc<Image>, transform: Transform) {
        let next = self.images.len();
        let index = *self.image_index.entry(image.fingerprint).or_insert(next);
        if index == next {
            self.images.push(UsedImage {
                image: image.clone(),
                size: Size::default(),
            });
        }
        let [w, h] = unit_lengths(transform).map(pt);
        let largest = &mut self.images[index].size;
        *largest = size(largest.w.max(w), largest.h.max(h));
    }

    /// A frame becomes a form when it is met for the second time.
    fn shared(&mut self, frame: &Arc<Frame>, transform: Transform, first_visit: bool) {
        let scale = unit_lengths(transform)[0];
        let Some(seen) = self.frames.get_mut(&frame.fingerprint()) else {
            let seen = Seen {
                form: None,
                largest_scale: scale,
            };
            self.frames.insert(frame.fingerprint(), seen);
            return self.items(&frame.items, transform, true);
        };
        if first_visit && seen.form.is_none() {
            seen.form = Some(self.forms.len());
            self.forms.push(Form::Shared(frame.clone()));
        }
        if scale > seen.largest_scale * 1.001 {
            seen.largest_scale = scale;
            self.items(&frame.items, transform, false);
        }
    }
}
