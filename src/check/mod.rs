//! Finds what would waste paper: a wrong composition, an impossible deal, faults in print.

pub mod composition;
pub mod deal;
pub mod print;
pub mod suits;
