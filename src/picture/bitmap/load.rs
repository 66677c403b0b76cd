//! Recognises PNG, JPEG, WebP, GIF and HEIC files by their content, and checks them.

use std::io::Cursor;

use image::metadata::Orientation;
use image::{ImageDecoder, ImageFormat, ImageReader, ImageResult};

use super::png::PngChunks;
use super::proxy::ProxyCache;
use super::{
    Bitmap, BitmapColors, BitmapFormat, ColorModel, DecodeResult, JpegCoding, StoredBytes, guarded,
    heic, jpeg,
};
use crate::base::diag::{Diagnostic, Result, error, guard_decoder};
use crate::base::geom::Transform;
use crate::base::limits;
use crate::frame::Fingerprint;
use crate::source::Place;

/// A bitmap, with what its file says of how to show it.
pub struct LoadedBitmap {
    pub bitmap: Bitmap,
    pub orientation: Orientation,
    /// Why the file's colour profile cannot be used, if it has one that cannot.
    pub profile_fault: Option<String>,
}

/// What a file says before its pixels.
#[derive(Default)]
pub(super) struct BitmapHeader {
    pub width: u32,
    pub height: u32,
    pub model: ColorModel,
    pub jpeg_coding: Option<JpegCoding>,
    pub orientation: Option<Orientation>,
    pub icc_profile: Option<Vec<u8>>,
    /// The colours to use if there is no profile.
    pub stated_colors: Option<DecodeResult<BitmapColors>>,
}

impl BitmapHeader {
    /// `None` if the file has no profile.
    pub fn icc_colors(&self) -> Option<DecodeResult<BitmapColors>> {
        Some(BitmapColors::of_icc(self.icc_profile.as_ref()?, self.model))
    }
}

/// The error for a picture of any format that cannot be read.
pub fn unreadable(name: &str, cause: impl std::fmt::Display) -> Diagnostic {
    error!(UnreadableFile, "cannot read the picture `{name}`: {cause}")
        .hint("export it again as SVG, PNG, JPEG, WebP or GIF")
        .about([name])
}

/// The file's format if it is a bitmap that we read, and an error if it is one that we do not.
pub fn format_of(bytes: &[u8], name: &str) -> Result<Option<BitmapFormat>> {
    if bytes.get(4..8) == Some(b"ftyp") {
        return heif_format(bytes, name).map(Some);
    }
    match image::guess_format(bytes) {
        Ok(ImageFormat::Png) => Ok(Some(BitmapFormat::Png)),
        Ok(ImageFormat::Jpeg) => Ok(Some(BitmapFormat::Jpeg)),
        Ok(ImageFormat::Gif) => Ok(Some(BitmapFormat::Gif)),
        Ok(ImageFormat::WebP) => {
            let is_lossy = memchr::memmem::find(bytes, b"VP8 ").is_some();
            Ok(Some(BitmapFormat::WebP { is_lossy }))
        }
        Ok(other) => {
            let format = format!("{other:?}").to_uppercase();
            Err(unreadable(name, format_args!("it is in {format} format")))
        }
        Err(_) => Ok(None),
    }
}

/// For a file in the container that HEIC shares with AVIF and films: HEIC, or an error.
fn heif_format(bytes: &[u8], name: &str) -> Result<BitmapFormat> {
    // The file's first box lists its brands: the standards that it keeps to.
    let (words, _) = bytes.as_chunks::<4>();
    let brands = || words.iter().take(u32::from_be_bytes(words[0]) as usize / 4);
    let (what, hint) = if brands().any(|brand| matches!(brand, b"avif" | b"avis")) {
        let hint = "convert it to JPEG or PNG first";
        ("an AVIF picture, which cannot be read", hint)
    } else if !brands().any(|brand| matches!(brand, b"heic" | b"heix" | b"mif1")) {
        let hint = "export a still from it as JPEG";
        ("a film or a camera's raw file, and not a picture", hint)
    } else if cfg!(feature = "heic") {
        return Ok(BitmapFormat::Heic);
    } else {
        let hint = "convert it to JPEG first, or install cutdeck with its default features";
        (
            "a HEIC picture, and this cutdeck was built without HEIC",
            hint,
        )
    };
    Err(error!(UnsupportedFormat, "`{name}` is {what}").hint(hint))
}

