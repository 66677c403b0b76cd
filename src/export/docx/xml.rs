//! Writes the XML of one part of a package.

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesEnd, BytesStart, BytesText, Event};

/// The namespace of a document's own elements.
pub const MAIN: (&str, &str) = (
    "xmlns:w",
    "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
);

/// A part that is being written.
pub struct XmlWriter {
    writer: Writer<Vec<u8>>,
    open: Vec<&'static str>,
}

impl XmlWriter {
    /// A part with its root element open.
    pub fn new(root: &'static str, attributes: &[(&str, &str)]) -> Self {
        let mut xml = Self {
            writer: Writer::new(Vec::new()),
            open: Vec::new(),
        };
        let declaration = BytesDecl::new("1.0", Some("UTF-8"), Some("yes"));
        xml.write(Event::Decl(declaration));
        xml.open(root, attributes);
        xml
    }

    /// Starts an element, which holds all that is written until it is closed.
    pub fn open(&mut self, name: &'static str, attributes: &[(&str, &str)]) {
        self.write(Event::Start(tag(name, attributes)));
        self.open.push(name);
    }

    /// Ends the innermost open element called `name`, and any that are open inside it.
    pub fn close(&mut self, name: &str) {
        while let Some(innermost) = self.open.pop() {
            self.write(Event::End(BytesEnd::new(innermost)));
            if innermost == name {
                return;
            }
        }
    }

    /// An element with nothing in it.
    pub fn empty(&mut self, name: &str, attributes: &[(&str, &str)]) {
        self.write(Event::Empty(tag(name, attributes)));
    }

    /// An element whose only attribute is `w:val`, which is how most properties are written.
    pub fn value(&mut self, name: &str, value: impl ToString) {
        self.empty(name, &[("w:val", &value.to_string())]);
    }

    /// An element that holds only text.
    pub fn text(&mut self, name: &'static str, attributes: &[(&str, &str)], text: &str) {
        self.open(name, attributes);
        self.write(Event::Text(BytesText::new(&legal(text))));
        self.close(name);
    }

    /// Markup of our own, as it stands.
    pub fn fixed(&mut self, markup: &'static str) {
        for line in markup.lines() {
            self.writer.get_mut().extend(line.trim().as_bytes());
        }
    }

    /// The part, with every element closed.
    pub fn finish(mut self) -> Vec<u8> {
        self.close("");
        self.writer.into_inner()
    }

    fn write(&mut self, event: Event) {
        let written = self.writer.write_event(event);
        written.expect("memory takes every write");
    }
}

fn tag<'a>(name: &'a str, attributes: &[(&str, &str)]) -> BytesStart<'a> {
    let mut tag = BytesStart::new(name);
    for &(key, value) in attributes {
        tag.push_attribute((key, legal(value).as_str()));
    }
    tag
}

/// XML cannot hold these characters even when they are escaped, and none of them prints.
fn legal(text: &str) -> String {
    let is_illegal = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    text.replace(is_illegal, " ")
}
