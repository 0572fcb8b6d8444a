//! However a file is damaged, loading it gives an error or a sound scene.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::builder::{Gltf, SADDLES, image, ktx2, load};
use crate::{animation, materials};

const ROUNDS: u64 = 600;

fn originals() -> Vec<Gltf> {
    let textured = [ktx2([9; 4]), image(image::ImageFormat::WebP, [9; 4])].map(|bytes| {
        let mut gltf = Gltf::triangle();
        let texture = gltf.texture(&bytes);
        gltf.set_material(json!({"normalTexture": texture}));
        let uvs = gltf.floats("VEC2", &[[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]]);
        gltf.set_attribute("TEXCOORD_0", uvs);
        gltf.set_attribute("NORMAL", 0);
        gltf
    });
    let made = [animation::puppet(), animation::turntable(), materials::with_every_extension()];
    made.into_iter().chain(textured).chain(SADDLES.map(Gltf::from_glb)).collect()
}

fn mutate(value: &mut Value, rng: &mut Rng) {
    match value {
        Value::Array(items) if !items.is_empty() => match (rng.u8(..12), rng.usize(..items.len())) {
            (0, index) => drop(items.remove(index)),
            (1, index) => items.push(items[index].clone()),
            (_, index) => mutate(&mut items[index], rng),
        },
        Value::Object(members) if !members.is_empty() => {
            let key = rng.choice(Vec::from_iter(members.keys().cloned())).unwrap();
            if rng.u8(..12) == 0 { drop(members.remove(&key)) } else { mutate(&mut members[&key], rng) }
        }
        Value::String(_) => {
            *value = json!(rng.choice(["SCALAR", "VEC2", "VEC4", "MAT4", "weights", "INDICES", "COLOR"]))
        }
        _ if rng.bool() => *value = json!(rng.u8(..8)),
        _ => *value = json!(rng.choice([-1.0, 0.5, 256.0, 5120.0, 5123.0, 5126.0, 65536.0, 4294967295.0, 3e38, 1e39])),
    }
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

fn try_damage(damage: impl Fn(Gltf, &mut Rng) -> Vec<u8>) {
    for original in originals() {
        let loaded = (0..ROUNDS).filter(|&seed| survives(&damage(original.clone(), &mut Rng::with_seed(seed)))).count();
        assert!((1..ROUNDS as usize).contains(&loaded), "{loaded} loaded, so the damage tests nothing");
    }
}

#[test]
fn damaged_documents() {
    try_damage(|mut gltf, rng| {
        (0..rng.u8(1..4)).for_each(|_| mutate(&mut gltf.json, rng));
        gltf.glb()
    });
}

#[test]
fn damaged_bytes() {
    try_damage(|gltf, rng| {
        let mut glb = gltf.glb();
        let span = if rng.u8(..4) == 0 { glb.len() } else { gltf.binary.len() };
        for _ in 0..rng.u8(1..4) {
            let at = glb.len() - 1 - rng.usize(..span);
            glb[at] = [0, 0x7f, 0xff, rng.u8(..)][rng.usize(..4)];
        }
        glb
    });
}
