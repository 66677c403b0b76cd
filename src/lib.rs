mod check;
mod cli;
mod color;
mod deck;
mod diag;
mod geom;
mod limits;
mod play;
mod source;

pub use cli::run;
