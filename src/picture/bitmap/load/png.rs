//! Reads what a PNG's chunks say of its size and colours.

use moxcms::{Chromaticity, ColorPrimaries, ColorProfile, curve_from_gamma};

use super::code_points::{self, NOT_FOR_PRINT};
use crate::picture::bitmap::{Colors, Decoded};

const SIGNATURE_LENGTH: usize = 8;
/// Programs write a gamma of about 2.2 when they mean sRGB.
const SRGB_GAMMAS: std::ops::Range<f32> = 2.15..2.25;

/// A PNG file, which need not be sound.
#[derive(Clone, Copy)]
pub struct Chunks<'a>(pub &'a [u8]);

impl<'a> Chunks<'a> {
    /// The data of the first chunk of this type, before or after the picture data.
    pub fn find(self, wanted: &[u8; 4]) -> Option<&'a [u8]> {
        let mut rest = self.0.get(SIGNATURE_LENGTH..)?;
        loop {
            // A chunk is its length, its type, its data and a checksum of four bytes.
            let (length, chunk) = rest.split_first_chunk()?;
            let (kind, chunk) = chunk.split_first_chunk()?;
            let (data, chunk) = chunk.split_at_checked(u32::from_be_bytes(*length) as usize)?;
            if kind == wanted {
                return Some(data);
            }
            rest = chunk.get(4..)?;
        }
    }

    /// The width and height, known before a decoder can try to make room for them.
    pub fn size(self) -> Option<[u32; 2]> {
        self.numbers(b"IHDR")
    }

    /// The colours that `cICP` gives, which come before those of an ICC profile.
    pub fn code_points(self) -> Option<Decoded<Colors>> {
        let codes = self.find(b"cICP")?.first_chunk()?;
        Some(match *codes {
            // No matrix, and the full range.
            [primaries, transfer, 0, 1] => code_points::colors(primaries, transfer),
            _ => Err(NOT_FOR_PRINT.to_owned()),
        })
    }

    /// The colours that `gAMA` and `cHRM` give, which come after an ICC profile's and `sRGB`.
    pub fn gamma_and_primaries(self) -> Option<Decoded<Colors>> {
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
            profile.red_trc = Some(curve_from_gamma(gamma));
            profile.green_trc = Some(curve_from_gamma(gamma));
            profile.blue_trc = Some(curve_from_gamma(gamma));
        }
        if let Some(numbers) = primaries {
            let point = |at: usize| Chromaticity::new(numbers[at], numbers[at + 1]);
            let [white, red, green, blue] = [0, 2, 4, 6].map(point);
            profile.update_rgb_colorimetry(white.to_xyyb(), ColorPrimaries { red, green, blue });
        }
        Some(Colors::of_stated(profile))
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
