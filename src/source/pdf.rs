//! Opens a PDF, and says where on its pages things are.

use std::fmt::Display;

use hayro::hayro_interpret::TransformExt;
use hayro::hayro_syntax::object::{Dict, Stream};
use hayro::hayro_syntax::page::{Page, Resources};
use hayro::hayro_syntax::{LoadPdfError, Pdf};
use hayro::kurbo::{Affine, Rect};
use rustc_hash::FxHashSet;

use crate::base::diag::{Diagnostic, Result, error, guard_decoder};

/// Whether a file starts as a PDF does. Readers allow other bytes before the header.
pub fn is_pdf(bytes: &[u8]) -> bool {
    memchr::memmem::find(&bytes[..bytes.len().min(1024)], b"%PDF-").is_some()
}

/// The error for a PDF that stops its reader. `name` is as a message gives it.
pub fn damaged(name: &str, cause: impl Display) -> Diagnostic {
    error!(UnreadableFile, "{name} cannot be read: {cause}")
        .hint("download it again, or ask its maker for another copy")
}

/// Fails for a file that is damaged or locked. `name` is as a message gives it.
pub fn open(bytes: Vec<u8>, name: &str) -> Result<Pdf> {
    if !is_pdf(&bytes) {
        return Err(damaged(name, "it is not a PDF"));
    }
    // The reader would make what it could of the first half of a download, and say nothing.
    if memchr::memmem::rfind(&bytes[bytes.len().saturating_sub(4096)..], b"%%EOF").is_none() {
        return Err(damaged(name, "its end is missing"));
    }
    let explain = |cause| match cause {
        LoadPdfError::Invalid => damaged(name, "it is damaged"),
        LoadPdfError::Decryption(_) => error!(UnreadableFile, "{name} is locked with a password")
            .hint("open it with its password, print it to a new PDF, and use that"),
    };
    guard_decoder(
        || Pdf::new(bytes).map_err(explain),
        |cause| Err(damaged(name, cause)),
    )
}

/// The fonts among some resources and those of their forms, each once.
pub fn fonts_within<'a>(resources: &Resources<'a>) -> Vec<Dict<'a>> {
    let mut found = Vec::new();
    let mut visited = FxHashSet::default();
    let mut pending = vec![resources.clone()];
    while let Some(Resources {
        fonts, x_objects, ..
    }) = pending.pop()
    {
        let own = fonts.keys().filter_map(|key| fonts.get::<Dict>(key));
        found.extend(own.filter(|font| visited.insert(font.data())));
        for form in x_objects
            .keys()
            .filter_map(|key| x_objects.get::<Stream>(key))
        {
            let inner = form.dict().get::<Dict>("Resources");
            pending.extend(
                inner
                    .filter(|it| visited.insert(it.data()))
                    .map(Resources::new),
            );
        }
    }
    found
}

/// A page as a viewer shows it: cropped, turned, and in points from its top left.
#[derive(Clone, Copy)]
pub struct ShownPage {
    /// From the page's own space.
    pub transform: Affine,
    pub bounds: Rect,
}

impl ShownPage {
    /// Follows the page's `CropBox`, `Rotate` and `UserUnit`.
    pub fn of(page: &Page) -> Self {
        let unit = page.raw().get::<f64>("UserUnit");
        let unit = unit.filter(|unit| *unit > 0.0).unwrap_or(1.0);
        let (width, height) = page.render_dimensions();
        Self {
            transform: page.initial_transform(true).to_kurbo().then_scale(unit),
            bounds: Rect::new(0.0, 0.0, width.into(), height.into()).scale_from_origin(unit),
        }
    }
}
