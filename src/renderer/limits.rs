//! What a device's largest image and its memory leave of a picture.

use glam::UVec2;

use super::frame::RENDERSIZE_PIXELS;
use super::warnings::Warnings;
use super::{Settings, WarningCode};
use crate::error::{Error, Result};

/// Twice an 8K display's.
const MOST_PIXELS: u64 = 1 << 26;
/// Each time that memory runs out, the world's sides shrink by this, down to the pixels of 320 by 180.
const SHRINK: f32 = 0.75;
const LEAST_RENDERSIZE: f32 = 0.25;

pub struct Limits {
    pub largest_side: u32,
    /// The highest `rendersize` that has not run out of memory, if any has.
    pub rendersize: Option<f32>,
}

impl Limits {
    pub fn check(&self, size: UVec2) -> Result<()> {
        if size.max_element() > self.largest_side || size.as_u64vec2().element_product() > MOST_PIXELS {
            let limit = format!("at most {} pixels a side and {MOST_PIXELS} in all", self.largest_side);
            return Err(Error::InvalidSetting(format!("{}x{} is too large; this GPU draws {limit}", size.x, size.y)));
        }
        Ok(())
    }

    pub fn apply(&self, settings: &mut Settings, size: UVec2) {
        let margin = self.largest_side.saturating_sub(size.max_element()) / 2;
        settings.overscan = settings.overscan.min(margin as f32 / size.max_element() as f32);
        if let Some(most) = self.rendersize {
            settings.rendersize = capped(most, settings);
        }
    }

    /// Call when a frame that was drawn with `settings` has run out of memory. Returns whether a smaller one is left.
    pub fn shrink(&mut self, settings: &Settings, size: UVec2, cause: &str, warnings: &mut Warnings) -> bool {
        let drawn = capped((size.as_vec2().element_product() / RENDERSIZE_PIXELS).sqrt(), settings);
        if drawn > LEAST_RENDERSIZE {
            self.rendersize = Some((drawn * SHRINK).max(LEAST_RENDERSIZE));
            let cause = format!("it ran out while making {cause}, so the world is drawn with fewer pixels");
            warnings.raise(WarningCode::LowOnMemory, "GPU memory", &cause);
        }
        drawn > LEAST_RENDERSIZE
    }
}

fn capped(rendersize: f32, settings: &Settings) -> f32 {
    if settings.rendersize > 0.0 { rendersize.min(settings.rendersize) } else { rendersize }
}
