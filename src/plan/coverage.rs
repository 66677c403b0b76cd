//! How much of a deck a run prints, which decides the files that it may replace.

use crate::compile::Purpose;
use crate::deck::Filter;

/// Only a run of the whole deck may replace or remove the files of another such run.
#[derive(Clone, Copy, PartialEq)]
pub enum Coverage {
    Whole,
    /// The cards that match a filter.
    Selected,
    Draft,
    /// The cards that differ from the last full build. Their files always have names of their own.
    Changed,
}

impl Coverage {
    pub(super) fn of(purpose: Purpose, filter: &Filter) -> Self {
        if purpose == Purpose::Draft {
            Self::Draft
        } else if filter.is_empty() {
            Self::Whole
        } else {
            Self::Selected
        }
    }

    /// What is added to a name to set it apart from the whole deck's.
    pub(super) fn suffix(self) -> &'static str {
        match self {
            Self::Whole | Self::Changed => "",
            Self::Selected => "-selected",
            Self::Draft => "-draft",
        }
    }
}
