//! The structure tree, links and metadata that PDF/UA-1 asks for.

use lopdf::{Dictionary, Object, ObjectId, Stream, dictionary, text_string};
use rustc_hash::FxHashMap;

use super::PRODUCER;
use super::content::ContentStream;
use super::objects::{numbers, page_box};
use crate::export::escape;
use crate::frame::{Document, NodeId, Page, Structure, StructureRole};

/// A heading that is drawn somewhere.
pub struct Heading<'a> {
    pub text: &'a str,
    anchor: &'a str,
    /// The page that it begins on, from 0.
    pub page: usize,
}

/// Where a leaf of the structure is drawn.
#[derive(Clone, Copy)]
struct MarkedContent {
    page: usize,
    /// Its marked-content id on that page.
    id: usize,
}

type MarkedContents = FxHashMap<NodeId, MarkedContent>;

/// The document's outline, in reading order.
pub fn headings<'a>(structure: &'a Structure, pages: &[ContentStream]) -> Vec<Heading<'a>> {
    let marks = locate(pages);
    let mut headings = Vec::new();
    for (index, node) in structure.nodes.iter().enumerate() {
        if let StructureRole::Heading { text, anchor, .. } = &node.role
            && let Some(page) = first_page(structure, NodeId(index), &marks)
        {
            headings.push(Heading { text, anchor, page });
        }
    }
    headings
}

fn locate(pages: &[ContentStream]) -> MarkedContents {
    let mut marks = MarkedContents::default();
    for (page, content) in pages.iter().enumerate() {
        for (id, leaf) in content.leaves.iter().enumerate() {
            marks.insert(*leaf, MarkedContent { page, id });
        }
    }
    marks
}

fn first_page(structure: &Structure, node: NodeId, marks: &MarkedContents) -> Option<usize> {
    if let Some(mark) = marks.get(&node) {
        return Some(mark.page);
    }
    let mut children = structure.node(node).children.iter();
    children.find_map(|child| first_page(structure, *child, marks))
}

/// Tags the file, if the document has a reading structure.
pub fn add(
    file: &mut lopdf::Document,
    document: &Document,
    pages: &[ContentStream],
    page_ids: &[ObjectId],
) -> lopdf::Result<()> {
    let Some(structure) = &document.structure else {
        return Ok(());
    };
    let mut tree = StructureTree::new(file, structure, pages, page_ids);
    for (index, content) in pages.iter().enumerate() {
        tree.tag_page(index, &document.pages[index], content)?;
    }
    tree.add_elements();
    let root = tree.add_root();

    let header = dictionary! { "Type" => "Metadata", "Subtype" => "XML" };
    let metadata = Stream::new(header, xmp(&document.title).into_bytes());
    let metadata = file.add_object(metadata);
    file.catalog_mut()?.extend(&dictionary! {
        "StructTreeRoot" => root,
        "MarkInfo" => dictionary! { "Marked" => true },
        "Metadata" => metadata,
    });
    Ok(())
}

/// A structure tree that is being written.
struct StructureTree<'a> {
    file: &'a mut lopdf::Document,
    structure: &'a Structure,
    page_ids: &'a [ObjectId],
    marks: MarkedContents,
    headings: Vec<Heading<'a>>,
    root: ObjectId,
    /// Each node's element. A leaf is only marked content, and has none.
    elements: Vec<Option<ObjectId>>,
    /// The element of each node's parent.
    parents: Vec<ObjectId>,
    /// Leads back to an element from each page's content, and then from each
    /// link. An entry's index is its key.
    parent_tree: Vec<Object>,
    /// For each link's node, references to its areas that can be clicked.
    annotations: FxHashMap<NodeId, Vec<Object>>,
}

impl<'a> StructureTree<'a> {
    /// Gives every element its id, since parents and children refer to each other.
    fn new(
        file: &'a mut lopdf::Document,
        structure: &'a Structure,
        pages: &[ContentStream],
        page_ids: &'a [ObjectId],
    ) -> Self {
        let root = file.new_object_id();
        let mut elements = Vec::new();
        let mut parents = vec![root; structure.nodes.len()];
        for node in &structure.nodes {
            if node.role == StructureRole::Content {
                elements.push(None);
                continue;
            }
            let element = file.new_object_id();
            elements.push(Some(element));
            for child in &node.children {
                parents[child.0] = element;
            }
        }

        let mut parent_tree = Vec::new();
        for page in pages {
            let owners = page.leaves.iter().map(|leaf| parents[leaf.0].into());
            parent_tree.push(Object::Array(owners.collect()));
        }
        Self {
            file,
            structure,
            page_ids,
            marks: locate(pages),
            headings: headings(structure, pages),
            root,
            elements,
            parents,
            parent_tree,
            annotations: FxHashMap::default(),
        }
    }

    /// Adds the page's links, and gives it its key in the parent tree.
    fn tag_page(
        &mut self,
        index: usize,
        page: &Page,
        content: &ContentStream,
    ) -> lopdf::Result<()> {
        let page_id = self.page_ids[index];
        let mut links = Vec::new();
        for &(node, area) in &content.links {
            if let Some(link) = self.add_link(node, page_box(area, page), page_id) {
                links.push(Object::from(link));
            }
        }
        self.file.get_dictionary_mut(page_id)?.extend(&dictionary! {
            "StructParents" => index as i64,
            "Tabs" => "S",
            "Annots" => links,
        });
        Ok(())
    }

