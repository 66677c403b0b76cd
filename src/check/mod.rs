//! Finds what would waste paper: a wrong composition, an impossible deal, faults in print.

mod chance;
pub mod composition;
mod contrast;
pub mod deal;
mod hidden;
pub mod pictures;
pub mod play;
pub mod print;
pub mod suits;
