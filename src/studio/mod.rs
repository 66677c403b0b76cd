//! The preview's page, and the model behind it.

pub mod edit;
pub mod faces;
pub mod pages;
pub mod picture;
pub mod problems;
pub mod snapshot;
