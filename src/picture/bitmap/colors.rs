//! What a bitmap's samples mean, and their conversion to sRGB.

use std::borrow::Cow;

use image::{DynamicImage, ImageBuffer, Rgba, RgbaImage};
use moxcms::{
    CicpProfile, CmsError, ColorProfile, DataColorSpace, Layout, MatrixCoefficients, ToneReprCurve,
    TransferCharacteristics, TransformOptions,
};

use super::{DecodeResult, cmyk};

/// Why a file's code points cannot be used.
pub const NOT_FOR_PRINT: &str = "it is for HDR or video";
/// Two colour spaces count as one if no channel differs by more than this, out of 255.
const TOLERANCE: u8 = 2;
/// The values of each channel at which colour spaces are compared.
const LEVELS: [u8; 5] = [0, 24, 96, 176, 255];

/// The channels that a picture has, alpha apart.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum ColorModel {
    Grey,
    #[default]
    Rgb,
    Cmyk,
}

/// A colour space whose conversion to sRGB has been tried, and works.
pub enum BitmapColors {
    /// Also whatever cannot be told from sRGB.
    Srgb,
    /// The file's ICC profile.
    Icc(Box<ColorProfile>),
    /// What a file states with a gamma, primaries or code points.
    Stated(Box<ColorProfile>),
    /// CMYK with no profile.
    PlainCmyk,
}

impl BitmapColors {
    /// What is taken for a picture that says nothing of its colours.
    pub fn assumed(model: ColorModel) -> Self {
        match model {
            ColorModel::Grey | ColorModel::Rgb => Self::Srgb,
            ColorModel::Cmyk => Self::PlainCmyk,
        }
    }

    /// An ICC profile's colours, unless it cannot be used for a picture of this model.
    pub fn of_icc(bytes: &[u8], model: ColorModel) -> DecodeResult<Self> {
        let profile = ColorProfile::new_from_slice(bytes).map_err(|_| "it is damaged")?;
        let colors = Self::Icc(Box::new(profile));
        match (colors.icc_model(), model) {
            (Some(ColorModel::Cmyk), ColorModel::Cmyk) => colors.swatches().map(|_| colors),
            (Some(ColorModel::Rgb), ColorModel::Rgb | ColorModel::Grey)
            | (Some(ColorModel::Grey), ColorModel::Grey) => colors.checked(),
            _ => Err("it is for a picture with other channels".to_owned()),
        }
    }

    /// The colours of an RGB profile that is made from what a file states.
    pub fn of_stated(profile: ColorProfile) -> DecodeResult<Self> {
        Self::Stated(Box::new(profile)).checked()
    }

    /// The colours that ITU-T H.273 gives these numbers, unless they are unknown or for HDR.
    pub fn of_code_points(primaries: u8, transfer: u8) -> DecodeResult<Self> {
        use TransferCharacteristics::{Hlg, Smpte2084};
        let transfer = transfer.try_into().map_err(|_| NOT_FOR_PRINT)?;
        let profile = ColorProfile::new_from_cicp(CicpProfile {
            color_primaries: primaries.try_into().map_err(|_| NOT_FOR_PRINT)?,
            transfer_characteristics: transfer,
            matrix_coefficients: MatrixCoefficients::Identity,
            full_range: true,
        });
        if matches!(transfer, Smpte2084 | Hlg) || profile.red_trc.is_none() {
            return Err(NOT_FOR_PRINT.to_owned());
        }
        Self::of_stated(profile)
    }

    /// The channels that the file's ICC profile is for, if that is what is used.
    pub fn icc_model(&self) -> Option<ColorModel> {
        let Self::Icc(profile) = self else {
            return None;
        };
        match profile.color_space {
            DataColorSpace::Gray => Some(ColorModel::Grey),
            DataColorSpace::Rgb => Some(ColorModel::Rgb),
            DataColorSpace::Cmyk => Some(ColorModel::Cmyk),
            _ => None,
        }
    }

    /// Whether the same RGB samples look the same in both.
    pub fn looks_like(&self, other: &Self) -> bool {
        match (self.swatches(), other.swatches()) {
            (Ok(own), Ok(others)) => are_alike(&own, &others),
            _ => false,
        }
    }

