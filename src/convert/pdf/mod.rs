//! A PDF's text in reading order.

use super::Draft;
use crate::base::diag::{Result, error};
use crate::markup::Block;

/// Whether a file starts as a PDF does. Readers allow other bytes before the header.
pub fn is_pdf(bytes: &[u8]) -> bool {
    memchr::memmem::find(&bytes[..bytes.len().min(1024)], b"%PDF-").is_some()
}

/// The blocks of a PDF.
pub fn read(_bytes: Vec<u8>, _draft: &mut Draft) -> Result<Vec<Block>> {
    Err(error!(UnsupportedFormat, "PDFs cannot be read yet"))
}
