//! Bitmaps as printpdf's picture objects. All are sRGB or grey, or bring their own profile.

use std::collections::BTreeMap;
use std::sync::Arc;

use image::RgbaImage;
use printpdf::{DictItem, ExternalStream, ExternalXObject, XObject};
use rustc_hash::FxHashMap;

use super::objects::deflate;
use crate::base::diag::Result;
use crate::export::png::{self, Effort};
use crate::frame::is_opaque;
use crate::picture::bitmap::{Bitmap, Chroma, JpegCoding, PngColors, PngRows};

/// Says that each row begins with one of PNG's filters.
const PNG_PREDICTOR: i64 = 15;

/// An image that is ready to go into the file.
pub struct EncodedImage {
    /// For printpdf to make an object of. The bytes are kept apart, since it would copy them.
    pub header: XObject,
    pub bytes: Arc<Vec<u8>>,
}

/// Whether it is a JPEG that all readers would show alike.
pub fn can_go_untouched(bitmap: &Bitmap) -> bool {
    bitmap.is_plain_jpeg() || bitmap.jpeg_profile().is_some()
}

/// The JPEG, which [`can_go_untouched`], with the bytes of its file.
pub fn untouched_jpeg(jpeg: &Bitmap, bytes: Arc<Vec<u8>>) -> EncodedImage {
    let channels = match jpeg.jpeg_coding {
        Some(JpegCoding::Grey) => Channels::Grey,
        _ => Channels::Rgb,
    };
    let space = match jpeg.jpeg_profile() {
        Some(profile) => channels.profiled(profile),
        None => channels.device(),
    };
    let header = Dict::header((jpeg.width, jpeg.height), space, "DCTDecode");
    encoded(header, bytes)
}

/// An opaque PNG, with its compressed rows.
pub fn untouched_png(png: &Bitmap, rows: PngRows) -> EncodedImage {
    let header = |channels| predicted_header((png.width, png.height), channels, rows.bits);
    let header = match rows.colors {
        PngColors::Grey => header(Channels::Grey),
        PngColors::Rgb => header(Channels::Rgb),
        PngColors::Palette(colors) => header(Channels::Grey).with("ColorSpace", palette(colors)),
    };
    encoded(header, Arc::new(rows.compressed))
}

/// The pixels as a new JPEG.
pub fn lossy(pixels: &RgbaImage, chroma: Chroma) -> Result<EncodedImage> {
    let header = Dict::header(pixels.dimensions(), Channels::Rgb.device(), "DCTDecode");
    let colors = header.stream(png::jpeg(pixels, chroma)?);
    Ok(masked(colors, mask(pixels, Effort::Usual)?))
}

/// The pixels exactly, in as few channels as will hold them.
pub fn lossless(pixels: RgbaImage, effort: Effort) -> Result<EncodedImage> {
    let size = pixels.dimensions();
    let mask = mask(&pixels, effort)?;
    let mut all = pixels.as_chunks::<4>().0.iter();
    let stream = if all.all(|[r, g, b, _]| r == g && g == b) {
        predicted(&channel(&pixels, 0), size, Channels::Grey, effort)?
    } else if let Some(stream) = indexed(&pixels) {
        stream
    } else {
        let samples = png::without_alpha(pixels.into_raw());
        predicted(&samples, size, Channels::Rgb, effort)?
    };
    Ok(masked(stream, mask))
}

fn channel(pixels: &RgbaImage, index: usize) -> Vec<u8> {
    let all = pixels.as_chunks::<4>().0.iter();
    all.map(|pixel| pixel[index]).collect()
}

/// `None` if there are more colours than a palette holds.
fn indexed(pixels: &RgbaImage) -> Option<ExternalStream> {
    let mut colors = Vec::new();
    let mut index_of = FxHashMap::default();
    let mut indices = Vec::new();
    for run in pixels.as_chunks::<4>().0.chunk_by(|a, b| a == b) {
        let [red, green, blue, _] = run[0];
        let index = *index_of.entry([red, green, blue]).or_insert(colors.len());
        if index == colors.len() {
            colors.push([red, green, blue]);
        }
        indices.resize(indices.len() + run.len(), u8::try_from(index).ok()?);
    }
    let space = palette(colors.into_flattened());
    let header = Dict::header(pixels.dimensions(), space, "FlateDecode");
    Some(header.stream(deflate(&indices)))
}

