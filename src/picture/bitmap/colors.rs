//! What a bitmap's samples mean, and their conversion to sRGB.

use image::{DynamicImage, ImageBuffer, Rgba, RgbaImage};
use moxcms::{CmsError, ColorProfile, DataColorSpace, Layout, TransformOptions};

use super::{Decoded, press};

/// Two colour spaces count as one if no channel differs by more than this, out of 255.
const TOLERANCE: u8 = 2;
/// The values of each channel at which colour spaces are compared.
const LEVELS: [u8; 5] = [0, 24, 96, 176, 255];

/// The channels that a picture has, alpha apart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Model {
    Grey,
    Rgb,
    Cmyk,
}

/// A colour space that is known to convert.
pub enum Colors {
    /// Also whatever cannot be told from sRGB.
    Srgb,
    /// The file's ICC profile.
    Icc(Box<ColorProfile>),
    /// What a PNG says with a gamma, primaries or code points.
    Stated(Box<ColorProfile>),
    /// CMYK with no profile.
    Press,
}

impl Colors {
    /// What is taken for a picture that says nothing of its colours.
    pub fn assumed(model: Model) -> Self {
        match model {
            Model::Grey | Model::Rgb => Self::Srgb,
            Model::Cmyk => Self::Press,
        }
    }

    /// An ICC profile's colours, unless it cannot be used for a picture of this model.
    pub fn of_icc(bytes: &[u8], model: Model) -> Decoded<Self> {
        let profile = ColorProfile::new_from_slice(bytes).map_err(|_| "it is damaged")?;
        let colors = Self::Icc(Box::new(profile));
        match (colors.icc_model(), model) {
            (Some(Model::Cmyk), Model::Cmyk) => colors.swatches().map(|_| colors),
            (Some(Model::Rgb), Model::Rgb | Model::Grey) | (Some(Model::Grey), Model::Grey) => {
                colors.checked()
            }
            _ => Err("it is for a picture with other channels".to_owned()),
        }
    }

    /// The colours of an RGB profile that is made from what a file states.
    pub fn of_stated(profile: ColorProfile) -> Decoded<Self> {
        Self::Stated(Box::new(profile)).checked()
    }

    /// The channels that the file's ICC profile is for, if that is what is used.
    pub fn icc_model(&self) -> Option<Model> {
        let Self::Icc(profile) = self else {
            return None;
        };
        match profile.color_space {
            DataColorSpace::Gray => Some(Model::Grey),
            DataColorSpace::Rgb => Some(Model::Rgb),
            DataColorSpace::Cmyk => Some(Model::Cmyk),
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
    pub(super) fn to_srgb(&self, mut samples: RgbaImage) -> Decoded<RgbaImage> {
        match self {
            Self::Srgb => Ok(samples),
            Self::Icc(profile) | Self::Stated(profile) => {
                converted(profile, &samples).map_err(unsupported)
            }
            Self::Press => {
                for pixel in samples.pixels_mut() {
                    let [red, green, blue] = press::printed(pixel.0);
                    pixel.0 = [red, green, blue, 255];
                }
                Ok(samples)
            }
        }
    }

    /// Converts RGBA samples of 16 bits, and only then drops the lower eight.
    pub(super) fn deep_to_srgb(&self, mut samples: DeepImage) -> Decoded<RgbaImage> {
        if let Self::Icc(profile) | Self::Stated(profile) = self {
            samples = deep_converted(profile, &samples).map_err(unsupported)?;
        }
        Ok(DynamicImage::from(samples).into_rgba8())
    }

    /// Refuses an RGB or grey space that makes no sense, and drops one that changes nothing.
    fn checked(self) -> Decoded<Self> {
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
    fn swatches(&self) -> Decoded<RgbaImage> {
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
    let widened = grey_as_rgb(profile);
    let source = widened.as_ref().unwrap_or(profile);
    let srgb = ColorProfile::new_srgb();
    let options = TransformOptions::default();
    let transform = source.create_transform_8bit(Layout::Rgba, &srgb, Layout::Rgba, options)?;
    let mut pixels = RgbaImage::new(samples.width(), samples.height());
    transform.transform(samples, &mut pixels)?;
    Ok(pixels)
}

fn deep_converted(profile: &ColorProfile, samples: &DeepImage) -> Result<DeepImage, CmsError> {
    let widened = grey_as_rgb(profile);
    let source = widened.as_ref().unwrap_or(profile);
    let srgb = ColorProfile::new_srgb();
    let options = TransformOptions::default();
    let transform = source.create_transform_16bit(Layout::Rgba, &srgb, Layout::Rgba, options)?;
    let mut pixels = DeepImage::new(samples.width(), samples.height());
    transform.transform(samples, &mut pixels)?;
    Ok(pixels)
}

/// Grey samples are held as RGB, so a grey profile's curve is put on all three channels.
fn grey_as_rgb(profile: &ColorProfile) -> Option<ColorProfile> {
    if profile.color_space != DataColorSpace::Gray || profile.pcs != DataColorSpace::Xyz {
        return None;
    }
    let curve = profile.gray_trc.as_ref()?;
    let mut rgb = ColorProfile::new_srgb();
    rgb.cicp = None;
    rgb.red_trc = Some(curve.clone());
    rgb.green_trc = Some(curve.clone());
    rgb.blue_trc = Some(curve.clone());
    Some(rgb)
}
