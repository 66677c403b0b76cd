//! Puts each back behind its front.

use std::collections::BTreeSet;

use hayro::kurbo::Vec2;

use super::backs::BackPlaces;
use super::grid::{is_same_size, mirrored};
use super::page_list;
use super::sheet::{CutFace, CutPage};
use super::stated::StatedGrid;
use crate::base::diag::{Result, Setting, error, hint};

/// The two sides of a card.
pub struct PairedCard<'a> {
    pub front: &'a CutFace,
    pub back: Option<&'a CutFace>,
    /// Whether the back lies upside down on its page, as it does when paper turns top to bottom.
    pub is_back_turned: bool,
}

/// All the cards.
#[derive(Default)]
pub struct PairedCards<'a> {
    pub cards: Vec<PairedCard<'a>>,
    /// How the pages were turned over, if that made any difference: 0 is left to right.
    pub axis: Option<usize>,
    /// The page of each back that has no front, unless it is a spare of one that has.
    pub lone_backs: Vec<usize>,
}

/// A way in which one page holds both sides of its cards.
#[derive(Clone, Copy)]
pub struct Folding {
    /// 0 if backs are beside their fronts, and 1 if they are above or below.
    pub axis: usize,
    /// Whether each card is folded by itself, and not the whole page at once.
    is_by_card: bool,
    is_back_first: bool,
}

impl Folding {
    /// The ways that give every face a partner.
    pub fn all_of(pages: &[CutPage]) -> Vec<Self> {
        let ways = (0..8).map(|bits| Self {
            axis: bits & 1,
            is_by_card: bits & 2 > 0,
            is_back_first: bits & 4 > 0,
        });
        let suits = |way: &Self| {
            pages
                .iter()
                .all(|page| way.pairs(page).len() * 2 == page.faces.len())
        };
        ways.filter(suits).collect()
    }

    /// Each front of a page that has a back, with that back.
    fn pairs<'a>(self, page: &'a CutPage) -> Vec<[&'a CutFace; 2]> {
        let middles = page.grid.middles(self.axis);
        let pair = |face: &'a CutFace| {
            let own = [face.rect.center().x, face.rect.center().y][self.axis];
            let index = middles.iter().position(|it| (it - own).abs() < 5.0)?;
            let other = if self.is_by_card {
                index ^ 1
            } else {
                middles.len() - 1 - index
            };
            let step = middles.get(other).filter(|_| other > index)? - own;
            let partner =
                page.face_at(face.rect + Vec2::from([(step, 0.0), (0.0, step)][self.axis]))?;
            Some(if self.is_back_first {
                [partner, face]
            } else {
                [face, partner]
            })
        };
        page.faces.iter().filter_map(pair).collect()
    }

    /// All the fronts, or all the backs.
    pub fn side<'a>(self, pages: &'a [CutPage], is_back: bool) -> Vec<&'a CutFace> {
        let pairs = pages.iter().flat_map(|page| self.pairs(page));
        pairs.map(|pair| pair[usize::from(is_back)]).collect()
    }

    /// Whether the text of each back runs against that of its front, as folding would mend.
    pub fn is_head_to_head(self, pages: &[CutPage]) -> bool {
        let pairs = pages.iter().flat_map(|page| self.pairs(page));
        let turns =
            Vec::from_iter(pairs.filter_map(|[a, b]| a.look.text_turn().zip(b.look.text_turn())));
        !turns.is_empty() && turns.iter().all(|(front, back)| front.abs_diff(*back) == 2)
    }
}

/// Whether the two pages could be the sides of one sheet.
pub fn could_pair(a: &CutPage, b: &CutPage) -> bool {
    let backs_all = |front: &CutPage, back: &CutPage| {
        let is_spare = back.faces.len() == front.faces.len() || back.is_uniform();
        is_spare && (0..2).any(|axis| behind(front, back, axis).iter().all(Option::is_some))
    };
    is_same_size(a.grid.size(), b.grid.size()) && (backs_all(a, b) || backs_all(b, a))
}

