//! Makes finished cards of the pictures in a folder.

use std::collections::BTreeMap;

use super::backs::SortedSides;
use super::card_sizes::{
    self, CardCut, NEAR_SHAPE, are_near, by_template, has_camera_shape, lie_alike, on_card,
};
use super::file_names::NamedSide;
use super::listed::{CardNames, ListedCards};
use super::measure::PictureExtent;
use super::survey::{CardPicture, FileLists, FolderSurvey, commonest};
use super::{FinishedCard, FinishedCards};
use crate::base::diag::{Report, Result, Setting, error, hint};
use crate::base::geom::Length;
use crate::check::pictures::difference;
use crate::deck::OrphanTable;
use crate::import::memory_game::path_of;
use crate::import::{Import, ImportAnswers, ImportSummary, NewDeck};

/// How one picture is put on its card.
#[derive(Clone, Copy)]
pub struct PictureUse {
    pub cut: CardCut,
    /// A front is turned to lie as its back does, since that back may be shared.
    pub is_turned: bool,
    pub is_back: bool,
}

/// A front, by its index, that makes a card.
struct WantedFront {
    index: usize,
    count: u32,
}

/// What is known while the cards are put together.
pub struct CardMaker<'a> {
    pub pictures: &'a [CardPicture<'a>],
    pub sides: SortedSides<'a>,
    pub answers: &'a ImportAnswers,
    pub uses: BTreeMap<usize, PictureUse>,
    pub left_out: FileLists,
    pub summary: ImportSummary,
}

impl FolderSurvey<'_> {
    /// The deck of these pictures as finished cards.
    pub fn into_deck(self, import: &Import, report: &Report) -> Result<NewDeck> {
        report.extend(self.album.orphans.iter().map(OrphanTable::note));
        let mut maker = CardMaker {
            pictures: &self.pictures,
            sides: SortedSides::of(&self.pictures),
            answers: import.answers,
            uses: BTreeMap::new(),
            left_out: self.left_out,
            summary: ImportSummary::default(),
        };
        maker.sides.settle(import.answers.pdf.backs.as_deref())?;
        let wanted = maker.wanted(report)?;
        let Some(usual) = maker.usual_size(&wanted) else {
            let fault = error!(NoCards, "`{}` has backs, but no fronts", import.file);
            return Err(fault.hint("start from the folder that holds both"));
        };
        maker.refuse_sheets(&wanted, usual, import)?;
        let cut = card_sizes::settle(usual, import.answers)?;
        let cards = maker.cards(wanted, usual, cut)?;
        let mut new = maker.files(&self.album.photos, cut.bleed)?;
        maker.describe(&cards, usual, cut);

        let mut summary = maker.summary;
        summary.places.extend(maker.left_out.rows());
        let others = self.album.left_out().into_iter();
        summary
            .places
            .extend(others.map(|(heading, files)| vec![heading.into(), files]));
        new.summary = Some(summary);
        let bleed = cut.bleed;
        FinishedCards { cards, bleed, new }.into_deck(import)
    }
}