    /// Converts RGBA samples, or CMYK samples that are held in the same four channels.
    pub(super) fn to_srgb(&self, mut samples: RgbaImage) -> DecodeResult<RgbaImage> {
        match self {
            Self::Srgb => Ok(samples),
            Self::Icc(profile) | Self::Stated(profile) => {
                converted(profile, &samples).map_err(unsupported)
            }
            Self::PlainCmyk => {
                for pixel in samples.pixels_mut() {
                    let [red, green, blue] = cmyk::printed(pixel.0);
                    pixel.0 = [red, green, blue, 255];
                }
                Ok(samples)
            }
        }
    }

    /// Converts RGBA samples of 16 bits, and only then drops the lower eight.
    pub(super) fn deep_to_srgb(&self, mut samples: DeepImage) -> DecodeResult<RgbaImage> {
        if let Self::Icc(profile) | Self::Stated(profile) = self {
            samples = deep_converted(profile, &samples).map_err(unsupported)?;
        }
        Ok(DynamicImage::from(samples).into_rgba8())
    }

    /// Refuses an RGB or grey space that makes no sense, and drops one that changes nothing.
    fn checked(self) -> DecodeResult<Self> {
        let swatches = self.swatches()?;
        let black = swatches.get_pixel(0, 0);
        let white = swatches.get_pixel(swatches.width() - 1, 0);
        if (0..3).any(|channel| black[channel] > 127 || white[channel] < 128) {
            return Err("its numbers make no sense".to_owned());
        }
        if are_alike(&swatches, &Self::Srgb.swatches()?) {
            return Ok(Self::Srgb);
        }
        Ok(self)
    }

    /// A spread of samples from all 0 to all 255, in sRGB.
    fn swatches(&self) -> DecodeResult<RgbaImage> {
        let count = LEVELS.len();
        let swatch = |index: u32, _| {
            let level = |channel| LEVELS[index as usize / count.pow(channel) % count];
            Rgba([level(0), level(1), level(2), 255])
        };
        self.to_srgb(RgbaImage::from_fn(count.pow(3) as u32, 1, swatch))
    }
}

type DeepImage = ImageBuffer<Rgba<u16>, Vec<u16>>;

fn are_alike(first: &RgbaImage, second: &RgbaImage) -> bool {
    let mut pairs = first.iter().zip(second.iter());
    pairs.all(|(first, second)| first.abs_diff(*second) <= TOLERANCE)
}

fn unsupported(_: CmsError) -> String {
    "it is incomplete, or of a kind that is not supported".to_owned()
}

fn converted(profile: &ColorProfile, samples: &RgbaImage) -> Result<RgbaImage, CmsError> {
    let source = grey_as_rgb(profile);
    let srgb = ColorProfile::new_srgb();
    let options = TransformOptions::default();
    let transform = source.create_transform_8bit(Layout::Rgba, &srgb, Layout::Rgba, options)?;
    let mut pixels = RgbaImage::new(samples.width(), samples.height());
    transform.transform(samples, &mut pixels)?;
    Ok(pixels)
}

fn deep_converted(profile: &ColorProfile, samples: &DeepImage) -> Result<DeepImage, CmsError> {
    let source = grey_as_rgb(profile);
    let srgb = ColorProfile::new_srgb();
    let options = TransformOptions::default();
    let transform = source.create_transform_16bit(Layout::Rgba, &srgb, Layout::Rgba, options)?;
    let mut pixels = DeepImage::new(samples.width(), samples.height());
    transform.transform(samples, &mut pixels)?;
    Ok(pixels)
}

/// Grey samples are held as RGB, so a grey profile's curve is put on all three channels.
fn grey_as_rgb(profile: &ColorProfile) -> Cow<'_, ColorProfile> {
    let is_grey = profile.color_space == DataColorSpace::Gray && profile.pcs == DataColorSpace::Xyz;
    let Some(curve) = profile.gray_trc.as_ref().filter(|_| is_grey) else {
        return Cow::Borrowed(profile);
    };
    let mut rgb = ColorProfile::new_srgb();
    rgb.cicp = None;
    set_curves(&mut rgb, curve.clone());
    Cow::Owned(rgb)
}

/// Gives red, green and blue the same tone curve.
pub fn set_curves(profile: &mut ColorProfile, curve: ToneReprCurve) {
    profile.red_trc = Some(curve.clone());
    profile.green_trc = Some(curve.clone());
    profile.blue_trc = Some(curve);
}
