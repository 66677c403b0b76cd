//! Which addresses a link can lead to.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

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

/// The link as a URI, with escapes where it needs them; `None` if it names no host or mailbox.
pub fn uri(link: &str) -> Option<String> {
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
