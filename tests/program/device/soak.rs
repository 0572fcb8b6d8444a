//! Long runs. As tests they are short; `scripts/soak` runs them at full length.

use std::time::Duration;

use alizarin::scene::Showcase;
use imitation::Imitating;

use super::alone;
use super::offscreen::with_renderer;
use crate::support::desktop::Desktop;
use crate::support::{alizarin, succeed};

const MIB: u64 = 1 << 20;

fn short_or_full<T>(short: T, full: T) -> T {
    if std::env::var_os("ALIZARIN_FULL_SOAK").is_some() { full } else { short }
}

fn resident_bytes(process: u32) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    Some(status.split_once("VmRSS:")?.1.split_whitespace().next()?.parse::<u64>().ok()? << 10)
}

/// Fails if the later samples' peak is more than `slack` above the earlier ones'.
#[track_caller]
fn assert_flat(what: &str, samples: impl Iterator<Item = u64>, slack: u64) {
    let samples = Vec::from_iter(samples);
    let peaks = Vec::from_iter(samples.chunks(samples.len().div_ceil(4)).map(|part| *part.iter().max().unwrap()));
    println!("{what}, the peak of each quarter: {peaks:?}");
    assert!(peaks.len() > 2 && peaks[peaks.len() - 1] <= peaks[0].max(peaks[1]) + slack, "{what} grew: {samples:?}");
}

#[test]
fn bot_play_with_switches_of_mode_compiles_nothing_and_keeps_memory_flat() {
    let (seconds, frames_a_mode) = short_or_full((3, 3), (600, 100));
    let play = format!("play --bot --seed 7 --size 96x54 --rules rules.toml --ticks {}", 60 * seconds);
    let mut desktop = Desktop::start_with(&play, |command| {
        std::fs::write(command.get_current_dir().unwrap().join("rules.toml"), "player.health = 1e6").unwrap();
        command.arg("--validate").with_faults("late-pipelines@world:3")
    });
    desktop.focus();
    let (mut samples, mut switched) = (Vec::new(), 0);
    desktop.wait_for("the first frames", |desktop| (desktop.census().presents > 1).then_some(()));
    while let Some(host) = resident_bytes(desktop.process_id()) {
        let census = desktop.census();
        samples.push((host, census));
        if census.presents >= switched + frames_a_mode {
            desktop.act("key F4");
            switched = census.presents;
        }
        std::thread::sleep(Duration::from_millis(100));
    }
    desktop.wait_for_success();
    let log = desktop.log();
    println!("{log}{} frames", desktop.census().presents);
    assert!(switched > 0 && !log.contains("imitation:"), "{log}");
    assert_flat("host bytes", samples.iter().map(|(host, _)| *host), 32 * MIB);
    assert_flat("GPU bytes", samples.iter().map(|(_, census)| census.bytes), 0);
    assert_flat("buffers and images", samples.iter().map(|(_, census)| census.objects), 16);
}

#[test]
fn loading_scene_after_scene_keeps_memory_flat() {
    alone("device::soak::loading_scene_after_scene_keeps_memory_flat", "", || {
        with_renderer(|renderer| {
            let (names, loads) = short_or_full((vec!["cornell"], 8), (Showcase::names().collect(), 200));
            let load = |name| {
                let (mut scene, showcase) = Showcase::build(name).unwrap();
                for frame in 0..4u8 {
                    showcase.pose(&mut scene, frame.into());
                    renderer.render(&scene).unwrap();
                }
                (resident_bytes(std::process::id()).unwrap(), renderer.gpu_memory())
            };
            let samples = Vec::from_iter(names.into_iter().cycle().take(loads).map(load));
            assert_flat("host bytes", samples.iter().map(|(host, _)| *host), 32 * MIB);
            assert_flat("GPU bytes", samples.iter().map(|(_, gpu)| *gpu), 4096);
        });
    });
}

#[test]
fn a_kill_at_any_moment_leaves_every_file_readable() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..short_or_full(1, 12) {
        // Each F11 saves the settings, and a lost device the score and the replay.
        let mut desktop =
            Desktop::start_with("play --game rush --mode classic --fallback-bvh --size 96x54", |command| {
                command.with_faults(&format!("lost@surfaces:{}", random.u32(3..12)))
            });
        desktop.focus();
        let replay = desktop.wait_for_file("replays", "replay");
        if short_or_full(true, random.u32(..4) > 0) {
            desktop.act("key F11");
            desktop.wait_for_text("settings.toml", "fullscreen");
            desktop.act(&format!("key --repeat {} --repeat-delay 7 F11", random.u32(1..80)));
        }
        desktop.kill();

        let home = desktop.home.path();
        succeed(alizarin(home, "replay verify").arg(replay));
        for (file, last_key) in [("settings.toml", "perk = "), ("scores.toml", "replay = ")] {
            let Ok(text) = std::fs::read_to_string(home.join(file)) else { continue };
            assert!(text.parse::<toml::Table>().is_ok() && text.contains(last_key), "{file}: {text}");
        }
    }
}
