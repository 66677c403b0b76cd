//! Bitmaps as printpdf's picture objects. All are sRGB or grey, or bring their own profile.

use std::collections::BTreeMap;
use std::sync::Arc;

use image::RgbaImage;
use printpdf::{DictItem, ExternalStream, ExternalXObject, XObject};
use rustc_hash::FxHashMap;

use super::objects::deflate;
use crate::base::diag::Result;
use crate::export::png;
use crate::frame::is_opaque;
use crate::picture::bitmap::{Bitmap, Chroma, JpegCoding};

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

/// A PNG of opaque RGB, with its compressed rows.
pub fn untouched_png(png: &Bitmap, rows: Vec<u8>) -> EncodedImage {
    let header = predicted_header((png.width, png.height), Channels::Rgb);
    encoded(header, Arc::new(rows))
}

/// The pixels as a new JPEG.
pub fn lossy(pixels: &RgbaImage, chroma: Chroma) -> Result<EncodedImage> {
    let header = Dict::header(pixels.dimensions(), Channels::Rgb.device(), "DCTDecode");
    with_alpha(header.stream(png::jpeg(pixels, chroma)?), pixels)
}

/// The pixels exactly, in as few channels as will hold them.
pub fn lossless(pixels: &RgbaImage) -> Result<EncodedImage> {
    let size = pixels.dimensions();
    let stream = if colors(pixels).all(|[r, g, b]| r == g && g == b) {
        let greys: Vec<u8> = colors(pixels).map(|[grey, ..]| grey).collect();
        predicted(&greys, size, Channels::Grey)?
    } else if let Some(stream) = indexed(pixels) {
        stream
    } else {
        let samples = png::without_alpha(pixels.to_vec());
        predicted(&samples, size, Channels::Rgb)?
    };
    with_alpha(stream, pixels)
}

fn colors(pixels: &RgbaImage) -> impl Iterator<Item = [u8; 3]> {
    pixels.pixels().map(|pixel| [pixel[0], pixel[1], pixel[2]])
}

/// `None` if there are more colours than a palette holds.
fn indexed(pixels: &RgbaImage) -> Option<ExternalStream> {
    let mut palette = Vec::new();
    let mut index_of = FxHashMap::default();
    let mut indices = Vec::new();
    for color in colors(pixels) {
        let index = *index_of.entry(color).or_insert(palette.len());
        if index == palette.len() {
            palette.push(color);
        }
        indices.push(u8::try_from(index).ok()?);
    }
    let space = DictItem::Array(vec![
        name("Indexed"),
        Channels::Rgb.device(),
        DictItem::Int(palette.len() as i64 - 1),
        DictItem::Bytes(palette.into_flattened()),
    ]);
    let header = Dict::header(pixels.dimensions(), space, "FlateDecode");
    Some(header.stream(deflate(&indices)))
}

/// PDF reads PNG's filtered rows, so a picture is no larger here than as a PNG.
fn predicted(samples: &[u8], size: (u32, u32), channels: Channels) -> Result<ExternalStream> {
    let rows = png::filtered_rows(samples, size, channels == Channels::Grey)?;
    Ok(predicted_header(size, channels).stream(rows))
}

fn predicted_header(size: (u32, u32), channels: Channels) -> Dict {
    let parameters = Dict::default()
        .with("Predictor", DictItem::Int(PNG_PREDICTOR))
        .with("Colors", channels.count())
        .with("Columns", DictItem::Int(size.0.into()));
    Dict::header(size, channels.device(), "FlateDecode")
        .with("DecodeParms", DictItem::Dict { map: parameters.0 })
}

/// Adds a mask to the colours, if any pixel needs one.
fn with_alpha(colors: ExternalStream, pixels: &RgbaImage) -> Result<EncodedImage> {
    let mut header = Dict(colors.dict);
    if !is_opaque(pixels) {
        let alphas: Vec<u8> = pixels.pixels().map(|pixel| pixel[3]).collect();
        let stream = predicted(&alphas, pixels.dimensions(), Channels::Grey)?;
        header = header.with("SMask", DictItem::Stream { stream });
    }
    Ok(encoded(header, Arc::new(colors.content)))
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
