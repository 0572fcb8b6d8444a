use alizarin::glam::{Affine3A, Mat4, Quat, Vec2, Vec3};
use alizarin::scene::{LightShape, Projection};
use serde_json::json;

use crate::builder::{Gltf, U8, image, only};

/// The triangle, with its top corner morphed along Z and bound to a joint that slides along X.
pub fn puppet() -> Gltf {
    let mut gltf = Gltf::triangle();
    let joints = gltf.accessor(U8, "VEC4", &[[0u8; 4], [0; 4], [1, 0, 0, 0]]);
    let weights = gltf.floats("VEC4", &[[0.5, 0.0, 0.0, 0.0]; 3]);
    gltf.set_attribute("JOINTS_0", joints);
    gltf.set_attribute("WEIGHTS_0", weights);
    gltf.primitive()["targets"] = json!([{"POSITION": gltf.floats("VEC3", &[[0.0; 3], [0.0; 3], [0.0, 0.0, 1.0]])}]);
    let matrices = gltf.floats("MAT4", &[Mat4::IDENTITY, Mat4::from_translation(-Vec3::Y)].map(|m| m.to_cols_array()));
    gltf.push("skins", json!({"joints": [1, 2], "inverseBindMatrices": matrices}));
    gltf.json["nodes"] =
        json!([{"mesh": 0, "skin": 0, "translation": [50, 0, 0]}, {"children": [2]}, {"translation": [0, 1, 0]}]);
    gltf.animate(2, "translation", &[0.0, 1.0, 0.0, 8.0, 1.0, 0.0]);
    gltf.animate(0, "weights", &[0.0, 6.0]);
    gltf.animate(2, "translation", &[0.0, 1.0, 0.0, 0.0, 5.0, 0.0]);
    gltf
}

/// A turntable that carries the triangle, a spot light and a camera, each 3 m along its Z.
pub fn turntable() -> Gltf {
    let mut gltf = Gltf::triangle();
    gltf.push("cameras", json!({"name": "top", "type": "orthographic", "orthographic": {"ymag": 2, "znear": 0}}));
    gltf.json["extensions"] =
        json!({"KHR_lights_punctual": {"lights": [{"type": "spot", "intensity": 7, "spot": {}}]}});
    gltf.json["nodes"] = json!([
        {"children": [1]},
        {"translation": [0, 0, 3], "scale": [1, 2, 3], "mesh": 0, "camera": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}},
    ]);
    gltf.animate(0, "rotation", [Quat::IDENTITY.to_array(), Quat::from_rotation_y(2.0).to_array()].as_flattened());
    gltf
}

/// The turntable, with a textured material, and pointers into that, its light, its camera and a node.
pub fn light_show() -> Gltf {
    let mut gltf = turntable();
    let texture = gltf.texture(&image(image::ImageFormat::Png, [9; 4]));
    gltf.set_material(json!({"emissiveTexture": texture, "extensions": {"KHR_materials_unlit": {}}}));
    for (pointer, values) in [
        ("/materials/0/pbrMetallicRoughness/roughnessFactor", &[0.25, 4.25][..]),
        ("/materials/0/emissiveFactor", &[0.0, 0.0, 0.0, 1.0, 0.5, 0.0]),
        ("/materials/0/emissiveTexture/extensions/KHR_texture_transform/offset", &[0.0, 0.0, 4.0, 8.0]),
        ("/extensions/KHR_lights_punctual/lights/0/intensity", &[0.0, 40.0]),
        ("/extensions/KHR_lights_punctual/lights/0/spot/outerConeAngle", &[0.25, 1.25]),
        ("/cameras/0/orthographic/ymag", &[1.0, 5.0]),
        ("/nodes/1/translation", &[0.0, 0.0, 0.0, 0.0, 8.0, 0.0]),
        ("/materials/0/emissiveFactor", &[0.0, 1.0]),
        ("/nodes/1/extras/mood", &[0.0, 1.0]),
    ] {
        gltf.animate(0, "pointer", values);
        let animation = gltf.json["animations"].as_array_mut().unwrap().last_mut().unwrap();
        animation["channels"][0]["target"] =
            json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": pointer}}});
    }
    gltf.json["extensionsRequired"] = json!(["KHR_animation_pointer"]);
    gltf
}

