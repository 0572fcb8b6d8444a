use std::process::Command;

use serde_json::Value;
use tempfile::tempdir;

use crate::support::{alizarin, assert_fails, succeed};

fn without_a_driver(mut command: Command) -> Command {
    command.env("VK_DRIVER_FILES", "absent.json").env_remove("VK_ICD_FILENAMES");
    command
}

#[test]
fn info_lists_the_devices_or_says_what_to_install() {
    let home = tempdir().unwrap();
    let report: Value = serde_json::from_str(&succeed(&mut alizarin(home.path(), "info --json"))).unwrap();
    let name = report["devices"][0]["name"].as_str().unwrap();
    let text = succeed(&mut alizarin(home.path(), "info"));
    assert!([name, "museum", "world_scale"].iter().all(|part| text.contains(part)), "{text}");
    assert_fails(&mut without_a_driver(alizarin(home.path(), "info")), 1, "install");
}

#[test]
fn the_selftest_passes_on_both_tracers() {
    let home = tempdir().unwrap();
    let verdict = succeed(&mut alizarin(home.path(), "selftest --size 64x36 --validate"));
    let verdict: Value = serde_json::from_str(&verdict).unwrap();
    assert_eq!(verdict["passed"], true);
    assert_eq!(verdict["checks"][8]["name"] == "tracers_agree", imitation::expects_ray_tracing());
}

#[test]
fn a_failed_selftest_still_prints_its_verdict() {
    let home = tempdir().unwrap();
    let dark = alizarin(home.path(), "selftest --size 16x9 --fallback-bvh --set exposure=-20");
    for (mut command, evidence) in
        [(dark, "/checks/0/value"), (without_a_driver(alizarin(home.path(), "selftest")), "/error")]
    {
        let output = command.output().unwrap();
        let verdict: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!((output.status.code(), &verdict["passed"]), (Some(1), &false.into()));
        assert!(!verdict.pointer(evidence).unwrap().is_null());
    }
}

#[test]
fn completions_know_the_flags_and_their_values() {
    let script = succeed(&mut alizarin(tempdir().unwrap().path(), "completions bash"));
    assert!(script.contains("--fallback-bvh") && script.contains("quality balanced performance motion"));
}
