//! A picture's title from its file's name: the words that a person put there, without those of a
//! camera or an app.

/// What cameras, phones and apps call their files.
const MACHINE_WORDS: &str = "am at burst capture cimg copy cover dcim dji download dsc dscf dscn \
    edited fb file fullsizerender gopr hdr image images img imgp mg mp mvimg night original pano \
    pexels photo pic pict picture pm portrait pxl received scan screen screenshot shot signal \
    untitled whatsapp";

/// What programs add to the end of a name when they save it again.
const SUFFIXES: &str = "copy edited";

/// "Grandma and Rex" for `03_Grandma_and_Rex (2)`, and "" for `IMG_1234`.
pub fn from_stem(stem: &str) -> String {
    let mut words = words_of(stem);
    let was_named_by_machine = words.iter().any(|word| is_serial(word));
    if words.iter().any(|word| is_hash(word)) {
        return String::new();
    }
    let is_suffix = |word: &mut &str| is_counter(word) || is_listed(word, SUFFIXES);
    while words.pop_if(is_suffix).is_some() {}
    let is_filler = |word: &&str| {
        is_counter(word)
            || is_year(word)
            || (was_named_by_machine && is_listed(word, MACHINE_WORDS))
    };
    let first = words.iter().take_while(|word| is_filler(word)).count();
    let mut words = words.split_off(first);
    // `dog1`, `dog2` and so on are all dogs.
    if let [word] = &mut words[..] {
        *word = word.trim_end_matches(|c: char| c.is_ascii_digit());
    }
    if words
        .iter()
        .all(|word| is_listed(word, MACHINE_WORDS) || is_serial(word) || word.len() < 2)
    {
        return String::new();
    }
    capitalised(&words.join(" "))
}

/// Hyphens separate words only in a name that has no spaces or underscores.
fn words_of(stem: &str) -> Vec<&str> {
    let has_spaces = stem.contains([' ', '_']);
    let mut words = Vec::new();
    for word in stem.split([' ', '_']) {
        let is_double_name = has_spaces && !word.contains(|c: char| c.is_ascii_digit());
        if is_double_name && !word.ends_with("-edited") {
            words.push(word);
        } else {
            words.extend(word.split(['-', '.']));
        }
    }
    words.retain(|word| word.contains(char::is_alphanumeric) || *word == "&");
    words
}

fn is_listed(word: &str, list: &str) -> bool {
    list.split(' ').any(|it| it.eq_ignore_ascii_case(word))
}

fn digits(word: &str) -> usize {
    word.bytes().filter(u8::is_ascii_digit).count()
}

/// A frame number, a date or a time: `1234`, `DSC01234`, `WA0001`.
fn is_serial(word: &str) -> bool {
    digits(word) >= 3
}

fn is_year(word: &str) -> bool {
    matches!(word.parse(), Ok(1900..2100))
}

/// A number that only keeps files in order or apart: `03`, `(2)`, `DSC01234`.
fn is_counter(word: &str) -> bool {
    let is_number = !word.contains(char::is_alphabetic) && digits(word) > 0;
    (is_number || is_serial(word)) && !is_year(word)
}

/// A run of hexadecimal, as in the names that photo libraries give.
fn is_hash(word: &str) -> bool {
    word.len() >= 8
        && word.bytes().all(|byte| byte.is_ascii_hexdigit())
        && (1..word.len()).contains(&digits(word))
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
            ("Grandma", "Grandma"),
            ("03_Grandma_and_Rex (2)", "Grandma and Rex"),
            ("the-old-oak", "The old oak"),
            ("Anne-Marie at the zoo copy", "Anne-Marie at the zoo"),
            ("Paris 2019", "Paris 2019"),
            ("2019-07-14 Sam's 5th birthday", "Sam's 5th birthday"),
            ("IMG_1234 Mum & Dad", "Mum & Dad"),
            ("Night at the fair", "Night at the fair"),
            ("dog2", "Dog"),
            ("おばあちゃん", "おばあちゃん"),
        ] {
            assert_eq!(from_stem(stem), title);
        }
    }

    #[test]
    fn a_machines_are_not() {
        for stem in [
            "IMG_1234",
            "IMG_E1234",
            "DSC01234",
            "_MG_0042",
            "P1010001",
            "PXL_20240101_123456789.MP",
            "IMG-20240101-WA0001",
            "20240101_120000",
            "7",
            "a",
            "photo (3)",
            "image1",
            "WhatsApp Image 2024-01-01 at 12.00.00",
            "Screenshot 2024-01-01 at 1.02.03 PM",
            "3F2504E0-FACE-11D3-9A0C-0305E82C3301",
            "IMG_1234-edited",
            "FullSizeRender",
            "",
        ] {
            assert_eq!(from_stem(stem), "", "{stem}");
        }
    }
}
