//! Colour spaces that a file gives by their numbers in ITU-T H.273.

use moxcms::{
    CicpColorPrimaries, CicpProfile, ColorProfile, MatrixCoefficients, TransferCharacteristics,
};

use crate::picture::bitmap::{Colors, Decoded};

/// Why codes cannot be used.
pub const NOT_FOR_PRINT: &str = "it is for HDR or video";

/// An error for codes that are unknown, and for those that need more than a profile to be shown.
pub fn colors(primaries: u8, transfer: u8) -> Decoded<Colors> {
    Colors::of_stated(profile(primaries, transfer).ok_or(NOT_FOR_PRINT)?)
}

/// The same for a camera's photo, where viewers take television's curves, and silence, for sRGB's.
#[cfg(feature = "heic")]
pub fn of_photo([primaries, transfer]: [u16; 2]) -> Decoded<Colors> {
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
    colors(primaries, transfer)
}

fn profile(primaries: u8, transfer: u8) -> Option<ColorProfile> {
    use TransferCharacteristics::{Hlg, Smpte2084};
    let transfer = TransferCharacteristics::try_from(transfer).ok()?;
    if matches!(transfer, Smpte2084 | Hlg) {
        return None;
    }
    let profile = ColorProfile::new_from_cicp(CicpProfile {
        color_primaries: CicpColorPrimaries::try_from(primaries).ok()?,
        transfer_characteristics: transfer,
        matrix_coefficients: MatrixCoefficients::Identity,
        full_range: true,
    });
    profile.red_trc.is_some().then_some(profile)
}
