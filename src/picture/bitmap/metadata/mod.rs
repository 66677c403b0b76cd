//! Copies a picture's file without its metadata, thumbnails or video, any of which can tell where
//! it was taken. Only what is known to affect its look is kept, and nothing is encoded again.

#[cfg(feature = "heic")]
mod heif;

use image::metadata::Orientation;

use super::load::{format_of, read_header, unreadable};
use super::png::{PngChunk, PngChunks};
use super::{BitmapFormat, DecodeResult, guarded, jpeg};
use crate::base::diag::Result;

const CUT_SHORT: &str = "the file is cut short";
/// The chunks that affect how a PNG looks.
const PNG_LOOK: [&[u8; 4]; 10] = [
    b"PLTE", b"IDAT", b"tRNS", b"pHYs", b"sBIT", b"cICP", b"iCCP", b"sRGB", b"gAMA", b"cHRM",
];

/// The file `name` with only its picture, its orientation and its colours. A GIF or an SVG is
/// returned as it is.
pub fn without_metadata(bytes: Vec<u8>, name: &str) -> Result<Vec<u8>> {
    let format = format_of(&bytes, name)?;
    let copy = guarded(|| match format {
        Some(BitmapFormat::Jpeg) => clean_jpeg(bytes),
        Some(format @ BitmapFormat::Png) => {
            Ok(clean_png(&bytes, exif_for(&bytes, format)?, &PNG_LOOK))
        }
        Some(format @ BitmapFormat::WebP { .. }) => clean_webp(&bytes, exif_for(&bytes, format)?),
        #[cfg(feature = "heic")]
        Some(BitmapFormat::Heic) => heif::main_picture(&bytes),
        _ => Ok(bytes),
    });
    copy.map_err(|cause| unreadable(name, cause))
}

fn exif_for(bytes: &[u8], format: BitmapFormat) -> DecodeResult<Option<Vec<u8>>> {
    let header = read_header(bytes, format).map_err(|cause| cause.to_string())?;
    Ok(orientation_exif(header.orientation))
}

/// EXIF data with only the orientation in it. `None` for a picture that is stored upright.
fn orientation_exif(orientation: Option<Orientation>) -> Option<Vec<u8>> {
    let turn = orientation.filter(|it| *it != Orientation::NoTransforms)?;
    // A big-endian TIFF header, one directory with one short under tag 0x0112, and no next one.
    let head = b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0";
    Some([&head[..], &[turn.to_exif()], &[0; 6]].concat())
}

fn clean_jpeg(mut bytes: Vec<u8>) -> DecodeResult<Vec<u8>> {
    const APP_1: u8 = 0xE1;
    const APP_2: u8 = 0xE2;
    /// The room that a segment has after its length, a profile's label and its two counts.
    const PROFILE_PART: usize = 65_519;
    let segment = |marker: u8, body: Vec<u8>| {
        let length = (body.len() as u16 + 2).to_be_bytes();
        [&[0xFF, marker][..], &length, &body].concat()
    };
    let header = jpeg::strip(&mut bytes)?;
    let mut kept = Vec::new();
    if let Some(exif) = orientation_exif(header.orientation) {
        kept.extend(segment(APP_1, [&b"Exif\0\0"[..], &exif].concat()));
    }
    let profile = header.icc_profile.unwrap_or_default();
    let count = profile.len().div_ceil(PROFILE_PART) as u8;
    for (number, part) in (1..=count).zip(profile.chunks(PROFILE_PART)) {
        let body = [&b"ICC_PROFILE\0"[..], &[number, count], part].concat();
        kept.extend(segment(APP_2, body));
    }
    // A JFIF segment must stay first, and `strip` keeps only one of 18 bytes.
    let start = if bytes.get(6..10) == Some(b"JFIF") {
        20
    } else {
        2
    };
    bytes.splice(start..start, kept);
    Ok(bytes)
}

/// A PNG of RGB with nothing but its size and its samples.
pub(super) fn bare_png(bytes: &[u8]) -> Vec<u8> {
    clean_png(bytes, None, &[b"IDAT"])
}

fn clean_png(bytes: &[u8], exif: Option<Vec<u8>>, kept: &[&[u8; 4]]) -> Vec<u8> {
    let mut copy = b"\x89PNG\r\n\x1a\n".to_vec();
    let mut add = |PngChunk {
                       kind,
                       data,
                       checksum,
                   }| {
        copy.extend([&(data.len() as u32).to_be_bytes(), kind, data, &checksum].concat());
    };
    for chunk in PngChunks(bytes).iter() {
        match chunk.kind {
            b"IHDR" => {
                add(chunk);
                exif.iter().for_each(|exif| add(new_chunk(b"eXIf", exif)));
            }
            kind if kept.contains(&kind) => add(chunk),
            _ => {}
        }
    }
    add(new_chunk(b"IEND", &[]));
    copy
}

fn new_chunk<'a>(kind: &'a [u8; 4], data: &'a [u8]) -> PngChunk<'a> {
    let mut crc = flate2::Crc::new();
    crc.update(kind);
    crc.update(data);
    PngChunk {
        kind,
        data,
        checksum: crc.sum().to_be_bytes(),
    }
}

fn clean_webp(bytes: &[u8], exif: Option<Vec<u8>>) -> DecodeResult<Vec<u8>> {
    const HAS_EXIF: u8 = 0x08;
    const HAS_XMP: u8 = 0x04;
    let mut chunks = Vec::new();
    let mut add = |kind: &[u8], data: &[u8]| {
        chunks.extend([kind, &(data.len() as u32).to_le_bytes(), data].concat());
        chunks.resize(chunks.len().next_multiple_of(2), 0);
    };
    let mut rest = bytes.get(12..).ok_or(CUT_SHORT)?;
    loop {
        let (kind, chunk) = rest.split_first_chunk::<4>().ok_or(CUT_SHORT)?;
        let (length, chunk) = chunk.split_first_chunk().ok_or(CUT_SHORT)?;
        let length = u32::from_le_bytes(*length) as usize;
        let data = chunk.get(..length).ok_or(CUT_SHORT)?;
        match (kind, data) {
            (b"VP8X", [flags, canvas @ ..]) => {
                let added = if exif.is_some() { HAS_EXIF } else { 0 };
                let flags = flags & !(HAS_EXIF | HAS_XMP) | added;
                add(kind, &[&[flags], canvas].concat());
            }
            (b"ICCP" | b"ALPH" | b"ANIM", _) => add(kind, data),
            // The picture, or the first frame of an animation, which is all that is printed.
            (b"VP8 " | b"VP8L" | b"ANMF", _) => break add(kind, data),
            _ => {}
        }
        rest = chunk.get(length.next_multiple_of(2)..).ok_or(CUT_SHORT)?;
    }
    exif.iter().for_each(|exif| add(b"EXIF", exif));
    let length = (chunks.len() as u32 + 4).to_le_bytes();
    Ok([&b"RIFF"[..], &length, b"WEBP", &chunks].concat())
}
