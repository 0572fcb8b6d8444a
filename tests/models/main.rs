//! The importer, on files that the tests make. None needs a GPU.

mod animation;
mod builder;
#[path = "../../src/fuzz.rs"]
mod fuzz;
mod geometry;
mod materials;
mod mutations;
mod refusals;
