//! Every model and texture of the arena, made by code. Lengths are in metres, and models face +Z.

mod canvas;
pub mod emblems;
pub mod noise;
pub mod props;
pub mod sculpt;
pub mod soldier;
pub mod species;
pub mod terrain;
