//! What a user is told of a PDF, by page.

use std::collections::BTreeSet;

use crate::base::diag::{list, note, warning};
use crate::convert::Draft;

/// Numbers of pages, from 1.
type PageNumbers = BTreeSet<usize>;

/// The pages that have each thing to tell of.
#[derive(Default)]
pub struct PdfFindings {
    pub unread: PageNumbers,
    pub scans: PageNumbers,
    pub disordered: PageNumbers,
    pub symbols: PageNumbers,
    /// Those with words in their pictures.
    pub labels: PageNumbers,
    pub sidebars: PageNumbers,
    /// Those with so many pictures that one may be put with the wrong words.
    pub crowded: PageNumbers,
    /// Those whose order rests on their layout alone.
    pub unconfirmed: PageNumbers,
    /// Those with a reader's comments.
    pub comments: PageNumbers,
    /// The running heads that were left out, each once.
    pub heads: Vec<String>,
}

impl PdfFindings {
    /// Reports them all.
    pub fn tell(&self, draft: &Draft) {
        for (numbers, what, hint) in [
            (
                &self.unread,
                "could not be read as text, and is shown as a picture",
                "if there are rules in a picture, type them in its place",
            ),
            (
                &self.scans,
                "is a scan, whose words another program guessed",
                "check the words against each picture of the scan, and then delete its box",
            ),
            (
                &self.disordered,
                "may be out of order, and is marked with a picture",
                "check the words after each picture against it, and then delete its box",
            ),
            (
                &self.symbols,
                "has symbols with no text, which are shown as pictures",
                "for a reader who cannot make them out, type a word in place of each",
            ),
        ] {
            if !numbers.is_empty() {
                draft
                    .tell(warning!(Proofread, "something on {} {what}", pages(numbers)).hint(hint));
            }
        }
        if !self.labels.is_empty() {
            let pages = pages(&self.labels);
            let kept = note!(
                Proofread,
                "the pictures of {pages} have words in them: labels are listed under each, and numbers and small print are only in its description"
            );
            draft.tell(kept.hint("type any that matter after the picture"));
        }
        let unconfirmed = &self.unconfirmed - &self.disordered;
        if !unconfirmed.is_empty() {
            let chosen = note!(
                Proofread,
                "the order of {} is taken from the layout, since the file has another",
                pages(&unconfirmed)
            );
            draft.tell(chosen.hint("check that each heading has its own text"));
        }
        if !self.crowded.is_empty() {
            let placed = note!(
                Proofread,
                "the pictures of {} are put by the words nearest to them, which may not be their own",
                pages(&self.crowded)
            );
            draft.tell(placed.hint("check that each is with its rule, and move any that is not"));
        }
        if !self.sidebars.is_empty() {
            let apart = warning!(
                Proofread,
                "the sidebars of {} are set as quotations, away from the text that they stood beside",
                pages(&self.sidebars)
            );
            draft.tell(apart.hint("move any that belongs under another heading"));
        }
        if !self.comments.is_empty() {
            let left = warning!(
                LeftOut,
                "the comments on {} are left out",
                pages(&self.comments)
            );
            draft.tell(
                left.hint("read them in a PDF viewer, and type in any that change the rules"),
            );
        }
        if !self.heads.is_empty() {
            let heads = list(self.heads.iter().map(|head| format!("`{head}`")));
            let left = note!(
                LeftOut,
                "running heads and page numbers are left out: {heads}"
            );
            draft.tell(left.hint("if one is part of the rules, type it in"));
        }
    }
}

/// "page 3", or "pages 1, 4 to 6".
fn pages(numbers: &PageNumbers) -> String {
    let numbers = Vec::from_iter(numbers.iter().copied());
    let stretches = numbers
        .chunk_by(|a, b| a + 1 == *b)
        .map(|stretch| match stretch {
            [first, _, .., last] => format!("{first} to {last}"),
            few => list(few),
        });
    let noun = if numbers.len() == 1 { "page" } else { "pages" };
    format!("{noun} {}", Vec::from_iter(stretches).join(", "))
}
