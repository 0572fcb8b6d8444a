//! The HUD and the menus, painted by hand so that they look like a game's.

mod display_page;
pub mod hud;
mod lettering;
pub mod menu;
pub mod pages;
pub mod screen;
