//! Reads and writes ZIP files, one entry at a time, since a project may not fit in memory.

use std::io::{self, BufReader, Cursor, Read, Seek, SeekFrom, Write};
use std::path::{Component, Path, PathBuf};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipArchive, ZipWriter};

use super::choices::{DECK_FILE, PROJECT_FILE};
use super::{FileContent, HeldFiles};
use crate::base::diag::{Diagnostic, Result, error};
use crate::base::limits;
use crate::base::progress::Progress;

/// The name in a ZIP file of the steps for printing.
const STEPS_FILE: &str = "How to print.txt";

/// A ZIP file that is being written.
pub struct ArchiveWriter<'a>(ZipWriter<EntryBuffer<'a>>);

/// Holds back one entry, whose header is filled in last.
struct EntryBuffer<'a> {
    out: &'a mut dyn Write,
    /// How many bytes have gone to `out`.
    sent: u64,
    entry: Cursor<Vec<u8>>,
}

/// Reads a file's content from any position.
struct ContentReader<'a> {
    content: &'a FileContent,
    position: u64,
}

impl<'a> ArchiveWriter<'a> {
    /// With no entry yet.
    pub fn new(out: &'a mut dyn Write) -> Self {
        let mut zip = ZipWriter::new(EntryBuffer {
            out,
            sent: 0,
            entry: Cursor::default(),
        });
        zip.set_flush_on_finish_file(true);
        Self(zip)
    }

    /// Adds a file as it is. Photos and PDFs are compressed already.
    pub fn add(&mut self, path: &str, bytes: &[u8]) -> Result<()> {
        let options = SimpleFileOptions::default()
            .compression_method(CompressionMethod::Stored)
            .last_modified_time(DateTime::default())
            .system(System::Dos);
        self.0.start_file(path, options).map_err(unwritten)?;
        self.0.write_all(bytes).map_err(unwritten)
    }

    /// Adds the steps for printing, as a text that any editor shows.
    pub fn add_steps(&mut self, steps: &str) -> Result<()> {
        let text = format!("{steps}\n").replace('\n', "\r\n");
        self.add(STEPS_FILE, text.as_bytes())
    }

    /// Ends the file.
    pub fn finish(self) -> Result<()> {
        let mut buffer = self.0.finish().map_err(unwritten)?;
        buffer.flush().map_err(unwritten)
    }
}

fn unwritten(cause: impl std::fmt::Display) -> Diagnostic {
    error!(CannotWrite, "cannot make the ZIP file: {cause}")
}

impl Write for EntryBuffer<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.entry.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        let entry = std::mem::take(&mut self.entry).into_inner();
        self.sent += entry.len() as u64;
        self.out.write_all(&entry)
    }
}

impl Read for EntryBuffer<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.entry.read(buffer)
    }
}

impl Seek for EntryBuffer<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let within = match to {
            SeekFrom::Start(at) => {
                let at = at.checked_sub(self.sent);
                SeekFrom::Start(at.ok_or(io::ErrorKind::NotSeekable)?)
            }
            relative => relative,
        };
        Ok(self.sent + self.entry.seek(within)?)
    }
}

/// The files of a saved project, which is called `name`. `hold` takes the bytes of each.
pub fn unpack_project(
    name: &str,
    content: &FileContent,
    hold: &dyn Fn(Vec<u8>) -> FileContent,
    progress: &Progress,
) -> Result<HeldFiles> {
    let damaged = |cause: &dyn std::fmt::Display| {
        error!(UnreadableFile, "`{name}` cannot be unzipped: {cause}")
            .hint("choose the ZIP file that \"Save project\" gave")
    };
    let position = 0;
    let reader = BufReader::with_capacity(1 << 18, ContentReader { content, position });
    let mut zip = ZipArchive::new(reader).map_err(|cause| damaged(&cause))?;
    let unpacked = zip.decompressed_size().unwrap_or(0);
    if zip.len() > limits::PROJECT_FILES || unpacked > limits::PROJECT_BYTES.into() {
        return Err(too_large(name));
    }
    let paths = zip.file_names().map(|path| plain_path(&path.ok()?));
    let paths = Vec::from_iter(paths);
    let home = home_of(&paths).ok_or_else(|| {
        error!(UnsupportedFormat, "`{name}` holds no cutdeck project")
            .hint("choose the ZIP file that \"Save project\" gave, or unzip this one")
    })?;

    progress.start("Opening the project", zip.len() as u64);
    let mut files = HeldFiles::default();
    let mut room = limits::PROJECT_BYTES;
    for (index, path) in paths.iter().enumerate() {
        let Some(path) = path.as_ref().and_then(|it| it.strip_prefix(home).ok()) else {
            continue;
        };
        let entry = zip.by_index(index).map_err(|cause| damaged(&cause))?;
        let most = room.min(limits::ASSET_BYTES);
        let mut bytes = Vec::with_capacity(entry.size().min(most) as usize);
        let read = entry.take(most + 1).read_to_end(&mut bytes);
        if read.map_err(|cause| damaged(&cause))? as u64 > most {
            return Err(too_large(name));
        }
        room -= bytes.len() as u64;
        files.0.insert(path.to_owned(), hold(bytes));
        progress.advance(1);
    }
    Ok(files)
}

/// The path of a file within a folder. `None` for a folder's own entry, or one that leads out.
pub fn plain_path(given: &str) -> Option<PathBuf> {
    let given = given.replace('\\', "/");
    let parts = Path::new(&given).components();
    let path = PathBuf::from_iter(parts.filter(|part| *part != Component::CurDir));
    let is_plain = |part| matches!(part, Component::Normal(_));
    let is_file = path.file_name().is_some() && !given.ends_with('/');
    (is_file && path.components().all(is_plain)).then_some(path)
}

/// The outermost folder that holds a project or a deck. One that is zipped again gains a folder.
fn home_of(paths: &[Option<PathBuf>]) -> Option<&Path> {
    let is_main = |path: &&PathBuf| path.ends_with(PROJECT_FILE) || path.ends_with(DECK_FILE);
    let main = paths.iter().flatten().filter(is_main);
    main.min_by_key(|path| path.iter().count())?.parent()
}

/// The error for a project that is past the limits.
pub fn too_large(name: &str) -> Diagnostic {
    let (files, size) = (limits::PROJECT_FILES, limits::PROJECT_BYTES >> 30);
    let each = limits::ASSET_BYTES >> 20;
    error!(
        Limit,
        "`{name}` is over the limit of {files} files and {size} GB, or of {each} MB in one file"
    )
    .hint("make it again with fewer photos")
}

impl Read for ContentReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let end = self.position.saturating_add(buffer.len() as u64);
        let bytes = self.content.read(self.position..end)?;
        self.position += bytes.len() as u64;
        bytes.as_slice().read(buffer)
    }
}

impl Seek for ContentReader<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(at) => Some(at),
            SeekFrom::End(by) => self.content.length.checked_add_signed(by),
            SeekFrom::Current(by) => self.position.checked_add_signed(by),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
