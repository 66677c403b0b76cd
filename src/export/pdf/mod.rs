//! PDF, in four steps.
//!
//! 1. A [`Census`] finds the fonts, images and repeated frames.
//! 2. Those and the pages are encoded in parallel, each once, as [`EncodedParts`].
//! 3. printpdf makes a [`Skeleton`]: the pages, outline and picture objects.
//! 4. The [`Assembler`] fills that with the parts and the tags, through lopdf.
//!
//! Content streams, fonts and tags are written here because printpdf holds a value for every glyph
//! and writes pages on one thread. `save` writes the objects out, so that photos are never copied.

mod assemble;
mod bitmap;
mod census;
mod content;
mod fonts;
mod images;
mod objects;
mod resource;
mod save;
mod shading;
mod skeleton;
mod subset;
mod tags;

use rayon::prelude::*;

pub use images::Resolution;
pub use save::Pdf;

use crate::base::diag::{Diagnostic, Result, error};
use crate::base::progress::Progress;
use crate::frame::Document;
use crate::picture::visible::UsedImage;
use assemble::Assembler;
use bitmap::EncodedImage;
use census::Census;
use content::ContentStream;
use skeleton::Skeleton;
use subset::Subset;

const PRODUCER: &str = "cutdeck";

impl Pdf {
    /// Encodes the document, ready to save. Counts a step of progress for each
    /// page, and adds and counts one for each image.
    pub fn new(document: &Document, resolution: Resolution, progress: &Progress) -> Result<Self> {
        let mut census = Census::of(document);
        // Pages can place an image only once it is known which of its pixels are kept.
        let encoded = each_image(&census, progress, |used| images::encode(used, resolution))?;
        let (images, areas) = encoded.into_iter().unzip();
        census.stored_areas = areas;
        let parts = EncodedParts::encode(document, &census, images, progress)?;
        let skeleton = Skeleton::new(document, &parts).map_err(internal)?;
        let assembler = Assembler::new(document, &census, skeleton);
        assembler.assemble(parts).map_err(internal)
    }

    /// Finds the fault that [`Self::new`] would, which only a font or an image can have, and
    /// encodes nothing. Counts the same progress.
    pub fn dry_run(document: &Document, resolution: Resolution, progress: &Progress) -> Result<()> {
        let census = Census::of(document);
        each_image(&census, progress, |used| images::dry_run(used, resolution))?;
        fonts(&census)?;
        progress.advance(document.pages.len() as u64);
        Ok(())
    }
}

/// All that is slow to make, in the order of the document and of its census.
struct EncodedParts<'a> {
    pages: Vec<ContentStream>,
    forms: Vec<ContentStream>,
    fonts: Vec<Subset<'a>>,
    images: Vec<EncodedImage>,
}

impl<'a> EncodedParts<'a> {
    fn encode(
        document: &Document,
        census: &'a Census,
        images: Vec<EncodedImage>,
        progress: &Progress,
    ) -> Result<Self> {
        let ((pages, forms), fonts) = rayon::join(
            || (pages(document, census, progress), forms(census)),
            || fonts(census),
        );
        Ok(Self {
            pages,
            forms,
            fonts: fonts?,
            images,
        })
    }
}

fn pages(document: &Document, census: &Census, progress: &Progress) -> Vec<ContentStream> {
    let write = match document.structure {
        Some(_) => ContentStream::tagged_page,
        None => ContentStream::page,
    };
    let pages = document.pages.par_iter();
    pages
        .map(|page| progress.counting(write(&page.frame, census)))
        .collect()
}

fn forms(census: &Census) -> Vec<ContentStream> {
    let forms = census.forms.par_iter();
    forms
        .map(|form| ContentStream::form(form.items(), census))
        .collect()
}

fn fonts<'a>(census: &'a Census) -> Result<Vec<Subset<'a>>> {
    census.fonts.par_iter().map(Subset::new).collect()
}

/// If several images fail, the error is always that of the first in the document.
fn each_image<T: Send>(
    census: &Census,
    progress: &Progress,
    work: impl Fn(&UsedImage) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    progress.lengthen(census.images.len() as u64);
    // One may take a thousand times as long as another, so threads take them singly.
    let images = census.images.par_iter().with_max_len(1);
    let results: Vec<Result<T>> = images.map(|used| progress.counting(work(used))).collect();
    results.into_iter().collect()
}

fn internal(cause: lopdf::Error) -> Diagnostic {
    error!(Internal, "cannot assemble the PDF: {cause}")
        .hint("this is a fault in cutdeck; please report it with the deck")
}
