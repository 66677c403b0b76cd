//! Writes a finished PDF's objects and their index. lopdf could, but only from bytes that it owns,
//! and copying a deck's photos into it took a fifth of the time and a third of the memory.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::Arc;

use lopdf::content::{Content, Operation};
use lopdf::{Dictionary, Object, ObjectId};

/// The content of streams that are empty in the file itself.
pub type Streams = BTreeMap<ObjectId, Arc<Vec<u8>>>;

/// A finished PDF, not yet written out.
pub struct Pdf {
    pub(super) file: lopdf::Document,
    pub(super) bitmaps: Streams,
}

/// An object in PDF's syntax, which lopdf offers only as the operand of an operation.
fn syntax(object: Object) -> io::Result<Vec<u8>> {
    let operations = [Operation::new("", vec![object])];
    Content { operations }.encode().map_err(io::Error::other)
}

impl Pdf {
    /// Writes the whole file, in many small pieces.
    pub fn save(self, out: &mut dyn Write) -> io::Result<()> {
        let mut out = CountingWriter { out, written: 0 };
        out.put(b"%PDF-1.7\n%\xE2\xE3\xCF\xD3\n")?;

        let mut offsets = vec![None; self.file.max_id as usize + 1];
        for (id, object) in self.file.objects {
            offsets[id.0 as usize] = Some(out.written);
            let bitmap = self.bitmaps.get(&id).map(|bytes| bytes.as_slice());
            out.object(id, object, bitmap)?;
        }
        out.index(&offsets, self.file.trailer)
    }
}

/// A writer that knows how far into the file it is.
struct CountingWriter<'a> {
    out: &'a mut dyn Write,
    written: usize,
}

impl CountingWriter<'_> {
    fn put(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.written += bytes.len();
        self.out.write_all(bytes)
    }

    /// `bitmap` is written in place of a stream's own content.
    fn object(&mut self, id: ObjectId, object: Object, bitmap: Option<&[u8]>) -> io::Result<()> {
        self.put(format!("{} 0 obj\n", id.0).as_bytes())?;
        match object {
            Object::Stream(mut stream) => {
                let content = bitmap.unwrap_or(&stream.content);
                stream.dict.set("Length", content.len() as i64);
                self.put(&syntax(stream.dict.into())?)?;
                self.put(b"\nstream\n")?;
                self.put(content)?;
                self.put(b"\nendstream")?;
            }
            other => self.put(&syntax(other)?)?,
        }
        self.put(b"\nendobj\n")
    }

    /// The cross-reference table and the trailer. An unused id has no offset.
    fn index(&mut self, offsets: &[Option<usize>], mut trailer: Dictionary) -> io::Result<()> {
        let start = self.written;
        let mut table = format!("xref\n0 {}\n", offsets.len());
        for offset in offsets {
            match offset {
                Some(at) => table += &format!("{at:010} 00000 n \n"),
                None => table += "0000000000 65535 f \n",
            }
        }
        table += "trailer\n";
        self.put(table.as_bytes())?;

        trailer.set("Size", offsets.len() as i64);
        self.put(&syntax(trailer.into())?)?;
        self.put(format!("\nstartxref\n{start}\n%%EOF\n").as_bytes())
    }
}
