//! A PDF's text in reading order.
//!
//! A PDF holds only glyphs and graphics at places. They become `runs`, `lines` and `passages`,
//! which are put in `order` and gathered into `paragraphs`. Distances are judged in ems.
//!
//! Every step is a guess, so none may lose a word: what is not surely text in its place is shown
//! as a picture of the page, and told by `findings`.

mod blocks;
mod clusters;
mod content;
mod figures;
mod findings;
mod flow;
mod fonts;
mod geometry;
mod hyphens;
mod joining;
mod lines;
mod order;
mod page;
mod paragraphs;
mod passages;
mod raster;
mod running_heads;
mod runs;
mod side_by_side;
mod spelling;
mod survey;
mod symbols;
mod tables;
mod tags;

use hayro::RenderCache;
use hayro::hayro_syntax::Pdf;
use hayro::hayro_syntax::object::{self, Array, Dict, Name};
use hayro::hayro_syntax::page::Page;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::Draft;
use crate::base::diag::{Result, error, guard_decoder};
use crate::base::limits;
use crate::markup::Block;
use crate::source::pdf;
use content::ContentReader;
use findings::PdfFindings;
use page::{DoubtKind, LinedPage};
use survey::Survey;

/// How messages name the file, which they are placed at.
const NAME: &str = "the PDF";

/// The blocks of a PDF.
pub fn read(bytes: Vec<u8>, draft: &mut Draft) -> Result<Vec<Block>> {
    guard_decoder(
        || read_pages(&open(bytes)?, draft),
        |cause| Err(pdf::damaged(NAME, cause)),
    )
}

fn open(bytes: Vec<u8>) -> Result<Pdf> {
    let pdf = pdf::open(bytes, NAME)?;
    let (count, limit) = (pdf.pages().len(), limits::RULEBOOK_PAGES);
    if count > limit {
        let fault = error!(
            Limit,
            "the PDF has {count} pages, over the limit of {limit}"
        );
        return Err(fault.hint("print only the pages of the rules to a new PDF, and use that"));
    }
    Ok(pdf)
}

fn read_pages(pdf: &Pdf, draft: &mut Draft) -> Result<Vec<Block>> {
    let catalogue = pdf
        .xref()
        .get::<Dict>(pdf.xref().root_id())
        .unwrap_or_default();
    draft.set_language(&text_string(&catalogue, "Lang").unwrap_or_default());
    let pages = &pdf.pages()[..];
    let contents = pages
        .par_iter()
        .map_init(ContentReader::default, ContentReader::read);
    let (mut contents, tags) =
        rayon::join(|| contents.collect::<Vec<_>>(), || tags::read(&catalogue));

    if let Some(index) = contents
        .iter()
        .position(|it| it.view.pixels > limits::PIXELS)
    {
        let (page, limit) = (index + 1, limits::PIXELS / 1_000_000);
        let fault = error!(
            Limit,
            "page {page} has a picture over the limit of {limit} megapixels"
        );
        return Err(fault.hint("print the file to a new PDF, and use that"));
    }
    let survey = Survey::new(&mut contents);
    let lined = contents.into_par_iter().zip(pages).map(|(content, page)| {
        let own = page.raw().obj_id().and_then(|id| tags.get(&id));
        LinedPage::new(content, own.cloned().unwrap_or_default(), &survey)
    });
    let mut lined: Vec<LinedPage> = lined.collect();
    let heads = remove_running_heads(&mut lined, &survey);
    if !lined
        .iter()
        .flat_map(|page| &page.lines)
        .any(|line| line.text.contains(char::is_alphabetic))
    {
        let fault = error!(
            UnsupportedFormat,
            "the PDF has no text that can be read: it is a scan, its fonts do not name their letters, or its lines run downwards"
        );
        return Err(fault.hint(
            "look for the rules on the publisher's site, or have the text recognised (OCR): open \
             the file in Google Docs from Google Drive, and download that as a Word document",
        ));
    }
    symbols::find_bullets(lined.iter_mut().flat_map(|page| &mut page.lines).collect());
    let mut seen = FxHashSet::default();
    for page in &mut lined {
        let symbols = page.lines.iter().flat_map(|line| &line.symbols);
        page.new_symbols = symbols
            .filter(|it| seen.insert(it.identity))
            .copied()
            .collect();
    }

    let read = lined.into_par_iter().zip(pages);
    let read = read.map_init(RenderCache::new, |cache, (lined, page)| {
        lined.read(page, &survey, cache)
    });
    let mut findings = PdfFindings {
        heads,
        comments: (1..)
            .zip(pages)
            .filter(|(_, page)| has_comments(page))
            .map(|(number, _)| number)
            .collect(),
        ..PdfFindings::default()
    };
    let blocks = blocks::build(read.collect(), &survey, draft, &mut findings);
    findings.tell(draft);
    Ok(blocks)
}

/// Gives one of each head that it removes.
fn remove_running_heads(pages: &mut [LinedPage], survey: &Survey) -> Vec<String> {
    let mut lines = Vec::from_iter(
        pages
            .iter_mut()
            .map(|page| (&mut page.lines, page.view.bounds)),
    );
    let removed = running_heads::remove(&mut lines, survey.body_size);
    for (page, heads) in pages.iter_mut().zip(&removed) {
        // A booklet that is laid out for folding has pages 8 and 1 side by side.
        if let [left, right] =
            Vec::from_iter(heads.iter().filter_map(running_heads::page_number))[..]
            && left.abs_diff(right) > 1
        {
            page.doubt = page.doubt.or(Some(DoubtKind::Order));
        }
    }
    let mut seen = FxHashSet::default();
    let heads = removed.into_iter().flatten().map(|line| line.text);
    heads
        .filter(|head| seen.insert(head.replace(|c: char| c.is_ascii_digit(), "")))
        .collect()
}

/// Whether a page has notes that a viewer shows, but that are not drawn on it.
fn has_comments(page: &Page) -> bool {
    let is_comment = |annotation: Dict| {
        let kind = annotation.get::<Name>("Subtype");
        let is_drawn = match kind.as_ref().map(Name::as_str) {
            Some("Link" | "Widget" | "Popup") => true,
            Some("FreeText") => annotation.contains_key("AP"),
            _ => false,
        };
        !is_drawn && text_string(&annotation, "Contents").is_some_and(|it| !it.trim().is_empty())
    };
    let annotations = page.raw().get::<Array>("Annots");
    annotations.is_some_and(|all| all.iter().any(is_comment))
}

/// A string of a dictionary, in whichever of PDF's encodings it has.
fn text_string(dictionary: &Dict, key: &str) -> Option<String> {
    let bytes = dictionary.get::<object::String>(key)?.as_bytes().to_vec();
    lopdf::decode_text_string(&lopdf::Object::string_literal(bytes)).ok()
}
