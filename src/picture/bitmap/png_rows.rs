//! A PNG's compressed rows: checked without being decoded, and handed to a PDF as they are.

use std::io::{BufReader, Read};

use flate2::Crc;
use flate2::bufread::ZlibDecoder;

use super::png::{PngChunk, PngChunks};

/// The chunk that ends every PNG.
const END: &[u8] = b"\0\0\0\0IEND\xae\x42\x60\x82";
/// The highest number that a row's filter may have.
const LAST_FILTER: u8 = 4;
/// Inflating is quicker in long runs than a row at a time.
const RUN_BYTES: usize = 1 << 17;

/// The picture data of an opaque PNG.
pub struct PngRows {
    pub compressed: Vec<u8>,
    /// Of each sample: eight or fewer.
    pub bits: u8,
    pub colors: PngColors,
}

/// What the samples of an opaque PNG stand for.
pub enum PngColors {
    Grey,
    Rgb,
    /// Red, green and blue for every index that the bits can hold.
    Palette(Vec<u8>),
}

impl PngChunks<'_> {
    /// Whether it is surely undamaged, with its rows in order and nothing hidden after them. A
    /// file that is not may still be one that a decoder can read.
    pub(super) fn is_sound(self) -> bool {
        let kinds = Vec::from_iter(self.iter().map(|chunk| chunk.kind));
        let runs = kinds.chunk_by(|a, b| a == b);
        runs.filter(|run| run[0] == b"IDAT").count() == 1
            && self.is_complete()
            && self.iter().all(has_its_checksum)
            && self.has_only_rows().is_some()
    }

    /// Its rows, if a PDF can hold them as they are. It must be [sound](Self::is_sound).
    pub(super) fn opaque_rows(self) -> Option<PngRows> {
        let (bits, kind) = self.coding().filter(|_| self.find(b"tRNS").is_none())?;
        let colors = match (kind, bits) {
            (0, ..=8) => PngColors::Grey,
            (2, 8) => PngColors::Rgb,
            (3, _) => {
                let mut palette = self.palette()?.to_vec();
                // The decoder takes an index past the palette's end for black.
                palette.resize(3 << bits, 0);
                PngColors::Palette(palette)
            }
            _ => return None,
        };
        Some(PngRows {
            compressed: self.rows(),
            bits,
            colors,
        })
    }

    /// Whether it is opaque RGB of eight bits.
    pub(super) fn is_plain_rgb(self) -> bool {
        self.coding() == Some((8, 2)) && self.find(b"tRNS").is_none()
    }

    /// The bits of each sample and the colour type, unless it is interlaced.
    fn coding(self) -> Option<(u8, u8)> {
        match *self.find(b"IHDR")? {
            [.., bits, kind, 0, 0, 0] => Some((bits, kind)),
            _ => None,
        }
    }

    /// The colours, if there are any and they come before the rows.
    fn palette(&self) -> Option<&[u8]> {
        let mut before = self.iter().take_while(|chunk| chunk.kind != b"IDAT");
        let colors = before.find(|chunk| chunk.kind == b"PLTE")?.data;
        (colors.len() % 3 == 0 && (3..=768).contains(&colors.len())).then_some(colors)
    }

    /// Whether its chunks run on to the end marker.
    fn is_complete(self) -> bool {
        // The signature has eight bytes, and a chunk twelve besides its data.
        let length: usize = self.iter().map(|chunk| chunk.data.len() + 12).sum();
        self.0
            .get(8 + length..)
            .is_some_and(|it| it.starts_with(END))
    }

    fn has_only_rows(self) -> Option<()> {
        let [width, height] = self.size()?;
        let (bits, kind) = self.coding()?;
        let channels = match kind {
            0 => 1,
            2 => 3,
            3 => self.palette().map(|_| 1)?,
            4 => 2,
            6 => 4,
            _ => return None,
        };
        let row_bytes = (u64::from(width) * channels * u64::from(bits)).div_ceil(8);
        // Each row starts with the number of its filter.
        let mut row = vec![0; usize::try_from(row_bytes + 1).ok()?];
        let compressed = self.rows();
        let mut stream = BufReader::with_capacity(RUN_BYTES, ZlibDecoder::new(&compressed[..]));
        for _ in 0..height {
            stream.read_exact(&mut row).ok()?;
            (row[0] <= LAST_FILTER).then_some(())?;
        }
        let is_at_end = stream.read(&mut row).ok()? == 0;
        (is_at_end && stream.get_ref().total_in() == compressed.len() as u64).then_some(())
    }
}

fn has_its_checksum(chunk: PngChunk) -> bool {
    let mut sum = Crc::new();
    sum.update(chunk.kind);
    sum.update(chunk.data);
    sum.sum().to_be_bytes() == chunk.checksum
}