/// The colour space of indices into these reds, greens and blues.
fn palette(colors: Vec<u8>) -> DictItem {
    DictItem::Array(vec![
        name("Indexed"),
        Channels::Rgb.device(),
        DictItem::Int(colors.len() as i64 / 3 - 1),
        DictItem::Bytes(colors),
    ])
}

/// PDF reads PNG's filtered rows, so a picture is no larger here than as a PNG.
fn predicted(
    samples: &[u8],
    size: (u32, u32),
    channels: Channels,
    effort: Effort,
) -> Result<ExternalStream> {
    let rows = png::filtered_rows(samples, size, channels == Channels::Grey, effort)?;
    Ok(predicted_header(size, channels, 8).stream(rows))
}

fn predicted_header(size: (u32, u32), channels: Channels, bits: u8) -> Dict {
    let parameters = Dict::default()
        .with("Predictor", DictItem::Int(PNG_PREDICTOR))
        .with("Colors", channels.count())
        .with("BitsPerComponent", DictItem::Int(bits.into()))
        .with("Columns", DictItem::Int(size.0.into()));
    Dict::header(size, channels.device(), "FlateDecode")
        .with("BitsPerComponent", DictItem::Int(bits.into()))
        .with("DecodeParms", DictItem::Dict { map: parameters.0 })
}

/// The pixels' alpha, if any is see-through.
fn mask(pixels: &RgbaImage, effort: Effort) -> Result<Option<ExternalStream>> {
    if is_opaque(pixels) {
        return Ok(None);
    }
    predicted(
        &channel(pixels, 3),
        pixels.dimensions(),
        Channels::Grey,
        effort,
    )
    .map(Some)
}

fn masked(colors: ExternalStream, mask: Option<ExternalStream>) -> EncodedImage {
    let mut header = Dict(colors.dict);
    if let Some(stream) = mask {
        header = header.with("SMask", DictItem::Stream { stream });
    }
    encoded(header, Arc::new(colors.content))
}

fn encoded(header: Dict, bytes: Arc<Vec<u8>>) -> EncodedImage {
    let header = XObject::External(ExternalXObject {
        stream: header.stream(Vec::new()),
        width: None,
        height: None,
        dpi: None,
    });
    EncodedImage { header, bytes }
}

#[derive(Clone, Copy, PartialEq)]
enum Channels {
    Grey,
    Rgb,
}

impl Channels {
    fn count(self) -> DictItem {
        DictItem::Int(match self {
            Self::Grey => 1,
            Self::Rgb => 3,
        })
    }

    fn device(self) -> DictItem {
        name(match self {
            Self::Grey => "DeviceGray",
            Self::Rgb => "DeviceRGB",
        })
    }

    fn profiled(self, profile: &[u8]) -> DictItem {
        let stream = Dict::default()
            .with("N", self.count())
            .with("Alternate", self.device())
            .with("Filter", name("FlateDecode"))
            .stream(deflate(profile));
        DictItem::Array(vec![name("ICCBased"), DictItem::Stream { stream }])
    }
}

#[derive(Default)]
struct Dict(BTreeMap<String, DictItem>);

impl Dict {
    fn header((width, height): (u32, u32), color_space: DictItem, filter: &str) -> Self {
        Self::default()
            .with("Type", name("XObject"))
            .with("Subtype", name("Image"))
            .with("Width", DictItem::Int(width.into()))
            .with("Height", DictItem::Int(height.into()))
            .with("BitsPerComponent", DictItem::Int(8))
            .with("ColorSpace", color_space)
            .with("Filter", name(filter))
    }

    fn with(mut self, key: &str, value: DictItem) -> Self {
        self.0.insert(key.to_owned(), value);
        self
    }

    /// `content` is already compressed.
    fn stream(self, content: Vec<u8>) -> ExternalStream {
        ExternalStream {
            dict: self.0,
            content,
            compress: false,
        }
    }
}

fn name(name: &str) -> DictItem {
    DictItem::Name(name.into())
}
