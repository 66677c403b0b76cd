//! A tagged PDF's own account of its reading order, headings and tables.

use std::sync::Arc;

use hayro::hayro_syntax::object::{Array, Dict, Name, Object, ObjectIdentifier};
use rustc_hash::{FxHashMap, FxHashSet};

use super::text_string;
use crate::convert::draft::is_file_name;

/// Elements that stand within a paragraph.
const INLINE: [&str; 11] = [
    "Span",
    "Link",
    "Em",
    "Strong",
    "Code",
    "Quote",
    "Reference",
    "Lbl",
    "NonStruct",
    "Figure",
    "Formula",
];

/// What the tags say of one piece of marked content.
#[derive(Clone, Default)]
pub struct ContentTag {
    /// Its place in the reading order.
    pub order: usize,
    /// These number the elements that it is in.
    pub paragraph: usize,
    pub row: Option<usize>,
    pub cell: Option<usize>,
    pub is_heading: bool,
    pub is_header_cell: bool,
    /// The description of the figure that it is part of.
    pub description: Option<Arc<str>>,
}

/// By page, and then by the number of the marked content.
pub type PageTags = FxHashMap<i32, ContentTag>;

/// Reads the structure tree, if the catalogue has one.
pub fn read(catalogue: &Dict) -> FxHashMap<ObjectIdentifier, PageTags> {
    let root = catalogue.get::<Dict>("StructTreeRoot").unwrap_or_default();
    let roles = root.get::<Dict>("RoleMap").unwrap_or_default();
    let mut pages = FxHashMap::<_, PageTags>::default();
    let mut visited = FxHashSet::default();
    let mut pending = vec![(Object::Dict(root), None, ContentTag::default())];
    let mut order = 0;
    while let Some((object, mut page, mut tag)) = pending.pop() {
        order += 1;
        tag.order = order;
        let mut content = object.clone().into_i32();
        if let Object::Dict(element) = object
            // A damaged tree may lead back into itself.
            && visited.insert((element.obj_id(), element.data().as_ptr()))
        {
            page = element.get_ref("Pg").map(ObjectIdentifier::from).or(page);
            content = element.get("MCID").filter(|_| !element.contains_key("Stm"));
            if let Some(role) = element.get::<Name>("S") {
                tag.enter(roles.get(role.clone()).unwrap_or(role).as_str(), &element);
            }
            let children = match element.get::<Array>("K") {
                Some(children) => Vec::from_iter(children.iter::<Object>()),
                None => Vec::from_iter(element.get::<Object>("K")),
            };
            pending.extend(children.into_iter().rev().map(|it| (it, page, tag.clone())));
        }
        if let Some((page, content)) = page.zip(content) {
            pages.entry(page).or_default().insert(content, tag);
        }
    }
    pages
}

impl ContentTag {
    fn enter(&mut self, role: &str, element: &Dict) {
        match role {
            "TR" => self.row = Some(self.order),
            "TH" | "TD" => {
                self.cell = Some(self.order);
                self.is_header_cell = role == "TH";
            }
            "Title" | "H" | "H1" | "H2" | "H3" | "H4" | "H5" | "H6" => self.is_heading = true,
            "Figure" => {
                self.description = text_string(element, "Alt")
                    .filter(|it| !is_file_name(it))
                    .map(Arc::from);
            }
            _ => {}
        }
        if !INLINE.contains(&role) {
            self.paragraph = self.order;
        }
    }
}
