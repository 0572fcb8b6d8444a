//! `alizarin profile compare`

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;

use super::run::Run;
use crate::cli::stats::Spread;

/// A change is shown when it is over all of these: standard errors, a share of the time, and milliseconds.
const LEAST_ERRORS: f64 = 3.0;
const LEAST_SHARE: f64 = 0.05;
const LEAST_MS: f64 = 0.02;

/// Print the passes whose median times differ by more than their noise, the largest change first
#[derive(clap::Args)]
pub struct Compare {
    /// The earlier run
    #[arg(value_name = "BEFORE.puffin")]
    before: PathBuf,
    /// The later run
    #[arg(value_name = "AFTER.puffin")]
    after: PathBuf,
}

/// A pass that never ran takes no time, with no doubt.
#[derive(Clone, Copy, Default)]
struct Estimate {
    median: f64,
    standard_error: f64,
}

impl Estimate {
    fn of(times: impl ExactSizeIterator<Item = f64> + Clone) -> Self {
        if times.len() == 0 {
            return Self::default();
        }
        let (count, median) = (times.len() as f64, Spread::of(times.clone()).median);
        let deviation = Spread::of(times.map(|time| (time - median).abs())).median;
        // For normal noise, 1.48 median deviations are a standard one, and a median is 1.25 times as loose as a mean.
        Self { median, standard_error: 1.48 * 1.25 * deviation / count.sqrt() }
    }

    fn differs_from(self, other: Self) -> bool {
        let noise = LEAST_ERRORS * self.standard_error.hypot(other.standard_error);
        (self.median - other.median).abs() > noise.max(LEAST_SHARE * self.median.max(other.median)).max(LEAST_MS)
    }
}

impl Compare {
    pub fn text(self) -> Result<String> {
        let mut times = BTreeMap::<(String, &str), [Estimate; 2]>::new();
        for (side, run) in [Run::load(&self.before)?, Run::load(&self.after)?].iter().enumerate() {
            times.entry(("all".into(), "GPU")).or_default()[side] = Estimate::of(run.gpu_ms().values());
            for (path, pass) in run.passes() {
                for (clock, series) in [("GPU", &pass.gpu_ms), ("CPU", &pass.cpu_ms)] {
                    times.entry((path.clone(), clock)).or_default()[side] = Estimate::of(series.values());
                }
            }
        }
        let mut changes = Vec::from_iter(times.into_iter().filter(|(_, [before, after])| before.differs_from(*after)));
        if changes.is_empty() {
            return Ok("No pass changed beyond the noise.".into());
        }
        let size = |[before, after]: &[Estimate; 2]| (after.median - before.median).abs();
        changes.sort_by(|(_, a), (_, b)| size(b).total_cmp(&size(a)));
        let lines = changes.iter().map(|((path, clock), times)| {
            let [before, after] = times.map(|estimate| estimate.median);
            let change = match (before, after) {
                (0.0, _) => "new".into(),
                (_, 0.0) => "gone".into(),
                _ => format!("{:+.0}%", (after / before - 1.0) * 100.0),
            };
            format!("\n{path:36} {clock} {before:9.2} {after:9.2} {change:>7}")
        });
        Ok(format!("{:40} {:>9} {:>9} {:>7}", "pass", "before ms", "after ms", "change") + &String::from_iter(lines))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_counts_only_beyond_the_noise() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut run = |time: f64, noise: f64| {
            Estimate::of(Vec::from_iter((0..30).map(|_| time + noise * (rng.f64() - 0.5))).into_iter())
        };
        assert!(run(10.0, 1.0).differs_from(run(11.0, 1.0)));
        assert!(!run(10.0, 12.0).differs_from(run(11.0, 12.0)));
        assert!(!run(10.0, 0.0).differs_from(run(10.2, 0.0)));
        assert!(run(1.0, 0.1).differs_from(Estimate::default()));
    }
}
