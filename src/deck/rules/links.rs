//! The rules travel alone, so a link works only to the web, to mail or to one of their headings.

use std::sync::Arc;

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use crate::base::diag::{Report, warning};
use crate::markup::{Block, Inline};

/// What a URI cannot hold after its host. Word calls a file damaged if a link is no URI.
const NOT_IN_URIS: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'#')
    .add(b'<')
    .add(b'>')
    .add(b'[')
    .add(b'\\')
    .add(b']')
    .add(b'^')
    .add(b'`')
    .add(b'{')
    .add(b'|')
    .add(b'}');

/// Makes each of the block's links a URI. A link that leads nowhere is set as plain text, with a
/// warning.
pub fn check(block: &mut Block, anchors: &[String], report: &Report) {
    for inline in block.kind.words_mut().into_iter().flatten() {
        let Inline::Text(_, style) = inline else {
            continue;
        };
        let Some(link) = style.link.take() else {
            continue;
        };
        style.link = match link.strip_prefix('#') {
            Some(name) => anchors.iter().any(|it| it == name).then(|| link.clone()),
            None => uri(&link).map(Arc::from),
        };
        if style.link.is_none() {
            let dead = warning!(
                BrokenLink,
                "the link to `{link}` leads nowhere, so it is set as plain text"
            );
            let hint = "link to a whole address after https:// or mailto:, or to a heading, as in \
                        #setting-up; there are no footnotes";
            report.push(dead.at(&block.span).hint(hint));
        }
    }
}

/// The link as a URI, with escapes where it needs them; `None` if it names no host or mailbox.
fn uri(link: &str) -> Option<String> {
    let (scheme, rest) = link.split_once(':')?;
    let (start, rest) = match scheme.to_ascii_lowercase().as_str() {
        "mailto" => link.split_at(scheme.len() + 1),
        "http" | "https" => {
            let rest = rest.strip_prefix("//")?;
            let authority = &rest[..rest.find(['/', '?', '#']).unwrap_or(rest.len())];
            is_host(authority).then(|| link.split_at(scheme.len() + 3 + authority.len()))?
        }
        _ => return None,
    };
    let mut uri = start.to_owned();
    for (index, part) in rest.splitn(2, '#').enumerate() {
        uri += if index > 0 { "#" } else { "" };
        for (index, piece) in part.split('%').enumerate() {
            let is_escape = piece.bytes().take_while(u8::is_ascii_hexdigit).count() >= 2;
            if index > 0 {
                uri += if is_escape { "%" } else { "%25" };
            }
            uri.extend(utf8_percent_encode(piece, NOT_IN_URIS));
        }
    }
    Some(uri)
}

/// Whether `authority` is a host's name or IPv6 address, perhaps with a user before it and a port
/// after it.
fn is_host(authority: &str) -> bool {
    let is_name = |text: &str| {
        text.chars()
            .all(|c| c.is_alphanumeric() || "-._~:".contains(c))
    };
    let (user, host) = authority.split_once('@').unwrap_or(("", authority));
    let host = match host.rsplit_once(':') {
        Some((host, port)) if port.parse::<u16>().is_ok() => host,
        _ => host,
    };
    let number = host.strip_prefix('[').and_then(|it| it.strip_suffix(']'));
    let is_hex = |c: char| c.is_ascii_hexdigit() || c == ':';
    let is_number =
        number.is_some_and(|number| number.contains("::") && number.chars().all(is_hex));
    let mut labels = host.trim_end_matches('.').split('.');
    let is_label = |label: &str| !label.is_empty() && !label.contains(':') && is_name(label);
    is_name(user) && (is_number || labels.all(is_label))
}
