//! Whether a deck plays: exact odds, and games simulated by bots. It reads the resolved deck only.

mod cards;
mod climbing;
mod engine;
pub mod odds;
mod rules;
mod shedding;
mod simulate;
mod snap;
mod summary;
#[cfg(test)]
mod testing;

pub use engine::Bot;
pub use rules::{Rules, engine_of};
pub use simulate::Setup;
pub use summary::{GameLength, Summary};
