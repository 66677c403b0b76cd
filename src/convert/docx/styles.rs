//! Word's styles, and how they and a run's own properties make text look.

use resvg::usvg::roxmltree::Node;
use rustc_hash::FxHashMap;

use super::xml::WordXml;
use crate::base::limits;
use crate::markup::{InlineStyle, ScriptPosition};

/// A document's styles.
pub struct WordStyles<'a> {
    by_id: FxHashMap<&'a str, Node<'a, 'a>>,
    /// The id of the style of a paragraph that names none.
    usual: Option<&'a str>,
    defaults: Option<Node<'a, 'a>>,
}

/// The properties that apply to a paragraph or a run, from the strongest to the weakest.
#[derive(Clone, Default)]
pub struct WordProperties<'a>(Vec<Node<'a, 'a>>);

impl<'a> WordStyles<'a> {
    pub fn new(root: Node<'a, 'a>) -> Self {
        let is_usual = |style: &Node<'a, 'a>| {
            style.get("type") == Some("paragraph")
                && matches!(style.get("default"), Some("1" | "true"))
        };
        Self {
            by_id: root
                .children()
                .filter_map(|it| Some((it.get("styleId")?, it)))
                .collect(),
            usual: root
                .children()
                .find(is_usual)
                .and_then(|it| it.get("styleId")),
            defaults: root.child("docDefaults"),
        }
    }

    /// The style with this id, and those that it is based on.
    pub fn chain(&self, id: Option<&str>) -> impl Iterator<Item = Node<'a, 'a>> {
        let find = |id: Option<&str>| self.by_id.get(id?).copied();
        std::iter::successors(find(id), move |it| find(it.value("basedOn"))).take(limits::NESTING)
    }

    fn of_paragraph(&self, paragraph: Node<'a, 'a>) -> impl Iterator<Item = Node<'a, 'a>> {
        let own = paragraph.child("pPr").and_then(|it| it.value("pStyle"));
        self.chain(own.or(self.usual))
    }

    /// The name of a paragraph's style, in lower case. Word's own are in English in any language.
    pub fn name(&self, paragraph: Node<'a, 'a>) -> String {
        let name = self
            .of_paragraph(paragraph)
            .next()
            .and_then(|it| it.value("name"));
        let id = paragraph.child("pPr").and_then(|it| it.value("pStyle"));
        name.or(id).unwrap_or_default().to_lowercase()
    }

    pub fn paragraph(&self, paragraph: Node<'a, 'a>) -> WordProperties<'a> {
        let owners = [paragraph].into_iter().chain(self.of_paragraph(paragraph));
        WordProperties(owners.filter_map(|it| it.child("pPr")).collect())
    }

    pub fn run(&self, run: Node<'a, 'a>) -> WordProperties<'a> {
        let mut owners = vec![run];
        owners.extend(self.chain(run.child("rPr").and_then(|it| it.value("rStyle"))));
        if let Some(paragraph) = run.ancestors().find(|it| it.name() == "p") {
            owners.extend(self.of_paragraph(paragraph));
        }
        owners.extend(self.defaults.and_then(|it| it.child("rPrDefault")));
        WordProperties(owners.iter().filter_map(|it| it.child("rPr")).collect())
    }
}

impl<'a> WordProperties<'a> {
    /// The strongest value that `read` finds in a property of this name.
    pub fn find<T>(&self, name: &str, read: impl Fn(Node<'a, 'a>) -> Option<T>) -> Option<T> {
        self.0.iter().find_map(|it| read(it.child(name)?))
    }

    pub fn is_on(&self, name: &str) -> bool {
        self.0.iter().find_map(|it| it.switch(name)) == Some(true)
    }

    /// Adds a list level's properties, which only the paragraph's own override.
    pub fn add_level(&mut self, level: Node<'a, 'a>, paragraph: Node<'a, 'a>) {
        let at = usize::from(paragraph.child("pPr").is_some());
        self.0.splice(at..at, level.child("pPr"));
    }

    /// Where a paragraph's first line starts and where the others do, in twentieths of a point.
    pub fn indents(&self) -> Option<(f32, f32)> {
        let left = self.find("ind", |it| it.number("left").or(it.number("start")));
        let first = self.find("ind", |it| {
            (it.number("hanging").map(i32::saturating_neg)).or(it.number("firstLine"))
        });
        left.or(first)?;
        let [left, first] = [left, first].map(|it| it.unwrap_or(0) as f32);
        Some((left + first, left))
    }

    /// A run's type size, in half points.
    pub fn size(&self) -> i32 {
        self.find("sz", |it| it.number("val"))
            .unwrap_or(20)
            .clamp(1, 4000)
    }

    /// A run's emphasis.
    pub fn style(&self) -> InlineStyle {
        InlineStyle {
            bold: self.is_on("b"),
            italic: self.is_on("i"),
            underlined: self.is_on("u"),
            struck: self.is_on("strike") || self.is_on("dstrike"),
            script: match self.find("vertAlign", |it| it.get("val")) {
                Some("superscript") => ScriptPosition::Raised,
                Some("subscript") => ScriptPosition::Lowered,
                _ => ScriptPosition::Level,
            },
            ..InlineStyle::default()
        }
    }
}
