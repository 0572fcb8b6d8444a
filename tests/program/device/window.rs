//! A window carries on, whatever happens to it or its device.

use imitation::Imitating;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{AtomEnum, ChangeWindowAttributesAux, ConnectionExt, EventMask, PropMode};
use x11rb::wrapper::ConnectionExt as _;

use crate::support::desktop::Desktop;
use crate::support::{alizarin, succeed};

const VIEWER: &str = "view cornell --set mode=classic --set governor=false";

impl Desktop {
    fn resize(&mut self, [width, height]: [u64; 2]) {
        self.act(&format!("search --name Alizarin windowsize {width} {height}"));
        self.wait_for_extent([width, height]);
    }

    fn escape(mut self) {
        self.wait_for_frames(3);
        self.focus();
        self.act("key Escape");
        self.wait_for_success();
    }
}

#[test]
fn it_follows_a_storm_of_sizes_fullscreen_and_the_scale_factor() {
    // Not under validation, which asks for the surface's size again and may by then get another.
    let mut desktop = Desktop::start_with(&format!("{VIEWER} --size 96x64"), |command| {
        command.with_faults("").env_remove("WINIT_X11_SCALE_FACTOR")
    });
    desktop.focus();
    desktop.act("key h");
    let (calm, mut random) = (desktop.wait_for_frames(5), fastrand::Rng::with_seed(1));
    for _ in 0..10 {
        let sizes = [(); 20].map(|()| format!("windowsize {} {}", random.u32(1..300), random.u32(1..200)));
        desktop.act(&format!("search --name Alizarin {}", sizes.join(" ")));
    }
    [[1, 1], [1, 201], [333, 7], [96, 64]].into_iter().for_each(|size| desktop.resize(size));
    assert!(desktop.wait_for_frames(5).objects <= calm.objects);

    // The test plays the desktop's part.
    let (x, screen) = x11rb::connect(Some(&desktop.display)).unwrap();
    let root = x.setup().roots[screen].root;
    // Winit looks at the root's resources only when it hears of them on its own window.
    for window in [root, x.get_input_focus().unwrap().reply().unwrap().focus] {
        let (resources, text) = (AtomEnum::RESOURCE_MANAGER, b"Xft.dpi:\t384\n");
        x.change_property8(PropMode::REPLACE, window, resources, AtomEnum::STRING, text).unwrap().check().unwrap();
    }
    desktop.wait_for("a larger window", |desktop| (desktop.census().extent[0] > 200).then_some(()));

    let requests = ChangeWindowAttributesAux::new().event_mask(EventMask::SUBSTRUCTURE_NOTIFY);
    x.change_window_attributes(root, &requests).unwrap().check().unwrap();
    let fullscreen = x.intern_atom(false, b"_NET_WM_STATE_FULLSCREEN").unwrap().reply().unwrap().atom;
    for (wanted, size) in [(1, [640, 480]), (0, [96, 64])] {
        desktop.act("key F11");
        desktop.wait_for("a request for fullscreen", |_| {
            let mut events = std::iter::from_fn(|| x.poll_for_event().unwrap());
            events.find(|event| matches!(event, Event::ClientMessage(asked) if asked.data.as_data32()[..2] == [wanted, fullscreen]))
        });
        desktop.resize(size);
    }
    desktop.escape();
}

#[test]
fn it_outlives_each_failure_to_present_and_a_lost_device() {
    let faults = "timeout=3@world:2 out-of-date@world:6 suboptimal@world:8 minimised=3@world:9 stale-present@world:14 \
                  surface-lost@world:16 lost-present@world:18 lost@tone-map:22";
    let mut desktop = Desktop::with_faults(&format!("{VIEWER} --size 96x64"), faults);
    let log = desktop.wait_for_text("log", "the GPU was lost; the last pass that it began was `tone-map`");
    for fault in faults.split_whitespace().filter_map(|fault| fault.split(['=', '@']).next()) {
        assert!(log.contains(&format!("imitation: {fault}\n")), "{fault}: {log}");
    }
    desktop.focus();
    desktop.act("key F12");
    let screenshot = desktop.home.path().join("alizarin-001.png");
    let picture = desktop.wait_for("the screenshot", |_| alizarin::image::open(&screenshot).ok()).into_rgb8();
    assert!(picture.pixels().any(|pixel| pixel[1].saturating_sub(pixel[0]) > 30), "no green wall");
    desktop.escape();
}

#[test]
fn short_of_memory_it_draws_fewer_pixels_and_with_none_it_says_so() {
    let mut desktop = Desktop::with_faults(&format!("{VIEWER} --size 480x270"), "no-more-memory@world:2");
    desktop.wait_for_frames(3);
    desktop.resize([1400, 800]);
    desktop.wait_for_text("log", "so the world is drawn with fewer pixels");
    desktop.escape();

    let mut desktop = Desktop::with_faults(&format!("{VIEWER} --size 480x270"), "no-allocations@world:1");
    assert_eq!(desktop.wait_for_exit().code(), Some(1));
    let log = desktop.log();
    assert!(log.contains("error: out of GPU memory while making") && !log.contains("validation"), "{log}");
}

#[test]
fn a_wipe_that_runs_out_of_memory_closes_and_the_viewer_stays() {
    // Only the wipe's renderer traces rays.
    let mut desktop = Desktop::with_faults(&format!("{VIEWER} --size 96x64"), "failed-submission@top-level:1");
    desktop.focus();
    desktop.act("key v");
    desktop.wait_for_text("log", "the split screen is closed: out of GPU memory");
    desktop.escape();
}

#[test]
fn a_lost_device_pauses_a_run_with_all_of_it_saved() {
    let run = "play --game survival --seed 1 --mode classic --fallback-bvh --size 96x54 --record run.replay";
    let faults = "lost@surfaces:8 lost@debug-view:1 lost@debug-view:2 lost@debug-view:3";
    let mut desktop = Desktop::with_faults(run, faults);
    let saved = |desktop: &mut Desktop| {
        let scores: toml::Table = desktop.wait_for_text("scores.toml", "survival").parse().unwrap();
        let [score] = &scores["scores"].as_array().unwrap()[..] else { panic!("one run has one score: {scores}") };
        let verified = succeed(&mut alizarin(desktop.home.path(), "replay verify run.replay"));
        assert!(verified.contains(&format!(" {} ticks", score["ticks"])), "{score}: {verified}");
        score["ticks"].as_integer().unwrap()
    };
    let at_the_loss = saved(&mut desktop);
    desktop.focus();
    desktop.act("key Escape");
    desktop.wait_for_frames(10);

    // In a debug view it is lost on every frame.
    desktop.act("key shift+F6");
    assert_eq!(desktop.wait_for_exit().code(), Some(1));
    let log = desktop.log();
    assert!(
        log.contains("the GPU keeps failing") && log.contains("`surfaces`") && !log.contains("validation"),
        "{log}"
    );
    assert!(saved(&mut desktop) > at_the_loss);
}