    /// Adds an annotation for one area of a node, if that node is a link.
    fn add_link(&mut self, node: NodeId, area: Object, page: ObjectId) -> Option<ObjectId> {
        let StructureRole::Link { target } = &self.structure.node(node).role else {
            return None;
        };
        let element = self.elements[node.0]?;
        let (description, action) = match self.heading_at(target) {
            Some(heading) => (heading.text, go_to(self.page_ids[heading.page])),
            None => (target.as_str(), open_uri(target)),
        };
        let annotation = self.file.add_object(dictionary! {
            "Type" => "Annot",
            "Subtype" => "Link",
            "Rect" => area,
            "Border" => numbers([0.0; 3]),
            "Contents" => text_string(description),
            "StructParent" => self.parent_tree.len() as i64,
            "A" => action,
        });
        self.parent_tree.push(element.into());
        let reference = dictionary! {
            "Type" => "OBJR",
            "Obj" => annotation,
            "Pg" => page,
        };
        self.annotations
            .entry(node)
            .or_default()
            .push(reference.into());
        Some(annotation)
    }

    /// The heading that a target such as `#setup` leads to.
    fn heading_at(&self, target: &str) -> Option<&Heading<'a>> {
        let anchor = target.strip_prefix('#')?;
        self.headings
            .iter()
            .find(|heading| heading.anchor == anchor)
    }

    fn add_elements(&mut self) {
        for (index, node) in self.structure.nodes.iter().enumerate() {
            let Some(id) = self.elements[index] else {
                continue;
            };
            let mut kids = Vec::new();
            for child in &node.children {
                kids.extend(self.kid(*child));
            }
            if let Some(links) = self.annotations.remove(&NodeId(index)) {
                kids.extend(links);
            }
            let mut dictionary = element(&node.role);
            dictionary.set("P", self.parents[index]);
            dictionary.set("K", kids);
            self.file.set_object(id, dictionary);
        }
    }

    /// How its parent refers to a node. `None` for a leaf that is on no page.
    fn kid(&self, node: NodeId) -> Option<Object> {
        if let Some(element) = self.elements[node.0] {
            return Some(element.into());
        }
        let mark = self.marks.get(&node)?;
        Some(Object::from(dictionary! {
            "Type" => "MCR",
            "Pg" => self.page_ids[mark.page],
            "MCID" => mark.id as i64,
        }))
    }

    fn add_root(self) -> ObjectId {
        let next_key = self.parent_tree.len() as i64;
        let mut numbered = Vec::new();
        for (key, parent) in (0..next_key).zip(self.parent_tree) {
            numbered.extend([key.into(), parent]);
        }
        let top = Vec::from_iter(self.elements[Structure::ROOT.0].map(Object::from));
        let root = dictionary! {
            "Type" => "StructTreeRoot",
            "K" => top,
            "ParentTree" => dictionary! { "Nums" => numbered },
            "ParentTreeNextKey" => next_key,
        };
        self.file.set_object(self.root, root);
        self.root
    }
}

/// An element's type and attributes.
fn element(role: &StructureRole) -> Dictionary {
    let mut element = dictionary! { "S" => tag(role) };
    match role {
        StructureRole::List { ordered } => {
            let numbering = if *ordered { "Decimal" } else { "Disc" };
            let attributes = dictionary! { "O" => "List", "ListNumbering" => numbering };
            element.set("A", attributes);
        }
        StructureRole::HeaderCell => {
            let attributes = dictionary! { "O" => "Table", "Scope" => "Column" };
            element.set("A", attributes);
        }
        StructureRole::Figure { description } => element.set("Alt", text_string(description)),
        _ => {}
    }
    element
}

fn tag(role: &StructureRole) -> &'static str {
    const HEADINGS: [&str; 6] = ["H1", "H2", "H3", "H4", "H5", "H6"];
    match role {
        StructureRole::Document => "Document",
        StructureRole::Heading { level, .. } => HEADINGS[usize::from(*level).clamp(1, 6) - 1],
        StructureRole::Paragraph => "P",
        StructureRole::List { .. } => "L",
        StructureRole::ListItem => "LI",
        StructureRole::Label => "Lbl",
        StructureRole::ListBody => "LBody",
        StructureRole::Table => "Table",
        StructureRole::Row => "TR",
        StructureRole::HeaderCell => "TH",
        StructureRole::Cell => "TD",
        StructureRole::Quote => "BlockQuote",
        StructureRole::Entry => "Div",
        StructureRole::Contents => "TOC",
        StructureRole::ContentsItem => "TOCI",
        StructureRole::Figure { .. } => "Figure",
        StructureRole::Link { .. } => "Link",
        StructureRole::Content => "Span",
    }
}

fn go_to(page: ObjectId) -> Dictionary {
    dictionary! { "S" => "GoTo", "D" => vec![page.into(), "Fit".into()] }
}

/// The action that opens an address, which PDF holds only in ASCII.
fn open_uri(uri: &str) -> Dictionary {
    let mut ascii = String::new();
    for byte in uri.bytes() {
        if byte.is_ascii_graphic() {
            ascii.push(char::from(byte));
        } else {
            ascii += &format!("%{byte:02X}");
        }
    }
    dictionary! { "S" => "URI", "URI" => Object::string_literal(ascii) }
}

fn xmp(title: &str) -> String {
    format!(
        r#"<?xpacket begin="{mark}" id="W5M0MpCehiHzreSzNTczkc9d"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description rdf:about="" xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:pdf="http://ns.adobe.com/pdf/1.3/" xmlns:pdfuaid="http://www.aiim.org/pdfua/ns/id/">
<dc:title><rdf:Alt><rdf:li xml:lang="x-default">{title}</rdf:li></rdf:Alt></dc:title>
<pdf:Producer>{PRODUCER}</pdf:Producer>
<pdfuaid:part>1</pdfuaid:part>
</rdf:Description></rdf:RDF></x:xmpmeta>
<?xpacket end="r"?>"#,
        mark = '\u{feff}',
        title = escape(title),
    )
}
