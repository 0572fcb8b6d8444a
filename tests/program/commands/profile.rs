use std::collections::BTreeSet;
use std::fs::File;

use puffin::{FrameView, Reader, Stream};
use serde_json::Value;

use crate::support::{alizarin, assert_fails, succeed};

/// Collects the scopes' paths, and returns the nanoseconds of the passes: those in `world`, and the marks beside it.
fn walk(view: &FrameView, stream: &Stream, offset: u64, prefix: &str, paths: &mut BTreeSet<String>) -> i64 {
    let times = Reader::with_offset(stream, offset).unwrap().map(Result::unwrap).map(|scope| {
        let path = format!("{prefix}/{}", view.scope_collection().fetch_by_id(&scope.id).unwrap().name());
        let within = walk(view, stream, scope.child_begin_position, &path, paths);
        let time = if path.ends_with("/world") { within } else { scope.record.duration_ns };
        paths.insert(path);
        time
    });
    times.sum()
}

#[test]
fn a_saved_run_has_every_mark_and_its_passes_add_up() {
    let home = tempfile::tempdir().unwrap();
    let run = |arguments: &str| succeed(&mut alizarin(home.path(), arguments));
    let benchmark = "replay benchmark crowd --size 160x90 --hud --validate --history 2";
    run(&format!("{benchmark} --ticks 60:65,110:115 --profile rtx.puffin"));
    run(&format!("{benchmark} --ticks 60:65 --mode classic --profile classic.puffin"));

    run(
        "golden capture --only monster-vision --modes classic,rtx --size 32x18 --history 2 --out heat --profile heat.puffin",
    );

    let outer = "main/frame main/swap main/hold bake world hud present";
    let rtx = "ground creatures players bonuses ground-vis ground-shade direct compose";
    for (file, outer, in_world) in [
        ("rtx.puffin", outer, rtx),
        ("classic.puffin", outer, "ground creatures"),
        ("heat.puffin", "heat-stamp hold", "ground"),
    ] {
        let view = FrameView::read(&mut File::open(home.path().join(file)).unwrap()).unwrap();
        let (mut paths, mut shares) = (BTreeSet::new(), Vec::new());
        for frame in view.all_uniq() {
            let tracks = &frame.unpacked().unwrap().thread_streams;
            let track = |name: &str| tracks.iter().find(|(thread, _)| thread.name == name).expect(name).1;
            let (cpu, gpu) = (track("main"), track("GPU"));
            walk(&view, &cpu.stream, 0, "main", &mut paths);
            shares
                .push(walk(&view, &gpu.stream, 0, "GPU", &mut paths) as f64 / (gpu.range_ns.1 - gpu.range_ns.0) as f64);
            assert!(gpu.range_ns.1 > cpu.range_ns.0, "{file}: a frame holds an earlier one's GPU track");
        }
        let marks = outer.split(' ').map(String::from).chain(in_world.split(' ').map(|mark| format!("world/{mark}")));
        for mark in marks {
            let is_on = |track| paths.contains(&format!("{track}/{mark}"));
            assert!(paths.contains(&mark) || (is_on("main") && is_on("GPU")), "{file} has no {mark} among {paths:?}");
        }
        assert!(!paths.contains("GPU/frame"));
        shares.sort_by(f64::total_cmp);
        let share = shares[shares.len() / 2];
        // The golden moment's frames are tiny, and lie between captures.
        let adds_up = (0.95..=1.0).contains(&share) || file == "heat.puffin";
        assert!(adds_up, "{file}: the passes are {share} of the median frame's GPU time");
    }

    let report: Value = serde_json::from_str(&run("profile report rtx.puffin --json")).unwrap();
    let passes = report["passes"].as_array().unwrap();
    let pass = |path: &str| passes.iter().find(|pass| pass["path"] == path).expect(path);
    assert!((6..=12).contains(&report["frames"].as_u64().unwrap()), "the warm-ups are left out");
    assert_eq!(pass("present/tone-map")["counts"], serde_json::json!({ "dispatches": 1, "threads": 160 * 90 }));
    assert!(pass("world/creatures")["counts"]["draws"].as_u64() > Some(0));
    assert!(pass("world/direct")["counts"]["tracing-threads"].as_u64() > Some(0));
    assert!(pass("world")["gpu_ms"]["median"].as_f64() > Some(0.0) && pass("frame")["gpu_ms"].is_null());
    assert!(run("profile report rtx.puffin").contains("\n  ground-vis "));

    assert!(run("profile compare rtx.puffin rtx.puffin").starts_with("No pass changed"));
    let changes = run("profile compare classic.puffin rtx.puffin");
    assert!(changes.lines().any(|line| line.starts_with("world/top-level ") && line.ends_with("new")), "{changes}");

    std::fs::write(home.path().join("old.puffin"), include_bytes!("files/0.1.0.puffin")).unwrap();
    assert!(run("profile report old.puffin").contains("\nworld "));
    let whole = std::fs::read(home.path().join("rtx.puffin")).unwrap();
    for (bytes, cause) in [(&whole[..whole.len() - 9], "bad.puffin: it is cut short"), (b"PNG", "not a puffin profile")]
    {
        std::fs::write(home.path().join("bad.puffin"), bytes).unwrap();
        assert_fails(&mut alizarin(home.path(), "profile report bad.puffin"), 1, cause);
    }
}

#[test]
fn a_viewer_that_joins_a_run_gets_whole_frames_and_their_names() {
    let home = tempfile::tempdir().unwrap();
    let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let endless = "render cornell --size 16x9 --set mode=classic --frames 1000000 --out a.png";
    let mut run = alizarin(home.path(), &format!("{endless} --puffin-server {port}")).spawn().unwrap();
    let viewer = puffin_http::Client::new(format!("127.0.0.1:{port}"));
    while viewer.frame_view().is_empty() {
        assert_eq!(run.try_wait().unwrap(), None);
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    // Locked first, since the client forgets its frames if it gets through again to the dying server.
    let (view, mut paths) = (viewer.frame_view(), BTreeSet::new());
    run.kill().and_then(|()| run.wait()).unwrap();
    for (thread, track) in &view.latest_frame().unwrap().unpacked().unwrap().thread_streams {
        walk(&view, &track.stream, 0, &thread.name, &mut paths);
    }
    assert!(paths.contains("main/swap") && paths.contains("GPU/world"), "{paths:?}");
}
