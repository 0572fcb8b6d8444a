//! The importer, on files that the tests make. None needs a GPU.

mod animation;
mod builder;
mod geometry;
mod materials;
mod mutations;
mod refusals;
