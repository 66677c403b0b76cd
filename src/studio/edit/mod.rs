//! Choosing and framing photos by hand.

pub mod action;
pub mod board;
pub mod incoming;
pub mod settings;
pub mod thumbnail;
