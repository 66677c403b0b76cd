//! Loads the pictures that an SVG holds or links to.

use std::io::Cursor;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use image::ImageReader;
use percent_encoding::percent_decode_str;
use resvg::usvg::{ImageHrefResolver, ImageKind, Tree};
use rustc_hash::FxHashMap;

use super::{Reader, refit, remarks};
use crate::base::diag::{Result, error, guard_decoder};
use crate::base::limits;
use crate::frame::{Fingerprint, Item};
use crate::picture::svg::embedded::Embedded;
use crate::source::Place;

const CAUSE: &str = "the pictures inside it";
/// Steps to decode one pixel of a bitmap.
const PIXEL: f64 = 22.0;
/// Steps to write out and read back one byte of each copy of a bitmap.
const COPIED_BYTE: f64 = 15.0;

/// How bitmaps go into the parsed tree.
#[derive(Clone, Copy)]
pub enum Bitmaps {
    /// As stand-ins that give only their sizes, and by which [`Links::item`] finds them.
    AsHeaders,
    /// As upright sRGB files with no metadata.
    InFull,
}

/// The pictures inside one SVG, each loaded once.
pub struct Links<'a> {
    reader: Reader<'a>,
    loaded: Mutex<FxHashMap<Key, Option<Inner>>>,
}

#[derive(PartialEq, Eq, Hash)]
enum Key {
    Data(Fingerprint),
    Link(String),
}

enum Inner {
    Bitmap(Box<InnerBitmap>),
    Svg { tree: Box<Tree>, steps: f64 },
}

struct InnerBitmap {
    bitmap: Embedded,
    header: Arc<Vec<u8>>,
    full: Option<ImageKind>,
}

impl<'a> Links<'a> {
    /// Nothing loaded yet.
    pub fn new(reader: Reader<'a>) -> Self {
        let loaded = Mutex::default();
        Self { reader, loaded }
    }