/// Reads the file's header, and works out its colours and which way is up.
pub fn load(bytes: Vec<u8>, format: BitmapFormat, name: &str) -> Result<LoadedBitmap> {
    let failure = |cause: &str| Err(unreadable(name, cause));
    guard_decoder(|| read(bytes, format, name), failure)
}

fn read(mut bytes: Vec<u8>, format: BitmapFormat, name: &str) -> Result<LoadedBitmap> {
    if format == BitmapFormat::Png
        && let Some([width, height]) = PngChunks(&bytes).size()
    {
        check_size(width, height, name)?;
    }
    let header = match format {
        BitmapFormat::Jpeg => jpeg::strip(&mut bytes),
        BitmapFormat::Heic => heic::read_header(&bytes),
        _ => read_header(&bytes, format).map_err(|cause| cause.to_string()),
    };
    let mut header = header.map_err(|cause| unreadable(name, cause))?;
    check_size(header.width, header.height, name)?;

    let colors = match format {
        BitmapFormat::Png => PngChunks(&bytes).colors(&mut header),
        _ => header.icc_colors().or(header.stated_colors.take()),
    };
    let (colors, profile_fault) = match colors {
        Some(Ok(colors)) => (colors, None),
        other => (
            BitmapColors::assumed(header.model),
            other.and_then(DecodeResult::err),
        ),
    };
    let bitmap = Bitmap {
        stored: StoredBytes::new(bytes),
        format,
        width: header.width,
        height: header.height,
        jpeg_coding: header.jpeg_coding,
        icc_profile: header.icc_profile,
        colors,
        proxy: Default::default(),
    };
    Ok(LoadedBitmap {
        bitmap,
        orientation: header.orientation.unwrap_or(Orientation::NoTransforms),
        profile_fault,
    })
}

impl LoadedBitmap {
    /// Fails if the file is damaged. JPEG and HEIC are slow to decode, so their picture data is
    /// checked only where it is used. Any other photo keeps its proxy from this decoding.
    pub fn check(&self, name: &str, is_photo: bool) -> Result<()> {
        let bitmap = &self.bitmap;
        let checked = guarded(|| match bitmap.format {
            BitmapFormat::Jpeg => jpeg::verify_tables(&bitmap.stored.bytes()?),
            BitmapFormat::Heic => Ok(()),
            _ if is_photo => bitmap.is_photographic().map(drop),
            _ => bitmap.verify(),
        });
        checked.map_err(|cause| unreadable(name, cause))
    }

    /// Gives it the proxy that `cache` has for its content and colours.
    pub fn share_proxy(&mut self, cache: &ProxyCache) {
        self.bitmap.proxy = cache.proxy_for(Fingerprint::of_bitmap(&self.bitmap));
    }

    /// Frees a large picture's bytes, to be read from `file` again when they are needed.
    pub fn release_to(&mut self, file: &Place) {
        let bitmap = &mut self.bitmap;
        match bitmap.format {
            BitmapFormat::Jpeg => bitmap.stored.release_to(file, jpeg::stripped),
            _ => bitmap.stored.release_to(file, Ok),
        }
    }

    /// Gives a JPEG the profile that the PDF round it has for it, in place of any of its own.
    pub fn set_profile(&mut self, profile: Option<Vec<u8>>) -> DecodeResult<()> {
        self.ignore_profile();
        if let (Some(bytes), Some(coding)) = (&profile, self.bitmap.jpeg_coding) {
            self.bitmap.colors = BitmapColors::of_icc(bytes, coding.model())?;
        }
        self.bitmap.icc_profile = profile;
        Ok(())
    }

    /// Treats the file as one that says nothing of its colours.
    pub fn ignore_profile(&mut self) {
        let coding = self.bitmap.jpeg_coding;
        self.bitmap.colors =
            BitmapColors::assumed(coding.map_or(ColorModel::Rgb, JpegCoding::model));
        self.bitmap.icc_profile = None;
        self.profile_fault = None;
    }
}

