//! The ZIP file of XML parts that an XLSX or ODS workbook is, and a Word document too.

use std::io::{BufRead, BufReader, Cursor, Read};

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use zip::ZipArchive;

use super::workbook::damaged;
use crate::base::diag::{Result, error};
use crate::base::limits;

/// An open ZIP file.
pub struct Package<'a>(ZipArchive<Cursor<&'a [u8]>>);

impl<'a> Package<'a> {
    /// Reads the list of parts.
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        Ok(Self(ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?))
    }

    /// Whether it has a part at this path.
    pub fn has(&self, path: &str) -> bool {
        self.index_of(path).is_some()
    }

    /// Programs differ on the case of a path and on its slashes.
    fn index_of(&self, path: &str) -> Option<usize> {
        (0..self.0.len()).find(|index| {
            let name = self.0.name_for_index(*index).and_then(|name| name.ok());
            name.is_some_and(|name| name.replace('\\', "/").eq_ignore_ascii_case(path))
        })
    }

    /// Refuses a part that is too large to hold in memory.
    pub fn check_size(&mut self, path: &str) -> Result<()> {
        if let Some(index) = self.index_of(path)
            && self.0.by_index(index).map_err(damaged)?.size() > limits::UNPACKED_BYTES
        {
            let fault = error!(
                Limit,
                "the workbook is over the limit of 256 MB once it is unpacked"
            );
            return Err(fault.hint("save it as CSV"));
        }
        Ok(())
    }

    /// Whether a part surely holds `tag` more than `most` times. It is many times quicker than
    /// parsing the part, and may miss a few.
    pub fn repeats(&mut self, path: &str, tag: &str, most: usize) -> Result<bool> {
        let Some(index) = self.index_of(path) else {
            return Ok(false);
        };
        let part = self.0.by_index(index).map_err(damaged)?;
        if part.size() <= (most * tag.len()) as u64 {
            return Ok(false);
        }
        let mut reader = BufReader::with_capacity(1 << 16, part);
        let mut count = 0;
        loop {
            let bytes = reader.fill_buf().map_err(damaged)?;
            count += memchr::memmem::find_iter(bytes, tag).count();
            let length = bytes.len();
            if count > most || length == 0 {
                return Ok(count > most);
            }
            reader.consume(length);
        }
    }

    /// The whole of a part.
    pub fn text(&mut self, path: &str) -> Result<String> {
        self.check_size(path)?;
        let part = self.0.by_name(path).map_err(damaged)?;
        let size = part.size();
        let mut text = String::with_capacity(size as usize);
        // One byte more reaches the end, where the checksum is compared.
        let mut part = part.take(size + 1);
        part.read_to_string(&mut text).map_err(damaged)?;
        // The XML reader skips a byte-order mark without counting it in its positions.
        if text.starts_with('\u{feff}') {
            text.remove(0);
        }
        Ok(text)
    }

    /// The bytes of a part, if there is such a part. It stops once it has more than `most`.
    pub fn bytes(&mut self, path: &str, most: u64) -> Result<Option<Vec<u8>>> {
        let Some(index) = self.index_of(path) else {
            return Ok(None);
        };
        let mut part = self.0.by_index(index).map_err(damaged)?.take(most + 1);
        let mut bytes = Vec::new();
        part.read_to_end(&mut bytes).map_err(damaged)?;
        Ok(Some(bytes))
    }

    /// The paths of the parts that this one links to, by the relationships that are wanted.
    pub fn related(
        &mut self,
        path: &str,
        is_wanted: impl Fn(&BytesStart) -> bool,
    ) -> Result<Vec<String>> {
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        let mut paths = Vec::new();
        self.visit(&format!("{folder}/_rels/{name}.rels"), |link| {
            if is_wanted(link) {
                paths.extend(attribute(link, "Target").map(|target| part_path(folder, &target)));
            }
        })?;
        Ok(paths)
    }

    /// Calls `visit` on each opening tag of a part, if there is such a part.
    pub fn visit(&mut self, path: &str, mut visit: impl FnMut(&BytesStart)) -> Result<()> {
        self.visit_events(path, |event| {
            if let Event::Start(element) | Event::Empty(element) = event {
                visit(element);
            }
        })
    }

    /// Calls `visit` on each tag and each piece of text of a part, if there is such a part.
    pub fn visit_events(&mut self, path: &str, mut visit: impl FnMut(&Event)) -> Result<()> {
        let Some(index) = self.index_of(path) else {
            return Ok(());
        };
        let part = self.0.by_index(index).map_err(damaged)?;
        let mut reader = Reader::from_reader(BufReader::new(part));
        reader.config_mut().check_end_names = false;
        let mut buffer = Vec::new();
        loop {
            match reader.read_event_into(&mut buffer).map_err(damaged)? {
                Event::Eof => return Ok(()),
                event => visit(&event),
            }
            buffer.clear();
        }
    }
}

/// The path of a part that one in `folder` links to.
pub fn part_path(folder: &str, target: &str) -> String {
    if let Some(from_root) = target.strip_prefix('/') {
        return from_root.to_owned();
    }
    match (target.strip_prefix("../"), folder.rsplit_once('/')) {
        (Some(rest), Some((parent, _))) => part_path(parent, rest),
        _ => format!("{folder}/{target}"),
    }
}

/// The values of the attributes with this name, in any namespace.
pub fn attributes<'a>(element: &'a BytesStart, name: &'a str) -> impl Iterator<Item = String> + 'a {
    let all = element.attributes().flatten();
    let named = all.filter(move |attribute| attribute.key.local_name().as_ref() == name);
    named.filter_map(|attribute| {
        let value = attribute.normalized_value(XmlVersion::Explicit1_0).ok()?;
        Some(value.into_owned())
    })
}

/// The value of the first attribute with this name.
pub fn attribute(element: &BytesStart, name: &str) -> Option<String> {
    attributes(element, name).next()
}

/// Whether an attribute is there and says yes.
pub fn is_set(element: &BytesStart, name: &str) -> bool {
    attribute(element, name).is_some_and(|value| value == "1" || value == "true")
}
