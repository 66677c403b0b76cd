//! Layers that print otherwise than they show. hayro draws those that show.

use hayro::hayro_syntax::object::{Array, Dict, Name, ObjectIdentifier, Stream};
use hayro::hayro_syntax::page::Resources;
use hayro::hayro_syntax::xref::XRef;
use rustc_hash::{FxHashMap, FxHashSet};

/// Follows a page's marked content, to leave out what is only for the screen.
#[derive(Default)]
pub struct PrintedLayers {
    /// Whether each such layer prints.
    unlike: FxHashMap<ObjectIdentifier, bool>,
    /// For each sequence that has not ended: whether it is hidden.
    open: Vec<bool>,
    has_lost_layer: bool,
}

impl PrintedLayers {
    /// Reads the file's list of layers.
    pub fn of(xref: &XRef) -> Self {
        let catalogue = xref.get::<Dict>(xref.root_id()).unwrap_or_default();
        let all = catalogue.get::<Dict>("OCProperties").unwrap_or_default();
        let usual = all.get::<Dict>("D").unwrap_or_default();
        let starts_off = usual
            .get::<Name>("BaseState")
            .is_some_and(|it| it.as_str() == "OFF");
        let (on, off) = (listed(&usual, "ON"), listed(&usual, "OFF"));
        let mut layers = Self::default();
        for id in listed(&all, "OCGs") {
            let shows = !off.contains(&id) && (!starts_off || on.contains(&id));
            if xref.get(id).and_then(print_state) == Some(!shows) {
                layers.unlike.insert(id, !shows);
            }
        }
        layers
    }

    /// Starts a sequence of marked content.
    pub fn begin(&mut self, properties: Option<&Dict>) {
        let prints = properties.and_then(|layer| self.prints(layer));
        self.has_lost_layer |= prints == Some(true);
        self.open.push(self.is_hidden() || prints == Some(false));
    }

    /// Ends the last sequence.
    pub fn end(&mut self) {
        self.open.pop();
    }

    /// Ends the sequences that a page has left open.
    pub fn end_all(&mut self) {
        self.open.clear();
    }

    /// Whether what is being drawn is only for the screen.
    pub fn is_hidden(&self) -> bool {
        self.open.last() == Some(&true)
    }

    /// Whether the page has something that could not be drawn or left out as its layer asks.
    pub fn differ_in_print(&self, resources: &Resources) -> bool {
        let objects = &resources.x_objects;
        let is_unlike = |key| {
            let layer = objects
                .get::<Stream>(key)
                .and_then(|it| it.dict().get::<Dict>("OC"));
            layer.is_some_and(|layer| self.prints(&layer).is_some())
        };
        self.has_lost_layer || (!self.unlike.is_empty() && objects.keys().any(is_unlike))
    }

    /// For a layer, or a set of them, that prints otherwise than it shows: whether it prints.
    fn prints(&self, layer: &Dict) -> Option<bool> {
        if self.unlike.is_empty() {
            return None;
        }
        let member = layer.get_ref("OCGs").map(ObjectIdentifier::from);
        let mut ids = listed(layer, "OCGs")
            .into_iter()
            .chain(member)
            .chain(layer.obj_id());
        ids.find_map(|id| self.unlike.get(&id).copied())
    }
}

fn listed(dictionary: &Dict, key: &str) -> FxHashSet<ObjectIdentifier> {
    let list = dictionary.get::<Array>(key);
    let entries = list.iter().flat_map(Array::raw_iter);
    entries
        .filter_map(|it| Some(it.as_obj_ref()?.into()))
        .collect()
}

fn print_state(layer: Dict) -> Option<bool> {
    let print = layer.get::<Dict>("Usage")?.get::<Dict>("Print")?;
    Some(print.get::<Name>("PrintState")?.as_str() == "ON")
}
