//! What a heading's words are like, for files that do not say which lines are headings.

/// Whether a line is short enough for a heading, and does not end as part of a sentence does.
pub fn may_be_heading(line: &str) -> bool {
    let line = line.trim();
    line.chars().count() <= 80
        && line.split_whitespace().count() <= 12
        && line.contains(char::is_alphabetic)
        && !line.contains(['\n', '\t'])
        && !line.ends_with(['.', ',', ';', '。'])
}

/// Whether it has a word in capitals, and no small letters.
pub fn is_in_capitals(text: &str) -> bool {
    let mut words = text.split(|c: char| !c.is_uppercase());
    !text.contains(char::is_lowercase) && words.any(|word| word.chars().count() >= 3)
}

/// Whether a line is only a label, such as `Setting up:`.
pub fn is_label(line: &str) -> bool {
    let line = line.trim();
    line.ends_with(':') && line.starts_with(char::is_uppercase) && line.split(' ').count() <= 3
}

/// Whether the text ends as a sentence does.
pub fn ends_sentence(text: &str) -> bool {
    let text = text
        .trim_end()
        .trim_end_matches(['"', '\'', '”', '’', '»', ')']);
    text.ends_with(['.', '!', '?', ':', '。', '！', '？'])
}
