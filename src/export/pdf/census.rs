//! Finds what a document uses: glyphs, images, gradients, and frames drawn more than once.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::fonts::UsedFont;
use crate::base::color::{Paint, Ramp};
use crate::base::geom::Rect;
use crate::frame::{Document, Fingerprint, Frame, GlyphRun, Group, Image, Item, Shape, SoftMask};
use crate::picture::visible::{UsedImage, used_images};

/// Items that are stored once and drawn by name.
pub enum PdfForm<'a> {
    /// A frame that is drawn more than once.
    Shared(&'a Frame),
    /// The items of a translucent group, which PDF can fade as a whole only if they are a form.
    Layer(&'a [Item]),
    /// The items of a soft mask.
    Mask(&'a [Item]),
}

impl PdfForm<'_> {
    /// What it draws.
    pub fn items(&self) -> &[Item] {
        match self {
            Self::Shared(frame) => &frame.items,
            Self::Layer(items) | Self::Mask(items) => items,
        }
    }
}

/// What a document uses. Each list is in order of first use, which keeps the
/// output the same from run to run.
#[derive(Default)]
pub struct Census<'a> {
    pub fonts: Vec<UsedFont>,
    pub images: Vec<UsedImage>,
    /// For each image once it is encoded: the part of its unit square that is stored.
    pub stored_areas: Vec<Rect>,
    pub forms: Vec<PdfForm<'a>>,
    pub ramps: Vec<Ramp>,
    ramp_index: FxHashMap<Fingerprint, usize>,
    layer_index: FxHashMap<Fingerprint, usize>,
    mask_index: FxHashMap<Fingerprint, usize>,
    image_index: FxHashMap<Fingerprint, usize>,
    /// Each shared frame, with its index in `forms` if it is drawn more than once.
    frames: FxHashMap<Fingerprint, Option<usize>>,
}

impl<'a> Census<'a> {
    /// Walks every page.
    pub fn of(document: &'a Document) -> Self {
        let mut census = Self::default();
        let frames = || document.pages.iter().map(|page| &page.frame);
        let note_items = || frames().for_each(|frame| census.items(&frame.items));
        (_, census.images) = rayon::join(note_items, || used_images(frames()));
        for (index, used) in census.images.iter().enumerate() {
            census.image_index.insert(used.image.fingerprint, index);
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
        self.frames[&frame.fingerprint()]
    }

    /// The index in `forms` of a translucent group of this document.
    pub fn layer(&self, group: &Group) -> usize {
        self.layer_index[&Fingerprint::of_items(&group.items)]
    }

    /// The index in `forms` of a soft mask of this document.
    pub fn mask(&self, mask: &SoftMask) -> usize {
        self.mask_index[&Fingerprint::of_items(&mask.items)]
    }

    /// The index in `ramps` of a ramp of this document.
    pub fn ramp(&self, ramp: &Ramp) -> usize {
        self.ramp_index[&Fingerprint::of_ramp(ramp)]
    }

    fn items(&mut self, items: &'a [Item]) {
        for item in items {
            match item {
                Item::Text(run) => self.note_run(run),
                Item::Shape(shape) => self.note_shape(shape),
                Item::Group(group) if group.is_layer() => {
                    self.note_layer(&group.items);
                    if let Some(mask) = group.mask() {
                        self.note_mask(&mask.items);
                    }
                }
                Item::Group(group) => self.items(&group.items),
                Item::Tagged(_, items) => self.items(items),
                Item::Shared(frame) => self.shared(frame),
                Item::Image(_) | Item::Link(..) => {}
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

    fn note_layer(&mut self, items: &'a [Item]) {
        if let Entry::Vacant(entry) = self.layer_index.entry(Fingerprint::of_items(items)) {
            entry.insert(self.forms.len());
            self.forms.push(PdfForm::Layer(items));
            self.items(items);
        }
    }

    fn note_mask(&mut self, items: &'a [Item]) {
        if let Entry::Vacant(entry) = self.mask_index.entry(Fingerprint::of_items(items)) {
            entry.insert(self.forms.len());
            self.forms.push(PdfForm::Mask(items));
            self.items(items);
        }
    }

    fn note_run(&mut self, run: &GlyphRun) {
        self.note_paint(&run.paint);
        let font = &run.typeface.font;
        let index = self.font(font.fingerprint()).unwrap_or(self.fonts.len());
        if index == self.fonts.len() {
            self.fonts.push(UsedFont::new(font.clone()));
        }
        self.fonts[index].note(run);
    }

    /// A frame becomes a form when it is met for the second time.
    fn shared(&mut self, frame: &'a Frame) {
        let Some(form) = self.frames.get_mut(&frame.fingerprint()) else {
            self.frames.insert(frame.fingerprint(), None);
            return self.items(&frame.items);
        };
        if form.is_none() {
            *form = Some(self.forms.len());
            self.forms.push(PdfForm::Shared(frame));
        }
    }
}
