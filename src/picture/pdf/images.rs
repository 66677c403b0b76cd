//! The bitmaps of a PDF, each decoded once however many pages use it.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use hayro::hayro_interpret::{
    self as hayro_pdf, CacheKey, ImageData, LumaData, Paint, RasterImage,
};
use hayro::hayro_syntax::Filter;
use hayro::hayro_syntax::object::{Array, Dict, Name, Stream};
use hayro::kurbo::{Affine, Rect, Shape};
use image::imageops::FilterType;
use image::{DynamicImage, GrayImage, RgbImage, Rgba, RgbaImage};
use lopdf::dictionary;
use rustc_hash::FxHashMap;

use super::marks::{LayerStyle, MarkKind, MaskMarks, Outline, frame_transform};
use super::paths::color_of;
use super::recorder::Recorder;
use super::remarks::PdfRemark;
use crate::base::color::Color;
use crate::base::limits;
use crate::frame::{Fingerprint, Image, Item};
use crate::picture::bitmap::{Bitmap, BitmapFormat, JpegCoding, load};

const UNIT_SQUARE: Rect = Rect::new(0.0, 0.0, 1.0, 1.0);
/// This many pixels of a bitmap count as one step of work.
const PIXELS_PER_STEP: f64 = 500.0;

/// Filled by the first thread that asks. `None` for an image that cannot be decoded.
type LazyImage = Arc<OnceLock<Option<Arc<Image>>>>;

/// The images of one file.
pub struct PdfImages {
    file: String,
    /// By hayro's key, and the colour of a stencil.
    decoded: Mutex<FxHashMap<(u128, Color), LazyImage>>,
}

impl PdfImages {
    /// `file` is the name for messages.
    pub fn new(file: String) -> Self {
        let decoded = Mutex::default();
        Self { file, decoded }
    }

    /// An image of pixels that have been decoded or painted.
    pub fn of_pixels(&self, pixels: DynamicImage, is_lossy: bool) -> Option<Arc<Image>> {
        Some(self.of_bitmap(Bitmap::repacked(&pixels, is_lossy).ok()?))
    }

    fn of_bitmap(&self, bitmap: Bitmap) -> Arc<Image> {
        let fingerprint = Fingerprint::of_bitmap(&bitmap);
        Arc::new(Image::new(Arc::new(bitmap), self.file.clone(), fingerprint))
    }

    fn slot(&self, key: u128, color: Color) -> LazyImage {
        let mut decoded = self.decoded.lock().unwrap_or_else(PoisonError::into_inner);
        decoded.entry((key, color)).or_default().clone()
    }

    fn raster(&self, raster: &RasterImage) -> Option<Arc<Image>> {
        if let Some(jpeg) = plain_jpeg(raster.stream()) {
            return Some(self.of_bitmap(jpeg));
        }
        let is_lossy = |filter: &Filter| matches!(filter, Filter::DctDecode | Filter::JpxDecode);
        let is_lossy = raster.stream().filters().iter().any(is_lossy);
        let mut pixels = None;
        raster.with_rgba(|colors, alpha| pixels = joined(colors, alpha), None);
        self.of_pixels(pixels?, is_lossy)
    }

    fn stencil(&self, key: u128, stencil: LumaData, color: Color) -> Option<Arc<Image>> {
        let make = || {
            let [red, green, blue] = color.rgb;
            let shape = grey(stencil)?;
            let pixels = RgbaImage::from_fn(shape.width(), shape.height(), |x, y| {
                let alpha = u16::from(shape.get_pixel(x, y)[0]) * u16::from(color.alpha) / 255;
                Rgba([red, green, blue, alpha as u8])
            });
            self.of_pixels(pixels.into(), false)
        };
        self.slot(key, color).get_or_init(make).clone()
    }
}

