//! cutdeck turns a deck described in TOML into cards, backs and rules that print right the first
//! time. The crate is the command-line program; its one public item runs it.
//!
//! docs/architecture.md gives the stages and the order in which modules may import each other.

// The page uses only part of the engine. The command's build finds what neither uses.
#![cfg_attr(target_family = "wasm", allow(dead_code, unused_imports))]

mod base;
mod check;
#[cfg(not(target_family = "wasm"))]
mod cli;
mod compile;
mod convert;
mod data;
mod deck;
mod export;
mod fonts;
mod frame;
mod import;
mod layout;
mod markup;
mod photos;
mod picture;
mod plan;
mod play;
mod source;
mod studio;
#[cfg(target_family = "wasm")]
mod web;

#[cfg(not(target_family = "wasm"))]
pub use cli::run;
