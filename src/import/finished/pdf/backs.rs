//! Tells which faces are backs, or asks.

use std::collections::BTreeSet;

use super::grid::is_same_size;
use super::page_list;
use super::pairing::{self, Folding};
use super::sheet::{CutFace, CutPage};
use crate::base::diag::{Diagnostic, Hint, Remedy, Result, Setting, error, hint};

/// Where the backs are.
pub enum BackPlaces {
    /// On the pages with these numbers, of which there may be none.
    Pages(BTreeSet<usize>),
    /// Beside their fronts.
    Folded(Folding),
}

/// The pages that the user's answer names, in a file of `count`, or `None` for `fold`.
pub fn stated_pages(answer: &str, count: usize) -> Result<Option<BTreeSet<usize>>> {
    Ok(Some(match answer.trim().to_lowercase().as_str() {
        "fold" => return Ok(None),
        "none" => BTreeSet::new(),
        "even" => (2..=count).step_by(2).collect(),
        "odd" => (1..=count).step_by(2).collect(),
        _ => page_list::parse(answer, count, Setting::Backs)?,
    }))
}

/// The likeliest way in which the pages fold, for a user who says that they do.
pub fn stated_fold(pages: &[CutPage]) -> Result<BackPlaces> {
    let foldings = Folding::all_of(pages).into_iter();
    let best = foldings.min_by_key(|it| {
        (
            !it.is_head_to_head(pages),
            designs(it.side(pages, true)).len(),
        )
    });
    best.map(BackPlaces::Folded).ok_or_else(|| {
        error!(
            InvalidValue,
            "the cards do not lie in pairs, so the pages cannot be folded"
        )
        .hint(hint![
            "name the pages of backs with ",
            Setting::Backs,
            ", or give ",
            Setting::Backs.to("none")
        ])
    })
}

/// What the file itself shows, or else a question.
pub fn find(pages: &[CutPage]) -> Result<BackPlaces> {
    let none = || Ok(BackPlaces::Pages(BTreeSet::new()));
    let [firsts, seconds] = [0, 1].map(|skip| Vec::from_iter(pages.iter().skip(skip).step_by(2)));
    let alternates = pages.len().is_multiple_of(2)
        && pages
            .chunks(2)
            .all(|pair| pairing::could_pair(&pair[0], &pair[1]))
        && are_apart(faces(&firsts), faces(&seconds));
    // If a page between two was left out, they may well belong to different sheets.
    let are_sheets = alternates
        && pages
            .chunks(2)
            .all(|pair| pair[0].ink.number + 1 == pair[1].ink.number);
    if are_sheets && pages.len() > 2 {
        for (fronts, backs) in [(&firsts, &seconds), (&seconds, &firsts)] {
            if are_backs_of(faces(backs), faces(fronts)) {
                return Ok(BackPlaces::Pages(numbers(backs)));
            }
        }
    }
    // The backs of a page that is part full start from the right.
    if let Some(pair) = pages
        .chunks(2)
        .find(|pair| are_sheets && pairing::is_mirrored(&pair[0], &pair[1]))
    {
        let is_first = left_of(&pair[0]) > left_of(&pair[1]) + 5.0;
        return Ok(BackPlaces::Pages(numbers(if is_first {
            &firsts
        } else {
            &seconds
        })));
    }
    if let Some(folding) = find_fold(pages)? {
        return Ok(BackPlaces::Folded(folding));
    }
    let plain = Vec::from_iter(pages.iter().filter(|page| could_be_backs(page, pages)));
    if let [only] = plain[..]
        && is_back_for_all(only, pages)
    {
        return Ok(BackPlaces::Pages(numbers(&plain)));
    }
    let mut choices = Vec::new();
    if alternates {
        choices.extend([&seconds, &firsts].map(|side| option(side, pages)));
    } else if let Some(backs) = likely_backs(pages) {
        choices.push(option(&backs, pages));
    }
    if !plain.is_empty() && plain.len() < pages.len() && !choices.contains(&option(&plain, pages)) {
        choices.insert(0, option(&plain, pages));
    }
    if choices.is_empty() {
        return none();
    }
    let doubt = if plain.is_empty() || plain.len() == pages.len() {
        "every other page could hold the backs of its neighbour".to_owned()
    } else {
        format!(
            "the cards on {} could be fronts or backs",
            page_list::in_words(numbers(&plain))
        )
    };
    Err(question(&doubt, choices))
}

/// Every second page, if those could be backs but for a few that are missing or irregular.
fn likely_backs<'a>(pages: &'a [CutPage<'a>]) -> Option<Vec<&'a CutPage<'a>>> {
    let first = pages.first()?.ink.number;
    let is_back = |page: &CutPage| (page.ink.number - first) % 2 == 1;
    let (backs, fronts): (Vec<_>, Vec<_>) = pages.iter().partition(|page| is_back(page));
    let sheets = pages.windows(2).filter(|two| {
        is_back(&two[1])
            && two[0].ink.number + 1 == two[1].ink.number
            && pairing::could_pair(&two[0], &two[1])
    });
    let are_most = sheets.count() * 2 > fronts.len();
    (is_back(pages.last()?) && are_most && are_apart(faces(&fronts), faces(&backs)))
        .then_some(backs)
}

