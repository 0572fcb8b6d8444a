use alizarin::scene::LoadErrorKind::{self, Invalid, TooLarge, Unreadable, Unsupported};
use alizarin::scene::{Model, Scene};
use image::ImageFormat::{Jpeg, Png, WebP};
use serde_json::json;

use crate::animation::{puppet, turntable};
use crate::builder::{F32, Gltf, U8, image, ktx2, load};

#[track_caller]
fn assert_refused(mut gltf: Gltf, spoil: impl FnOnce(&mut Gltf), kind: LoadErrorKind, words: &str) {
    spoil(&mut gltf);
    let error = load(&gltf.glb()).map(drop).unwrap_err();
    assert!(error.kind == kind && error.cause.contains(words), "{error:?}");
}

#[test]
fn invalid_files_are_refused_with_the_cause() {
    let triangle = Gltf::triangle;
    assert_refused(triangle(), |g| g.json["asset"]["version"] = json!("1.0"), Unsupported, "glTF 1.0");
    assert_refused(triangle(), |g| g.json["extensionsRequired"] = json!(["X_warp"]), Unsupported, "X_warp");
    assert_refused(triangle(), |g| g.json["nodes"][0]["mesh"] = json!(4), Invalid, "there is no mesh 4");
    assert_refused(triangle(), |g| g.json["nodes"][0]["mesh"] = json!(-1), Invalid, "nodes[0].mesh");
    assert_refused(triangle(), |g| g.json["nodes"][0]["children"] = json!([0]), Invalid, "cycle");
    assert_refused(triangle(), |g| g.json["nodes"][0]["scale"] = json!([1e39, 1, 1]), Invalid, "node 0: transform");
    assert_refused(triangle(), |g| g.json["accessors"][0]["count"] = json!(6), Invalid, "needs 72 bytes");
    assert_refused(triangle(), |g| g.binary[4..8].fill(0xff), Invalid, r#""sail": the position of vertex 0"#);
    let past_the_end = |g: &mut Gltf| g.primitive()["indices"] = g.accessor(U8, "SCALAR", &[0u8, 1, 3]).into();
    assert_refused(triangle(), past_the_end, Invalid, "a vertex index is 3");
    assert_refused(puppet(), |g| g.json["skins"][0]["joints"] = json!([1]), Invalid, "uses joint 1");
    assert_refused(puppet(), |g| g.animate(1, "scale", &[f32::INFINITY; 6]), Invalid, "animation 3");
    assert_refused(turntable(), |g| g.json["cameras"][0]["orthographic"]["ymag"] = json!(0), Invalid, "height is 0");
}

#[test]
fn a_model_reads_only_ordinary_files_by_relative_path() {
    for (uri, kind, words) in [
        ("absent.bin", Unreadable, "absent.bin"),
        (".", Unreadable, "not an ordinary file"),
        ("https://example.invalid/a.bin", Unsupported, "relative"),
        ("file:///a.bin", Unsupported, "relative"),
        ("/a.bin", Unsupported, "relative"),
        ("%2F%2Fexample.invalid/a.bin", Unsupported, "relative"),
        ("\\\\example.invalid\\a.bin", Unsupported, "relative"),
    ] {
        assert_refused(Gltf::triangle(), |g| g.json["buffers"][0]["uri"] = json!(uri), kind, words);
    }
}

#[cfg(unix)]
#[test]
fn a_pipe_is_refused_without_waiting_on_it() {
    let folder = tempfile::tempdir().unwrap();
    let pipe = folder.path().join("pipe.glb");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    assert_eq!(Model::load(pipe, &mut Scene::default()).unwrap_err().cause, "it is not an ordinary file");
}

#[test]
fn small_files_that_promise_too_much_are_refused() {
    let zeros = |count: u32| json!({"componentType": F32, "type": "VEC3", "count": count});
    assert_refused(Gltf::triangle(), |g| g.json["accessors"][0] = zeros(4_000_000_000), TooLarge, "triangles");
    let targets = |g: &mut Gltf| {
        g.json["accessors"][0] = zeros(3_000_000);
        g.primitive()["targets"] = vec![json!({"POSITION": 0}); 1000].into();
    };
    assert_refused(Gltf::triangle(), targets, TooLarge, "bytes of geometry");
    let crowd = |g: &mut Gltf| {
        let attributes = json!({"TRANSLATION": g.push("accessors", zeros(2_000_000))});
        g.json["nodes"][0]["extensions"] = json!({"EXT_mesh_gpu_instancing": {"attributes": attributes}});
    };
    assert_refused(Gltf::triangle(), crowd, TooLarge, "2000000 instances");
    let lights = |g: &mut Gltf| {
        g.json["nodes"] = vec![json!({"extensions": {"KHR_lights_punctual": {"light": 0}}}); 65_537].into();
        g.json["scenes"] = json!([]);
    };
    assert_refused(turntable(), lights, TooLarge, "65537 lights");
    let wide_image = |g: &mut Gltf| {
        let mut png = std::io::Cursor::new(Vec::new());
        image::GrayImage::new(16_385, 1).write_to(&mut png, Png).unwrap();
        let texture = g.texture(png.get_ref());
        g.set_material(json!({"normalTexture": texture}));
    };
    assert_refused(Gltf::triangle(), wide_image, TooLarge, "image 0: 16385 pixels a side");
    assert!(load("{".repeat(10_000_001).as_bytes()).unwrap_err().cause.starts_with("10000001 JSON objects"));
}

#[test]
fn a_file_or_an_image_that_is_cut_short_is_refused() {
    let glb = Gltf::triangle().glb();
    assert!((0..glb.len()).all(|length| load(&glb[..length]).is_err()));
    let [png, jpeg, webp] = [Png, Jpeg, WebP].map(|format| image(format, [1; 4]));
    let (ktx2, mut endless) = (ktx2([1; 4]), ktx2([1; 4]));
    endless[88..96].fill(0xff);
    for bytes in [&png[..png.len() / 2], &jpeg[..jpeg.len() - 4], &webp[..webp.len() / 2], &ktx2[..170], &endless] {
        let cut = |g: &mut Gltf| {
            let texture = g.texture(bytes);
            g.set_material(json!({"normalTexture": texture}));
        };
        assert_refused(Gltf::triangle(), cut, Invalid, "image 0");
    }
}
