//! Loads PNG, JPEG, WebP, GIF and HEIC files, known by their content.

mod code_points;
mod heif;
mod jpeg;
mod png;

use std::io::Cursor;

use image::metadata::Orientation;
use image::{ImageDecoder, ImageFormat, ImageReader, ImageResult};

use self::png::Chunks;
use crate::base::diag::{Diagnostic, Result, error, guard_decoder};
use crate::base::geom::Transform;
use crate::base::limits;
use crate::picture::bitmap::{Bitmap, Colors, Decoded, Format, JpegCoding, Model, Stored};
use crate::source::Place;

/// A checked bitmap, with what its file says of how to show it.
pub struct Loaded {
    pub bitmap: Bitmap,
    pub orientation: Orientation,
    /// Why the file's colour profile cannot be used, if it has one that cannot.
    pub profile_fault: Option<String>,
}

/// What a file says before its pixels.
struct Header {
    width: u32,
    height: u32,
    model: Model,
    jpeg_coding: Option<JpegCoding>,
    orientation: Option<Orientation>,
    icc_profile: Option<Vec<u8>>,
    /// What counts if there is no profile.
    stated_colors: Option<Decoded<Colors>>,
}

/// The error for a picture of any format that cannot be read.
pub fn unreadable(name: &str, cause: impl std::fmt::Display) -> Diagnostic {
    error!(UnreadableFile, "cannot read the picture `{name}`: {cause}")
        .hint("export it again as SVG, PNG, JPEG, WebP or GIF")
}

/// The file's format if it is a bitmap that we read, and an error if it is one that we do not.
pub fn format_of(bytes: &[u8], name: &str) -> Result<Option<Format>> {
    if heif::is_in_family(bytes) {
        return heif::format_of(bytes, name).map(Some);
    }
    match image::guess_format(bytes) {
        Ok(ImageFormat::Png) => Ok(Some(Format::Png)),
        Ok(ImageFormat::Jpeg) => Ok(Some(Format::Jpeg)),
        Ok(ImageFormat::Gif) => Ok(Some(Format::Gif)),
        Ok(ImageFormat::WebP) => {
            let is_lossy = memchr::memmem::find(bytes, b"VP8 ").is_some();
            Ok(Some(Format::WebP { is_lossy }))
        }
        Ok(other) => {
            let format = format!("{other:?}").to_uppercase();
            Err(unreadable(name, format_args!("it is in {format} format")))
        }
        Err(_) => Ok(None),
    }
}

/// Checks the file, and works out its colours and which way is up.
pub fn load(bytes: Vec<u8>, format: Format, name: &str) -> Result<Loaded> {
    guard_decoder(
        || read(bytes, format, name),
        |cause| Err(unreadable(name, cause)),
    )
}

fn read(mut bytes: Vec<u8>, format: Format, name: &str) -> Result<Loaded> {
    if format == Format::Png
        && let Some([width, height]) = Chunks(&bytes).size()
    {
        check_size(width, height, name)?;
    }
    let header = match format {
        Format::Jpeg => jpeg::strip(&mut bytes),
        #[cfg(feature = "heic")]
        Format::Heic => heif::read_header(&bytes),
        _ => read_header(&bytes, format).map_err(|cause| cause.to_string()),
    };
    let mut header = header.map_err(|cause| unreadable(name, cause))?;
    check_size(header.width, header.height, name)?;

    let colors = match format {
        Format::Png => png_colors(Chunks(&bytes), &mut header),
        _ => icc_colors(&header).or(header.stated_colors.take()),
    };
    let (colors, profile_fault) = match colors {
        Some(Ok(colors)) => (colors, None),
        Some(Err(fault)) => (Colors::assumed(header.model), Some(fault)),
        None => (Colors::assumed(header.model), None),
    };
    let bitmap = Bitmap {
        stored: Stored::new(bytes),
        format,
        width: header.width,
        height: header.height,
        jpeg_coding: header.jpeg_coding,
        icc_profile: header.icc_profile,
        colors,
        findings: Default::default(),
    };
    // Photos are slow to decode, so their picture data is checked only where it is used.
    let verified = match format {
        Format::Jpeg => bitmap.verify_jpeg_tables(),
        #[cfg(feature = "heic")]
        Format::Heic => Ok(()),
        _ => bitmap.verify(),
    };
    verified.map_err(|cause| unreadable(name, cause))?;
    Ok(Loaded {
        bitmap,
        orientation: header.orientation.unwrap_or(Orientation::NoTransforms),
        profile_fault,
    })
}

impl Loaded {
    /// Lets a large picture's bytes go until they are needed. `file` is where they came from.
    pub fn leave_in(&mut self, file: &Place) {
        let stored = &mut self.bitmap.stored;
        match self.bitmap.format {
            Format::Jpeg => stored.leave_in(file, jpeg::stripped),
            _ => stored.leave_in(file, Ok),
        }
    }

    /// Treats the file as one that says nothing of its colours.
    pub fn ignore_profile(&mut self) {
        let model = self
            .bitmap
            .jpeg_coding
            .map_or(Model::Rgb, JpegCoding::model);
        self.bitmap.colors = Colors::assumed(model);
        self.bitmap.icc_profile = None;
        self.profile_fault = None;
    }
}

fn read_header(bytes: &[u8], format: Format) -> ImageResult<Header> {
    let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
    let mut decoder = reader.into_decoder()?;
    let (width, height) = decoder.dimensions();
    let has_color = decoder.color_type().has_color();
    let exif = match format {
        Format::Png => Chunks(bytes).find(b"eXIf").map(<[u8]>::to_vec),
        _ => decoder.exif_metadata().ok().flatten(),
    };
    Ok(Header {
        width,
        height,
        model: if has_color { Model::Rgb } else { Model::Grey },
        jpeg_coding: None,
        orientation: exif.as_deref().and_then(orientation_in),
        icc_profile: decoder.icc_profile().ok().flatten(),
        stated_colors: None,
    })
}

fn orientation_in(exif: &[u8]) -> Option<Orientation> {
    // Many programs copy this from a JPEG along with the rest.
    Orientation::from_exif_chunk(exif.strip_prefix(b"Exif\0\0").unwrap_or(exif))
}

/// `None` if the file has no profile.
fn icc_colors(header: &Header) -> Option<Decoded<Colors>> {
    Some(Colors::of_icc(header.icc_profile.as_ref()?, header.model))
}

/// By the PNG specification's order: code points, an ICC profile, sRGB, then gamma and primaries.
fn png_colors(chunks: Chunks, header: &mut Header) -> Option<Decoded<Colors>> {
    let mut profiled = icc_colors(header);
    if profiled.is_none() && chunks.find(b"iCCP").is_some() {
        profiled = Some(Err("it is damaged".to_owned()));
    }
    match (chunks.code_points(), profiled) {
        (None, None) => chunks.gamma_and_primaries(),
        (Some(Ok(coded)), Some(Ok(profiled))) if coded.looks_like(&profiled) => Some(Ok(profiled)),
        (Some(Ok(coded)), _) => {
            header.icc_profile = None;
            Some(Ok(coded))
        }
        // A file in HDR may bring a profile for those who cannot show that.
        (Some(Err(_)) | None, Some(profiled)) => Some(profiled),
        (Some(Err(fault)), None) => Some(Err(fault)),
    }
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
