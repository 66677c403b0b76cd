//! The thumbnail that a camera puts in a photo's file, which is far quicker to read than the photo.

use image::RgbaImage;

use super::load::{self, format_of};
use super::{BitmapFormat, heic, jpeg, resample};
use crate::base::diag::guard_decoder;
use crate::base::limits;
use crate::source::Place;

/// EXIF data is at most 64 kB, and comes first or nearly so.
const JPEG_HEAD_BYTES: u64 = 96 << 10;

/// The thumbnail of a JPEG or a HEIC with its long side cut to `side`, if it has one so large.
/// It is neither turned nor converted to sRGB.
pub fn embedded_thumbnail(file: &Place, side: u32) -> Option<RgbaImage> {
    let pixels = guard_decoder(|| read(file), |_| None)?;
    let long = pixels.width().max(pixels.height());
    let scaled = |length: u32| (length * side / long).max(1);
    let (width, height) = (scaled(pixels.width()), scaled(pixels.height()));
    (long >= side).then(|| resample::shrunk_unweighted(pixels.into(), width, height))
}

fn read(file: &Place) -> Option<RgbaImage> {
    let head = file.read_start(JPEG_HEAD_BYTES)?;
    match format_of(&head, "").ok()?? {
        BitmapFormat::Jpeg => {
            let bytes = in_exif(jpeg::exif(&head)?)?.to_vec();
            let bitmap = load::load(bytes, BitmapFormat::Jpeg, "").ok()?.bitmap;
            bitmap.converted(bitmap.width, bitmap.height).ok()
        }
        BitmapFormat::Heic => heic::thumbnail(&file.read(limits::ASSET_BYTES).ok()?),
        _ => None,
    }
}

/// The JPEG that the second directory of some TIFF data points to, and whatever follows it.
fn in_exif(tiff: &[u8]) -> Option<&[u8]> {
    const ENTRY_BYTES: usize = 12;
    const OFFSET_TAG: usize = 0x0201;
    let number = |at: usize, length: usize| {
        let bytes = tiff.get(at..)?.get(..length)?.iter();
        let append = |number: usize, byte: &u8| number << 8 | usize::from(*byte);
        Some(match tiff[0] {
            b'M' => bytes.fold(0, append),
            _ => bytes.rfold(0, append),
        })
    };
    // A directory is a count, that many entries, and the place of the next one.
    let entries = |start: usize| {
        let count = number(start, 2)?;
        Some(start + 2..start + 2 + count * ENTRY_BYTES)
    };
    let second = number(entries(number(4, 4)?)?.end, 4).filter(|&start| start > 0)?;
    let mut places = entries(second)?.step_by(ENTRY_BYTES);
    let entry = places.find(|&at| number(at, 2) == Some(OFFSET_TAG))?;
    let thumbnail = tiff.get(number(entry + 8, 4)?..)?;
    thumbnail.starts_with(&[0xFF, 0xD8]).then_some(thumbnail)
}