/// Whether two pages that could pair have as many cards, in places that only mirroring explains.
pub fn is_mirrored(a: &CutPage, b: &CutPage) -> bool {
    let is_across = |axis| {
        let mut places = a
            .faces
            .iter()
            .map(|it| mirrored(it.rect, a.ink.bounds, axis));
        places.all(|place| b.face_at(place).is_some())
    };
    let is_moved = a.faces.iter().any(|face| b.face_at(face.rect).is_none());
    a.faces.len() == b.faces.len() && is_moved && (0..2).any(is_across)
}

/// What lies behind each face of a page, when the paper is turned over along this axis.
fn behind<'a>(front: &CutPage, back: &'a CutPage, axis: usize) -> Vec<Option<&'a CutFace>> {
    let by_page = |face: &CutFace| back.face_at(mirrored(face.rect, front.ink.bounds, axis));
    let found = Vec::from_iter(front.faces.iter().map(by_page));
    // Some makers mirror the cards within their block, and leave that off centre.
    let (own, other) = (front.grid.block(), back.grid.block());
    let by_block = |face: &CutFace| {
        back.face_at(mirrored(face.rect, own, axis) + (other.center() - own.center()))
    };
    if found.iter().any(Option::is_none) && front.grid.counts() == back.grid.counts() {
        let again = Vec::from_iter(front.faces.iter().map(by_block));
        if !again.iter().any(Option::is_none) {
            return again;
        }
    }
    found
}

/// How the paper turns: as the cards' places show, or else left to right, unless the text on a
/// landscape page shows that it turns on its long edge.
fn turning_axis(sheets: &[[&CutPage; 2]]) -> usize {
    let suits = |axis| {
        let mut backs = sheets
            .iter()
            .flat_map(|[front, back]| behind(front, back, axis));
        backs.all(|back| back.is_some())
    };
    if suits(0) != suits(1) {
        return usize::from(suits(1));
    }
    let is_long_edge = |[front, back]: &[&CutPage; 2]| {
        let [own, other] =
            [front, back].map(|page| page.faces.iter().find_map(|it| it.look.text_turn()));
        let is_landscape = front.ink.bounds.width() > front.ink.bounds.height();
        is_landscape
            && front.grid.slots.len() > 1
            && own
                .zip(other)
                .is_some_and(|(own, other)| (own + other) % 4 == 2)
    };
    usize::from(sheets.iter().any(is_long_edge))
}

/// The cards, in the order of their fronts.
pub fn pair<'a>(
    pages: &'a [CutPage],
    places: &BackPlaces,
    stated: &StatedGrid,
) -> Result<PairedCards<'a>> {
    let mut paired = PairedCards::default();
    let numbers = match places {
        BackPlaces::Pages(numbers) => numbers,
        BackPlaces::Folded(folding) => {
            for [front, back] in pages.iter().flat_map(|page| folding.pairs(page)) {
                let (back, is_back_turned) = (Some(back), folding.axis == 1);
                paired.cards.push(PairedCard {
                    front,
                    back,
                    is_back_turned,
                });
            }
            return Ok(paired);
        }
    };
    let is_back = |page: &CutPage| numbers.contains(&page.ink.number);
    // Among pages of several designs, one back alone belongs to one card.
    let are_uniform = pages
        .iter()
        .filter(|it| is_back(it))
        .all(CutPage::is_uniform);
    let is_common = |back: &CutPage| back.is_uniform() && (are_uniform || back.faces.len() > 1);
    let sheets = sheets(pages, numbers, is_common)?;
    let axis = stated
        .turning_axis(pages[0].ink)
        .unwrap_or_else(|| turning_axis(&sheets));
    paired.axis = Some(axis).filter(|_| axis == 1 || !are_uniform);
    for front in pages.iter().filter(|page| !is_back(page)) {
        let sheet = sheets
            .iter()
            .find(|[it, _]| it.ink.number == front.ink.number);
        let backs = match sheet {
            Some([_, back]) if is_common(back) => {
                let own = behind(front, back, axis).into_iter();
                own.map(|it| it.or(back.faces.first())).collect()
            }
            Some([_, back]) => behind(front, back, axis),
            None => vec![None; front.faces.len()],
        };
        for (front, back) in front.faces.iter().zip(backs) {
            paired.cards.push(PairedCard {
                front,
                back,
                is_back_turned: axis == 1,
            });
        }
    }
    let used = BTreeSet::from_iter(paired.cards.iter().filter_map(|it| Some(it.back?.design)));
    let backs = pages
        .iter()
        .filter(|page| is_back(page))
        .flat_map(|page| &page.faces);
    paired.lone_backs = backs
        .filter(|it| !used.contains(&it.design))
        .map(|it| it.page)
        .collect();
    Ok(paired)
}

