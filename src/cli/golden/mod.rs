//! `alizarin golden`

mod capture;
mod compare;
mod moments;

use std::path::PathBuf;

use alizarin::Options;
use anyhow::{Result, ensure};
use capture::Shooting;
use clap::{Args, Subcommand};
use serde::{Deserialize, Serialize};

const SUMMARY: &str = "summary.json";

/// Capture and compare the moments that show off each effect
#[derive(Args)]
pub struct Golden {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Save a picture of each moment, and what it cost
    Capture {
        /// The folder for the pictures and their summary
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
        #[command(flatten)]
        shooting: Shooting,
    },
    /// Set two captures side by side, with a map of their difference
    Compare {
        /// The earlier capture's folder
        before: PathBuf,
        /// The later capture's folder
        after: PathBuf,
        /// The folder for the sheets and their summary [default: AFTER/comparison]
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,
        #[command(flatten)]
        verdict: Verdict,
    },
    /// Capture with each of the two tracers, and compare them
    Parity {
        /// The folder for the sheets, their summary and both captures
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
        #[command(flatten)]
        verdict: Verdict,
        #[command(flatten)]
        shooting: Shooting,
    },
}

#[derive(Args)]
struct Verdict {
    /// Fail if any picture's mean change is more than this many levels of 255
    #[arg(long, value_name = "LEVELS", allow_negative_numbers = true, value_parser = super::non_negative)]
    tolerance: Option<f32>,
}

impl Verdict {
    fn judge(&self, change: f64) -> Result<()> {
        let tolerance = self.tolerance.unwrap_or(f32::INFINITY);
        ensure!(
            change <= f64::from(tolerance),
            "a picture changed by {change:.2} levels, and the tolerance is {tolerance}"
        );
        Ok(())
    }
}

/// What a capture holds.
#[derive(Serialize, Deserialize)]
struct Summary {
    device: String,
    tracer: String,
    pictures: Vec<Picture>,
}

#[derive(Serialize, Deserialize)]
struct Picture {
    /// Its file's, without `.png`.
    name: String,
    /// The median over the frames that led to it.
    gpu_ms: f64,
}

impl Golden {
    pub fn run(self) -> Result<()> {
        match self.command {
            Command::Capture { out, shooting } => {
                shooting.run(|options| shooting.capture(options, &out))?;
                log::info!("captured in {}", out.display());
                Ok(())
            }
            Command::Compare { before, after, out, verdict } => {
                verdict.judge(compare::compare(&before, &after, &out.unwrap_or(after.join("comparison")))?)
            }
            Command::Parity { out, verdict, shooting } => {
                let [pipeline, bvh] = ["pipeline", "bvh"].map(|tracer| out.join(tracer));
                shooting.run(|options| {
                    let first = shooting.capture(&Options { fallback_bvh: false, ..options.clone() }, &pipeline)?;
                    ensure!(first.tracer == "pipeline", "{} has only the compute tracer", first.device);
                    shooting.capture(&Options { fallback_bvh: true, ..options.clone() }, &bvh)
                })?;
                verdict.judge(compare::compare(&pipeline, &bvh, &out)?)
            }
        }
    }
}
