//! The parts of a Word document's ZIP file, and the links between them.

use std::collections::BTreeMap;
use std::fmt::Display;

use resvg::usvg::roxmltree::{Document, Error, ParsingOptions};

use super::xml::WordXml;
use crate::base::diag::{Diagnostic, Result, error};
use crate::base::limits;
use crate::convert::too_complex;
use crate::data::{Package, part_path};
use crate::source::{Place, decode};

/// An open Word document.
pub struct WordPackage<'a> {
    file: &'a Place,
    package: Package<'a>,
    /// How much more may be unpacked.
    bytes_left: u64,
}

/// One XML part. It is empty if the document has no such part.
#[derive(Default)]
pub struct WordPart {
    xml: String,
    /// By id: the last word of each relationship's type, and a part's path or a web address.
    links: BTreeMap<String, (String, String)>,
}

impl<'a> WordPackage<'a> {
    pub fn open(file: &'a Place, bytes: &'a [u8]) -> Result<Self> {
        Ok(Self {
            file,
            package: Package::open(bytes).map_err(|_| damaged(file, "it is no whole ZIP file"))?,
            bytes_left: limits::UNPACKED_BYTES,
        })
    }

    /// The bytes of a part, if there is such a part.
    pub fn bytes(&mut self, path: &str, most: u64) -> Result<Option<Vec<u8>>> {
        let (file, most) = (self.file, most.min(self.bytes_left));
        let read = self.package.bytes(path, most);
        let bytes = read.map_err(|_| damaged(file, format_args!("`{path}` cannot be unpacked")))?;
        let length = bytes.as_ref().map_or(0, Vec::len) as u64;
        if length > most {
            let (all, text) = (limits::UNPACKED_BYTES >> 20, limits::SOURCE_BYTES >> 20);
            let limit = format!("{all} MB, or {text} MB for its text");
            let fault = error!(
                Limit,
                "once unpacked, `{file}` is over the limit of {limit}"
            );
            return Err(fault.hint("compress its pictures in Word, or split it"));
        }
        self.bytes_left -= length;
        Ok(bytes)
    }

    fn text(&mut self, path: &str) -> Result<String> {
        let bytes = self.bytes(path, limits::SOURCE_BYTES)?.unwrap_or_default();
        decode(bytes).map_err(|_| damaged(self.file, format_args!("`{path}` is not text")))
    }

    /// The part at a path. "" is the package itself, which has only links.
    pub fn part(&mut self, path: &str) -> Result<WordPart> {
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        let from_root = |path: String| path.trim_start_matches('/').to_owned();
        let mut part = WordPart {
            xml: self.text(&from_root(format!("{folder}/_rels/{name}.rels")))?,
            links: BTreeMap::new(),
        };
        let mut links = BTreeMap::new();
        for link in part.parse(self.file)?.descendants() {
            if let [Some(id), Some(kind), Some(target)] =
                ["Id", "Type", "Target"].map(|it| link.get(it))
            {
                let kind = kind.rsplit('/').next().unwrap_or_default().to_owned();
                let target = match link.get("TargetMode") {
                    Some("External") => target.to_owned(),
                    _ => from_root(part_path(folder, target.trim_start_matches("./"))),
                };
                links.insert(id.to_owned(), (kind, target));
            }
        }
        (part.xml, part.links) = (self.text(path)?, links);
        Ok(part)
    }

    /// The part of this kind that another links to.
    pub fn related(&mut self, from: &WordPart, kind: &str) -> Result<WordPart> {
        let path = from.targets(kind).next();
        path.map_or(Ok(WordPart::default()), |path| self.part(path))
    }
}

impl WordPart {
    /// What the relationship with this id leads to.
    pub fn target(&self, id: Option<&str>) -> Option<&str> {
        Some(&self.links.get(id?)?.1)
    }

    /// What its relationships of a kind lead to.
    pub fn targets(&self, kind: &str) -> impl Iterator<Item = &str> {
        let links = self.links.values().filter(move |(own, _)| own == kind);
        links.map(|(_, target)| target.as_str())
    }

    /// Its elements, which are nested within the limit.
    pub fn parse(&self, file: &Place) -> Result<Document<'_>> {
        let options = ParsingOptions {
            nodes_limit: limits::RULEBOOK_NODES as u32,
            ..ParsingOptions::default()
        };
        let xml = if self.xml.is_empty() {
            "<none/>"
        } else {
            &self.xml
        };
        let document = Document::parse_with_options(xml, options).map_err(|cause| match cause {
            Error::NodesLimitReached => too_complex(file),
            cause => damaged(file, cause),
        })?;
        let mut open = Vec::new();
        for node in document.descendants() {
            while open.pop_if(|last| Some(*last) != node.parent()).is_some() {}
            open.push(node);
            if open.len() > limits::RULEBOOK_NESTING {
                return Err(too_complex(file));
            }
        }
        Ok(document)
    }
}

/// The error for a file that is not as Word writes it.
pub fn damaged(file: &Place, cause: impl Display) -> Diagnostic {
    error!(
        UnreadableFile,
        "`{file}` is damaged, or is no Word document: {cause}"
    )
    .hint("download it again, or open it in Word and save it as a Word document (.docx)")
}
