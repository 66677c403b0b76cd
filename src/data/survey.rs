//! A first look at a file, before anything is taken for its headings.

use super::{Kind, Options, Row, read_text, workbook};
use crate::base::diag::{Report, Result};
use crate::base::limits;
use crate::source::{Encoding, Place};

/// What a file holds.
pub struct Survey {
    pub kind: Kind,
    /// In a table, the headings and any title are among them.
    pub rows: Vec<Row>,
    /// The encoding that was guessed, if one had to be.
    pub guessed_encoding: Option<Encoding>,
    /// A workbook's sheets that may hold cards, starting with the one that was read.
    pub tabs: Vec<String>,
}

impl Survey {
    /// Doubts are not reported, since [`super::read`] finds those that remain.
    pub fn of(place: &Place, options: &Options) -> Result<Self> {
        let bytes = place.read(limits::SOURCE_BYTES)?;
        let span = place.span();
        let unheard = Report::default();
        let (kind, grid) = if workbook::is_workbook(&bytes) {
            let grid = workbook::read(&bytes, options, &span, &unheard);
            (Kind::Table, grid.map_err(|fault| fault.at(&span))?)
        } else {
            read_text(&bytes, place, options, &unheard)?
        };
        Ok(Self {
            kind,
            rows: grid.rows,
            guessed_encoding: grid.guessed_encoding,
            tabs: grid.tabs,
        })
    }
}
