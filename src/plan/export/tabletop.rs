//! Plans the files for Tabletop Simulator.

use std::path::{MAIN_SEPARATOR, PathBuf};

use percent_encoding::{AsciiSet, CONTROLS, NON_ALPHANUMERIC, percent_encode};

use super::{CardCopies, Exported};
use crate::base::diag::{Report, Setting, hint, list, plural};
use crate::export::tts::{self, PilesBy, TabletopPile};
use crate::plan::{Output, OutputContent, OutputKind, Plan};

/// What is escaped in a path, where `%`, `#` and `?` are only parts of names.
const IN_PATH: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b':')
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');
/// What is escaped in an address that the user typed, and may have escaped already.
const IN_ADDRESS: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>');

/// Where the game will find the pictures.
pub enum Host {
    /// At this address, once the user has uploaded them.
    Web(String),
    /// Where they are written, under this absolute path of the output folder.
    Disk(PathBuf),
}

/// The pictures and the saved object. `dpi` is the most that a card gets.
pub(super) fn lay_out(
    plan: &Plan,
    cards: &CardCopies,
    host: &Host,
    sorting: PilesBy,
    dpi: f32,
    report: &Report,
) -> Exported {
    let deck = &plan.project.deck;
    let base = match host {
        Host::Web(address) => web_address(address.trim()),
        Host::Disk(output) => {
            let path = output.join(&plan.folder);
            file_address(path.as_os_str().as_encoded_bytes(), MAIN_SEPARATOR as u8)
        }
    };
    let piles = sorting.sort(cards, report);
    let export = tts::export(
        &deck.name,
        &piles,
        &format!("{}/", base.trim_end_matches('/')),
        dpi,
    );

    let mut outputs = Vec::new();
    for picture in export.pictures {
        let kind = OutputKind::TabletopSheet {
            name: picture.name,
            plain_name: picture.plain_name,
        };
        let content = OutputContent::Png {
            frame: picture.frame,
            dpi: tts::DPI,
        };
        outputs.push(Output::new(kind, content));
    }
    let kind = OutputKind::SavedObject {
        deck_id: deck.id.clone(),
    };
    let hosting = match host {
        Host::Web(address) => format!("Upload the PNGs to {address}").into(),
        Host::Disk(_) => hint![
            "To play online, host the PNGs and export again with ",
            Setting::BaseUrl
        ],
    };
    let mut advice = hint![
        format!(
            "Copy {} into Tabletop Simulator's Saves/Saved Objects folder. ",
            kind.file_name()
        ),
        hosting,
        "."
    ];
    if sorting == PilesBy::Back {
        let names = list(piles.iter().map(|pile| mention(pile, &deck.name)));
        let names = names.replace(char::is_control, " ");
        advice += format!("\n{}: {names}.", plural(piles.len(), "pile"));
    }
    outputs.push(Output::new(
        kind,
        OutputContent::Text(format!("{:#}", export.saved_object)),
    ));
    Exported { outputs, advice }
}

/// A pile by the name that the game shows, which for a card alone is the card's.
fn mention(pile: &TabletopPile, deck: &str) -> String {
    if let [(lone, 1)] = pile.cards.as_slice() {
        return format!("\"{}\"", lone.card.name);
    }
    let count: u64 = pile.cards.iter().map(|(_, count)| count).sum();
    format!("\"{}\" ({count} cards)", pile.name(deck))
}

/// The address with its path escaped. A host's name has no escapes.
fn web_address(address: &str) -> String {
    let third_slash = address.match_indices('/').nth(2);
    let (host, path) = address.split_at(third_slash.map_or(address.len(), |(at, _)| at));
    format!("{host}{}", percent_encode(path.as_bytes(), IN_ADDRESS))
}

/// The address of an absolute path, whose folders are parted by `separator`.
fn file_address(path: &[u8], separator: u8) -> String {
    let parts: Vec<&[u8]> = path.split(|&byte| byte == separator).collect();
    let path = percent_encode(&parts.join(&b'/'), IN_PATH).to_string();
    match path.strip_prefix("//") {
        Some(share) if separator != b'/' => format!("file://{share}"),
        _ => format!("file:///{}", path.trim_start_matches('/')),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_are_escaped_once() {
        assert_eq!(
            file_address(br"C:\My #1\5%", b'\\'),
            "file:///C:/My%20%231/5%25"
        );
        assert_eq!(file_address(br"\\nas\games", b'\\'), "file://nas/games");
        assert_eq!(file_address(b"/a\\b/\xff?", b'/'), "file:///a%5Cb/%FF%3F");
        assert_eq!(
            web_address("https://é.example/a b/c%20d/é"),
            "https://é.example/a%20b/c%20d/%C3%A9"
        );
    }
}
