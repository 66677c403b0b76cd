//! Loads the pictures that an SVG holds or links to.
//!
//! A bitmap goes through the same decoder as any other, so it looks as it would alone. usvg gets
//! only a placeholder for it, and its pixels are made once the size that they cover is known.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::sync::{Arc, Mutex, PoisonError};

use image::metadata::Orientation;
use image::{DynamicImage, ImageFormat, ImageReader};
use percent_encoding::percent_decode_str;
use resvg::usvg::ImageKind;

use super::SvgReader;
use super::fonts::SvgFonts;
use super::parsed::{ParsedSvg, reparse};
use crate::base::diag::{Result, error, guard_decoder};
use crate::base::limits;
use crate::frame::{Fingerprint, Image, Item};
use crate::picture::bitmap::load::{self, unreadable};
use crate::picture::file::placed;
use crate::source::Place;

const CAUSE: &str = "the pictures inside it";
/// Steps to decode one pixel of a bitmap.
const PIXEL: f64 = 22.0;

/// A bitmap with more than this many pixels to each painted one is shrunk first, since resvg would
/// skip some of them.
const SPARE_PIXELS: f32 = 1.3;

/// What the `href` of an `<image>` holds.
#[derive(Clone, Copy)]
pub enum Href<'a> {
    Data(&'a [u8]),
    Address(&'a str),
}

impl Href<'_> {
    /// Its key among the [`LinkedFiles`].
    pub fn key(self) -> Fingerprint {
        match self {
            Self::Data(bytes) => Fingerprint::of_bytes(bytes),
            Self::Address(address) => Fingerprint::of_bytes(address.as_bytes()).and(b"address"),
        }
    }
}

/// The pictures inside one SVG, with `None` for each that could not be loaded.
pub type LinkedFiles = BTreeMap<Fingerprint, Option<LinkedFile>>;

/// A picture inside an SVG.
pub enum LinkedFile {
    Bitmap(Box<LinkedBitmap>),
    /// `steps` is the work of reading it, which each copy is charged again.
    Svg {
        parsed: Box<ParsedSvg>,
        steps: f64,
    },
}

/// Loads each picture of one SVG once, as usvg asks for it.
pub struct LinkLoader<'a> {
    reader: SvgReader<'a>,
    loaded: Mutex<LinkedFiles>,
}

impl<'a> LinkLoader<'a> {
    /// Nothing is loaded yet.
    pub fn new(reader: SvgReader<'a>) -> Self {
        let loaded = Mutex::default();
        Self { reader, loaded }
    }

    /// All that has been loaded.
    pub fn finish(self) -> LinkedFiles {
        let loaded = self.loaded.into_inner();
        loaded.unwrap_or_else(PoisonError::into_inner)
    }

    /// The picture for the parsed tree. One that cannot be loaded is remarked on as a loss.
    pub fn resolve(&self, href: Href) -> Option<ImageKind> {
        let SvgReader {
            budget, remarks, ..
        } = self.reader;
        budget.check().ok()?;
        let load = || {
            let file = match href {
                Href::Data(bytes) => self.load(bytes.to_vec(), self.reader.file, "embedded"),
                Href::Address(address) => self.follow(address),
            };
            file.map_err(|fault| remarks.failed_link(fault)).ok()
        };
        let mut loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        match loaded.entry(href.key()).or_insert_with(load).as_ref()? {
            LinkedFile::Bitmap(bitmap) => Some(ImageKind::PNG(bitmap.placeholder.clone())),
            LinkedFile::Svg { parsed, steps } => {
                budget.spend(CAUSE, *steps).ok()?;
                Some(ImageKind::SVG(parsed.tree.clone()))
            }
        }
    }

    /// A link may lead only to a file in or under the SVG's folder, and never to the network.
    /// It should be percent-encoded, though some programs write the file's name as it is.
    fn follow(&self, link: &str) -> Result<LinkedFile> {
        let folder = self.reader.file.parent();
        let decoded = percent_decode_str(link).decode_utf8_lossy();
        if !is_local(&decoded) {
            return Err(error!(SvgFeature, "the link to `{link}` is not followed"));
        }
        let is_literal = !folder.join(&decoded).is_file() && folder.join(link).is_file();
        let path = if is_literal { link } else { &decoded };
        let file = folder.join(path);
        self.load(file.read(limits::ASSET_BYTES)?, &file, path)
    }

