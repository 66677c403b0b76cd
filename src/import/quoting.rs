//! Puts the user's words into TOML and templates so that they stay words.

use crate::data::quoted;

/// A TOML string.
pub fn string(text: &str) -> String {
    toml::Value::from(text).to_string()
}

/// A TOML key, bare where it can be.
pub fn key(text: &str) -> String {
    let is_bare = |c: char| c.is_ascii_alphanumeric() || c == '_';
    if !text.is_empty() && text.chars().all(is_bare) {
        return text.to_owned();
    }
    quoted(text)
}

/// A TOML list of strings.
pub fn strings<S: AsRef<str>>(texts: impl IntoIterator<Item = S>) -> String {
    let quoted: Vec<String> = texts.into_iter().map(|it| string(it.as_ref())).collect();
    format!("[{}]", quoted.join(", "))
}

/// A TOML string that holds a template of one expression.
pub fn template(expression: &str) -> String {
    string(&format!("{{{{ {expression} }}}}"))
}

/// A template's string, which prints on a card as the text and not as markup.
pub fn literal(text: &str) -> String {
    let mut quoted = String::from("'");
    for letter in text.chars() {
        match letter {
            '\\' | '\'' => quoted.extend(['\\', letter]),
            '*' => quoted += r"\\*",
            '{' => quoted += r"\\\u007b",
            '}' => quoted += r"\u007d",
            _ => quoted.push(letter),
        }
    }
    quoted + "'"
}

/// The form with each `$name` replaced by its value. Values are not searched for further names.
pub fn fill(form: &str, values: &[(&str, String)]) -> String {
    let mut pieces = form.split('$');
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let rest = piece.trim_start_matches(|c: char| c.is_ascii_lowercase() || c == '_');
        let name = &piece[..piece.len() - rest.len()];
        let (_, value) = values
            .iter()
            .find(|(known, _)| *known == name)
            .expect("every name in a bundled form has a value");
        filled += value;
        filled += rest;
    }
    filled
}
