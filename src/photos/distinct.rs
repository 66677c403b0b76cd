//! `distinct = true`: a game that is played by telling its pictures apart needs them to differ.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::base::diag::{Report, error};
use crate::deck::Deck;
use crate::picture::Pictures;

/// Reports each replaced card picture that is the same as another, after any turn and crop.
pub fn report_same_pictures(deck: &Deck, pictures: &Pictures, report: &Report) {
    if !deck.photo_rules.distinct {
        return;
    }
    let paths = BTreeSet::from_iter(deck.cards.iter().map(|card| card.text("art")));
    let mut seen = FxHashMap::default();
    for path in paths.iter().filter(|path| deck.gallery.is_replaced(path)) {
        let Ok(picture) = pictures.get(path) else {
            continue;
        };
        let (name, file) = (deck.gallery.name_of(path), picture.file.to_string());
        let earlier = seen.insert(picture.frame.fingerprint(), (name.clone(), file.clone()));
        let Some((other_name, other_file)) = earlier else {
            continue;
        };
        let cause = if file == other_file {
            format!("`{file}` is both `{other_name}` and `{name}`")
        } else {
            format!("`{other_file}` and `{file}` are the same")
        };
        let fault = error!(Conflict, "the game's pictures must all differ, but {cause}");
        report.push(fault.hint(format!("use another picture for `{name}`")));
    }
}
