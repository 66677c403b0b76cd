//! Gives the rules one title, and headings that skip no level.

use super::tidy::one_line;
use crate::markup::{Block, BlockKind, Inline, plain_text};
use crate::source::Place;

/// Puts the title first, and every other heading under it. Readers' levels need only be in order.
pub fn arrange(blocks: &mut Vec<Block>, file: &Place) {
    let name = title_of(&file.stem());
    let words = match find_title(blocks, Some(&name)).map(|index| blocks.remove(index).kind) {
        Some(BlockKind::Heading(_, words)) => words,
        _ => vec![Inline::plain(name)],
    };
    let mut above: Vec<u8> = Vec::new();
    for block in blocks.iter_mut() {
        if let BlockKind::Heading(level, words) = &mut block.kind {
            drop_colon(words);
            above.retain(|outer| outer < level);
            above.push(*level);
            *level = (above.len() + 1).min(6) as u8;
        }
    }
    let (kind, span) = (BlockKind::Heading(1, words), file.span());
    blocks.insert(0, Block { kind, span });
}

fn drop_colon(words: &mut [Inline]) {
    if let Some(Inline::Text(text, _)) = words.last_mut()
        && let Some(label) = text.strip_suffix(':').map(str::trim_end)
        && !label.is_empty()
    {
        text.truncate(label.len());
    }
}

/// The heading that the words start with, unless it is only the first of several sections.
/// One with the file's `name` in it is always the title.
pub fn find_title(blocks: &[Block], name: Option<&str>) -> Option<usize> {
    let is_wordless = |kind: &BlockKind| {
        matches!(
            kind,
            BlockKind::Figures(_) | BlockKind::Rule | BlockKind::PageBreak
        )
    };
    let index = blocks.iter().position(|block| !is_wordless(&block.kind))?;
    let BlockKind::Heading(level, words) = &blocks[index].kind else {
        return None;
    };
    let is_peer = |it: &Block| matches!(it.kind, BlockKind::Heading(own, _) if own <= *level);
    let later = &blocks[index + 1..];
    let is_title = !later.iter().any(is_peer)
        || later.first().is_some_and(is_peer)
        || name
            .is_some_and(|name| (plain_text(words).to_lowercase()).contains(&name.to_lowercase()));
    is_title.then_some(index)
}

/// `crazy_eights-rules` gives "Crazy eights rules".
pub fn title_of(stem: &str) -> String {
    let words = match stem.contains(' ') {
        true => one_line(&stem.replace('_', " ")),
        false => one_line(&stem.replace(['_', '-'], " ")),
    };
    let mut letters = words.chars();
    match letters.next() {
        Some(first) => first.to_uppercase().chain(letters).collect(),
        None => "Rules".to_owned(),
    }
}
