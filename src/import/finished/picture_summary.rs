//! Tells what became of the pictures in a folder of finished cards.

use std::collections::BTreeMap;

use super::FinishedCard;
use super::card_sizes::CardCut;
use super::file_names::NamedSide;
use super::measure::{PictureExtent, PictureUnit};
use super::picture_cards::CardMaker;
use crate::base::diag::{Setting, hint, list, plural};
use crate::base::geom::Length;

impl CardMaker<'_> {
    /// Adds the bleed, the backs and what was guessed to the summary.
    pub fn describe(&mut self, cards: &[FinishedCard], usual: PictureExtent, cut: CardCut) {
        let bleed = match cut.bleed {
            Length::ZERO => "none in the pictures".to_owned(),
            bleed => format!("{bleed} on each side of the pictures, outside the cut"),
        };
        let mut rows = vec![vec!["Bleed".to_owned(), bleed]];
        let folders = tally(cards.iter().map(|it| {
            inner_path(&it.front)
                .rsplit_once('/')
                .map_or(".", |it| it.0)
        }));
        if folders.len() > 1 {
            let counted = |(folder, count)| format!("{folder}/ ({count})");
            rows.push(vec![
                "Folders".into(),
                list(folders.into_iter().map(counted)),
            ]);
        }
        let backs = tally(
            cards
                .iter()
                .filter_map(|it| it.back.as_deref().map(inner_path)),
        );
        let (own, shared): (Vec<_>, _) = backs.into_iter().partition(|(_, count)| *count == 1);
        let mut backs = Vec::from_iter(
            shared
                .iter()
                .map(|(back, count)| format!("{back} on {}", plural(count, "card"))),
        );
        match own[..] {
            [] => {}
            [(back, _)] => backs.push(format!("{back} on 1 card")),
            [(back, _), ..] => backs.push(format!(
                "{} with their own, such as {back}",
                plural(own.len(), "card")
            )),
        }
        if !backs.is_empty() {
            rows.push(vec!["Backs".into(), list(&backs)]);
        }
        let fronts = self.uses.iter().filter(|(_, usage)| !usage.is_back);
        let fronts = fronts.map(|(&index, _)| &self.pictures[index]);
        let unsure = fronts.filter(|it| it.parts.name.side == Some(NamedSide::Back));
        let unsure = list(unsure.map(|it| &it.photo.path));
        if !unsure.is_empty() {
            rows.push(vec!["Taken as fronts".into(), unsure]);
        }
        self.summary.places.splice(0..0, rows);
        for back in self
            .sides
            .backs
            .iter()
            .filter(|it| !self.uses.contains_key(it))
        {
            self.left_out
                .add("Unused backs", &self.pictures[*back].photo.path);
        }

        let to_do = &mut self.summary.to_do;
        if self.answers.card_size.is_none() && usual.unit != PictureUnit::Point {
            let words = format!(
                "The size is taken from pictures of {usual}. If it is wrong, start again with "
            );
            to_do.push(hint![
                words,
                Setting::CardSize,
                " and ",
                Setting::Bleed,
                "."
            ]);
        }
        if backs.is_empty() && self.answers.pdf.backs.is_none() {
            let words = "If one of the pictures is the back, start again with ";
            let name = self
                .sides
                .doubtful
                .first()
                .map_or("NAME", |&it| &self.pictures[it].photo.path);
            to_do.push(hint![words, Setting::Backs.to(name), "."]);
        }
    }
}

/// A copy's path as it was in the user's folder.
fn inner_path(path: &str) -> &str {
    path.split_once('/').map_or(path, |(_, inner)| inner)
}

/// How often each text comes.
fn tally<'a>(texts: impl Iterator<Item = &'a str>) -> BTreeMap<&'a str, usize> {
    let mut counts = BTreeMap::new();
    for text in texts {
        *counts.entry(text).or_default() += 1;
    }
    counts
}
