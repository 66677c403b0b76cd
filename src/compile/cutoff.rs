//! Stops drawing a large deck soon after its run is sure to fail.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::Purpose;
use crate::base::diag::Diagnostic;

/// How many cards are still checked after an error. It is more than nearly any deck has.
const AFTER_ERROR: usize = 5_000;
/// How many are checked after a limit on work is reached, which may take a thousand times as long
/// as drawing a card.
const AFTER_RUNAWAY: usize = 20;

/// How many of the cards are to be drawn. Each fault can only lower it, and only to a point past
/// its own card, so the final count does not depend on the order in which threads work.
pub struct Cutoff {
    purpose: Purpose,
    count: AtomicUsize,
}

impl Cutoff {
    /// `has_failed` says that the deck had an error before any card was drawn.
    pub fn new(purpose: Purpose, has_failed: bool) -> Self {
        let is_cut = has_failed && purpose != Purpose::Preview;
        let count = AtomicUsize::new(if is_cut { AFTER_ERROR } else { usize::MAX });
        Self { purpose, count }
    }

    pub fn count(&self) -> usize {
        self.count.load(Relaxed)
    }

    /// Lowers the count for a fault of the card at `index`. The fault must be one that is reported.
    pub fn note(&self, index: usize, fault: &Diagnostic) {
        if fault.is_runaway {
            self.count.fetch_min(index + 1 + AFTER_RUNAWAY, Relaxed);
        } else if fault.is_error() && self.purpose == Purpose::Print {
            self.count.fetch_min(index + 1 + AFTER_ERROR, Relaxed);
        }
    }
}
