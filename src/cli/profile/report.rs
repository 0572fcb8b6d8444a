//! `alizarin profile report`

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use super::run::{Pass, Run, Series};
use crate::cli::stats::Spread;

/// Print each pass's times, its share of the GPU's time and its counts
#[derive(clap::Args)]
pub struct Report {
    /// A run that `--profile` saved
    #[arg(value_name = "FILE.puffin")]
    file: PathBuf,
    /// As JSON, and not as a table
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Summary<'a> {
    frames: usize,
    gpu_ms: Option<Spread>,
    passes: Vec<Row<'a>>,
}

#[derive(Serialize)]
struct Row<'a> {
    name: &'a str,
    path: String,
    /// Those in which it ran, which its medians are of.
    frames: usize,
    gpu_ms: Option<Spread>,
    cpu_ms: Option<Spread>,
    /// Of the whole run's GPU time.
    share: Option<f64>,
    counts: BTreeMap<&'a str, u64>,
}

impl Report {
    pub fn text(self) -> Result<String> {
        let run = Run::load(&self.file)?;
        let total = run.gpu_ms();
        let passes = run.passes().into_iter().map(|(path, pass)| Row::new(path, pass, total.values().sum()));
        let summary = Summary { frames: run.frames, gpu_ms: spread(&total), passes: passes.collect() };
        Ok(if self.json { serde_json::to_string_pretty(&summary)? } else { summary.table() })
    }
}

fn spread(series: &Series) -> Option<Spread> {
    (series.values().len() > 0).then(|| Spread::of(series.values()))
}

impl<'a> Row<'a> {
    fn new(path: String, pass: &'a Pass, total_gpu_ms: f64) -> Self {
        let gpu_ms = spread(&pass.gpu_ms);
        let counts = pass.counts.iter().map(|(what, counts)| (&**what, Spread::of(counts.values()).median as u64));
        Self {
            name: &pass.name,
            path,
            frames: pass.cpu_ms.values().len().max(pass.gpu_ms.values().len()),
            share: gpu_ms.as_ref().map(|_| pass.gpu_ms.values().sum::<f64>() / total_gpu_ms),
            gpu_ms,
            cpu_ms: spread(&pass.cpu_ms),
            counts: counts.collect(),
        }
    }
}

impl Summary<'_> {
    fn table(&self) -> String {
        let times = |spread: &Option<Spread>| {
            spread.as_ref().map_or(String::new(), |Spread { median, p95, .. }| format!("{median:8.2} {p95:8.2}"))
        };
        let line = |[name, frames, gpu, share, cpu, counts]: [&str; 6]| {
            format!("{name:24} {frames:>6} {gpu:>17} {share:>6} {cpu:>17}  {counts}").trim_end().to_owned()
        };
        let mut lines = vec![line(["pass", "frames", "GPU ms      p95", "share", "CPU ms      p95", "counts"])];
        for row in &self.passes {
            let name = "  ".repeat(row.path.matches('/').count()) + row.name;
            let share = row.share.map_or(String::new(), |share| format!("{:.1}%", share * 100.0));
            let counts = Vec::from_iter(row.counts.iter().map(|(what, count)| format!("{what}={count}"))).join(" ");
            lines.push(line([
                &name,
                &row.frames.to_string(),
                &times(&row.gpu_ms),
                &share,
                &times(&row.cpu_ms),
                &counts,
            ]));
        }
        lines.push(line(["all", &self.frames.to_string(), &times(&self.gpu_ms), "", "", ""]));
        lines.join("\n")
    }
}
