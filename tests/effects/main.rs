//! The effects, as pictures.

#[path = "../common/mod.rs"]
mod common;
mod glows;
#[cfg(feature = "app")]
mod golden;
mod refusals;
mod surfaces;
