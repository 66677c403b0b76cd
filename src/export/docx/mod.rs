//! The rules as a Word document, in which named styles carry all of the look.

mod body;
mod pictures;
mod runs;
mod styles;
mod table;
mod xml;

use std::io::{Cursor, Write};
use std::sync::Arc;

use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{DateTime, System, ZipWriter};

use crate::base::diag::{Result, error};
use crate::base::geom::{Length, Size};
use crate::deck::RulesDocument;
use crate::frame::Frame;
use crate::layout::rules::Illustrations;
use body::DocxBody;
use xml::XmlWriter;

const PACKAGE: &str = "http://schemas.openxmlformats.org/package/2006";
const RELATIONSHIPS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

/// The parts beside `word/document.xml`. Each name is also that of its type and its relationship.
const SIDE_PARTS: [&str; 4] = ["styles", "numbering", "settings", "footer"];

/// What goes into a document.
#[derive(Clone, Copy)]
pub struct DocxSource<'a> {
    pub document: &'a RulesDocument,
    /// The line under the title, or "".
    pub facts: &'a str,
    pub language: &'a str,
    pub page: Size,
    pub illustrations: &'a Illustrations,
    /// Finds the picture for an icon's name.
    pub icon: &'a dyn Fn(&str) -> Result<Arc<Frame>>,
}

/// The whole file.
pub fn encode(source: DocxSource) -> Result<Vec<u8>> {
    let body = DocxBody::write(source)?;
    let fixed = [
        ("[Content_Types].xml", content_types()),
        ("_rels/.rels", package_relationships()),
        ("docProps/core.xml", properties(source)),
        ("word/document.xml", body.xml.finish()),
        ("word/_rels/document.xml.rels", body.related.xml.finish()),
        ("word/styles.xml", styles::styles(source)),
        ("word/numbering.xml", styles::numbering(&body.numbered)),
        ("word/settings.xml", settings()),
        ("word/footer.xml", footer()),
    ];
    let pictures = body.media.files.iter().map(|(path, png)| (&**path, &**png));
    let fixed = fixed.iter().map(|(path, xml)| (*path, &**xml));
    zipped(fixed.chain(pictures))
        .map_err(|cause| error!(Internal, "cannot make the Word document: {cause}"))
}

fn zipped<'a>(files: impl Iterator<Item = (&'a str, &'a [u8])>) -> ZipResult<Vec<u8>> {
    let options = SimpleFileOptions::default()
        .last_modified_time(DateTime::default())
        .system(System::Dos);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in files {
        zip.start_file(path, options)?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

/// A length in twentieths of a point, the unit of pages and tables.
fn twips(length: Length) -> String {
    format!("{:.0}", length.pt() * 20.0)
}

/// The list of what the document refers to: other parts, and addresses on the web.
struct Relationships {
    xml: XmlWriter,
    count: usize,
}

impl Relationships {
    /// With each of the side parts, under its own name.
    fn new() -> Self {
        let mut xml = relationships();
        for name in SIDE_PARTS {
            let kind = format!("{RELATIONSHIPS}/{name}");
            let target = format!("{name}.xml");
            let attributes = [("Id", name), ("Type", &kind), ("Target", &target)];
            xml.empty("Relationship", &attributes);
        }
        Self { xml, count: 0 }
    }

    /// Returns the new entry's id. `mode` is `Internal` or `External`.
    fn add(&mut self, kind: &str, target: &str, mode: &str) -> String {
        self.count += 1;
        let id = format!("rId{}", self.count);
        let attributes = [
            ("Id", id.as_str()),
            ("Type", &format!("{RELATIONSHIPS}/{kind}")),
            ("Target", target),
            ("TargetMode", mode),
        ];
        self.xml.empty("Relationship", &attributes);
        id
    }
}

fn relationships() -> XmlWriter {
    let namespace = &*format!("{PACKAGE}/relationships");
    XmlWriter::new("Relationships", &[("xmlns", namespace)])
}

fn package_relationships() -> Vec<u8> {
    let document = format!("{RELATIONSHIPS}/officeDocument");
    let core = format!("{PACKAGE}/relationships/metadata/core-properties");
    let mut xml = relationships();
    for (id, kind, target) in [
        ("rId1", &document, "word/document.xml"),
        ("rId2", &core, "docProps/core.xml"),
    ] {
        let attributes = [("Id", id), ("Type", kind), ("Target", target)];
        xml.empty("Relationship", &attributes);
    }
    xml.finish()
}

fn content_types() -> Vec<u8> {
    let namespace = &*format!("{PACKAGE}/content-types");
    let mut xml = XmlWriter::new("Types", &[("xmlns", namespace)]);
    for (extension, kind) in [
        (
            "rels",
            "application/vnd.openxmlformats-package.relationships+xml",
        ),
        ("xml", "application/xml"),
        ("png", "image/png"),
    ] {
        xml.empty(
            "Default",
            &[("Extension", extension), ("ContentType", kind)],
        );
    }
    let mut declare = |path: &str, kind: &str| {
        let kind = format!("application/vnd.openxmlformats-{kind}+xml");
        xml.empty("Override", &[("PartName", path), ("ContentType", &kind)]);
    };
    let word = "officedocument.wordprocessingml";
    declare("/docProps/core.xml", "package.core-properties");
    declare("/word/document.xml", &format!("{word}.document.main"));
    for name in SIDE_PARTS {
        declare(&format!("/word/{name}.xml"), &format!("{word}.{name}"));
    }
    xml.finish()
}

fn properties(source: DocxSource) -> Vec<u8> {
    let core = &*format!("{PACKAGE}/metadata/core-properties");
    let namespaces = [
        ("xmlns:cp", core),
        ("xmlns:dc", "http://purl.org/dc/elements/1.1/"),
    ];
    let mut xml = XmlWriter::new("cp:coreProperties", &namespaces);
    xml.text("dc:title", &[], &source.document.title);
    xml.text("dc:language", &[], source.language);
    xml.finish()
}

/// Without this, Word opens the file in a mode for old documents.
fn settings() -> Vec<u8> {
    let mut xml = XmlWriter::new("w:settings", &[xml::MAIN]);
    xml.open("w:compat", &[]);
    let mode = [
        ("w:name", "compatibilityMode"),
        ("w:uri", "http://schemas.microsoft.com/office/word"),
        ("w:val", "15"),
    ];
    xml.empty("w:compatSetting", &mode);
    xml.finish()
}

/// The page number.
fn footer() -> Vec<u8> {
    let mut xml = XmlWriter::new("w:ftr", &[xml::MAIN]);
    xml.open("w:p", &[]);
    xml.open("w:pPr", &[]);
    xml.value("w:pStyle", "Footer");
    xml.close("w:pPr");
    xml.open("w:fldSimple", &[("w:instr", "PAGE")]);
    xml.open("w:r", &[]);
    xml.text("w:t", &[], "1");
    xml.finish()
}
