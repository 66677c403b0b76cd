//! Tells which kind of file a rulebook is, and refuses those that cannot be read.

use crate::base::diag::{Diagnostic, Result, error};
use crate::source::{Place, pdf};

/// The kinds of file that are converted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RulebookFormat {
    Text,
    Word,
    WebPage,
    Pdf,
}

const IN_WORD: &str = "open it in Word or LibreOffice, and save it as a Word document (.docx)";
const IN_PAGES: &str = "open it in Pages, and choose File > Export To > Word";
const IN_BROWSER: &str = "open it in a browser, and save it as \"Web page, complete\"";
const AS_WORD: &str = "convert it to a Word document (.docx), as the free program Calibre can";
/// What to do with a picture of words.
pub const AS_TEXT: &str = "have its text recognised (OCR) and save that, or type the rules into a text \
                       file, or ask the publisher for one";

/// The extensions of files that may hold rules and are not read, what each is, and what to do.
const UNREAD: [(&[&str], &str, &str); 7] = [
    (&["doc"], "an old Word document", IN_WORD),
    (&["odt"], "an OpenDocument text", IN_WORD),
    (&["rtf"], "in Rich Text Format", IN_WORD),
    (&["pages"], "a Pages document", IN_PAGES),
    (&["epub", "mobi"], "an e-book", AS_WORD),
    (&["mht", "mhtml", "webarchive"], "a web archive", IN_BROWSER),
    (
        &[
            "png", "jpg", "jpeg", "gif", "webp", "heic", "tif", "tiff", "bmp",
        ],
        "a picture",
        AS_TEXT,
    ),
];

/// Whether a file's extension is that of Markdown, which needs no converting.
pub fn is_markdown(file: &Place) -> bool {
    ["md", "markdown"].contains(&file.extension().as_str())
}

/// Whether a file's extension is that of a rulebook: one that is read, or one for which `convert`
/// says how to save it.
pub fn is_rulebook(file: &Place) -> bool {
    let extension = file.extension();
    is_markdown(file)
        || RulebookFormat::named(&extension).is_some()
        || refusal(file, &extension).is_some()
}

impl RulebookFormat {
    fn named(extension: &str) -> Option<Self> {
        match extension {
            "txt" | "text" => Some(Self::Text),
            "docx" | "docm" | "dotx" => Some(Self::Word),
            "html" | "htm" | "xhtml" => Some(Self::WebPage),
            "pdf" => Some(Self::Pdf),
            _ => None,
        }
    }

    /// By the file's content where that is certain, and otherwise by its extension.
    pub fn of(file: &Place, bytes: &[u8]) -> Result<Self> {
        let named = file.extension();
        let extension = evident_extension(bytes).unwrap_or(&named);
        if extension == "doc" && is_encrypted(bytes) {
            let fault = error!(UnreadableFile, "`{file}` is locked with a password");
            return Err(fault.hint("open it in Word, remove the password, and save it again"));
        }
        if let Some(fault) = refusal(file, extension) {
            return Err(fault);
        }
        match Self::named(extension) {
            Some(format) => Ok(format),
            None if extension.is_empty() => Ok(Self::Text),
            None => {
                let fault = error!(UnsupportedFormat, "`{file}` is not a kind of rulebook");
                Err(fault.hint("give a PDF, or a file that ends in .docx, .html, .txt or .md"))
            }
        }
    }
}

fn refusal(file: &Place, extension: &str) -> Option<Diagnostic> {
    let (_, what, hint) = UNREAD.iter().find(|it| it.0.contains(&extension))?;
    let fault = error!(UnsupportedFormat, "`{file}` is {what}, which is not read");
    Some(fault.hint(*hint))
}

/// The extension that a file with these bytes should have.
fn evident_extension(bytes: &[u8]) -> Option<&'static str> {
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(1024)]).to_lowercase();
    let opening = start.trim_start_matches('\u{feff}').trim_start();
    Some(match bytes {
        [b'P', b'K', 3, 4, ..] if start.contains("opendocument.text") => "odt",
        [b'P', b'K', 3, 4, ..] if start.contains("application/epub") => "epub",
        [b'P', b'K', 3, 4, ..] => memchr::memmem::rfind(bytes, b"word/document").map(|_| "docx")?,
        [0xd0, 0xcf, 0x11, 0xe0, ..] => "doc",
        [0x89, b'P', b'N', b'G', ..] | [0xff, 0xd8, 0xff, ..] => "png",
        _ if opening.starts_with("{\\rtf") => "rtf",
        _ if opening.starts_with("<!doctype html") || opening.starts_with("<html") => "html",
        _ if start.contains("content-type: multipart/related") => "mht",
        _ if pdf::is_pdf(bytes) => "pdf",
        _ => return None,
    })
}

/// A locked DOCX is kept inside the container of Word's old format.
fn is_encrypted(bytes: &[u8]) -> bool {
    let container = cfb::CompoundFile::open(std::io::Cursor::new(bytes));
    container.is_ok_and(|container| container.exists("/EncryptedPackage"))
}
