//! The HUD and the menus, painted by hand so that they look like a game's.

pub mod hud;
mod lettering;
pub mod menu;
pub mod pages;
pub mod screen;
