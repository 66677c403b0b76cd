//! Puts the encoded parts into the skeleton, and joins them by their object ids.

use lopdf::{Dictionary, Object, ObjectId, StringFormat, dictionary, text_string};
use rustc_hash::FxHashMap;

use super::census::{Census, PdfForm};
use super::content::ContentStream;
use super::objects::{deflated_stream, numbers, page_box};
use super::resource::Resource;
use super::save::Streams;
use super::skeleton::Skeleton;
use super::{EncodedParts, PRODUCER, Pdf, shading, tags};
use crate::base::geom::{Length, pt};
use crate::frame::{Document, Fingerprint, Flip, Page, bounds_of};

/// A file that is being filled.
pub struct Assembler<'a> {
    document: &'a Document,
    census: &'a Census<'a>,
    file: lopdf::Document,
    page_ids: Vec<ObjectId>,
    image_ids: Vec<ObjectId>,
    /// The object of each font, image, form, shading and mask.
    ids: FxHashMap<Resource, ObjectId>,
    /// Pages that use the same resources share a dictionary of them.
    dictionaries: FxHashMap<Vec<Resource>, ObjectId>,
    bitmaps: Streams,
}

impl<'a> Assembler<'a> {
    /// The census and the skeleton must both be of this document.
    pub fn new(document: &'a Document, census: &'a Census<'a>, skeleton: Skeleton) -> Self {
        Self {
            document,
            census,
            file: skeleton.file,
            page_ids: skeleton.page_ids,
            image_ids: skeleton.image_ids,
            ids: FxHashMap::default(),
            dictionaries: FxHashMap::default(),
            bitmaps: Streams::new(),
        }
    }

    /// Adds every part, each after those that it refers to.
    pub(super) fn assemble(mut self, parts: EncodedParts) -> lopdf::Result<Pdf> {
        for (index, image) in parts.images.into_iter().enumerate() {
            let id = self.image_ids[index];
            self.bitmaps.insert(id, image.bytes);
            self.ids.insert(Resource::Image(index), id);
        }
        for (index, font) in parts.fonts.into_iter().enumerate() {
            let id = font.embed(&mut self.file);
            self.ids.insert(Resource::Font(index), id);
        }
        for (index, ramp) in self.census.ramps.iter().enumerate() {
            let id = self.file.add_object(shading::colors(ramp));
            self.ids.insert(Resource::Shading(index), id);
        }
        // Forms draw one another, so all need ids before any is added.
        for index in 0..parts.forms.len() {
            let id = self.file.new_object_id();
            self.ids.insert(Resource::Form(index), id);
        }
        tags::add(&mut self.file, self.document, &parts.pages, &self.page_ids)?;
        for (index, content) in parts.forms.into_iter().enumerate() {
            self.add_form(index, content);
        }
        self.set_identity(&parts.pages);
        for (index, content) in parts.pages.into_iter().enumerate() {
            self.fill_page(index, content)?;
        }
        self.set_info()?;
        self.set_viewer_options()?;
        Ok(Pdf {
            file: self.file,
            bitmaps: self.bitmaps,
        })
    }

    fn add_form(&mut self, index: usize, content: ContentStream) {
        let form = &self.census.forms[index];
        let mut dictionary = dictionary! {
            "Type" => "XObject",
            "Subtype" => "Form",
            "BBox" => form_box(form),
            "Resources" => self.resources(content.resources),
        };
        let mut group = dictionary! { "S" => "Transparency", "I" => true };
        if let PdfForm::Mask(_) = form {
            group.set("CS", "DeviceRGB");
        }
        if !matches!(form, PdfForm::Shared(_)) {
            dictionary.set("Group", group);
        }
        let stream = deflated_stream(dictionary, content.deflated);
        let id = self.ids[&Resource::Form(index)];
        self.file.set_object(id, stream);
    }

    fn fill_page(&mut self, index: usize, content: ContentStream) -> lopdf::Result<()> {
        let resources = self.resources(content.resources);
        let dictionary = self.file.get_dictionary_mut(self.page_ids[index])?;
        dictionary.set("Resources", resources);
        set_boxes(dictionary, &self.document.pages[index]);
        if dictionary.get(b"Annots")?.as_array()?.is_empty() {
            dictionary.remove(b"Annots");
        }
        let id = dictionary.get(b"Contents")?.as_reference()?;
        let stream = deflated_stream(Dictionary::new(), content.deflated);
        self.file.set_object(id, stream);
        Ok(())
    }

