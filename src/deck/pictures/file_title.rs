//! A picture's title from its file's name: all of a name that a person plainly wrote, and nothing
//! of any other.

use super::twins::original_of;

/// What programs call a picture. A name that has no other word says nothing.
const STOCK_WORDS: &str = "bild capture design download foto from image imagen images img ios pastedgraphic photo \
     picture scan screenshot unnamed untitled";

/// "Grandma and Rex" for `03_Grandma_and_Rex (2)`, and "" for `IMG_1234`.
pub fn from_stem(stem: &str) -> String {
    let original = original_of(stem);
    let name = without_sort_key(without_copy_mark(original.as_deref().unwrap_or(stem)));
    let words = words_of(name);
    let has_figures = |word: &&&str| word.contains(|c: char| c.is_ascii_digit());
    let says_something = |word: &&str| {
        let is_stock = STOCK_WORDS
            .split(' ')
            .any(|it| it.eq_ignore_ascii_case(word));
        word.starts_with(char::is_alphabetic) && word.len() > 1 && !is_stock
    };
    let figures = words.iter().filter(has_figures).count();
    // As in `DSC_7` and `tile-4`.
    let is_code = figures > 0 && !name.contains(' ') && !is_mixed_case(name);
    let is_written = !is_code && figures <= 2 && words.iter().all(|word| is_readable(word));
    if !is_written || !words.iter().any(says_something) {
        return String::new();
    }
    capitalised(&words.join(" "))
}

/// Without the ` (2)` or ` copy` that a computer adds to a name which is taken.
fn without_copy_mark(name: &str) -> &str {
    let counter = name.strip_suffix(')').and_then(|it| it.rsplit_once('('));
    let name = match counter {
        Some((name, count)) if count.parse::<u8>().is_ok() => name.trim_end(),
        _ => name,
    };
    let copied = name.strip_suffix(" copy").or(name.strip_suffix(" - Copy"));
    copied.unwrap_or(name)
}

/// Without a number or a date that only keeps files in order: `03 `, `12_`, `4 - ` or `2019-07-14 `.
/// A count or a year is part of the name.
fn without_sort_key(name: &str) -> &str {
    let rest = name.trim_start_matches(|c: char| c.is_ascii_digit() || " _-.".contains(c));
    let key = &name[..name.len() - rest.len()];
    let is_key = match key.bytes().filter(u8::is_ascii_digit).count() {
        _ if key.ends_with(|c: char| c.is_ascii_digit()) => false,
        figures @ 1..=3 => {
            let is_padded = key.starts_with('0') && !key.starts_with("0.");
            // As in `10-cleo`, but not `3-D` or `10-year-old Sam`.
            let is_dashed = figures > 1 && key.contains('-') && !rest.contains([' ', '_']);
            is_padded || is_dashed || key.contains('_') || key.contains(" -")
        }
        figures => figures == 8,
    };
    if is_key { rest } else { name }
}

/// Hyphens separate words in `the-old-oak`, but not in `Anne-Marie` or among other separators.
fn words_of(name: &str) -> Vec<&str> {
    let is_gap = |c: char| c.is_whitespace() || c == '_';
    let is_double_name = name.split('-').all(|it| it.starts_with(char::is_uppercase));
    let keeps_hyphens = is_double_name || name.contains(is_gap);
    let words = name.split(|c| is_gap(c) || (c == '-' && !keeps_hyphens));
    words.filter(|word| !word.is_empty()).collect()
}

/// Whether a person would write it: a word, a small number, a year, or such as `5th` or `1-year-old`. Serial
/// numbers, dates, times and random letters are not.
fn is_readable(word: &str) -> bool {
    let word = word.trim_matches(|c: char| !c.is_alphanumeric());
    let letters = word.trim_start_matches(|c: char| c.is_ascii_digit());
    let number = &word[..word.len() - letters.len()];
    if letters.contains(|c: char| c.is_ascii_digit()) {
        return false;
    }
    if number.is_empty() {
        let capitals = |part: &str| part.matches(char::is_uppercase).count();
        return !is_mixed_case(word) || word.split('-').all(|part| capitals(part) <= 2);
    }
    let is_usual = matches!(number.parse(), Ok(1..1000 | 1900..2100));
    is_usual
        && !number.starts_with('0')
        && (letters.chars().count() <= 2 || letters.starts_with('-'))
}

fn is_mixed_case(text: &str) -> bool {
    text.contains(char::is_uppercase) && text.contains(char::is_lowercase)
}

fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    match letters.next() {
        Some(first) if text == text.to_lowercase() => first.to_uppercase().chain(letters).collect(),
        _ => text.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_persons_words_are_kept() {
        for (stem, title) in [
            ("03_Grandma_and_Rex (2)", "Grandma and Rex"),
            ("12 - Uncle Bo", "Uncle Bo"),
            ("10-Cleo", "Cleo"),
            ("11-the-old-oak", "The old oak"),
            ("the-old-oak", "The old oak"),
            ("Anne-Marie at the zoo copy", "Anne-Marie at the zoo"),
            ("2019-07-14 Sam's 5th birthday", "Sam's 5th birthday"),
            ("Rex-bearbeitet", "Rex"),
        ] {
            assert_eq!(from_stem(stem), title);
        }
        for stem in [
            "Grandma",
            "Anne-Marie",
            "Apollo 11",
            "1-year-old Sam",
            "10-Year-Old Sam",
            "3-D glasses",
            "3. Geburtstag",
            "Boeing 747",
            "101 Dalmatians",
            "1st day at school",
            "Paris 2019",
            "Mum & Dad (2019)",
            "Night at the fair",
            "Photo of Mr. McDonald",
            "NYC",
            "おばあちゃん",
        ] {
            assert_eq!(from_stem(stem), stem);
        }
    }

    #[test]
    fn a_machines_are_not() {
        for stem in [
            "IMG_1234",
            "IMG_2019",
            "IMG_E1234",
            "IMG_1234-bearbeitet",
            "IMG_1234 2",
            "DSC01234",
            "DSC_7",
            "_MG_0042",
            "P1010001",
            "PXL_20240101_123456789.RAW-01.COVER",
            "IMG-20240101-WA0001",
            "20240101_120000",
            "20240101_120000_iOS",
            "2024-01-01 12.00.00",
            "7",
            "a",
            "photo (3)",
            "image1",
            "Foto 003",
            "Bild (3)",
            "Image from iOS",
            "tile-4",
            "Untitled design",
            "Snapchat-1234567890",
            "WhatsApp Image 2024-01-01 at 12.00.00",
            "Screenshot 2024-01-01 at 1.02.03\u{202f}PM",
            "Screenshot_20240101-120000_Chrome",
            "Bildschirmfoto 2024-01-01 um 12.00.00",
            "Photo on 1-2-24 at 3.04 PM",
            "3F2504E0-FACE-11D3-9A0C-0305E82C3301",
            "jo-smith-XkQbTzLmWpA-unsplash",
            "FullSizeRender",
            "",
        ] {
            assert_eq!(from_stem(stem), "", "{stem}");
        }
    }
}
