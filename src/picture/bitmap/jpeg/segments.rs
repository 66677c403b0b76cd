//! Walks a JPEG's segments without decoding it: checks that it is whole, and drops its metadata.

use std::ops::Range;

use image::metadata::Orientation;

use crate::base::limits;
use crate::picture::bitmap::load::BitmapHeader;
use crate::picture::bitmap::{DecodeResult, JpegCoding};

const CUT_SHORT: &str = "the file is cut short";
const DAMAGED: &str = "the file is damaged";

const PROGRESSIVE_FRAME: u8 = 0xC2;
const END_OF_IMAGE: u8 = 0xD9;
const START_OF_SCAN: u8 = 0xDA;
const APP_0: u8 = 0xE0;
const APP_14: u8 = 0xEE;
const APP_15: u8 = 0xEF;
const COMMENT: u8 = 0xFE;

/// The marker and the length that come before a segment's body.
const SEGMENT_HEAD: usize = 4;
/// The bodies of these segments, with nothing added.
const JFIF_LENGTH: usize = 14;
const ADOBE_LENGTH: usize = 12;
/// What an Adobe segment may say of how colour is coded.
const ADOBE_UNTRANSFORMED: u8 = 0;
const ADOBE_YCBCR: u8 = 1;

/// Removes, in place, all but what a decoder needs: EXIF, XMP, comments, thumbnails and whatever
/// follows the picture's end can each tell where a photo was taken.
pub(in crate::picture::bitmap) fn strip(bytes: &mut Vec<u8>) -> DecodeResult<BitmapHeader> {
    let mut facts = JpegFacts::default();
    // Reading and writing both start after the marker that opens the file.
    let mut read = 2;
    let mut written = 2;
    while let Some(segment) = JpegSegment::next(bytes, read)? {
        read = segment.end;
        facts.picture_data += segment.end - segment.body.end;
        let Some(length) = facts.note(segment.marker, &bytes[segment.body.clone()]) else {
            continue;
        };
        let start = segment.body.start - SEGMENT_HEAD;
        let mut end = segment.end;
        if length < segment.body.len() {
            end = segment.body.start + length;
            bytes[start + 2..start + 4].copy_from_slice(&(length as u16 + 2).to_be_bytes());
        }
        bytes.copy_within(start..end, written);
        written += end - start;
    }
    bytes.truncate(written);
    bytes.extend([0xFF, END_OF_IMAGE]);
    facts.into_header()
}

/// The file without its metadata.
pub fn stripped(mut bytes: Vec<u8>) -> DecodeResult<Vec<u8>> {
    strip(&mut bytes)?;
    Ok(bytes)
}

/// The EXIF data, from as much of the start of a file as holds it.
pub fn exif(head: &[u8]) -> Option<&[u8]> {
    let after = |from: usize| JpegSegment::next(head, from).ok().flatten();
    std::iter::successors(after(2), |segment| after(segment.end))
        .find_map(|segment| head[segment.body].strip_prefix(b"Exif\0\0"))
}

struct JpegSegment {
    marker: u8,
    body: Range<usize>,
    /// Past the picture data, if any follows the body.
    end: usize,
}

impl JpegSegment {
    /// `None` at the end of the picture. Padding between segments is skipped, as decoders do.
    fn next(bytes: &[u8], from: usize) -> DecodeResult<Option<Self>> {
        let start = next_marker(bytes, from).ok_or(CUT_SHORT)?;
        let marker = bytes[start + 1];
        if marker == END_OF_IMAGE {
            return Ok(None);
        }
        let length = bytes[start + 2..].first_chunk().ok_or(CUT_SHORT)?;
        // The length counts its own two bytes.
        let length = u16::from_be_bytes(*length).checked_sub(2).ok_or(DAMAGED)?;
        let body = start + SEGMENT_HEAD..start + SEGMENT_HEAD + usize::from(length);
        if body.end > bytes.len() {
            return Err(CUT_SHORT.to_owned());
        }
        let mut end = body.end;
        if marker == START_OF_SCAN {
            end = next_marker(bytes, end).ok_or(CUT_SHORT)?;
        }
        Ok(Some(Self { marker, body, end }))
    }
}

/// The next 0xFF that starts a segment, and is not a stuffed byte, padding or a restart mark.
fn next_marker(bytes: &[u8], from: usize) -> Option<usize> {
    let starts_segment =
        |&at: &usize| !matches!(bytes.get(at + 1), None | Some(0x00 | 0xFF | 0xD0..=0xD8));
    memchr::memchr_iter(0xFF, bytes.get(from..)?)
        .map(|at| at + from)
        .find(starts_segment)
}