    /// The dictionary of these resources, which are sorted.
    fn resources(&mut self, used: Vec<Resource>) -> ObjectId {
        if let Some(&id) = self.dictionaries.get(&used) {
            return id;
        }
        let mut categories = Dictionary::new();
        for group in used.chunk_by(|a, b| a.category() == b.category()) {
            let mut entries = Dictionary::new();
            for resource in group {
                entries.set(resource.to_string(), self.object_of(*resource));
            }
            categories.set(group[0].category(), entries);
        }
        let id = self.file.add_object(categories);
        self.dictionaries.insert(used, id);
        id
    }

    fn object_of(&mut self, resource: Resource) -> Object {
        match resource {
            Resource::Alpha { fill, stroke } => Object::from(dictionary! {
                "ca" => f32::from(fill) / 255.0,
                "CA" => f32::from(stroke) / 255.0,
            }),
            Resource::Mask { ramp, reach } => {
                let add =
                    || shading::add_mask(&self.census.ramps[ramp], reach as f32, &mut self.file);
                Object::Reference(*self.ids.entry(resource).or_insert_with(add))
            }
            Resource::FormMask { form, is_alpha } => Object::from(dictionary! {
                "SMask" => dictionary! {
                    "Type" => "Mask",
                    "S" => if is_alpha { "Alpha" } else { "Luminosity" },
                    "G" => self.ids[&Resource::Form(form)],
                },
            }),
            Resource::Blend(blend) => Object::from(dictionary! { "BM" => blend.pdf_name() }),
            Resource::Font(_) | Resource::Image(_) | Resource::Form(_) | Resource::Shading(_) => {
                Object::Reference(self.ids[&resource])
            }
        }
    }

    /// The file's ID comes from its content and not the clock, so that the
    /// same deck gives the same bytes.
    fn set_identity(&mut self, pages: &[ContentStream]) {
        let mut identity = Fingerprint::of_bytes(self.document.title.as_bytes());
        for page in pages {
            let content = Fingerprint::of_bytes(&page.deflated);
            identity = identity.and(&content.to_bytes());
        }
        let id = Object::String(identity.to_bytes().into(), StringFormat::Hexadecimal);
        self.file.trailer.set("ID", vec![id.clone(), id]);
    }

    fn set_info(&mut self) -> lopdf::Result<()> {
        let id = self.file.trailer.get(b"Info")?.as_reference()?;
        let info = dictionary! {
            "Title" => text_string(&self.document.title),
            "Producer" => text_string(PRODUCER),
        };
        self.file.set_object(id, info);
        Ok(())
    }

    /// How a viewer opens the file, and what its print dialog starts with.
    fn set_viewer_options(&mut self) -> lopdf::Result<()> {
        let mut preferences = dictionary! {
            "DisplayDocTitle" => true,
            "PrintScaling" => "None",
        };
        match self.document.flip {
            Some(Flip::Long) => preferences.set("Duplex", "DuplexFlipLongEdge"),
            Some(Flip::Short) => preferences.set("Duplex", "DuplexFlipShortEdge"),
            None => {}
        }
        let catalog = self.file.catalog_mut()?;
        catalog.set("ViewerPreferences", preferences);
        catalog.set("Lang", text_string(&self.document.language));
        if catalog.has(b"Outlines") {
            catalog.set("PageMode", "UseOutlines");
        } else {
            catalog.set("PageMode", "UseNone");
        }
        Ok(())
    }
}

/// A form is clipped to this box, so a frame that may draw past its size is
/// given ample room.
fn form_box(form: &PdfForm) -> Object {
    let area = match form {
        PdfForm::Shared(frame) if frame.is_picture => frame.size.rect(),
        PdfForm::Shared(frame) => frame.size.rect().outset(frame.size.w + frame.size.h),
        PdfForm::Layer(items) | PdfForm::Mask(items) => {
            bounds_of(items).unwrap_or_default().outset(pt(1.0))
        }
    };
    numbers([area.x, area.y, area.right(), area.bottom()].map(Length::pt))
}

/// Replaces printpdf's boxes. It rounds them to whole points, which would
/// shift a mirrored back.
fn set_boxes(dictionary: &mut Dictionary, page: &Page) {
    let whole = page.frame.size.rect();
    dictionary.remove(b"CropBox");
    dictionary.remove(b"TrimBox");
    dictionary.set("MediaBox", page_box(whole, page));
    if let Some(trim) = page.trim {
        dictionary.set("TrimBox", page_box(trim, page));
        dictionary.set("BleedBox", page_box(whole, page));
    }
}
