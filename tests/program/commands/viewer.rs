use std::process::Command;

use alizarin::image::{self, RgbImage};

use crate::support::desktop::Desktop;
use crate::support::{alizarin, assert_fails};

/// The mean brightness of the 16 pixels square around a point of the screen, in red, green and blue.
fn color_at(desktop: &Desktop, [x, y]: [u32; 2]) -> [f32; 3] {
    let mut grab = Command::new("ffmpeg");
    grab.args("-f x11grab -draw_mouse 0 -video_size 16x16 -i".split(' '));
    grab.arg(format!("{}+{},{}", desktop.display, x - 8, y - 8))
        .args("-frames:v 1 -f rawvideo -pix_fmt rgb24 -".split(' '));
    let patch = RgbImage::from_raw(16, 16, grab.output().expect("ffmpeg is installed").stdout).unwrap();
    [0, 1, 2].map(|channel| patch.pixels().map(|pixel| f32::from(pixel[channel])).sum::<f32>() / 256.0)
}

fn wait_for_color(desktop: &mut Desktop, what: &str, point: [u32; 2], is_right: impl Fn([f32; 3]) -> bool) {
    desktop.wait_for(what, |desktop| is_right(color_at(desktop, point)).then_some(()));
}

fn is_green([red, green, blue]: [f32; 3]) -> bool {
    green > 1.3 * red.max(blue) + 10.0
}

#[test]
fn the_viewer_orbits_and_obeys_its_panel_and_keys() {
    let mut desktop = Desktop::start("view cornell --size 480x320 --set world_scale=0.25 --set mode=classic");
    desktop.focus();
    let (right_wall, ceiling) = ([370, 160], [352, 12]);
    wait_for_color(&mut desktop, "the green wall", right_wall, is_green);

    // A quarter turn brings the outside of the box to the front.
    desktop.act("mousemove 320 300 mousedown 1 mousemove 380 300 mousemove 445 300");
    wait_for_color(&mut desktop, "the outside", right_wall, |color| !is_green(color));
    desktop.act("mouseup 1 key c");
    wait_for_color(&mut desktop, "the first camera", right_wall, is_green);

    // Only bounced light reaches the ceiling, so the panel's "Real time" button lights it.
    wait_for_color(&mut desktop, "a dark ceiling", ceiling, |[_, green, _]| green < 15.0);
    desktop.act("mousemove 114 27 click 1");
    wait_for_color(&mut desktop, "a lit ceiling", ceiling, |[_, green, _]| green > 40.0);
    desktop.act("key h v");
    wait_for_color(&mut desktop, "classic mode on the wipe's left", [140, 14], |color| {
        color.iter().all(|level| *level < 8.0)
    });
    assert!(color_at(&desktop, ceiling)[1] > 40.0);
    desktop.act("key v");

    desktop.act("search --name Alizarin windowsize --sync 1 1 windowsize --sync 201 123");
    desktop.act("key F12");
    let screenshot = desktop.home.path().join("alizarin-001.png");
    assert_eq!(desktop.wait_for("the screenshot", |_| image::image_dimensions(&screenshot).ok()), (201, 123));
    desktop.act("key n");
    desktop.wait_for("the next scene", |desktop| desktop.xdotool("search --name cornell-metals").then_some(()));
    desktop.act("key Escape");
    desktop.wait_for_success();
}

#[test]
fn a_window_that_cannot_be_opened_gets_a_message() {
    let home = tempfile::tempdir().unwrap();
    assert_fails(&mut alizarin(home.path(), "view cornell"), 1, "there is no display");
    assert_fails(&mut alizarin(home.path(), "view cornell --size 70000x9"), 1, "70000x9 is too large");

    // The system tries these first, and gives up.
    for library in ["libxkbcommon-x11.so", "libxkbcommon-x11.so.0"] {
        std::fs::write(home.path().join(library), "").unwrap();
    }
    let mut desktop = Desktop::start_with("view cornell", |command| command.env("LD_LIBRARY_PATH", home.path()));
    let (status, log) = (desktop.wait_for_exit(), desktop.log());
    assert!(status.code() == Some(1) && log.lines().count() == 1 && log.contains("libxkbcommon-x11"), "{log}");
}
