use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::support::desktop::Desktop;
use crate::support::{alizarin, succeed};

fn start(arguments: &str) -> Desktop {
    Desktop::start(&format!("{arguments} --size 192x108"))
}

impl Desktop {
    /// The muzzle and the direction of each shot in a replay so far, as east and south.
    fn shots(&self, replay: &Path) -> Vec<[[f64; 2]; 2]> {
        let output = alizarin(self.home.path(), "replay events").arg(replay).output().unwrap();
        let events = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>().map(Result::unwrap);
        let pair = |pair: &Value| [0, 1].map(|axis| pair[axis].as_f64().unwrap());
        events
            .filter(|event| event["event"] == "fired")
            .map(|shot| [pair(&shot["muzzle"]), pair(&shot["direction"])])
            .collect()
    }
}

#[test]
fn keys_and_the_mouse_lead_from_the_menu_through_a_run_to_a_saved_score() {
    let mut desktop = start("--seed 1 --mode classic");
    desktop.focus();
    // Options, Keys, and "Move down" goes to X.
    desktop.act("key Up Up Return Up Up Return Down Return x Escape Escape");
    let settings = desktop.wait_for_text("settings.toml", "down = \"X\"");
    assert!(settings.contains("mode = \"rtx\""), "a flag lasts for one launch: {settings}");

    // A click on Rush, and then south with the trigger held, aiming east.
    desktop.act("search --name Alizarin mousemove --window %1 40 50 click 1");
    let replay = desktop.wait_for_file("replays", "replay");
    desktop.act("search --name Alizarin mousemove --window %1 185 54 mousedown 1");
    desktop.act("keydown x");
    let south_and_east = |[muzzle, direction]: &[[f64; 2]; 2]| muzzle[1] > 560.0 && direction[0] > 0.9;
    desktop.wait_for("a shot", |desktop| desktop.shots(&replay).into_iter().find(south_and_east));
    desktop.act("mouseup 1 keyup x key F4");

    desktop.act("search --name Alizarin windowsize --sync 1 1 windowsize --sync 231 149");
    desktop.act("key F12");
    let screenshot = desktop.wait_for_file("screenshots", "png");
    assert_eq!(alizarin::image::image_dimensions(screenshot).unwrap(), (231, 149));
    desktop.act("key grave type togglertx");
    desktop.act("key Return grave");
    desktop.wait_for_text("settings.toml", "mode = \"classic\"");

    // Standing still, the player is soon overrun. Then the main menu, and Quit.
    let scores: toml::Table = desktop.wait_for_text("scores.toml", "rush").parse().unwrap();
    desktop.act("key Escape Up Return");
    desktop.wait_for_success();
    let score = &scores["scores"][0];
    let verified = succeed(alizarin(desktop.home.path(), "replay verify").arg(score["replay"].as_str().unwrap()));
    assert!(verified.contains(&format!("{} points, died at tick {},", score["points"], score["ticks"])), "{verified}");
}

#[test]
fn the_bot_plays_the_same_run_in_a_window_as_without_one() {
    let run = "--bot --seed 3 --players 2 --game rush --ticks 200";
    let mut desktop = start(&format!("play {run} --fallback-bvh --record drawn.replay"));
    desktop.wait_for_success();
    let home = desktop.home.path();
    succeed(&mut alizarin(home, &format!("replay record {run} --out blind.replay")));
    assert!(fs::read(home.join("drawn.replay")).unwrap() == fs::read(home.join("blind.replay")).unwrap());
    assert!(!home.join("scores.toml").exists());
}

#[test]
fn a_watched_replay_seeks_and_steps_without_diverging() {
    let mut desktop = start("replay play demo --mode classic");
    desktop.focus();
    // Pause, go to the middle of the bar, then 300 ticks back and one on.
    desktop.act("key space search --name Alizarin mousemove --window %1 96 88 click 1");
    desktop.act("key Left Left Right period comma period Escape");
    desktop.wait_for_success();
    assert!(desktop.log().contains("stopped after 6901 ticks"), "{}", desktop.log());
}
