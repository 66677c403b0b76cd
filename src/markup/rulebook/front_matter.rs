//! The lines of YAML that may open a Markdown file. A rulebook keeps its language and title there.

use pulldown_cmark::{Event, Options, Parser, Tag};

/// The value that the text's front matter gives to `key`.
pub fn setting(text: &str, key: &str) -> Option<String> {
    let mut lines = text[..length(text)].lines();
    let value = lines.find_map(|line| value_in(line, key))?;
    let unquoted = serde_json::from_str(value).unwrap_or_else(|_| value.trim_matches('\'').into());
    Some(unquoted).filter(|value: &String| !value.is_empty())
}

/// The text with `key` set to `value`, in front matter that is added if it has none.
pub fn with_setting(text: &str, key: &str, value: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || c == '-' || c == ' ';
    let line = if value.chars().all(is_plain) {
        format!("{key}: {value}\n")
    } else {
        format!("{key}: {}\n", serde_json::Value::from(value))
    };
    let (matter, rest) = text.split_at(length(text));
    let Some((_, lines)) = matter.trim_start().split_once('\n') else {
        return format!("---\n{line}---\n\n{text}");
    };
    let lines = lines.split_inclusive('\n');
    let others = String::from_iter(lines.filter(|other| value_in(other, key).is_none()));
    format!("---\n{line}{others}{rest}")
}

fn value_in<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    Some(line.strip_prefix(key)?.strip_prefix(':')?.trim())
}

/// The text with blank lines in place of its front matter, so that offsets stay as they are.
pub fn blanked(text: &str) -> String {
    let skipped = length(text);
    "\n".repeat(skipped) + &text[skipped..]
}

/// The parser would find front matter between any two `---` lines, so it is asked only about the
/// top of the file.
fn length(text: &str) -> usize {
    if !text.trim_start().starts_with("---") {
        return 0;
    }
    let parser = Parser::new_ext(text, Options::ENABLE_YAML_STYLE_METADATA_BLOCKS);
    match parser.into_offset_iter().next() {
        Some((Event::Start(Tag::MetadataBlock(_)), range)) if is_settings(&text[range.clone()]) => {
            range.end
        }
        _ => 0,
    }
}

/// Whether the lines between two rules are YAML such as `title: Orchard`, and not prose.
fn is_settings(block: &str) -> bool {
    let has_words = |line: &&str| !line.trim_matches(['-', '.', ' ']).is_empty();
    let mut lines = block.lines().filter(has_words);
    let is_part = |line: &str| is_setting(line) || line.starts_with([' ', '\t', '-', '#']);
    lines.clone().any(is_setting) && lines.all(is_part)
}

/// A key of YAML starts in lower case, unlike the label in "Players: 2 to 4".
fn is_setting(line: &str) -> bool {
    let key = line.split_once(':').map_or("", |(key, _)| key);
    key.starts_with(|c: char| c.is_ascii_lowercase()) && !key.contains(' ')
}
