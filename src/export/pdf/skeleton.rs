//! printpdf's part of a PDF: blank pages, the outline, and an empty object for
//! each bitmap.

use lopdf::{Dictionary, Object, ObjectId};
use printpdf::{PageAnnotId, PageAnnotation, PdfDocument, PdfPage, PdfSaveOptions, Pt, XObjectId};

use super::{EncodedParts, tags};
use crate::frame::{Document, Page};

/// A file that has its page tree, and nothing yet on the pages.
pub struct Skeleton {
    pub file: lopdf::Document,
    pub page_ids: Vec<ObjectId>,
    /// For each image, the object made for it.
    pub image_ids: Vec<ObjectId>,
}

impl Skeleton {
    /// `parts` must be this document's.
    pub(super) fn new(document: &Document, parts: &EncodedParts) -> lopdf::Result<Self> {
        let options = PdfSaveOptions {
            optimize: false,
            ..PdfSaveOptions::default()
        };
        let mut file = blank_document(document, parts).to_lopdf_document(&options, &mut Vec::new());
        let page_ids: Vec<ObjectId> = file.page_iter().collect();
        let pictures = take_shared_resources(&mut file, &page_ids)?;

        let mut image_ids = Vec::new();
        for index in 0..parts.images.len() {
            let entry = pictures.get(index.to_string().as_bytes());
            image_ids.push(entry?.as_reference()?);
        }
        Ok(Self {
            file,
            page_ids,
            image_ids,
        })
    }
}

fn blank_document(document: &Document, parts: &EncodedParts) -> PdfDocument {
    let mut blank = PdfDocument::new(&document.title);
    blank.pages = document.pages.iter().map(blank_page).collect();
    if let Some(structure) = &document.structure {
        for (index, heading) in tags::headings(structure, &parts.pages).iter().enumerate() {
            // Bookmarks are sorted by these ids, as text.
            let id = PageAnnotId(format!("{index:08}"));
            let bookmark = PageAnnotation {
                name: heading.text.to_owned(),
                page: heading.page + 1,
            };
            blank.bookmarks.map.insert(id, bookmark);
        }
    }
    for (index, image) in parts.images.iter().enumerate() {
        let id = XObjectId(index.to_string());
        blank
            .resources
            .xobjects
            .map
            .insert(id, image.header.clone());
    }
    blank
}

fn blank_page(page: &Page) -> PdfPage {
    let size = page.frame.size;
    let whole = printpdf::Rect::from_wh(Pt(size.w.pt()), Pt(size.h.pt()));
    PdfPage {
        media_box: whole.clone(),
        trim_box: whole.clone(),
        crop_box: whole,
        ops: Vec::new(),
    }
}

/// printpdf gives each page every resource. This removes those lists, and
/// returns that of the pictures.
fn take_shared_resources(
    file: &mut lopdf::Document,
    pages: &[ObjectId],
) -> lopdf::Result<Dictionary> {
    let mut pictures = Dictionary::new();
    for &page in pages {
        let page = file.get_dictionary(page)?;
        let id = page.get(b"Resources")?.as_reference()?;
        let Some(Object::Dictionary(resources)) = file.objects.remove(&id) else {
            continue;
        };
        for (category, reference) in &resources {
            let removed = file.objects.remove(&reference.as_reference()?);
            if category == b"XObject"
                && let Some(Object::Dictionary(list)) = removed
            {
                pictures = list;
            }
        }
    }
    Ok(pictures)
}
