//! The golden moments, small, against their stored pictures. `docs/effects.md` says how to store new ones.

use std::path::Path;
use std::process::{Command, Output};

const SMALL: &str = "--modes rtx --size 96x54 --history 4";
/// In levels of 255. Drivers differ by their noise, which four frames do not settle.
const TOLERANCE: &str = "--tolerance 4";

fn golden(folder: &Path, arguments: &str, paths: &[&Path]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_alizarin"));
    command.arg("golden").args(arguments.split_whitespace()).args(paths).current_dir(folder).output().unwrap()
}

#[track_caller]
fn assert_succeeded(output: Output) {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&[output.stdout, output.stderr].concat()));
}

#[test]
fn the_moments_look_as_they_did_and_a_lost_effect_is_noticed() {
    // The sheets stay there, to be looked at after a failure.
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/effects/golden");
    let compare = |name: &str| golden(folder, &format!("compare {TOLERANCE}"), &[&stored, Path::new(name)]);
    assert_succeeded(golden(folder, &format!("capture {SMALL} --validate --out golden"), &[]));
    assert_succeeded(compare("golden"));
    let sheet = alizarin::image::open(folder.join("golden/comparison/nuke-rtx.png")).unwrap();
    assert_eq!((sheet.width(), sheet.height()), (3 * 96, 54));

    assert_succeeded(golden(folder, &format!("capture {SMALL} --only ions-in-smoke --set smoke=off --out clear"), &[]));
    let refusal = compare("clear");
    assert_eq!(refusal.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&refusal.stderr).contains("the tolerance is 4"));
}

#[test]
fn the_two_tracers_agree() {
    let folder = tempfile::tempdir().unwrap();
    let arguments = format!("parity {SMALL} {TOLERANCE} --only nuke --validate --out parity");
    let output = golden(folder.path(), &arguments, &[]);
    if !imitation::expects_ray_tracing() {
        return assert!(String::from_utf8_lossy(&output.stderr).contains("has only the compute tracer"));
    }
    assert_succeeded(output);
    let summary = std::fs::read_to_string(folder.path().join("parity/summary.json")).unwrap();
    let summary: serde_json::Value = serde_json::from_str(&summary).unwrap();
    assert_eq!([&summary["before"]["tracer"], &summary["after"]["tracer"]], ["pipeline", "bvh"]);
}
