use std::f32::consts::{FRAC_1_SQRT_2, PI};
use std::fs;
use std::path::Path;

use alizarin::image::{self, Rgb32FImage};
use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

use crate::support::{alizarin, assert_fails, read_json, succeed, usual_tracer};

/// A folder with `lamp.gltf`: a matte floor of albedo 0.5, seen from above, under a light of 10 cd that rises from
/// 1 m at 60 m/s.
fn with_lamp() -> TempDir {
    let home = tempdir().unwrap();
    let numbers = [-9f32, 0.0, 9.0, 9.0, 0.0, 9.0, 0.0, 0.0, -9.0, 0.0, 1.0, 0.0, 1.0, 0.0, 0.0, 61.0, 0.0];
    fs::write(home.path().join("lamp.bin"), bytemuck::cast_slice(&numbers)).unwrap();
    let accessor = |offset: u32, count: u32, shape| json!({"bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": count, "type": shape});
    let document = json!({
        "asset": {"version": "2.0"},
        "extensionsUsed": ["KHR_lights_punctual", "X_sparkle"],
        "extensions": {"KHR_lights_punctual": {"lights": [{"type": "point", "intensity": 10}]}},
        "nodes": [
            {"mesh": 0},
            {"translation": [0, 5, 0], "extensions": {"KHR_lights_punctual": {"light": 0}}},
            {"camera": 0, "translation": [0, 3, 0], "rotation": [-FRAC_1_SQRT_2, 0, 0, FRAC_1_SQRT_2]},
            {"camera": 0, "name": "away", "translation": [0, 3, 0]},
        ],
        "cameras": [{"type": "orthographic", "orthographic": {"ymag": 0.01, "znear": 0.1}}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "materials": [{
            "pbrMetallicRoughness": {"baseColorFactor": [0.5, 0.5, 0.5, 1], "metallicFactor": 0},
            "extensions": {"KHR_materials_specular": {"specularFactor": 0}},
        }],
        "animations": [{
            "channels": [{"sampler": 0, "target": {"node": 1, "path": "translation"}}],
            "samplers": [{"input": 1, "output": 2}],
        }],
        "accessors": [accessor(0, 3, "VEC3"), accessor(36, 2, "SCALAR"), accessor(44, 2, "VEC3")],
        "bufferViews": [{"buffer": 0, "byteLength": 68}],
        "buffers": [{"uri": "lamp.bin", "byteLength": 68}],
    });
    fs::write(home.path().join("lamp.gltf"), document.to_string()).unwrap();
    home
}

fn render_exr(home: &Path, arguments: &str) -> Rgb32FImage {
    succeed(&mut alizarin(home, &format!("render {arguments} --size 16x12 --out out.exr --validate")));
    image::open(home.join("out.exr")).unwrap().into_rgb32f()
}

#[test]
fn an_exr_holds_the_nits_of_the_chosen_moment() {
    let home = with_lamp();
    for (arguments, height) in [
        ("--reference --frames 3", 1.0f32),
        ("--reference --frames 3 --time 0.05", 4.0),
        ("--reference --frames 3 --animation none", 5.0),
        ("--frames 3 --set denoise=off --set taa=off", 3.0),
    ] {
        let nits = render_exr(home.path(), &format!("lamp.gltf {arguments}"))[(8, 6)][1];
        assert!((nits / (0.5 * 10.0 / (PI * height * height)) - 1.0).abs() < 0.01, "{arguments}: {nits}");
    }
}

#[test]
fn a_lit_model_has_no_sky_unless_it_is_given_surroundings() {
    let home = with_lamp();
    let background =
        |arguments| render_exr(home.path(), &format!("lamp.gltf --frames 1 --camera away {arguments}"))[(8, 6)][2];
    Rgb32FImage::from_pixel(8, 4, [7.0; 3].into()).save(home.path().join("hall.exr")).unwrap();
    assert_eq!(background(""), 0.0);
    assert!(background("--environment sky") > 0.01);
    assert!((background("--environment hall.exr") - 7.0).abs() < 0.05);
}

#[test]
fn a_run_repeats_exactly() {
    let home = tempdir().unwrap();
    let run = || render_exr(home.path(), "cornell --reference --frames 4");
    assert!(run() == run());
}

#[test]
fn stats_and_the_profile_describe_the_run_on_each_tracer() {
    let home = with_lamp();
    for (flag, tracer) in [("", usual_tracer()), ("--fallback-bvh", "bvh"), ("--set mode=classic", "none")] {
        let outputs = "--out a.png --stats a.json --profile a.puffin";
        succeed(&mut alizarin(
            home.path(),
            &format!("render lamp.gltf --size 33x17 --frames 10 {outputs} --validate {flag}"),
        ));
        assert_eq!(image::image_dimensions(home.path().join("a.png")).unwrap(), (33, 17));

        let stats = read_json(&home.path().join("a.json"));
        let facts = ["tracer", "size", "frames", "triangles", "lights"].map(|key| &stats[key]);
        assert_eq!(json!(facts), json!([tracer, [33, 17], 10, 1, 1]));
        assert!(stats["warnings"][0].as_str().unwrap().contains("X_sparkle"));
        for figure in ["/first_frame_s", "/frame_ms/median", "/frame_ms/p95", "/passes/world/gpu_ms", "/gpu_memory_mib"]
        {
            assert!(stats.pointer(figure).and_then(Value::as_f64).unwrap() > 0.0, "{figure}");
        }

        let profile = puffin::FrameView::read(&mut fs::File::open(home.path().join("a.puffin")).unwrap()).unwrap();
        assert_eq!(profile.all_uniq().count(), 10);
        assert!(profile.scope_collection().fetch_by_name("world").is_some());
    }
}

#[test]
fn a_wrong_command_line_has_status_2() {
    let home = tempdir().unwrap();
    for (arguments, words) in [
        ("--out a.jpg", ".png or .exr"),
        ("--out a.png --size 0x4", "1280x720"),
        ("--out a.png --frames 0", "--frames"),
        ("--out a.png --time NaN", "0 or more"),
        ("--out a.png --light-radius -1", "0 or more"),
        ("--out a.png --set shadow=off", "did you mean `shadows`"),
        ("--out a.png --preset fast", "performance"),
    ] {
        assert_fails(&mut alizarin(home.path(), &format!("render cornell {arguments}")), 2, words);
    }
}

#[test]
fn a_failure_has_status_1_names_its_cause_and_keeps_the_old_output() {
    let home = with_lamp();
    fs::write(home.path().join("a.png"), "precious").unwrap();
    let lamp = fs::read_to_string(home.path().join("lamp.gltf")).unwrap();
    fs::write(home.path().join("vast.gltf"), lamp.replace(r#"{"mesh":0}"#, r#"{"mesh":0,"scale":[9e14,1,1]}"#))
        .unwrap();
    fs::write(home.path().join("cut.gltf"), r#"{"asset": {"vers"#).unwrap();
    for (arguments, words) in [
        ("cut.gltf", "cannot load cut.gltf: its JSON"),
        ("vast.gltf", "cannot show vast.gltf: it reaches 8.1e15 m"),
        ("absent.glb", "cannot load absent.glb"),
        ("musem", "museum"),
        ("lamp.gltf --camera top", r#"1 "away""#),
        ("lamp.gltf --variant 0", "it has none"),
        ("lamp.gltf --environment lamp.bin", "cannot load lamp.bin"),
        ("lamp.gltf --size 90000x90000", "too large"),
        ("lamp.gltf --gpu abacus", "abacus"),
        // With the outputs checked only afterwards, these would be about the other fault.
        ("absent.glb --stats nowhere/a.json", "cannot write nowhere/a.json"),
        ("lamp.gltf --gpu abacus --profile .", "it is a folder"),
    ] {
        assert_fails(&mut alizarin(home.path(), &format!("render {arguments} --out a.png")), 1, words);
    }
    assert_eq!(fs::read_to_string(home.path().join("a.png")).unwrap(), "precious");
    assert_eq!(fs::read_dir(home.path()).unwrap().count(), 5);
}
