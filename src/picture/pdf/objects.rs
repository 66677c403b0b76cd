//! Looks through a page and its forms for what hayro passes over, or does not tell of.

use std::collections::BTreeSet;

use hayro::hayro_interpret::CacheKey;
use hayro::hayro_syntax::content::TypedIter;
use hayro::hayro_syntax::content::ops::TypedInstruction;
use hayro::hayro_syntax::object::{Dict, Name, Stream};
use hayro::hayro_syntax::page::{Page, Resources};
use rustc_hash::{FxHashMap, FxHashSet};

use super::remarks::PdfRemark;
use crate::base::limits;

/// What is known of the pictures, forms and masks that a page draws.
#[derive(Default)]
pub struct DrawnObjects {
    pub remarks: BTreeSet<PdfRemark>,
    /// Whether some group keeps the blends within it from what is under it.
    pub has_isolated_blend: bool,
    /// Whether some group does not.
    pub has_open_blend: bool,
    /// Whether each form holds something that blends with what is under the form.
    forms: FxHashMap<u128, bool>,
}

impl DrawnObjects {
    /// Reads each form once.
    pub fn of(page: &Page) -> Self {
        let mut objects = Self::default();
        objects.content(page.typed_operations(), page.resources(), 0);
        objects
    }

    /// Gives whether any of it blends.
    fn content(&mut self, mut operations: TypedIter, resources: &Resources, depth: usize) -> bool {
        let (mut objects, mut states) = (FxHashSet::default(), FxHashSet::default());
        let mut blends = false;
        while let Some(operation) = operations.next() {
            match operation {
                TypedInstruction::XObject(name) if objects.insert(name.0.to_vec()) => {
                    let object = resources.get_x_object(name.0);
                    let found = object.and_then(|it| self.object(&it, resources, depth));
                    blends |= found == Some(true);
                    if found.is_none() {
                        self.remarks.insert(PdfRemark::LostPicture);
                    }
                }
                TypedInstruction::SetGraphicsState(name) if states.insert(name.0.to_vec()) => {
                    let state = resources.get_ext_g_state(name.0).unwrap_or_default();
                    blends |= state.contains_key("BM") && !has_name(&state, "BM", "Normal");
                    if state
                        .get::<Dict>("SMask")
                        .is_some_and(|it| !is_usable_mask(&it))
                    {
                        self.remarks.insert(PdfRemark::LostMask);
                    }
                }
                _ => {}
            }
        }
        blends
    }

    /// Gives whether any of it blends with what is under it, or `None` if it is broken.
    fn object(&mut self, object: &Stream, outer: &Resources, depth: usize) -> Option<bool> {
        let keys = object.dict();
        if !has_name(keys, "Subtype", "Form") {
            let is_stated = |side: &&str| keys.get::<u32>(side) > Some(0);
            return ["Width", "Height"].iter().all(is_stated).then_some(false);
        }
        if let Some(known) = self.forms.get(&object.cache_key()) {
            return Some(*known);
        }
        if depth > limits::PDF_NESTING || !keys.contains_key("BBox") {
            return None;
        }
        // A form may draw itself.
        self.forms.insert(object.cache_key(), false);
        let content = object.decoded_data().ok()?;
        let own = keys.get("Resources").map(Resources::new);
        let resources = own.as_ref().unwrap_or(outer);
        let mut blends = self.content(TypedIter::new(&content), resources, depth + 1);
        if let Some(group) = keys.get::<Dict>("Group") {
            let is_isolated = group.get::<bool>("I") == Some(true);
            self.has_isolated_blend |= blends && is_isolated;
            blends &= !is_isolated;
            self.has_open_blend |= blends;
            if group.get::<bool>("K") == Some(true) {
                self.remarks.insert(PdfRemark::UnusualGroup);
            }
        }
        self.forms.insert(object.cache_key(), blends);
        Some(blends)
    }
}

fn has_name(keys: &Dict, key: &str, name: &str) -> bool {
    keys.get::<Name>(key).is_some_and(|it| it.as_str() == name)
}

/// hayro draws with no mask at all where this is false.
fn is_usable_mask(mask: &Dict) -> bool {
    mask.get::<Stream>("G").is_some_and(|form| {
        let group = form.dict().get::<Dict>("Group").unwrap_or_default();
        form.dict().contains_key("BBox")
            && (has_name(mask, "S", "Alpha") || group.contains_key("CS"))
    })
}