fn question(doubt: &str, choices: Vec<String>) -> Diagnostic {
    let choices: Vec<Remedy> = choices.iter().map(|it| Setting::Backs.to(it)).collect();
    error!(Unsettled, "{doubt}").hint(hint![
        "if all are fronts, give ",
        Setting::Backs.to("none"),
        "; or say where the backs are, with ",
        Hint::joined(choices, " or ")
    ])
}

fn find_fold(pages: &[CutPage]) -> Result<Option<Folding>> {
    for folding in Folding::all_of(pages) {
        let (fronts, backs) = (folding.side(pages, false), folding.side(pages, true));
        if !are_apart(fronts.clone(), backs.clone()) {
            continue;
        }
        let is_plain = are_backs_of(backs.clone(), fronts.clone());
        if is_plain && designs(fronts.clone()).len() > 2 && !shares_design(backs[0], &fronts) {
            return Ok(Some(folding));
        }
        if is_plain || folding.is_head_to_head(pages) {
            return Err(question(
                "each page could be folded, to put backs behind fronts",
                vec!["fold".into()],
            ));
        }
    }
    Ok(None)
}

/// Whether two sets of faces have no design in common, but for a filler or two.
fn are_apart(a: Vec<&CutFace>, b: Vec<&CutFace>) -> bool {
    let (a, b) = (designs(a), designs(b));
    a.intersection(&b).count() * 8 < a.len().min(b.len())
}

/// Whether one set of faces repeats itself far more than the other.
fn are_backs_of<'a>(backs: Vec<&'a CutFace>, fronts: Vec<&'a CutFace>) -> bool {
    let (backs, fronts) = (designs(backs).len(), designs(fronts).len());
    backs * 3 <= fronts || backs == 1 && fronts > 1
}

/// Whether a page has one design, which lies on no page with others. A page that has only one
/// slot must also be at an end, and unlike the rest.
fn could_be_backs(page: &CutPage, pages: &[CutPage]) -> bool {
    let own = &page.faces[0];
    if !page.is_uniform() || page.faces.len() == 1 && !is_at_end(page, pages) {
        return false;
    }
    let others = Vec::from_iter(pages.iter().filter(|other| other.ink.number != own.page));
    let is_sized = |other: &&CutPage| is_same_size(other.grid.size(), page.grid.size());
    if !others.iter().any(is_sized) {
        return false;
    }
    if page.faces.len() > 1 {
        let mixed = Vec::from_iter(others.into_iter().filter(|other| !other.is_uniform()));
        let is_full = |other: &&CutPage| other.faces.len() <= page.faces.len();
        let covers = pages
            .iter()
            .filter(is_sized)
            .all(|other| is_full(&other) || other.is_uniform());
        return covers && !designs(faces(&mixed)).contains(&own.design);
    }
    let rest = faces(&others);
    let is_alone = pages.iter().all(|it| it.grid.slots.len() == 1);
    let is_odd = |face: &&CutFace| {
        rest.iter()
            .filter(|it| it.look.shares_design(&face.look))
            .nth(1)
            .is_none()
    };
    is_alone && !shares_design(own, &rest) && !rest.iter().take(20).any(is_odd)
}

/// Whether a page of one design can hardly be fronts: the others have no copies, nor its frame.
fn is_back_for_all(page: &CutPage, pages: &[CutPage]) -> bool {
    let others = Vec::from_iter(pages.iter().filter(|it| it.ink.number != page.ink.number));
    let fronts = faces(&others);
    let has_copies = designs(fronts.clone()).len() < fronts.len();
    let is_plain = page.faces.len() > 2 && !shares_design(&page.faces[0], &fronts);
    is_at_end(page, pages) && is_plain && !has_copies
}

/// The mean of its faces' left edges.
fn left_of(page: &CutPage) -> f64 {
    page.faces.iter().map(|it| it.rect.x0).sum::<f64>() / page.faces.len() as f64
}

fn is_at_end(page: &CutPage, pages: &[CutPage]) -> bool {
    [pages.first(), pages.last()]
        .into_iter()
        .flatten()
        .any(|end| end.ink.number == page.ink.number)
}

fn shares_design(face: &CutFace, others: &[&CutFace]) -> bool {
    others
        .iter()
        .take(200)
        .any(|other| face.look.shares_design(&other.look))
}

/// The value of `Setting::Backs` that names these pages.
fn option(backs: &[&CutPage], pages: &[CutPage]) -> String {
    page_list::option(numbers(backs), pages.iter().map(|page| page.ink.number))
}

fn numbers(pages: &[&CutPage]) -> BTreeSet<usize> {
    pages.iter().map(|page| page.ink.number).collect()
}

fn faces<'a>(pages: &[&'a CutPage]) -> Vec<&'a CutFace> {
    pages.iter().flat_map(|page| &page.faces).collect()
}

fn designs(faces: Vec<&CutFace>) -> BTreeSet<usize> {
    faces.iter().map(|face| face.design).collect()
}