/// What the segments have said so far.
#[derive(Default)]
struct JpegFacts {
    width: u32,
    height: u32,
    component_ids: Vec<u8>,
    /// Arithmetic, lossless, or not of eight bits.
    is_unsupported: bool,
    /// More than one is refused, since decoders differ on which they heed.
    frame_headers: usize,
    adobe_transform: Option<u8>,
    orientation: Option<Orientation>,
    /// The parts of the ICC profile, each with its sequence number.
    profile_parts: Vec<(u8, Vec<u8>)>,
    /// The length of the entropy-coded data, in bytes.
    picture_data: usize,
}

impl JpegFacts {
    /// Reads a segment, and says how much of its body stays; `None` if the whole segment goes.
    fn note(&mut self, marker: u8, body: &[u8]) -> Option<usize> {
        match marker {
            0xC0..=0xC3 | 0xC5..=0xC7 | 0xC9..=0xCB | 0xCD..=0xCF => self.note_frame(marker, body),
            // With no thumbnail, it has no room for anything private.
            APP_0 if body.starts_with(b"JFIF\0") && body.len() == JFIF_LENGTH => {}
            APP_14 if body.starts_with(b"Adobe") => return self.note_adobe(body),
            APP_0..=APP_15 | COMMENT => {
                self.note_metadata(body);
                return None;
            }
            _ => {}
        }
        Some(body.len())
    }

    fn note_frame(&mut self, marker: u8, body: &[u8]) {
        self.frame_headers += 1;
        let [bits, h1, h0, w1, w0, count, ref components @ ..] = *body else {
            return;
        };
        self.width = u16::from_be_bytes([w1, w0]).into();
        self.height = u16::from_be_bytes([h1, h0]).into();
        self.is_unsupported = marker > PROGRESSIVE_FRAME || bits != 8;
        let ids = components.iter().step_by(3).take(count.into());
        self.component_ids = ids.copied().collect();
    }

    fn note_adobe(&mut self, body: &[u8]) -> Option<usize> {
        let transform = *body.get(ADOBE_LENGTH - 1)?;
        self.adobe_transform = Some(transform);
        // Decoders assume YCbCr, so a longer segment that says only that can go whole.
        if body.len() > ADOBE_LENGTH && transform == ADOBE_YCBCR {
            return None;
        }
        Some(ADOBE_LENGTH)
    }

    fn note_metadata(&mut self, body: &[u8]) {
        if let Some(exif) = body.strip_prefix(b"Exif\0\0") {
            self.orientation = self.orientation.or(Orientation::from_exif_chunk(exif));
        } else if let Some([number, _, part @ ..]) = body.strip_prefix(b"ICC_PROFILE\0") {
            self.profile_parts.push((*number, part.to_vec()));
        }
    }

    fn into_header(mut self) -> DecodeResult<BitmapHeader> {
        if self.is_unsupported {
            return Err("it is a rare kind of JPEG that PDF cannot hold".to_owned());
        }
        if self.frame_headers != 1 || !self.has_enough_data() {
            return Err(DAMAGED.to_owned());
        }
        let coding = self.coding().ok_or(DAMAGED)?;
        self.profile_parts.sort_by_key(|(number, _)| *number);
        let parts = self.profile_parts.into_iter();
        let profile: Vec<u8> = parts.flat_map(|(_, part)| part).collect();
        Ok(BitmapHeader {
            width: self.width,
            height: self.height,
            model: coding.model(),
            jpeg_coding: Some(coding),
            orientation: self.orientation,
            icc_profile: Some(profile).filter(|profile| !profile.is_empty()),
            stated_colors: None,
        })
    }

    fn has_enough_data(&self) -> bool {
        if self.width == 0 || self.height == 0 || self.picture_data == 0 {
            return false;
        }
        // Even a blank picture takes a bit for each block of 8 x 8 pixels.
        let blocks = u64::from(self.width / 8) * u64::from(self.height / 8);
        // A picture that is over the limit gets a message of its own.
        let is_too_large = blocks * 64 > limits::PIXELS;
        is_too_large || self.picture_data as u64 * 8 >= blocks
    }

    fn coding(&self) -> Option<JpegCoding> {
        let says_rgb =
            self.adobe_transform == Some(ADOBE_UNTRANSFORMED) || self.component_ids == b"RGB";
        let inverted = self.adobe_transform.is_some();
        match self.component_ids.len() {
            1 => Some(JpegCoding::Grey),
            3 if says_rgb => Some(JpegCoding::Rgb),
            3 => Some(JpegCoding::YCbCr),
            4 => Some(JpegCoding::Cmyk { inverted }),
            _ => None,
        }
    }
}