impl CardMaker<'_> {
    /// The fronts that the deck list names, or else all that are not beside a folder of fronts.
    fn wanted(&mut self, report: &Report) -> Result<Vec<WantedFront>> {
        let (pictures, fronts) = (self.pictures, &self.sides.fronts);
        if let Some(file) = &self.answers.list {
            let names = fronts.iter().map(|&front| names_of(&pictures[front]));
            let listed = ListedCards::read(file, &Vec::from_iter(names), report)?;
            for (_, &front) in fronts.iter().enumerate().filter(|(at, _)| !listed.has(*at)) {
                self.left_out
                    .add("Not in the list", &pictures[front].photo.path);
            }
            self.summary.places.extend(listed.rows);
            let wanted = |(at, count): (usize, u32)| WantedFront {
                index: fronts[at],
                count,
            };
            return Ok(listed.counts.into_iter().map(wanted).collect());
        }
        // How many more fronts are in such a folder than beside it, as `face cards/` has fewer.
        let mut leads = BTreeMap::<_, i32>::new();
        for parts in fronts.iter().map(|&front| &pictures[front].parts) {
            *leads.entry(&parts.folders).or_default() +=
                if parts.is_in_side_folder { 1 } else { -1 };
        }
        let mut wanted = Vec::new();
        for &index in fronts {
            let CardPicture { parts, photo, .. } = &pictures[index];
            if parts.folder_side.is_none() && leads[&parts.folders] >= 0 {
                self.left_out.add("Not with the fronts", &photo.path);
            } else {
                let count = parts.name.count.unwrap_or(1);
                wanted.push(WantedFront { index, count });
            }
        }
        Ok(wanted)
    }

    /// The size that most of the cards' pictures have.
    fn usual_size(&self, wanted: &[WantedFront]) -> Option<PictureExtent> {
        let all = wanted.iter().map(|front| &self.pictures[front.index]);
        let likely = all.clone().filter(|it| !it.parts.name.names_other_thing());
        commonest(likely.map(|it| it.extent)).or_else(|| commonest(all.map(|it| it.extent)))
    }

    /// A sheet of 3 x 3 cards has the shape of one card, and only its name tells them apart.
    fn refuse_sheets(
        &self,
        wanted: &[WantedFront],
        usual: PictureExtent,
        import: &Import,
    ) -> Result<()> {
        let is_other = |it: &WantedFront| self.pictures[it.index].parts.name.names_other_thing();
        let is_settled = self.answers.card_size.is_some() || by_template(usual, None).is_some();
        if is_settled || !wanted.iter().all(is_other) {
            return Ok(());
        }
        let fault = error!(
            Unsettled,
            "the pictures in `{}` are not named as single cards", import.file
        );
        Err(fault.hint(hint![
            "to cut up sheets of cards, start from a PDF of them; if each picture is one card, give ",
            Setting::CardSize
        ]))
    }

    fn cards(
        &mut self,
        wanted: Vec<WantedFront>,
        usual: PictureExtent,
        usual_cut: CardCut,
    ) -> Result<Vec<FinishedCard>> {
        let mut cards = Vec::new();
        for WantedFront { index, count } in wanted {
            let picture = &self.pictures[index];
            let Some(cut) = self.cut_of(picture, usual, usual_cut) else {
                let file = format!("{} ({})", picture.photo.path, picture.extent);
                self.left_out.add("Not cards", file);
                continue;
            };
            let back_cut =
                |back: usize| on_same_card(self.pictures[back].extent, picture.extent, cut);
            let back = self.sides.back_of(index, |back| back_cut(back).is_some())?;
            // A back that was made for cards of another shape is not cropped for this one.
            let is_for_others = |&back: &usize| {
                let suits_most = on_same_card(self.pictures[back].extent, usual, usual_cut);
                back_cut(back).is_none()
                    && suits_most.is_some()
                    && !self.sides.own.contains_key(&index)
            };
            let back = back.filter(|back| !is_for_others(back));

            let mut front = PictureUse {
                cut,
                is_turned: false,
                is_back: false,
            };
            if let Some(back) = back {
                let cropped = CardCut {
                    bleed: Length::ZERO,
                    ..cut
                };
                let cut = back_cut(back).unwrap_or(cropped);
                front.is_turned = !lie_alike(cut.size, front.cut.size);
                self.uses.entry(back).or_insert(PictureUse {
                    cut,
                    is_turned: false,
                    is_back: true,
                });
            }
            self.uses.insert(index, front);
            cards.push(FinishedCard {
                is_back_turned: false,
                name: name_of(picture, self.sides.own.contains_key(&index)),
                front: path_of(picture.photo),
                back: back.map(|back| path_of(self.pictures[back].photo)),
                count,
                size: if front.is_turned {
                    cut.size.turned()
                } else {
                    cut.size
                },
            });
        }
        Ok(cards)
    }

    /// How a front makes a card, or `None` if it is some other part of the game.
    fn cut_of(
        &self,
        picture: &CardPicture,
        usual: PictureExtent,
        usual_cut: CardCut,
    ) -> Option<CardCut> {
        let extent = picture.extent;
        let as_usual = CardCut::new(extent, usual_cut.size, usual_cut.bleed);
        if [extent.size, extent.size.turned()].contains(&usual.size) {
            return Some(as_usual);
        }
        let is_listed = self.answers.list.is_some();
        let scale = extent.size.short_side() / usual.size.short_side();
        // Scans of cards differ by a few pixels.
        let is_like_most = difference(scale, 1.0) < NEAR_SHAPE
            && difference(extent.shape(), usual.shape()) < NEAR_SHAPE;
        if picture.parts.name.names_other_thing() && !is_listed && !is_like_most {
            return None;
        }
        let template = by_template(extent, self.answers.bleed);
        let usual_sizes = [Some(usual_cut), by_template(usual, None)]
            .into_iter()
            .flatten();
        let is_usual = |own: &CardCut| usual_sizes.clone().any(|it| are_near(it.size, own.size));
        if let Some(own) = template.filter(|own| !is_usual(own)) {
            return Some(own);
        }
        // A sheet of 3 x 3 cards has the shape of one, and so has a thumbnail. Many things are square.
        let scales = if has_camera_shape(extent) {
            0.8..1.25
        } else {
            0.4..2.5
        };
        let is_in_scale = scales.contains(&scale) || extent.unit != usual.unit;
        let cut = on_same_card(extent, usual, usual_cut);
        let cut = cut.or_else(|| card_sizes::known(extent, self.answers.bleed));
        if is_listed {
            return cut.or(Some(CardCut {
                bleed: Length::ZERO,
                ..as_usual
            }));
        }
        cut.filter(|_| is_in_scale || template.is_some())
    }
}

/// How another picture makes the card that `model` makes with this cut.
fn on_same_card(picture: PictureExtent, model: PictureExtent, cut: CardCut) -> Option<CardCut> {
    let is_same_size = [picture.size, picture.size.turned()].contains(&model.size);
    let is_like = difference(picture.shape(), model.shape()) < NEAR_SHAPE / 2.0;
    if is_same_size || (is_like && by_template(picture, None).is_none()) {
        return Some(CardCut::new(picture, cut.size, cut.bleed));
    }
    on_card(picture, cut.size, None)
}

/// "Elm" for `Elm[face,4]` or `Elm-front`. "Cold Front" stays, unless "Cold Back" is its back.
fn name_of(picture: &CardPicture, has_own_back: bool) -> String {
    let name = &picture.parts.name;
    let is_side = name.side == Some(NamedSide::Front) && has_own_back;
    let names = [
        if is_side { &name.rest } else { &name.text }.as_str(),
        &picture.photo.path,
    ];
    names
        .into_iter()
        .find(|it| !it.is_empty())
        .unwrap_or_default()
        .to_owned()
}

fn names_of(picture: &CardPicture) -> CardNames {
    let (name, path) = (&picture.parts.name, &picture.photo.path);
    let mut names = vec![name.text.clone()];
    if name.side == Some(NamedSide::Front) {
        names.push(name.rest.clone());
    }
    names.extend(path.rsplit_once('.').map(|(stem, _)| stem.to_owned()));
    CardNames {
        label: path.clone(),
        names,
    }
}
