//! A page of a PDF, or a part of one, as a picture.

use hayro::hayro_syntax::Pdf;

use crate::base::diag::{Result, error};
use crate::base::limits;
use crate::source::{Place, pdf};

/// Reads a PDF of pictures or cards. `source::pdf::ShownPage` gives the size of each page.
pub fn open(file: &Place) -> Result<Pdf> {
    let name = format!("`{file}`");
    let opened = pdf::open(file.read(limits::ASSET_BYTES)?, &name)?;
    let (count, limit) = (opened.pages().len(), limits::PDF_PAGES);
    if count == 0 {
        return Err(pdf::damaged(&name, "it has no pages"));
    }
    if count > limit {
        let fault = error!(Limit, "{name} has {count} pages, over the limit of {limit}");
        return Err(fault.hint("print only the pages that you need to a new PDF, and use that"));
    }
    Ok(opened)
}
