//! However a file is damaged, loading it gives an error or a sound scene.

use fastrand::Rng;
use image::ImageFormat::{Jpeg, Png, WebP};
use serde_json::json;

use crate::builder::{Gltf, SADDLES, image, ktx2, load};
use crate::{animation, fuzz, materials};

fn originals() -> Vec<Gltf> {
    let textured = [ktx2([9; 4]), image(WebP, [9; 4]), image(Png, [9; 4]), image(Jpeg, [9; 4])].map(|bytes| {
        let mut gltf = Gltf::triangle();
        let texture = gltf.texture(&bytes);
        gltf.set_material(json!({"normalTexture": texture}));
        let uvs = gltf.floats("VEC2", &[[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]]);
        gltf.set_attribute("TEXCOORD_0", uvs);
        gltf.set_attribute("NORMAL", 0);
        gltf
    });
    let made = [animation::puppet(), animation::light_show(), materials::with_every_extension()];
    made.into_iter().chain(textured).chain(SADDLES.map(Gltf::from_glb)).collect()
}

/// Whether the file loaded.
fn survives(glb: &[u8]) -> bool {
    let Ok((mut scene, model)) = load(glb) else { return false };
    for (_, mesh) in scene.meshes.iter() {
        let count = mesh.positions.len();
        assert!(mesh.triangles.as_flattened().iter().all(|&index| (index as usize) < count));
        assert!(mesh.positions.iter().all(|position| position.is_finite()));
        assert!(mesh.normals.iter().all(|normal| normal.is_normalized()));
        assert!(mesh.tangents.iter().chain(&mesh.joint_weights).chain(&mesh.colors).all(|value| value.is_finite()));
        let lengths =
            [mesh.normals.len(), mesh.tangents.len(), mesh.uvs[0].len(), mesh.colors.len(), mesh.joints.len()];
        assert!(lengths.iter().all(|length| [0, count].contains(length)));
    }
    assert!(scene.instances.iter().all(|(_, instance)| instance.transform.is_finite()));
    assert!(scene.lights.iter().all(|(_, light)| light.intensity.is_finite()));
    for seconds in [0.7, -3.0, 1e30, f32::NAN] {
        model.pose(&mut scene, seconds);
        assert_eq!(model.camera(0, seconds).is_some(), model.cameras().len() > 0);
    }
    true
}

fn try_damage(damage: impl Fn(&Gltf, &mut Rng) -> Vec<u8>) {
    originals().iter().for_each(|original| fuzz::run(400, |rng| survives(&damage(original, rng))));
}

#[test]
fn fuzzed_documents() {
    let words = ["SCALAR", "VEC2", "VEC4", "MAT4", "weights", "INDICES", "COLOR"];
    try_damage(|gltf, rng| {
        Gltf { json: fuzz::damaged_value(&gltf.json, &words, rng), binary: gltf.binary.clone() }.glb()
    });
}

#[test]
fn fuzzed_bytes() {
    try_damage(|gltf, rng| match rng.u8(..4) {
        0 => fuzz::damaged_bytes(&gltf.glb(), rng),
        _ => Gltf { json: gltf.json.clone(), binary: fuzz::damaged_bytes(&gltf.binary, rng) }.glb(),
    });
}

#[test]
fn fuzzed_panoramas() {
    let folder = tempfile::tempdir().unwrap();
    for path in ["hall.hdr", "hall.exr"].map(|name| folder.path().join(name)) {
        image::Rgb32FImage::from_fn(8, 4, |x, y| [x as f32, y as f32, 1.0].into()).save(&path).unwrap();
        let original = std::fs::read(&path).unwrap();
        fuzz::run(200, |rng| {
            std::fs::write(&path, fuzz::damaged_bytes(&original, rng)).unwrap();
            let Ok(map) = alizarin::scene::EnvironmentMap::load(&path) else { return false };
            assert!(map.pixels.iter().all(|pixel| pixel.is_finite() && pixel.min_element() >= 0.0));
            map.pixels.len() == map.size.element_product() as usize
        });
    }
}