/// Each page of fronts that has a page of backs, with that page. `is_common` says whether a page of
/// backs may serve any number of cards.
fn sheets<'a, 'p>(
    pages: &'a [CutPage<'p>],
    numbers: &BTreeSet<usize>,
    is_common: impl Fn(&CutPage) -> bool,
) -> Result<Vec<[&'a CutPage<'p>; 2]>> {
    let is_back = |page: &CutPage| numbers.contains(&page.ink.number);
    if pages.iter().all(is_back) {
        return Err(
            error!(InvalidValue, "every page of cards is named as backs")
                .hint(hint!["leave the fronts out of ", Setting::Backs]),
        );
    }
    // Backs at both ends mean that the first fronts were left out.
    let backs_lead = is_back(&pages[0]) && !is_back(&pages[pages.len() - 1]);
    // Fronts whose own page of backs is blank, or was left out, must not take another's.
    let is_bare = |page: &CutPage| {
        let own = if backs_lead {
            page.ink.number - 1
        } else {
            page.ink.number + 1
        };
        let is_missing = pages
            .binary_search_by_key(&own, |it| it.ink.number)
            .is_err();
        !is_back(page) && numbers.contains(&own) && is_missing
    };
    let pages = Vec::from_iter(pages.iter().filter(|page| !is_bare(page)));
    let runs = Vec::from_iter(pages.chunk_by(|a, b| is_back(a) == is_back(b)));
    let mut sheets = Vec::new();
    for run in runs
        .windows(2)
        .filter(|run| is_back(run[0][0]) == backs_lead)
    {
        let (fronts, backs) = (run[usize::from(backs_lead)], run[usize::from(!backs_lead)]);
        let is_one =
            |page: &&CutPage| is_common(page) && page.faces[0].design == backs[0].faces[0].design;
        if fronts.len() == backs.len() {
            sheets.extend(
                fronts
                    .iter()
                    .zip(backs)
                    .map(|(front, back)| [*front, *back]),
            );
        } else if backs.iter().all(is_one) {
            sheets.extend(fronts.iter().map(|front| [*front, backs[0]]));
        } else if let [back] = *backs {
            sheets.push([fronts[if backs_lead { 0 } else { fronts.len() - 1 }], back]);
        } else {
            let [fronts, backs] =
                [fronts, backs].map(|run| page_list::in_words(run.iter().map(|it| it.ink.number)));
            let fault = error!(
                InvalidValue,
                "the backs on {backs} cannot be paired with the fronts on {fronts}"
            );
            return Err(fault.hint(hint![
                "pick as many of each with ",
                Setting::Pages,
                ", or change ",
                Setting::Backs
            ]));
        }
    }
    // A page of backs does not serve cards of another size.
    sheets.retain(|[front, back]| {
        (front.grid.size().area() / back.grid.size().area())
            .ln()
            .abs()
            < 0.2
    });
    Ok(sheets)
}
