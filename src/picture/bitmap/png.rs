//! Reads what a PNG's chunks say of its size and colours, and single rows of its samples. Also
//! tells the pixels that PNG suits from those that JPEG does.

use std::io::Cursor;

use image::RgbaImage;
use moxcms::{Chromaticity, ColorPrimaries, ColorProfile, curve_from_gamma};

use super::colors::{NOT_FOR_PRINT, set_curves};
use super::load::BitmapHeader;
use super::{BitmapColors, Chroma, DecodeResult, SampleRow, jpeg};

const SIGNATURE_LENGTH: usize = 8;
/// Programs write a gamma of about 2.2 when they mean sRGB.
const SRGB_GAMMAS: std::ops::Range<f32> = 2.15..2.25;

/// The bytes of a PNG file, which may be damaged.
#[derive(Clone, Copy)]
pub struct PngChunks<'a>(pub &'a [u8]);

/// One chunk, as it is stored.
pub struct PngChunk<'a> {
    pub kind: &'a [u8; 4],
    pub data: &'a [u8],
    pub checksum: [u8; 4],
}

impl<'a> PngChunks<'a> {
    /// Each chunk before the end marker, up to any that is cut short.
    pub fn iter(self) -> impl Iterator<Item = PngChunk<'a>> {
        let mut rest = self.0.get(SIGNATURE_LENGTH..).unwrap_or_default();
        std::iter::from_fn(move || {
            // A chunk is its length, its type, its data and a checksum of four bytes.
            let (length, chunk) = rest.split_first_chunk()?;
            let (kind, chunk) = chunk.split_first_chunk()?;
            let (data, chunk) = chunk.split_at_checked(u32::from_be_bytes(*length) as usize)?;
            let checksum;
            (checksum, rest) = chunk.split_first_chunk()?;
            Some(PngChunk {
                kind,
                data,
                checksum: *checksum,
            })
        })
        .take_while(|chunk| chunk.kind != b"IEND")
    }

    /// The data of the first chunk of this type, before or after the picture data.
    pub fn find(self, wanted: &[u8; 4]) -> Option<&'a [u8]> {
        Some(self.iter().find(|chunk| chunk.kind == wanted)?.data)
    }

    /// The picture's compressed rows.
    pub fn rows(self) -> Vec<u8> {
        let parts = self.iter().filter(|chunk| chunk.kind == b"IDAT");
        Vec::from_iter(parts.map(|chunk| chunk.data)).concat()
    }

    /// The width and height, known before a decoder can try to make room for them.
    pub fn size(self) -> Option<[u32; 2]> {
        // The header is the first chunk. It is read even if the file ends there.
        let (words, _) = self.0.get(SIGNATURE_LENGTH..)?.as_chunks();
        let [_, kind, width, height] = *words.first_chunk()?;
        (kind == *b"IHDR").then(|| [width, height].map(u32::from_be_bytes))
    }

    /// By the PNG specification's order: code points, an ICC profile, sRGB, then gamma and
    /// primaries. A profile that the code points overrule is taken out of `header`.
    pub(super) fn colors(self, header: &mut BitmapHeader) -> Option<DecodeResult<BitmapColors>> {
        let mut profiled = header.icc_colors();
        if profiled.is_none() && self.find(b"iCCP").is_some() {
            profiled = Some(Err("it is damaged".to_owned()));
        }
        match (self.code_points(), profiled) {
            (None, None) => self.gamma_and_primaries(),
            (Some(Ok(coded)), Some(Ok(icc))) if coded.looks_like(&icc) => Some(Ok(icc)),
            (Some(Ok(coded)), _) => {
                header.icc_profile = None;
                Some(Ok(coded))
            }
            // A file in HDR may bring a profile for readers that cannot show HDR.
            (coded, profiled) => profiled.or(coded),
        }
    }

    fn code_points(self) -> Option<DecodeResult<BitmapColors>> {
        let codes = self.find(b"cICP")?.first_chunk()?;
        Some(match *codes {
            // No matrix, and the full range.
            [primaries, transfer, 0, 1] => BitmapColors::of_code_points(primaries, transfer),
            _ => Err(NOT_FOR_PRINT.to_owned()),
        })
    }

    fn gamma_and_primaries(self) -> Option<DecodeResult<BitmapColors>> {
        if self.find(b"sRGB").is_some() {
            return None;
        }
        let gamma = self.fractions(b"gAMA").map(|[inverse]| 1.0 / inverse);
        // Some programs write 0 for "not known".
        let gamma = gamma.filter(|gamma| gamma.is_finite() && !SRGB_GAMMAS.contains(gamma));
        let primaries = self.fractions(b"cHRM").filter(|all| *all != [0.0; 8]);
        if gamma.is_none() && primaries.is_none() {
            return None;
        }

        let mut profile = ColorProfile::new_srgb();
        profile.cicp = None;
        if let Some(gamma) = gamma {
            set_curves(&mut profile, curve_from_gamma(gamma));
        }
        if let Some(numbers) = primaries {
            let point = |at: usize| Chromaticity::new(numbers[at], numbers[at + 1]);
            let [white, red, green, blue] = [0, 2, 4, 6].map(point);
            profile.update_rgb_colorimetry(white.to_xyyb(), ColorPrimaries { red, green, blue });
        }
        Some(BitmapColors::of_stated(profile))
    }

    /// The first numbers in a chunk.
    fn numbers<const N: usize>(self, kind: &[u8; 4]) -> Option<[u32; N]> {
        let (words, _) = self.find(kind)?.as_chunks();
        Some(words.first_chunk()?.map(u32::from_be_bytes))
    }

    fn fractions<const N: usize>(self, kind: &[u8; 4]) -> Option<[f32; N]> {
        Some(self.numbers(kind)?.map(|number| number as f32 / 100_000.0))
    }
}

/// Whether PNG takes over a byte for every four pixels, and over three times what a good JPEG would.
/// That holds for photos and soft shading, and not for line art, text, pixel art or flat colour,
/// whose hard edges are dear in JPEG and cheap in PNG. Bands from all down it are encoded both ways.
pub fn is_photographic(pixels: &RgbaImage) -> bool {
    const BANDS: usize = 10;
    const BAND_ROWS: usize = 16;
    let width = pixels.width();
    let row_bytes = width as usize * 4;
    let bands = pixels.chunks(row_bytes * BAND_ROWS);
    let step = bands.len().div_ceil(BANDS);
    let samples = Vec::from_iter(bands.skip(step / 2).step_by(step)).concat();
    let height = (samples.len() / row_bytes) as u32;
    let sample = RgbaImage::from_raw(width, height, samples).expect("it has whole rows");
    let (Some(exact), Ok(lossy)) = (png_bytes(&sample), jpeg::encode(&sample, Chroma::Full)) else {
        return false;
    };
    exact > sample.pixels().len() / 4 && exact > lossy.len() * 3
}

fn png_bytes(pixels: &RgbaImage) -> Option<usize> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, pixels.width(), pixels.height());
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_deflate_compression(png::DeflateCompression::Level(2));
    encoder.write_header().ok()?.write_image_data(pixels).ok()?;
    Some(file.len())
}

/// One row, unless the file is interlaced.
pub fn row(bytes: &[u8], index: u32) -> Option<SampleRow> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().ok()?;
    if reader.info().interlaced {
        return None;
    }
    let channels = reader.output_color_type().0.samples();
    for _ in 0..index {
        reader.next_row().ok()?;
    }
    let samples = reader.next_row().ok()??.data().to_vec();
    Some(SampleRow { samples, channels })
}
