use std::fs;
use std::process::Command;

use serde_json::json;
use tempfile::tempdir;

use crate::support::{alizarin, assert_fails, mean_difference, read_json, succeed, usual_tracer};

#[test]
fn a_recording_verifies_until_an_input_is_changed() {
    let home = tempdir().unwrap();
    let home = home.path();
    let recorded = succeed(&mut alizarin(home, "replay record --bot --seed 5 --ticks 600 --out run.replay"));
    let verified = succeed(&mut alizarin(home, "replay verify run.replay"));
    assert_eq!(verified, recorded.replace("recorded", "verified"));

    // Counted back from the end: an empty chunk of ticks and the closing one, then records of 12 bytes.
    let mut bytes = fs::read(home.join("run.replay")).unwrap();
    let walk_of_tick_590 = bytes.len() - 16 - 11 * 12;
    bytes[walk_of_tick_590] ^= 0x40;
    fs::write(home.join("run.replay"), bytes).unwrap();
    assert_fails(
        &mut alizarin(home, "replay verify run.replay"),
        1,
        "run.replay diverges from its recording at tick 590",
    );
}

#[test]
fn mistakes_are_refused_with_the_file_and_the_cause() {
    let home = tempdir().unwrap();
    let home = home.path();
    fs::write(home.join("notes.txt"), "not a replay").unwrap();
    for (arguments, status, expected) in [
        ("replay verify notes.txt", 1, "notes.txt: it is not an Alizarin replay"),
        ("replay verify missing.replay", 1, "missing.replay"),
        ("replay record --bot --rules notes.txt --out run.replay", 1, "the rules in notes.txt"),
        ("replay record --bot --out nowhere/run.replay", 1, "cannot write nowhere/run.replay"),
        ("replay capture crowd --ticks 5,4000000000 --out shots", 1, "crowd has no tick 4000000000"),
        ("replay capture crowd --ticks 9:5 --out shots", 2, "a rising range"),
        ("play --players 5", 2, "1..=4"),
    ] {
        assert_fails(&mut alizarin(home, arguments), status, expected);
    }
    assert_eq!(fs::read_dir(home).unwrap().count(), 1);
}

#[test]
fn captures_agree_on_the_run_across_modes_and_tracers() {
    let home = tempdir().unwrap();
    let home = home.path();
    let capture = "replay capture crowd --ticks 60:64:4,61 --history 3 --size 160x90 --hud --validate";
    succeed(&mut alizarin(home, &format!("{capture} --out pipeline")));
    succeed(&mut alizarin(home, &format!("{capture} --out bvh --fallback-bvh --modes rtx")));
    let folders = ["pipeline/classic", "pipeline/rtx", "bvh/rtx"].map(|folder| home.join(folder));
    let manifests = folders.each_ref().map(|folder| read_json(&folder.join("manifest.json")));
    for (manifest, tracer) in manifests.iter().zip(["none", usual_tracer(), "bvh"]) {
        assert_eq!(manifest["tracer"], tracer);
        assert_eq!([&manifest["ticks"], &manifest["size"]], [&json!([60, 61, 64]), &json!([160, 90])]);
        assert_eq!(manifest["frames"], manifests[0]["frames"]);
    }
    let [classic, pipeline, bvh] = folders.map(|folder| folder.join("tick-000064.png"));
    let (between_tracers, between_modes) = (mean_difference(&pipeline, &bvh), mean_difference(&pipeline, &classic));
    assert!(between_tracers < 2.0 && between_modes > 4.0, "{between_tracers} and {between_modes}");
}

#[test]
fn a_replay_becomes_a_video_pictures_and_statistics() {
    let home = tempdir().unwrap();
    let home = home.path();
    let small = "demo --ticks 300:310:2 --history 1 --size 95x55 --mode classic";
    succeed(alizarin(home, &format!("replay render {small} --out")).arg("a video; $HOME.mp4"));
    let probe = "-v error -show_entries stream=width,r_frame_rate,nb_frames -of csv=p=0".split(' ');
    assert_eq!(succeed(Command::new("ffprobe").args(probe).arg(home.join("a video; $HOME.mp4"))).trim(), "96,30/1,6");

    succeed(&mut alizarin(home, &format!("replay render {small} --out take.2/")));
    assert_eq!(fs::read_dir(home.join("take.2")).unwrap().count(), 6);

    succeed(&mut alizarin(home, &format!("replay benchmark {small} --stats stats.json")));
    let stats = read_json(&home.join("stats.json"));
    assert!(stats["tracer"] == "none" && stats["triangles"].as_u64() > Some(20_000), "{stats}");
}

#[test]
fn a_warm_fight_allocates_and_compiles_nothing_even_as_the_mode_switches() {
    let home = tempdir().unwrap();
    for tracer in ["", "--fallback-bvh"] {
        let fight = "replay benchmark crowd --ticks 80:91 --size 64x36 --switch-every 4 --hud --stats run.json";
        succeed(&mut alizarin(home.path(), &format!("{fight} {tracer}")));
        let stats = read_json(&home.path().join("run.json"));
        assert_eq!([&stats["late_allocations"], &stats["late_pipelines"]], [0, 0], "{tracer}");
    }
}
