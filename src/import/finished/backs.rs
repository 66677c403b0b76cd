//! Tells the backs in a folder from the fronts by their names, and gives each front its back.
//!
//! Pictures are known here by their indices. A front takes the back of its own name, or else that
//! of its group (`back_hero` for `hero_1`), or else the nearest that is for any card.

use std::collections::BTreeMap;

use super::file_names::{NamedSide, PathParts};
use super::survey::CardPicture;
use crate::base::diag::{Diagnostic, Hint, Result, Setting, did_you_mean, error, hint, list};
use crate::source::folded;

/// Which pictures are fronts, and what is behind them.
pub struct SortedSides<'a> {
    pictures: &'a [CardPicture<'a>],
    pub fronts: Vec<usize>,
    pub backs: Vec<usize>,
    /// The back that a front has to itself.
    pub own: BTreeMap<usize, usize>,
    /// The backs that several fronts may share.
    shared: Vec<usize>,
    /// The fronts whose names may mean a back, as `fall_back` does.
    pub doubtful: Vec<usize>,
    /// The back that the user named, or `Some(None)` for no backs.
    given: Option<Option<usize>>,
}

impl<'a> SortedSides<'a> {
    /// Goes by the names alone.
    pub fn of(pictures: &'a [CardPicture<'a>]) -> Self {
        let says_back = |&index: &usize| {
            let parts = &pictures[index].parts;
            parts.folder_side.or(parts.name.side) == Some(NamedSide::Back) || is_plain_back(parts)
        };
        let (named, fronts): (Vec<_>, _) = (0..pictures.len()).partition(says_back);
        let mut sides = Self {
            pictures,
            fronts,
            backs: Vec::new(),
            own: BTreeMap::new(),
            shared: Vec::new(),
            doubtful: Vec::new(),
            given: None,
        };
        let unpaired = sides.pair(&named);
        let mut cards = Vec::new();
        for index in unpaired {
            let parts = sides.parts(index);
            let name = &parts.name;
            if name.is_numeric() && !is_plain_back(parts) && parts.folder_side.is_none() {
                // As `07_back` with no `07`.
                sides.backs.push(index);
            } else if is_sure_back(parts) || sides.has_group(index) {
                sides.backs.push(index);
                sides.shared.push(index);
            } else {
                let is_at_end = name.is_side_first || name.is_side_last;
                if is_at_end && !name.text.contains(' ') {
                    sides.doubtful.push(index);
                }
                cards.push(index);
            }
        }
        sides.fronts.extend(cards);
        sides.fronts.sort();
        sides
    }

    fn parts(&self, index: usize) -> &'a PathParts {
        &self.pictures[index].parts
    }

    /// Gives backs to the fronts of the same names, and returns the other backs.
    fn pair(&mut self, backs: &[usize]) -> Vec<usize> {
        let mut by_key = BTreeMap::<&[String], Vec<usize>>::new();
        for &front in &self.fronts {
            by_key
                .entry(&self.parts(front).name.key)
                .or_default()
                .push(front);
        }
        let mut pairs = Vec::new();
        for &back in backs {
            let parts = self.parts(back);
            let same_key = by_key
                .get(&parts.name.key[..])
                .map_or(&[][..], Vec::as_slice);
            let mut fronts = same_key.to_vec();
            if parts.folder_side.is_none() || fronts.len() > 1 {
                fronts.retain(|&front| self.parts(front).folders == parts.folders);
            }
            if fronts.len() > 1 {
                // `+2` and `-2` have one key.
                fronts.retain(|&front| self.parts(front).name.rest == parts.name.rest);
            }
            if let [front] = fronts[..]
                && !parts.name.key.is_empty()
            {
                pairs.push((front, back));
            }
        }
        // `back_1` may be the first of a few designs, and not the back of card 1.
        let is_serial = |back: usize| {
            let parts = self.parts(back);
            is_plain_back(parts) || (parts.folder_side.is_some() && parts.name.is_numeric())
        };
        let count = pairs.iter().filter(|(_, back)| is_serial(*back)).count();
        let numbered = self
            .fronts
            .iter()
            .filter(|&&it| self.parts(it).name.is_numeric());
        if count * 2 <= numbered.count()
            && backs.iter().all(|&it| !self.parts(it).name.key.is_empty())
        {
            pairs.retain(|(_, back)| !is_serial(*back));
        }
        // One `Strike Back` beside `Strike`, among other cards, is a card too.
        let is_phrase = |&(front, back): &(usize, usize)| {
            let parts = self.parts(back);
            parts.name.text.contains(' ')
                && !parts.name.is_numeric()
                && !is_sure_back(parts)
                && self.parts(front).name.side.is_none()
        };
        if pairs.len() == 1 && self.fronts.len() > 1 && is_phrase(&pairs[0]) {
            pairs.clear();
        }
        self.own.extend(pairs.iter().copied());
        self.backs.extend(pairs.iter().map(|(_, back)| *back));
        backs
            .iter()
            .copied()
            .filter(|it| !self.backs.contains(it))
            .collect()
    }

    /// Whether a back is named for a folder, or for how the names of several cards start.
    fn has_group(&self, back: usize) -> bool {
        let name = &self.parts(back).name;
        let has_folder = |&front: &usize| self.parts(front).folders.contains(&name.key);
        let members = self.fronts.iter().filter(|&&it| self.is_in_group(it, back));
        self.fronts.iter().any(has_folder) || (members.count() > 1 && !name.text.contains(' '))
    }

    fn is_in_group(&self, front: usize, back: usize) -> bool {
        let (front, group) = (self.parts(front), &self.parts(back).name);
        let is_named = |key: &Vec<String>| key.starts_with(&group.key);
        !group.is_numeric() && (is_named(&front.name.key) || front.folders.iter().any(is_named))
    }

    /// Takes the user's word for the back, or asks for it if a card may be the back of the others.
    pub fn settle(&mut self, answer: Option<&str>) -> Result<()> {
        let Some(answer) = answer else {
            let is_likely = |&index: &usize| self.parts(index).name.is_side_last;
            let is_open = self.doubtful.len() > 1 || self.doubtful.iter().any(is_likely);
            if is_open && self.backs.is_empty() {
                return Err(self.ask(&self.doubtful));
            }
            return Ok(());
        };
        if answer == "none" {
            self.given = Some(None);
            self.own.clear();
            return Ok(());
        }
        let back = self.find(answer)?;
        self.given = Some(Some(back));
        let mut backs = vec![back];
        if self.doubtful.contains(&back) {
            backs = std::mem::take(&mut self.doubtful);
        }
        self.fronts.retain(|front| !backs.contains(front));
        backs.retain(|it| !self.backs.contains(it));
        self.backs.extend(backs);
        Ok(())
    }

    /// The picture that has this path, or else this name with or without its extension.
    fn find(&self, answer: &str) -> Result<usize> {
        let wanted = folded(&answer.replace('\\', "/"));
        let is_called = |picture: &CardPicture, way: usize| {
            let photo = picture.photo;
            let path = folded(&photo.path);
            match way {
                0 => path == wanted,
                1 => path.ends_with(&format!("/{wanted}")) || wanted.ends_with(&format!("/{path}")),
                _ => folded(&photo.file.stem()) == wanted,
            }
        };
        for way in 0..3 {
            let found = (0..self.pictures.len()).filter(|&it| is_called(&self.pictures[it], way));
            match Vec::from_iter(found)[..] {
                [] => {}
                [only] => return Ok(only),
                ref several => return Err(self.ask(several)),
            }
        }
        let paths = self.pictures.iter().map(|picture| &picture.photo.path);
        let fault = error!(MissingFile, "there is no picture `{answer}` to be the back");
        Err(fault.hint(did_you_mean(answer, paths)))
    }

    /// A front's back. Of those that are shared, one that `fits` it is preferred.
    pub fn back_of(&self, front: usize, fits: impl Fn(usize) -> bool) -> Result<Option<usize>> {
        if let Some(back) = self.own.get(&front).map(|&it| Some(it)).or(self.given) {
            return Ok(back);
        }
        let ranked = self
            .shared
            .iter()
            .filter_map(|&it| Some((self.claim(it, front)?, it)));
        let ranked = Vec::from_iter(ranked.map(|(claim, back)| ((claim, fits(back)), back)));
        let best = ranked.iter().map(|(rank, _)| *rank).max();
        let best = ranked.iter().filter(|(rank, _)| Some(*rank) == best);
        match Vec::from_iter(best.map(|(_, back)| *back))[..] {
            [] => Ok(None),
            [only] => Ok(Some(only)),
            ref several => Err(self.ask(several)),
        }
    }

    /// How strongly a shared back is meant for a front, if at all: by the words that name its
    /// group, by how deep a folder it shares, and by having no name of its own.
    fn claim(&self, back: usize, front: usize) -> Option<(usize, usize, bool)> {
        let parts = self.parts(back);
        let holds = |front: usize| self.parts(front).folders.starts_with(&parts.folders);
        let depth = if holds(front) {
            parts.folders.len() + 1
        } else if self.fronts.iter().any(|&other| holds(other)) {
            return None;
        } else {
            // It is kept apart from every card, as in `assets/`.
            0
        };
        if self.is_in_group(front, back) {
            return Some((parts.name.key.len(), depth, false));
        }
        let is_for_others = self.fronts.iter().any(|&it| self.is_in_group(it, back));
        (!is_for_others).then_some((0, depth, parts.name.key.is_empty()))
    }

    fn ask(&self, backs: &[usize]) -> Diagnostic {
        const CHOICES: usize = 8;
        let paths = Vec::from_iter(backs.iter().map(|&it| &self.pictures[it].photo.path));
        let named = list(paths.iter().map(|path| format!("`{path}`")));
        let fault = error!(
            Unsettled,
            "cannot tell what the cards' back is: {named} may be it"
        );
        let choices = paths.iter().take(CHOICES).map(|it| Setting::Backs.to(it));
        let choices = Hint::joined(choices.collect(), " or ");
        fault.hint(hint![
            "use ",
            choices,
            ", or ",
            Setting::Backs.to("none"),
            " for no backs"
        ])
    }
}

/// As `back`, `card_back` or `back_00`, which is no card's name.
fn is_plain_back(parts: &PathParts) -> bool {
    let name = &parts.name;
    name.side == Some(NamedSide::Back)
        && name.is_numeric()
        && (name.is_side_first || name.key.is_empty())
}

fn is_sure_back(parts: &PathParts) -> bool {
    is_plain_back(parts) || parts.name.is_side_sure || parts.folder_side.is_some()
}