    fn load(&self, bytes: Vec<u8>, file: &Place, name: &str) -> Result<LinkedFile> {
        let Some(format) = load::format_of(&bytes, name)? else {
            return self.inner_svg(&bytes, file, name);
        };
        let content = Fingerprint::of_bytes(&bytes);
        // Loading may decode the picture, so it is paid for first where its header allows that.
        let stated_size = dimensions(&bytes);
        self.spend_on(stated_size.unwrap_or_default())?;
        let loaded = load::load(bytes, format, name)?;
        loaded.check(name, false)?;
        let bitmap = loaded.bitmap;
        if stated_size.is_none() {
            self.spend_on((bitmap.width, bitmap.height))?;
        }
        if let Some(cause) = loaded.profile_fault {
            let doubt = format!("the colour profile of `{name}` is not used ({cause})");
            self.reader.remarks.doubt(doubt);
        }
        let size = turned([bitmap.width, bitmap.height], loaded.orientation);
        let fingerprint = Fingerprint::of_bitmap(&bitmap);
        Ok(LinkedFile::Bitmap(Box::new(LinkedBitmap {
            placeholder: Arc::new(placeholder(size, content)),
            image: Image::new(Arc::new(bitmap), name.to_owned(), fingerprint),
            orientation: loaded.orientation,
            size,
        })))
    }

    fn spend_on(&self, (width, height): (u32, u32)) -> Result<()> {
        let pixels = f64::from(width) * f64::from(height);
        self.reader.budget.spend(CAUSE, pixels * PIXEL)
    }

    fn inner_svg(&self, bytes: &[u8], file: &Place, name: &str) -> Result<LinkedFile> {
        let depth = self.reader.depth + 1;
        if depth > limits::SVGS_WITHIN {
            return Err(error!(Limit, "`{name}` is inside too many other SVGs"));
        }
        let reader = SvgReader {
            file,
            name,
            depth,
            ..self.reader
        };
        let before = reader.budget.spent();
        let parsed = Box::new(reader.read(bytes)?);
        let steps = reader.budget.spent() - before;
        Ok(LinkedFile::Svg { parsed, steps })
    }
}

fn is_local(path: &str) -> bool {
    let climbs = path.split(['/', '\\']).any(|part| part == "..");
    !climbs && !path.contains(':') && !path.starts_with(['/', '\\'])
}

fn dimensions(bytes: &[u8]) -> Option<(u32, u32)> {
    let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format();
    guard_decoder(|| reader.ok()?.into_dimensions().ok(), |_| None)
}

/// As much of a PNG as usvg reads to learn its size, and then what tells it from other bitmaps.
fn placeholder(size: [u32; 2], content: Fingerprint) -> Vec<u8> {
    let start: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\x0dIHDR";
    let size = size.map(u32::to_be_bytes);
    [start, size.as_flattened(), &content.to_bytes()].concat()
}

/// Swaps a width and a height, if the picture is stored on its side.
fn turned([width, height]: [u32; 2], orientation: Orientation) -> [u32; 2] {
    let is_sideways = load::upright(orientation).sx == 0.0;
    if is_sideways {
        [height, width]
    } else {
        [width, height]
    }
}

/// A checked bitmap inside an SVG.
pub struct LinkedBitmap {
    /// What stands for it in the parsed tree.
    pub placeholder: Arc<Vec<u8>>,
    pub image: Image,
    orientation: Orientation,
    /// In pixels, once it is upright.
    size: [u32; 2],
}

impl LinkedBitmap {
    /// The bitmap as a frame's item: upright, and at one point to a pixel.
    pub fn item(&self) -> Item {
        let [width, height] = self.size.map(|side| side as f32);
        let upright = load::upright(self.orientation);
        placed(self.image.clone(), upright.post_scale(width, height))
    }

    /// The bitmap for resvg to paint, where each of its pixels covers this many across and down.
    pub fn decoded(&self, [across, down]: [f32; 2]) -> Result<ImageKind> {
        if across.max(down) * SPARE_PIXELS >= 1.0 {
            return self.png(self.size);
        }
        let [width, height] = self.size;
        let covered = [width as f32 * across, height as f32 * down];
        let shrunk = self.png(covered.map(|side| side.ceil() as u32))?;
        // An SVG round it keeps its size and proportions, on which its place may depend.
        let size = format!("width='{width}' height='{height}'");
        let wrapper =
            format!("<svg {size}><image {size} preserveAspectRatio='none' href='a'/></svg>");
        reparse(&wrapper, &SvgFonts::default(), &|_| Some(shrunk.clone())).map(ImageKind::SVG)
    }

    fn png(&self, upright_size: [u32; 2]) -> Result<ImageKind> {
        let [width, height] = turned(upright_size, self.orientation);
        let mut pixels = DynamicImage::from(self.image.pixels(width, height)?);
        pixels.apply_orientation(self.orientation);
        let mut file = Vec::new();
        let written = pixels.write_to(Cursor::new(&mut file), ImageFormat::Png);
        written.map_err(|cause| unreadable(&self.image.name, cause))?;
        Ok(ImageKind::PNG(Arc::new(file)))
    }
}
