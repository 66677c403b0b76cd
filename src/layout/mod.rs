//! Turns a deck into frames: cards, sheets of cards, pages of rules, a leaflet and a box.

mod axis;
pub mod calibration;
pub mod card;
pub mod contact;
mod context;
mod flow;
pub mod leaflet;
mod lettering;
mod ornament;
pub mod rules;
pub mod sheet;
mod text;
pub mod tuckbox;

pub use context::{Assets, Context};
pub use text::{Label, Shaper};
