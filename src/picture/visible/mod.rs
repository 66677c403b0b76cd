//! Finds which part of each image is visible, so that no output stores the rest.
//!
//! Hidden pixels are removed at export and not in layout: only a finished document knows its bleed
//! and every use of a photo, and in this way cards keep their fingerprints.

mod cutout;
mod view;

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use cutout::{Cutout, cropped, union};
use view::ImageView;

use crate::base::geom::{Length, Size, pt, size, unit_lengths};
use crate::frame::{Clip, Fingerprint, Frame, Image, Item, rect_path};
use view::VisibleRegion;

/// An image, however many times it is drawn.
pub struct UsedImage {
    pub image: Arc<Image>,
    /// The largest that the whole of it is drawn.
    pub size: Size,
    pub visible: VisiblePart,
}

/// All that shows of an image, in any of the places where it is drawn.
#[derive(Default)]
pub struct VisiblePart {
    regions: BTreeMap<Fingerprint, VisibleRegion>,
    /// Whether the user gave it a `crop`, so that even a sliver may be private.
    pub is_cropped: bool,
    /// Its [`Image::bleed`].
    bleed: f32,
}

impl VisiblePart {
    /// Adds what shows in one place.
    fn add(&mut self, view: ImageView) {
        if let Some(region) = view.region {
            self.regions.insert(region.fingerprint(), region);
        }
    }
}

/// The images on these pages, in order of first use.
pub fn used_images<'a>(pages: impl IntoIterator<Item = &'a Frame>) -> Vec<UsedImage> {
    let mut finder = ViewFinder::default();
    let mut images = Vec::new();
    let mut indices = FxHashMap::default();
    for page in pages {
        let mut views = Vec::new();
        finder.find(&page.items, &mut views);
        let edge = Clip {
            path: rect_path(page.size.rect(), Length::ZERO),
            even_odd: false,
        };
        for (image, mut view) in views {
            let index = *indices.entry(image.fingerprint).or_insert(images.len());
            if index == images.len() {
                images.push(UsedImage {
                    image: image.clone(),
                    size: Size::default(),
                    visible: VisiblePart::default(),
                });
            }
            let used = &mut images[index];
            let [w, h] = unit_lengths(view.place).map(pt);
            used.size = size(used.size.w.max(w), used.size.h.max(h));
            view.clip(&edge);
            used.visible.add(view);
            used.visible.is_cropped |= image.is_cropped;
            used.visible.bleed = used.visible.bleed.max(image.bleed);
        }
    }
    images
}

type ImageViews<'a> = Vec<(&'a Arc<Image>, ImageView)>;

/// Walks each shared frame once, and keeps its views in the frame's own coordinates.
#[derive(Default)]
struct ViewFinder<'a>(FxHashMap<Fingerprint, ImageViews<'a>>);

impl<'a> ViewFinder<'a> {
    fn find(&mut self, items: &'a [Item], views: &mut ImageViews<'a>) {
        for item in items {
            let start = views.len();
            match item {
                Item::Image(image) => views.push((image, ImageView::whole())),
                Item::Group(group) => {
                    self.find(&group.items, views);
                    if let Some(mask) = group.mask() {
                        self.find(&mask.items, views);
                    }
                    for (_, view) in &mut views[start..] {
                        view.leave_group(group.clip.as_ref(), group.opacity, group.transform);
                    }
                }
                Item::Shared(frame) => match self.0.get(&frame.fingerprint()) {
                    Some(known) => views.extend_from_slice(known),
                    None => {
                        self.find(&frame.items, views);
                        self.0.insert(frame.fingerprint(), views[start..].to_vec());
                    }
                },
                Item::Tagged(_, items) => self.find(items, views),
                Item::Text(_) | Item::Shape(_) | Item::Link(..) => {}
            }
        }
    }
}