#[test]
fn pointers_animate_materials_lights_cameras_and_nodes() {
    let (mut scene, mut model) = light_show().load();
    assert_eq!(model.warnings().len(), 2, "a colour of one number, and an unknown member");
    assert_eq!(model.warnings()[1], r#"animation 9: "/nodes/1/extras/mood" is not animated"#);
    assert_eq!((only(&scene.materials).roughness, only(&scene.lights).intensity), (0.25, 0.0));

    model.pose(&mut scene, 0.5);
    let (material, light) = (only(&scene.materials), only(&scene.lights));
    assert_eq!((material.roughness, material.emissive, material.unlit), (1.0, Vec3::new(0.25, 0.125, 0.0), true));
    assert_eq!(material.emissive_texture.unwrap().transform.translation, Vec2::new(1.0, 2.0));
    let LightShape::Spot { position, outer_angle, .. } = light.shape else { panic!("not a spot") };
    assert!(position.abs_diff_eq(Vec3::Y * 2.0, 1e-5) && (light.intensity, outer_angle) == (10.0, 0.5));
    assert_eq!(model.camera(0, 0.5).unwrap().projection, Projection::Orthographic { height: 4.0 });
    assert_eq!(model.camera(0, 2.0).unwrap().projection, Projection::Orthographic { height: 10.0 });

    model.play(None);
    model.pose(&mut scene, 0.5);
    assert_eq!((only(&scene.materials).emissive, only(&scene.lights).intensity), (Vec3::ZERO, 7.0));
}

#[test]
fn skins_and_morphs_follow_the_chosen_animations_and_loop() {
    let (mut scene, mut model) = puppet().load();
    assert_eq!((model.playing(), model.duration()), (&[0, 1][..], 2.0));
    for (playing, seconds, top_corner) in [
        (&[0, 1][..], 1.0, Vec3::new(4.0, 1.0, 3.0)),
        (&[0, 1], 2.0, Vec3::new(8.0, 1.0, 6.0)),
        (&[0, 1], 2.5, Vec3::new(2.0, 1.0, 1.5)),
        (&[2], 1.0, Vec3::new(1.0, 3.0, 0.0)),
        (&[], 1.0, Vec3::new(1.0, 1.0, 0.0)),
    ] {
        model.play(playing.iter().copied());
        model.pose(&mut scene, seconds);
        assert_eq!(scene.bounds().max, top_corner, "{playing:?} at {seconds} s");
    }
}

#[test]
fn instances_lights_and_cameras_ride_on_their_nodes() {
    let (mut scene, mut model) = turntable().load();
    model.place(&mut scene, Affine3A::from_translation(Vec3::Y), 0.0);
    model.pose(&mut scene, 0.5);
    let turn = Quat::from_rotation_y(0.5);
    let place = Vec3::Y + turn * Vec3::Z * 3.0;

    assert!(only(&scene.instances).transform.transform_point3(Vec3::Y).abs_diff_eq(place + 2.0 * Vec3::Y, 1e-5));
    let LightShape::Spot { position, direction, .. } = only(&scene.lights).shape else { panic!("not a spot") };
    assert!(position.abs_diff_eq(place, 1e-5) && direction.abs_diff_eq(turn * Vec3::NEG_Z, 1e-5));
    let camera = model.camera(0, 0.5).unwrap();
    assert!(camera.position.abs_diff_eq(place, 1e-5) && camera.rotation.abs_diff_eq(turn, 1e-5));
    assert_eq!(camera.projection, Projection::Orthographic { height: 4.0 });
    assert_eq!((Vec::from_iter(model.cameras()), model.camera(1, 0.0)), (vec!["top"], None));
}

#[test]
fn posing_leaves_still_and_removed_instances_alone() {
    let mut gltf = turntable();
    gltf.json["scenes"][0]["nodes"] = json!([0, gltf.push("nodes", json!({"mesh": 0}))]);
    let (mut scene, model) = gltf.load();
    let [moving, still] = Vec::from_iter(model.instances())[..] else { panic!("not two instances") };
    scene.instances.remove(moving).unwrap();
    scene.instances.get_mut(still).unwrap().transform.translation.x = 9.0;
    model.pose(&mut scene, 1.0);
    assert_eq!(only(&scene.instances).transform.translation.x, 9.0);
}
