use std::collections::BTreeSet;
use std::fs::File;

use puffin::{FrameView, Reader, Stream};
use serde_json::Value;

use crate::assert_fails;
use crate::support::{alizarin, succeed};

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

    let outer = "frame bake world hud present swap hold";
    let in_world = "ground creatures players bonuses ground-vis ground-shade direct compose";
    for (file, in_world) in [("rtx.puffin", in_world), ("classic.puffin", "ground creatures")] {
        let view = FrameView::read(&mut File::open(home.path().join(file)).unwrap()).unwrap();
        let (mut paths, mut shares) = (BTreeSet::new(), Vec::new());
        for frame in view.all_uniq() {
            for (thread, track) in &frame.unpacked().unwrap().thread_streams {
                let passes = walk(&view, &track.stream, 0, &thread.name, &mut paths);
                if thread.name == "GPU" {
                    shares.push(passes as f64 / (track.range_ns.1 - track.range_ns.0) as f64);
                }
            }
        }
        let on_cpu = outer.split(' ').map(|mark| format!("main/{mark}"));
        let on_both = in_world.split(' ').flat_map(|mark| ["main", "GPU"].map(|track| format!("{track}/world/{mark}")));
        for path in on_cpu.chain(on_both) {
            assert!(paths.contains(&path), "{file} has no {path} among {paths:?}");
        }
        assert!(!paths.contains("GPU/frame"));
        shares.sort_by(f64::total_cmp);
        let share = shares[shares.len() / 2];
        assert!((0.95..=1.0).contains(&share), "{file}: the passes are {share} of the median frame's GPU time");
    }

    let report: Value = serde_json::from_str(&run("profile report rtx.puffin --json")).unwrap();
    let passes = report["passes"].as_array().unwrap();
    let pass = |path: &str| passes.iter().find(|pass| pass["path"] == path).expect(path);
    assert!((6..=12).contains(&report["frames"].as_u64().unwrap()), "the warm-ups are left out");
    assert_eq!(pass("present/tone-map")["counts"], serde_json::json!({ "dispatches": 1, "threads": 160 * 90 }));
    assert!(pass("world/creatures")["counts"]["draws"].as_u64() > Some(0));
    assert!(pass("world/direct")["counts"]["ray-launches"].as_u64() > Some(0));
    assert!(pass("world")["gpu_ms"]["median"].as_f64() > Some(0.0) && pass("frame")["gpu_ms"].is_null());
    assert!(run("profile report rtx.puffin").contains("\n  ground-vis "));

    assert!(run("profile compare rtx.puffin rtx.puffin").starts_with("No pass changed"));
    let changes = run("profile compare classic.puffin rtx.puffin");
    assert!(changes.lines().any(|line| line.starts_with("world/top-level ") && line.ends_with("new")), "{changes}");

    let whole = std::fs::read(home.path().join("rtx.puffin")).unwrap();
    for (bytes, cause) in [(&whole[..whole.len() - 9], "cannot read bad.puffin"), (b"PNG", "not a puffin profile")] {
        std::fs::write(home.path().join("bad.puffin"), bytes).unwrap();
        assert_fails(&mut alizarin(home.path(), "profile report bad.puffin"), 1, cause);
    }
}
