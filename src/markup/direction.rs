//! Which way a paragraph reads.

use unicode_bidi::{BidiClass, bidi_class};

/// The languages that are written from right to left.
const RTL_LANGUAGES: [&str; 11] = [
    "ar", "ckb", "dv", "fa", "he", "iw", "ps", "sd", "ug", "ur", "yi",
];

/// Whether the text reads from right to left; `None` if it has no letters to go by. A direction
/// mark at its start decides. Otherwise it does if most of its letters do, or if any do and so does
/// the deck's `language`.
pub fn reads_rtl(text: &str, language: &str) -> Option<bool> {
    match text.trim_start().chars().next()? {
        '\u{200f}' | '\u{61c}' => return Some(true),
        '\u{200e}' => return Some(false),
        _ => {}
    }
    let (mut rtl, mut ltr) = (0, 0);
    for c in text.chars() {
        match bidi_class(c) {
            BidiClass::R | BidiClass::AL => rtl += 1,
            BidiClass::L => ltr += 1,
            _ => {}
        }
    }
    let code = language.split(['-', '_']).next().unwrap_or_default();
    let is_rtl_deck = RTL_LANGUAGES.iter().any(|it| it.eq_ignore_ascii_case(code));
    (rtl + ltr > 0).then_some(rtl > ltr || (rtl > 0 && is_rtl_deck))
}
