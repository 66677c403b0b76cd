//! Short ways to look into Word's XML. Its two dialects have the same names in other namespaces.

use resvg::usvg::roxmltree::Node;

pub trait WordXml<'a>: Sized {
    /// Its name, without a prefix.
    fn name(self) -> &'a str;
    /// The first child with this name.
    fn child(self, name: &str) -> Option<Self>;
    /// The first element with this name, at any depth.
    fn find(self, name: &str) -> Option<Self>;
    /// An attribute, in any namespace.
    fn get(self, name: &str) -> Option<&'a str>;
    /// The same as a number.
    fn number(self, name: &str) -> Option<i32>;
    /// The `val` of the child with this name.
    fn value(self, name: &str) -> Option<&'a str>;
    /// Whether the child with this name turns something on or off, if there is one.
    fn switch(self, name: &str) -> Option<bool>;
    /// The text in it, with a space before each paragraph.
    fn words(self) -> String;
}

impl<'a> WordXml<'a> for Node<'a, 'a> {
    fn name(self) -> &'a str {
        self.tag_name().name()
    }

    fn child(self, name: &str) -> Option<Self> {
        self.children().find(|child| child.name() == name)
    }

    fn find(self, name: &str) -> Option<Self> {
        self.descendants().find(|inner| inner.name() == name)
    }

    fn get(self, name: &str) -> Option<&'a str> {
        Some(self.attributes().find(|it| it.name() == name)?.value())
    }

    fn number(self, name: &str) -> Option<i32> {
        // Some programs write fractions.
        Some(self.get(name)?.parse::<f64>().ok()? as i32)
    }

    fn value(self, name: &str) -> Option<&'a str> {
        self.child(name)?.get("val")
    }

    fn switch(self, name: &str) -> Option<bool> {
        let value = self.child(name)?.get("val");
        Some(!matches!(value, Some("0" | "false" | "off" | "none")))
    }

    fn words(self) -> String {
        String::from_iter(self.descendants().map(|inner| match inner.name() {
            "t" | "delText" => inner.text().unwrap_or_default(),
            "p" | "tab" | "br" => " ",
            _ => "",
        }))
    }
}

/// The children with this name, even inside content controls and the like.
pub fn within<'a>(parent: Node<'a, 'a>, name: &str) -> Vec<Node<'a, 'a>> {
    let mut found = Vec::new();
    for child in parent.children() {
        match child.name() {
            own if own == name => found.push(child),
            "sdt" | "sdtContent" | "customXml" => found.extend(within(child, name)),
            _ => {}
        }
    }
    found
}
