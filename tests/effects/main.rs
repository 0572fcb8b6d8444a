//! The effects, as pictures.

#[allow(dead_code, reason = "each test program uses a part of it")]
#[path = "../common/mod.rs"]
mod common;
mod glows;
#[cfg(feature = "app")]
mod golden;
mod refusals;
mod surfaces;