impl<'a> Recorder<'_, 'a> {
    /// Draws an image, whose pixels `transform` puts on the page.
    pub fn image(&mut self, image: &hayro_pdf::Image<'a, '_>, transform: Affine) {
        let (width, height) = (f64::from(image.width()), f64::from(image.height()));
        let place = transform * Affine::scale_non_uniform(width, height);
        if !self.shows(place.transform_rect_bbox(UNIT_SQUARE)) {
            return;
        }
        let key = image.cache_key();
        match image {
            hayro_pdf::Image::Raster(raster) => {
                if self.counted_images.insert(key) {
                    self.spend_on_pixels(raster.stream().dict(), width, height);
                }
                let slot = self.images.slot(key, Color::CLEAR);
                let decoded = slot.get_or_init(|| self.images.raster(raster));
                self.place_image(decoded.clone(), place);
            }
            // hayro tells a stencil's paint only as it decodes it.
            hayro_pdf::Image::Stencil(stencil) => {
                self.spend_on_pixels(stencil.stream().dict(), width, height);
                let mut decoded = None;
                stencil.with_stencil(|shape, paint| decoded = Some((shape, paint.clone())), None);
                match decoded {
                    Some((shape, paint)) => self.stencil(key, shape, &paint, place),
                    None => self.place_image(None, place),
                }
            }
        }
    }

    /// Draws an image, whose unit square `place` puts on the page, or tells that it is lost.
    pub fn place_image(&mut self, image: Option<Arc<Image>>, place: Affine) {
        let bounds = place.transform_rect_bbox(UNIT_SQUARE);
        let Some(mut image) = image else {
            return self.remark(PdfRemark::LostPicture, bounds);
        };
        // A `crop` cannot mark an image within a mask or a pattern, and must leave no sliver of it.
        if self.is_nested() {
            image = Arc::new(image.marked_as_cropped());
        }
        let item = Item::transformed(frame_transform(place), vec![Item::Image(image)]);
        self.add(bounds, MarkKind::Whole(item));
    }

    fn stencil(&mut self, key: u128, shape: LumaData, paint: &Paint<'a>, place: Affine) {
        if let Paint::Color(color) = paint {
            let image = self.images.stencil(key, shape, color_of(color));
            return self.place_image(image, place);
        }
        let image = self.images.stencil(key, shape, Color::WHITE);
        let marks = self.aside(self.window(), |it| it.place_image(image, place));
        let is_alpha = true;
        self.layer(LayerStyle {
            mask: Some(Arc::new(MaskMarks { marks, is_alpha })),
            ..LayerStyle::PLAIN
        });
        let (path, even_odd) = (place * UNIT_SQUARE.to_path(0.1), false);
        self.fill(Outline { path, even_odd }, paint, false);
        self.close();
    }

    /// An image is as large as the larger of itself and its mask.
    fn spend_on_pixels(&mut self, image: &Dict, mut width: f64, mut height: f64) {
        for mask in ["SMask", "Mask"]
            .iter()
            .filter_map(|key| image.get::<Stream>(key))
        {
            width = width.max(mask.dict().get("Width").unwrap_or(0.0));
            height = height.max(mask.dict().get("Height").unwrap_or(0.0));
        }
        if width * height > limits::PIXELS as f64 {
            self.stop("250 megapixels for one picture");
        }
        self.spend(width * height / PIXELS_PER_STEP);
    }
}

/// The image's own bytes, if it is a JPEG that needs nothing from the PDF but a colour profile.
fn plain_jpeg(stream: &Stream) -> Option<Bitmap> {
    let dict = stream.dict();
    let changes = ["SMask", "Mask", "Decode", "D"];
    if stream.filters().last() != Some(&Filter::DctDecode)
        || changes.iter().any(|key| dict.contains_key(key))
        || memchr::memmem::find(dict.data(), b"/ColorTransform 0").is_some()
    {
        return None;
    }
    let (components, profile) = color_space(dict)?;
    let mut loaded = load::load(jpeg_bytes(stream)?, BitmapFormat::Jpeg, "").ok()?;
    let coding = loaded.bitmap.jpeg_coding?;
    let is_plain = matches!(
        (coding, components),
        (JpegCoding::Grey, 1) | (JpegCoding::YCbCr, 3)
    );
    if !is_plain {
        return None;
    }
    loaded.set_profile(profile).ok()?;
    loaded.bitmap.verify().ok()?;
    Some(loaded.bitmap)
}

/// The JPEG in a stream, which may be packed again or written as text.
fn jpeg_bytes(stream: &Stream) -> Option<Vec<u8>> {
    let outer = match stream.filters()[..] {
        [_] => return Some(stream.raw_data().into_owned()),
        [Filter::Ascii85Decode, _] => "ASCII85Decode",
        [Filter::FlateDecode, _] => "FlateDecode",
        _ => return None,
    };
    let header = dictionary! { "Filter" => outer };
    let packed = lopdf::Stream::new(header, stream.raw_data().into_owned());
    packed.decompressed_content().ok()
}

/// The number of components and any profile, for an image in plain grey or RGB.
fn color_space(image: &Dict) -> Option<(u8, Option<Vec<u8>>)> {
    if let Some(name) = image.get::<Name>("ColorSpace") {
        return match name.as_str() {
            "DeviceGray" => Some((1, None)),
            "DeviceRGB" => Some((3, None)),
            _ => None,
        };
    }
    let space = image.get::<Array>("ColorSpace")?;
    let mut parts = space.flex_iter();
    parts
        .next::<Name>()
        .filter(|it| it.as_str() == "ICCBased")?;
    let profile = parts.next::<Stream>()?;
    let bytes = profile.decoded_data().ok()?.into_owned();
    Some((profile.dict().get("N")?, Some(bytes)))
}

fn grey(samples: LumaData) -> Option<GrayImage> {
    GrayImage::from_raw(samples.width, samples.height, samples.data)
}

/// An image's colours with its opacity, which may have another size.
fn joined(colors: ImageData, alpha: Option<LumaData>) -> Option<DynamicImage> {
    let colors: DynamicImage = match colors {
        ImageData::Rgb(own) => RgbImage::from_raw(own.width, own.height, own.data)?.into(),
        ImageData::Luma(own) => grey(own)?.into(),
    };
    let Some(alpha) = alpha else {
        return Some(colors);
    };
    let alpha = DynamicImage::from(grey(alpha)?);
    let width = colors.width().max(alpha.width());
    let height = colors.height().max(alpha.height());
    let enlarged = |own: DynamicImage| match (own.width(), own.height()) == (width, height) {
        true => own,
        false => own.resize_exact(width, height, FilterType::Triangle),
    };
    let mut pixels = enlarged(colors).into_rgba8();
    for (pixel, alpha) in pixels.pixels_mut().zip(enlarged(alpha).as_bytes()) {
        pixel[3] = *alpha;
    }
    Some(pixels.into())
}