    /// What usvg calls for each `<image>`.
    pub fn resolver(&self, bitmaps: Bitmaps) -> ImageHrefResolver<'_> {
        ImageHrefResolver {
            resolve_data: Box::new(move |_, data, _| {
                let key = Key::Data(Fingerprint::of_bytes(&data));
                let load = || self.load(data.to_vec(), self.reader.file, "embedded");
                self.resolve(key, bitmaps, load)
            }),
            resolve_string: Box::new(move |link, _| {
                self.resolve(Key::Link(link.to_owned()), bitmaps, || self.follow(link))
            }),
        }
    }

    /// Whether any bitmap has been loaded.
    pub fn has_bitmaps(&self) -> bool {
        let is_bitmap = |inner: &Inner| matches!(inner, Inner::Bitmap(_));
        self.loaded().values().flatten().any(is_bitmap)
    }

    /// The bitmap that a header stands for, at one unit to a pixel.
    pub fn item(&self, kind: &ImageKind) -> Option<Item> {
        let ImageKind::PNG(header) = kind else {
            return None;
        };
        self.loaded().values().find_map(|inner| match inner {
            Some(Inner::Bitmap(inner)) if Arc::ptr_eq(&inner.header, header) => {
                Some(inner.bitmap.item())
            }
            _ => None,
        })
    }

    fn loaded(&self) -> MutexGuard<'_, FxHashMap<Key, Option<Inner>>> {
        self.loaded.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn resolve(
        &self,
        key: Key,
        bitmaps: Bitmaps,
        load: impl FnOnce() -> Result<Inner>,
    ) -> Option<ImageKind> {
        self.reader.budget.check().ok()?;
        let mut loaded = self.loaded();
        let inner = loaded.entry(key).or_insert_with(|| or_loss(load()));
        or_loss(self.copy(inner.as_mut()?, bitmaps))
    }

    fn copy(&self, inner: &mut Inner, bitmaps: Bitmaps) -> Result<ImageKind> {
        match (inner, bitmaps) {
            (Inner::Svg { tree, steps }, _) => {
                self.reader.budget.spend(CAUSE, *steps)?;
                Ok(ImageKind::SVG(Tree::clone(tree)))
            }
            (Inner::Bitmap(inner), Bitmaps::AsHeaders) => Ok(ImageKind::PNG(inner.header.clone())),
            (Inner::Bitmap(inner), Bitmaps::InFull) => {
                let kind = match inner.full.take() {
                    Some(kind) => kind,
                    None => plain_file(&inner.bitmap)?,
                };
                if let ImageKind::JPEG(bytes) | ImageKind::PNG(bytes) = &kind {
                    self.reader
                        .budget
                        .spend(CAUSE, bytes.len() as f64 * COPIED_BYTE)?;
                }
                Ok(inner.full.insert(kind).clone())
            }
        }
    }

    /// A link may lead only to a file in or under the SVG's folder, and never to the network.
    /// It is an address, though some programs write the file's name as it is.
    fn follow(&self, link: &str) -> Result<Inner> {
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

    fn load(&self, bytes: Vec<u8>, file: &Place, name: &str) -> Result<Inner> {
        let stated_size = dimensions(&bytes);
        if let Some(size) = stated_size {
            self.spend_on(size)?;
        }
        let Some(bitmap) = Embedded::load(bytes.clone(), name)? else {
            return self.inner_svg(&bytes, file, name);
        };
        // A HEIC's size is known only now, and none of it has been decoded yet.
        if stated_size.is_none() {
            self.spend_on(bitmap.size())?;
        }
        if let Some(cause) = &bitmap.profile_fault {
            remarks::doubt(format!(
                "the colour profile of `{name}` is not used ({cause})"
            ));
        }
        Ok(Inner::Bitmap(Box::new(InnerBitmap {
            header: Arc::new(png_header(bitmap.size())),
            bitmap,
            full: None,
        })))
    }

    fn spend_on(&self, (width, height): (u32, u32)) -> Result<()> {
        let pixels = f64::from(width) * f64::from(height);
        self.reader.budget.spend(CAUSE, pixels * PIXEL)
    }

    fn inner_svg(&self, bytes: &[u8], file: &Place, name: &str) -> Result<Inner> {
        let depth = self.reader.depth + 1;
        if depth > limits::SVGS_WITHIN {
            return Err(error!(Limit, "`{name}` is inside too many other SVGs"));
        }
        let reader = Reader {
            file,
            name,
            depth,
            ..self.reader
        };
        let before = reader.budget.spent();
        let (_, tree) = reader.read(bytes, &Links::new(reader), Bitmaps::InFull)?;
        Ok(Inner::Svg {
            tree: Box::new(refit::refitted(tree)),
            steps: reader.budget.spent() - before,
        })
    }
}

fn or_loss<T>(result: Result<T>) -> Option<T> {
    result.map_err(|fault| remarks::loss(&*fault.message)).ok()
}

fn is_local(path: &str) -> bool {
    let climbs = path.split(['/', '\\']).any(|part| part == "..");
    !climbs && !path.contains(':') && !path.starts_with(['/', '\\'])
}

fn dimensions(bytes: &[u8]) -> Option<(u32, u32)> {
    let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format();
    guard_decoder(|| reader.ok()?.into_dimensions().ok(), |_| None)
}

fn plain_file(bitmap: &Embedded) -> Result<ImageKind> {
    let file = bitmap.plain_file(bitmap.size())?;
    let bytes = Arc::new(file.bytes);
    if file.is_jpeg {
        return Ok(ImageKind::JPEG(bytes));
    }
    Ok(ImageKind::PNG(bytes))
}

/// As much of a PNG as usvg reads to learn its size.
fn png_header((width, height): (u32, u32)) -> Vec<u8> {
    let start: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\x0dIHDR";
    [start, &width.to_be_bytes(), &height.to_be_bytes()].concat()
}
