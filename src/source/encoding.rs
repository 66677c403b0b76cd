//! Turns the bytes of a text file into a string, however it was saved.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

use super::{Parse, Type, Value, text_of};
use crate::base::diag::{Diagnostic, Result, error, list};

/// A way to store text as bytes, by any of the names that a web browser knows.
#[derive(Clone, Copy, PartialEq)]
pub struct Encoding(&'static encoding_rs::Encoding);

impl Encoding {
    /// The one with this name, if there is one.
    pub fn named(name: &str) -> Option<Self> {
        encoding_rs::Encoding::for_label_no_replacement(name.as_bytes()).map(Self)
    }
}

impl Parse for Encoding {
    const SCHEMA: Type = Type::String;

    fn parse(value: &Value) -> Result<Self> {
        let name = text_of(value);
        let hint = "write one such as \"utf-8\", \"windows-1252\", \"windows-1250\", \
                    \"windows-1251\", \"macintosh\" or \"shift_jis\"";
        Self::named(&name)
            .ok_or_else(|| error!(UnknownName, "unknown encoding `{name}`").hint(hint))
    }
}

impl std::fmt::Display for Encoding {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0.name().to_lowercase())
    }
}

/// A file's text, with plain line ends, and how it was read.
pub struct DecodedText {
    pub text: String,
    pub encoding: Encoding,
    /// Whether neither the user nor the bytes settled the encoding.
    pub is_guess: bool,
}

impl DecodedText {
    /// Bytes that are plainly Unicode override a `named` encoding, since the file may have been
    /// saved again. Failing both, the encoding is guessed, favouring those used for `language`.
    pub fn new(bytes: &[u8], named: Option<Encoding>, language: &str) -> Result<Self> {
        let known = evident(bytes, named).or(named);
        let encoding = known.unwrap_or_else(|| guess(bytes, language));
        let (text, is_malformed) = encoding.0.decode_with_bom_removal(bytes);
        if text.contains('\0') {
            return Err(unreadable("is not text"));
        }
        if is_malformed {
            return Err(unreadable(&format!("is not valid {encoding}")));
        }
        Ok(Self {
            text: plain_line_ends(&text),
            encoding,
            is_guess: known.is_none(),
        })
    }

    /// Says which encoding was guessed, with some words by which a reader can judge the guess.
    pub fn describe_guess(&self) -> String {
        const WORDS: usize = 3;
        const LETTERS: usize = 24;
        let is_break = |c: char| c.is_ascii() && !c.is_ascii_alphanumeric();
        let words = self.text.split(is_break).filter(|word| !word.is_ascii());
        let legible = |word: &str| word.replace(char::is_control, "\u{fffd}");
        let quoted = words.map(|word| format!("`{:.LETTERS$}`", legible(word)));
        let (encoding, samples) = (self.encoding, list(quoted.take(WORDS)));
        format!("is not UTF-8, and was read as {encoding}, which gives {samples}")
    }
}

/// The text of a file that names no encoding and has no language.
pub fn decode(bytes: Vec<u8>) -> Result<String> {
    Ok(DecodedText::new(&bytes, None, "")?.text)
}

/// The encoding that the bytes show by themselves.
fn evident(bytes: &[u8], named: Option<Encoding>) -> Option<Encoding> {
    if let Some((marked, _)) = encoding_rs::Encoding::for_bom(bytes) {
        return Some(Encoding(marked));
    }
    match bytes {
        // UTF-16 without a mark has a zero in every other byte.
        [1..=255, 0, 1..=255, 0, ..] => Some(Encoding(UTF_16LE)),
        [0, 1..=255, 0, 1..=255, ..] => Some(Encoding(UTF_16BE)),
        // ASCII is part of nearly every encoding, so it contradicts none.
        _ if named.is_some() && bytes.is_ascii() => None,
        _ => str::from_utf8(bytes).is_ok().then_some(Encoding(UTF_8)),
    }
}

fn guess(bytes: &[u8], language: &str) -> Encoding {
    /// The detector is slow, and learns nothing from more than this.
    const SAMPLE_BYTES: usize = 1 << 20;
    let ascii = encoding_rs::Encoding::ascii_valid_up_to(bytes);
    let sample = &bytes[..bytes.len().min(ascii + SAMPLE_BYTES)];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, sample.len() == bytes.len());
    let country = country_of(&language.to_lowercase());
    Encoding(detector.guess(Some(country.as_bytes()), Utf8Detection::Deny))
}

/// The detector takes its hint as a country's internet domain.
fn country_of(tag: &str) -> &'static str {
    let mut parts = tag.split(['-', '_']);
    match parts.next().unwrap_or_default() {
        "zh" if parts.any(|part| ["hant", "tw", "hk", "mo"].contains(&part)) => "tw",
        "zh" => "cn",
        "ja" => "jp",
        "ko" => "kr",
        // Poland's own domain would favour ISO-8859-2, which no spreadsheet program writes.
        "cs" | "sk" | "pl" | "hu" | "sl" | "hr" | "ro" | "bs" => "cz",
        "ru" | "uk" | "be" | "bg" | "mk" | "kk" => "ru",
        "sr" => "ba",
        "el" => "gr",
        "tr" | "az" => "tr",
        "he" | "yi" => "il",
        "ar" | "fa" | "ur" => "sa",
        "lt" | "lv" => "lt",
        "th" => "th",
        "vi" => "vn",
        _ => "fr",
    }
}

/// The text with `\n` for the line ends of Windows and of old Macs.
pub fn plain_line_ends(text: &str) -> String {
    if !text.contains('\r') {
        return text.to_owned();
    }
    text.replace("\r\r\n", "\n")
        .replace("\r\n", "\n")
        .replace('\r', "\n")
}

fn unreadable(why: &str) -> Diagnostic {
    error!(UnreadableFile, "the file {why}")
        .hint("save it again as UTF-8 (\"CSV UTF-8\" in a spreadsheet program)")
}
