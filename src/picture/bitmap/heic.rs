//! Reads HEIC. Only this file and `metadata/heif.rs` use heifer.

use std::fmt::Display;

use heifer::heifer_hevc_dec::nal::NalUnit;
use heifer::heifer_hevc_dec::params::ParameterSets;
use heifer::heifer_isobmff::boxes::{ColorInfo, Property};
use heifer::heifer_isobmff::{BoxIter, HeifFile, ItemId};
use image::RgbaImage;

use super::colors::NOT_FOR_PRINT;
use super::load::BitmapHeader;
use super::{BitmapColors, DecodeResult};
use crate::base::limits;

const UNSPECIFIED: u16 = 2;

/// Checks that all of the picture data is there, and decodes none of it. EXIF is not read: it only
/// repeats the container's rotation, which decoding applies.
pub(super) fn read_header(bytes: &[u8]) -> DecodeResult<BitmapHeader> {
    let file = HeifFile::parse(without_tail(bytes)).map_err(damaged)?;
    let tiles = checked_tiles(&file)?;
    let (width, height) = upright_size(&file)?;
    let mut icc_profile = None;
    let mut code_points = None;
    // What the whole picture says of its colours overrules what its first tile does.
    for item in [file.primary_id, tiles[0]] {
        for property in file.item_properties(item).map_err(damaged)? {
            match property {
                Property::Color(ColorInfo::Icc(profile)) if !profile.is_empty() => {
                    icc_profile.get_or_insert_with(|| profile.clone());
                }
                Property::Color(ColorInfo::Nclx {
                    primaries,
                    transfer,
                    ..
                }) => {
                    code_points.get_or_insert([*primaries, *transfer]);
                }
                _ => {}
            }
        }
    }
    let code_points = code_points.or_else(|| coded_colors(&file, tiles[0]));
    Ok(BitmapHeader {
        width,
        height,
        icc_profile,
        stated_colors: code_points.map(photo_colors),
        ..BitmapHeader::default()
    })
}

/// Viewers show a photo as sRGB if its code points are unspecified, or give a television curve.
fn photo_colors([primaries, transfer]: [u16; 2]) -> DecodeResult<BitmapColors> {
    const SRGB_PRIMARIES: u8 = 1;
    const SRGB_CURVE: u8 = 13;
    let primaries = match primaries {
        0 | 2 => SRGB_PRIMARIES,
        code => u8::try_from(code).map_err(|_| NOT_FOR_PRINT)?,
    };
    let transfer = match transfer {
        0..=2 | 6 | 14 | 15 => SRGB_CURVE,
        code => u8::try_from(code).map_err(|_| NOT_FOR_PRINT)?,
    };
    BitmapColors::of_code_points(primaries, transfer)
}

/// The main picture's samples: upright, of eight bits, and in the file's own colour space.
/// `size` is the one that its header gave.
pub fn decode(bytes: &[u8], size: (u32, u32)) -> DecodeResult<RgbaImage> {
    let options = heifer::Options {
        max_pixels: limits::PIXELS,
        ..heifer::Options::default()
    };
    let picture =
        heifer::decode_rgba8(without_tail(bytes), &options).map_err(|cause| match cause {
            heifer::Error::Unsupported(what) => unsupported(what),
            cause => format!("its picture data is damaged ({cause})"),
        })?;
    RgbaImage::from_raw(picture.width, picture.height, picture.data)
        .filter(|samples| samples.dimensions() == size)
        .ok_or_else(|| damaged("it is not of the size that it gives"))
}

/// The thumbnail's samples, if the file has one.
pub fn thumbnail(bytes: &[u8]) -> Option<RgbaImage> {
    let picture = heifer::decode_thumbnail(without_tail(bytes)).ok()??;
    RgbaImage::from_raw(picture.width, picture.height, picture.to_rgba8())
}

/// The file's whole boxes. Some phones write other bytes after the last.
pub(super) fn without_tail(bytes: &[u8]) -> &[u8] {
    let last = BoxIter::new(bytes).flatten().last();
    let end = last.map(|it| it.offset + it.header.header_size as usize + it.content.len());
    &bytes[..end.unwrap_or(bytes.len())]
}

/// The reason for a fault in the container.
pub(super) fn damaged(cause: impl Display) -> String {
    format!("the file is damaged or cut short ({cause})")
}

fn unsupported(what: impl Display) -> String {
    format!("it is a rare kind of HEIC that is not supported ({what})")
}

/// The coded pictures that make up the main one. There is at least one.
fn checked_tiles(file: &HeifFile) -> DecodeResult<Vec<ItemId>> {
    let mut tiles = file.referenced_items(file.primary_id, b"dimg").to_vec();
    if tiles.is_empty() {
        tiles.push(file.primary_id);
    }
    let mut pixels = 0_u64;
    for &tile in &tiles {
        let kind = file.item(tile).map_err(damaged)?.item_type;
        if kind.0 != *b"hvc1" {
            return Err(unsupported(format_args!("it holds `{kind}`")));
        }
        file.item_data(tile).map_err(damaged)?;
        let (width, height) = stored_size(file, tile)?;
        pixels = pixels.saturating_add(u64::from(width) * u64::from(height));
    }
    // Tiles reach a little past a picture's edge. A single one gets the usual message.
    if tiles.len() > 1 && pixels > limits::PIXELS * 2 {
        let limit = limits::PIXELS / 1_000_000;
        return Err(format!("it is over the limit of {limit} megapixels"));
    }
    Ok(tiles)
}

fn stored_size(file: &HeifFile, item: ItemId) -> DecodeResult<(u32, u32)> {
    let size = file.image_size(item).map_err(damaged)?;
    size.ok_or_else(|| damaged("it does not give its size"))
}

fn upright_size(file: &HeifFile) -> DecodeResult<(u32, u32)> {
    let mut size = stored_size(file, file.primary_id)?;
    let whole = |(over, under): (u32, u32)| (f64::from(over) / f64::from(under)).round() as u32;
    for property in file.item_properties(file.primary_id).map_err(damaged)? {
        match *property {
            Property::CleanAperture { width, height, .. } => {
                size = (whole(width).min(size.0), whole(height).min(size.1));
            }
            Property::Rotation(quarters) if quarters % 2 == 1 => size = (size.1, size.0),
            _ => {}
        }
    }
    Ok(size)
}

/// The code points in the HEVC stream itself, which is the only place where some programs put them.
fn coded_colors(file: &HeifFile, tile: ItemId) -> Option<[u16; 2]> {
    let mut sets = ParameterSets::default();
    for unit in &file.hevc_config(tile).ok()??.nal_units {
        sets.add(&NalUnit::parse(unit).ok()?).ok()?;
    }
    let usability = sets.sps.iter().flatten().next()?.vui.as_ref()?;
    let codes = [
        usability.colour_primaries,
        usability.transfer_characteristics,
    ];
    Some(codes.map(u16::from)).filter(|codes| !codes.contains(&UNSPECIFIED) && codes[0] != 0)
}
