//! From linear light to the display's signal.

mod glare;
mod levels;
mod signal;
#[cfg(test)]
mod tests;
mod tone_map;
mod ui;

pub use levels::{Levels, Probe};
pub use signal::{Hdr, Signal};
pub use tone_map::{Exposed, Grade, ToneMap, ToneMapper};
pub use ui::{Ui, UiMesh, UiPainter, UiVertex};
