//! Sets two captures side by side, with a map of their difference.

use std::io::Cursor;
use std::path::Path;

use alizarin::image::{self, ImageFormat, Rgb, RgbImage, imageops};
use anyhow::{Context, Result, ensure};
use serde::Serialize;

use super::{SUMMARY, Summary};
use crate::cli::print;
use crate::files::{create_folder, read_limited, read_text, write_atomically};

const MOST_MIB: u64 = 256;
/// The difference map is this many times as bright as the difference.
const AMPLIFICATION: u8 = 4;

#[derive(Serialize)]
struct Change<'a> {
    name: &'a str,
    /// Over all pixels and channels, in levels of 255.
    mean_change: f64,
    gpu_ms_before: f64,
    gpu_ms_after: f64,
}

/// Compares every picture of `after` with that of its name in `before`. Returns the greatest mean change.
pub fn compare(before: &Path, after: &Path, out: &Path) -> Result<f64> {
    let (earlier, later) = (read_summary(before)?, read_summary(after)?);
    create_folder(out)?;
    let is_input = |folder: &Path| folder.canonicalize().ok() == out.canonicalize().ok();
    ensure!(!is_input(before) && !is_input(after), "{} holds one of the captures; choose another", out.display());
    let mut changes = Vec::new();
    print(&format!("{:<28}{:>12}{:>12}{:>12}", "picture", "mean change", "ms before", "ms after"))?;
    for picture in &later.pictures {
        let name = &picture.name;
        let earlier = earlier.pictures.iter().find(|other| other.name == *name);
        let earlier = earlier.with_context(|| format!("{} has no picture of {name}", before.display()))?;
        let file = format!("{name}.png");
        let (sheet, mean_change) = sheet(&read_picture(&before.join(&file))?, &read_picture(&after.join(&file))?)
            .with_context(|| format!("cannot compare {name}"))?;
        let mut bytes = Cursor::new(Vec::new());
        sheet.write_to(&mut bytes, ImageFormat::Png)?;
        write_atomically(&out.join(file), bytes.get_ref())?;
        print(&format!("{name:<28}{mean_change:>12.2}{:>12.2}{:>12.2}", earlier.gpu_ms, picture.gpu_ms))?;
        changes.push(Change { name, mean_change, gpu_ms_before: earlier.gpu_ms, gpu_ms_after: picture.gpu_ms });
    }
    let side = |summary: &Summary| serde_json::json!({ "device": summary.device, "tracer": summary.tracer });
    let summary = serde_json::json!({ "before": side(&earlier), "after": side(&later), "pictures": changes });
    write_atomically(&out.join(SUMMARY), format!("{summary:#}\n").as_bytes())?;
    Ok(changes.iter().map(|change| change.mean_change).fold(0.0, f64::max))
}

fn read_summary(folder: &Path) -> Result<Summary> {
    let read = || {
        let summary: Summary = serde_json::from_str(&read_text(&folder.join(SUMMARY))?)?;
        ensure!(!summary.pictures.is_empty(), "it lists no pictures");
        // A name becomes a path, which must stay inside its folder.
        let is_plain = |name: &str| name.chars().all(|letter| letter.is_ascii_alphanumeric() || "-+".contains(letter));
        ensure!(summary.pictures.iter().all(|picture| is_plain(&picture.name)), "a picture has an odd name");
        Ok(summary)
    };
    read().with_context(|| format!("{} is not a golden capture", folder.display()))
}

fn read_picture(path: &Path) -> Result<RgbImage> {
    let picture = read_limited(path, MOST_MIB).and_then(|bytes| Ok(image::load_from_memory(&bytes)?));
    Ok(picture.with_context(|| format!("cannot read {}", path.display()))?.into_rgb8())
}

/// Before, after and their difference in a row, and the mean of that difference.
fn sheet(before: &RgbImage, after: &RgbImage) -> Result<(RgbImage, f64)> {
    let (width, height) = before.dimensions();
    ensure!(
        after.dimensions() == (width, height),
        "one is {width}x{height}, the other {}x{}",
        after.width(),
        after.height()
    );
    let gaps = before.iter().zip(after.iter()).map(|(a, b)| a.abs_diff(*b));
    let mean = gaps.map(f64::from).sum::<f64>() / before.len() as f64;
    let difference = RgbImage::from_fn(width, height, |x, y| {
        Rgb([0, 1, 2]
            .map(|channel| before[(x, y)][channel].abs_diff(after[(x, y)][channel]).saturating_mul(AMPLIFICATION)))
    });
    let mut sheet = RgbImage::new(3 * width, height);
    for (panel, index) in [before, after, &difference].into_iter().zip(0..) {
        imageops::replace(&mut sheet, panel, index * i64::from(width), 0);
    }
    Ok((sheet, mean))
}