/// The width and height of a bitmap as it is shown. Most files give those in their first bytes.
pub fn upright_size(file: &Place) -> Result<[u32; 2]> {
    const HEAD_BYTES: u64 = 128 << 10;
    let name = file.to_string();
    let head = file.read_start(HEAD_BYTES).unwrap_or_default();
    let early = match format_of(&head, &name)? {
        Some(BitmapFormat::Heic) | None => None,
        Some(format) => guard_decoder(|| read_header(&head, format).ok(), |_| None),
    };
    let (width, height, orientation) = match early {
        Some(header) => (header.width, header.height, header.orientation),
        None => {
            let bytes = file.read(limits::ASSET_BYTES)?;
            let format = format_of(&bytes, &name)?;
            let format = format.ok_or_else(|| unreadable(&name, "it is not a picture"))?;
            let LoadedBitmap {
                bitmap,
                orientation,
                ..
            } = load(bytes, format, &name)?;
            (bitmap.width, bitmap.height, Some(orientation))
        }
    };
    check_size(width, height, &name)?;
    let is_sideways = orientation.is_some_and(|it| upright(it).sx == 0.0);
    Ok(if is_sideways {
        [height, width]
    } else {
        [width, height]
    })
}

/// For a PNG, a WebP or a GIF, and for a JPEG's size.
pub(super) fn read_header(bytes: &[u8], format: BitmapFormat) -> ImageResult<BitmapHeader> {
    let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
    let mut decoder = reader.into_decoder()?;
    let (width, height) = decoder.dimensions();
    let has_color = decoder.color_type().has_color();
    let exif = match format {
        BitmapFormat::Png => PngChunks(bytes).find(b"eXIf").map(<[u8]>::to_vec),
        _ => decoder.exif_metadata().ok().flatten(),
    };
    Ok(BitmapHeader {
        width,
        height,
        model: if has_color {
            ColorModel::Rgb
        } else {
            ColorModel::Grey
        },
        orientation: exif.as_deref().and_then(orientation_in),
        icc_profile: decoder.icc_profile().ok().flatten(),
        ..BitmapHeader::default()
    })
}

fn orientation_in(exif: &[u8]) -> Option<Orientation> {
    // Many programs copy this prefix from a JPEG along with the EXIF data.
    Orientation::from_exif_chunk(exif.strip_prefix(b"Exif\0\0").unwrap_or(exif))
}

fn check_size(width: u32, height: u32, name: &str) -> Result<()> {
    let pixels = u64::from(width) * u64::from(height);
    if pixels == 0 {
        return Err(unreadable(name, "it has no pixels"));
    }
    if pixels > limits::PIXELS {
        let limit = limits::PIXELS / 1_000_000;
        let fault = error!(
            Limit,
            "`{name}` is too large: {width} x {height} pixels is over the limit of \
             {limit} megapixels"
        );
        return Err(fault.hint("scale it down; a poker card needs 750 x 1050 pixels"));
    }
    Ok(())
}

/// The transform of the unit square that turns a picture upright.
pub fn upright(orientation: Orientation) -> Transform {
    let row: [i8; 6] = match orientation {
        Orientation::NoTransforms => [1, 0, 0, 1, 0, 0],
        Orientation::FlipHorizontal => [-1, 0, 0, 1, 1, 0],
        Orientation::Rotate180 => [-1, 0, 0, -1, 1, 1],
        Orientation::FlipVertical => [1, 0, 0, -1, 0, 1],
        Orientation::Rotate90FlipH => [0, 1, 1, 0, 0, 0],
        Orientation::Rotate90 => [0, 1, -1, 0, 1, 0],
        Orientation::Rotate270FlipH => [0, -1, -1, 0, 1, 1],
        Orientation::Rotate270 => [0, -1, 1, 0, 0, 1],
    };
    let [a, b, c, d, e, f] = row.map(f32::from);
    Transform::from_row(a, b, c, d, e, f)
}
