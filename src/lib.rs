//! cutdeck turns a deck described in TOML into cards, backs and rules that print right the first
//! time. The crate is the command-line program; its one public item runs it.
//!
//! Each module imports only from those before it in this order: `limits`, `diag`, `geom`, `color`,
//! `progress`, `source`, `deck`, `play`, `frame`, `assets`, `layout`, `check`, `export`, `project`, `cli`.

mod assets;
mod check;
mod cli;
mod color;
mod deck;
mod diag;
mod export;
mod frame;
mod geom;
mod layout;
mod limits;
mod play;
mod progress;
mod project;
mod source;

pub use cli::run;
