//! A zero without a slash. The body font has only a slashed one, which suits large print.

use std::sync::{Arc, LazyLock};

use crate::frame::{Cluster, Font, Item, Run};

/// Fonts of that one glyph, as wide as the body font's own: regular, bold, italic and bold italic.
pub static PLAIN_ZEROS: [&[u8]; 4] = [
    include_bytes!("../../../fonts/PlainZero-Regular.ttf"),
    include_bytes!("../../../fonts/PlainZero-Bold.ttf"),
    include_bytes!("../../../fonts/PlainZero-Italic.ttf"),
    include_bytes!("../../../fonts/PlainZero-BoldItalic.ttf"),
];

/// The zero's id in each of them.
const GLYPH: u16 = 1;

static FONTS: LazyLock<[Arc<Font>; 4]> = LazyLock::new(|| {
    PLAIN_ZEROS.map(|data| Font::new(data.into(), 0).expect("a bundled font is sound"))
});

/// The items, with each of the body font's zeros as a run of its own in the plain form.
pub fn unslashed(items: Vec<Item>) -> Vec<Item> {
    let mut changed = Vec::with_capacity(items.len());
    for item in items {
        match &item {
            Item::Text(run) if let Some(font) = plain_font(run) => {
                changed.extend(split(run, font).into_iter().map(Item::Text));
            }
            _ => changed.push(item),
        }
    }
    changed
}

/// `None` unless the run has a slashed zero.
fn plain_font(run: &Run) -> Option<&'static Arc<Font>> {
    if !(0..run.glyphs.len()).any(|index| is_zero(run, index)) {
        return None;
    }
    let name = &run.typeface.font.name;
    let face = name.strip_prefix("AtkinsonHyperlegibleNext-")?;
    FONTS
        .iter()
        .find(|font| font.name.strip_prefix("PlainZero-") == Some(face))
}

fn is_zero(run: &Run, index: usize) -> bool {
    let is_in = |cluster: &Cluster| cluster.glyphs.contains(&index);
    run.glyphs[index].character == '0' && !run.clusters.iter().any(is_in)
}

fn split(run: &Run, font: &Arc<Font>) -> Vec<Run> {
    let indices = Vec::from_iter(0..run.glyphs.len());
    let mut runs = Vec::new();
    for same in indices.chunk_by(|&a, &b| is_zero(run, a) == is_zero(run, b)) {
        let mut part = run.slice(same[0]..same[0] + same.len());
        if is_zero(run, same[0]) {
            part.typeface.font = font.clone();
            for glyph in &mut part.glyphs {
                glyph.id = GLYPH;
            }
        }
        runs.push(part);
    }
    runs
}
