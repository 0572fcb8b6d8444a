//! From linear light to the display's picture.

mod tone_map;
mod ui;

pub use tone_map::{Grade, ToneMap, ToneMapper};
pub use ui::{Ui, UiMesh, UiPainter, UiVertex};
