//! Whether a deck plays: exact odds, and games simulated by bots. It reads the resolved deck only.

mod chart;
mod climbing;
mod engine;
mod faces;
pub mod odds;
mod rules;
mod shedding;
mod simulate;
mod snap;
mod summary;
#[cfg(test)]
mod testing;

pub use engine::Bot;
pub use rules::Rules;
pub use simulate::Setup;
pub use summary::Summary;
