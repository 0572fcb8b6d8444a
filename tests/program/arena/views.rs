//! The switches for the effects, as a player reaches them.

use std::fs;

use alizarin::image;

use crate::support::desktop::Desktop;
use crate::support::{alizarin, succeed};

/// The mean of each channel of a new screenshot.
fn screenshot(desktop: &mut Desktop) -> [f32; 3] {
    desktop.act("key F12");
    let path = desktop.wait_for_file("screenshots", "png");
    let picture = image::open(&path).unwrap().into_rgb32f();
    fs::remove_file(path).unwrap();
    [0, 1, 2].map(|channel| picture.pixels().map(|pixel| pixel[channel]).sum::<f32>() * 3.0 / picture.len() as f32)
}

#[test]
fn f6_and_the_console_reach_the_debug_views_in_a_paused_replay() {
    let mut desktop = Desktop::start("replay play demo --mode classic --size 192x108");
    desktop.focus();
    // The ground's normal points up, which is green.
    let shows_normals = |[red, green, _]: [f32; 3]| green > 0.7 && green > 1.4 * red;
    desktop.act("key space F6");
    assert!(shows_normals(screenshot(&mut desktop)));
    desktop.act("key shift+F6");
    assert!(!shows_normals(screenshot(&mut desktop)));
    desktop.act("key grave type rtxdebug=fluid-normal");
    desktop.act("key Return grave");
    assert!(shows_normals(screenshot(&mut desktop)));
    desktop.act("key Escape");
    desktop.wait_for_success();
}

#[test]
fn the_crowd_has_fluid_smoke_unless_a_flag_says_not() {
    let home = tempfile::tempdir().unwrap();
    let solves_smoke = |flag: &str| {
        let arguments =
            format!("replay benchmark crowd --ticks 60:63 --history 2 --size 64x36 --stats run.json {flag}");
        succeed(&mut alizarin(home.path(), &arguments));
        fs::read_to_string(home.path().join("run.json")).unwrap().contains("smoke-step")
    };
    assert!(solves_smoke("") && !solves_smoke("--no-rtx-smoke"));
}
