use alizarin::glam::{Vec2, Vec3, Vec4};
use alizarin::scene::{Bounds, Model, Scene};
use serde_json::json;

use crate::builder::{F32, Gltf, I8, SADDLES, U8, U16, image, load, only};

#[test]
fn compressed_meshes_decode_to_their_surface() {
    for file in SADDLES {
        let (scene, _) = load(file).unwrap();
        let mesh = only(&scene.meshes).clone().transformed(only(&scene.instances).transform);
        assert_eq!(mesh.triangles.len(), 128);
        for &index in mesh.triangles.as_flattened() {
            let Vec3 { x, y, z } = mesh.positions[index as usize];
            assert!((y - x * z).abs() < 1e-3);
            assert!(mesh.normals[index as usize].abs_diff_eq(Vec3::new(-z, 1.0, -x).normalize(), 0.02));
            assert!(mesh.colors[index as usize].abs_diff_eq(Vec4::new(x, z, 0.0, 1.0), 0.01));
        }
    }
}

#[test]
fn strips_and_fans_keep_their_winding_and_lines_get_one_warning() {
    let mut gltf = Gltf::triangle();
    let square = gltf.floats("VEC3", &[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 1.0, 0.0]]);
    let around = gltf.accessor(U8, "SCALAR", &[0u8, 1, 3, 2]);
    let attributes = json!({"POSITION": square});
    gltf.json["meshes"][0]["primitives"] = json!([
        {"attributes": attributes, "mode": 5},
        {"attributes": attributes, "mode": 6, "indices": around},
        {"attributes": attributes, "mode": 1},
        {"attributes": attributes, "mode": 3},
    ]);
    let (scene, model) = gltf.load();
    assert_eq!(scene.triangle_count(), 4);
    for (_, mesh) in scene.meshes.iter() {
        for [a, b, c] in mesh.triangles.iter().map(|triangle| triangle.map(|i| mesh.positions[i as usize])) {
            assert_eq!((b - a).cross(c - a), Vec3::Z);
        }
    }
    assert_eq!(model.warnings(), [r#"mesh 0 "sail": its lines are not drawn"#]);
}

#[test]
fn interleaved_quantized_and_sparse_accessors_are_read() {
    let mut gltf = Gltf::triangle();
    let rows: [[i8; 8]; 3] = [[0, 0, 0, 9, -128, 127, 9, 9], [5, 0, 0, 9, 0, 0, 9, 9], [0, -7, 0, 9, 0, 0, 9, 9]];
    let view = gltf.view(bytemuck::cast_slice(&rows));
    gltf.json["bufferViews"][view]["byteStride"] = json!(8.0);
    let (indices, values) = (gltf.view(&[1]), gltf.view(&[6, 0, 2]));
    let sparse =
        json!({"count": 1, "indices": {"bufferView": indices, "componentType": U8}, "values": {"bufferView": values}});
    gltf.json["accessors"] = json!([
        {"bufferView": view, "componentType": I8, "type": "VEC3", "count": 3, "sparse": sparse},
        {"bufferView": view, "byteOffset": 4, "componentType": I8, "normalized": true, "type": "VEC2", "count": 3},
        {"componentType": U8, "normalized": true, "type": "VEC3", "count": 3, "sparse": sparse},
    ]);
    gltf.set_attribute("TEXCOORD_0", 1);
    gltf.set_attribute("COLOR_0", 2);
    let mesh = gltf.mesh();
    assert_eq!(mesh.positions, [Vec3::ZERO, Vec3::new(6.0, 0.0, 2.0), Vec3::new(0.0, -7.0, 0.0)]);
    assert_eq!(mesh.uvs[0], [Vec2::new(-1.0, 1.0), Vec2::ZERO, Vec2::ZERO]);
    assert_eq!(mesh.colors, [Vec4::W, Vec4::new(6.0, 0.0, 2.0, 255.0) / 255.0, Vec4::W]);
}

#[test]
fn a_primitive_keeps_only_its_own_share_of_a_common_vertex_buffer() {
    let mut gltf = Gltf::triangle();
    let positions = gltf.floats("VEC3", &Vec::from_iter((0..100).map(|i| [i as f32; 3])));
    gltf.set_attribute("POSITION", positions);
    gltf.primitive()["indices"] = gltf.accessor(U16, "SCALAR", &[70u16, 3, 41]).into();
    let mesh = gltf.mesh();
    assert_eq!((mesh.positions.len(), mesh.triangles[0].map(|i| mesh.positions[i as usize].x)), (3, [70.0, 3.0, 41.0]));
}

#[test]
fn broken_normals_and_uvs_are_mended_and_a_normal_map_gets_tangents() {
    let mut gltf = Gltf::triangle();
    let normals = gltf.floats("VEC3", &[[3e-23; 3], [f32::NAN; 3], [0.0, 0.0, 4.0]]);
    let uvs = gltf.floats("VEC2", &[[f32::NAN, 0.0], [0.0, 1.0], [1.0, 0.0]]);
    gltf.set_attribute("NORMAL", normals);
    gltf.set_attribute("TEXCOORD_0", uvs);
    assert_eq!((gltf.mesh().normals, gltf.mesh().tangents), (vec![Vec3::Z; 3], Vec::new()));
    assert_eq!(gltf.load().1.warnings().len(), 2);

    let texture = gltf.texture(&image(image::ImageFormat::Png, [128, 128, 255, 255]));
    gltf.set_material(json!({"normalTexture": texture}));
    assert_eq!(gltf.mesh().tangents, [Vec4::new(0.0, 1.0, 0.0, 1.0); 3]);
}

#[test]
fn gpu_instances_are_placed_within_their_node_and_hidden_nodes_are_left_out() {
    let mut gltf = Gltf::triangle();
    let translations = gltf.floats("VEC3", &[[0.0, 0.0, 1.0], [0.0, 0.0, 5.0]]);
    let instancing = json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": translations}}});
    gltf.json["nodes"] = json!([
        {"mesh": 0, "scale": [2, 2, 2], "extensions": instancing, "children": [1]},
        {"children": [2], "extensions": {"KHR_node_visibility": {"visible": false}}},
        {"mesh": 0},
        {"mesh": 0, "name": "in no scene"},
    ]);
    let (scene, _) = gltf.load();
    assert_eq!((scene.instances.len(), scene.meshes.len()), (2, 1));
    assert_eq!(scene.bounds(), Bounds { min: Vec3::Z * 2.0, max: Vec3::new(2.0, 2.0, 10.0) });
}

#[test]
fn a_very_deep_hierarchy_loads() {
    let mut gltf = Gltf::triangle();
    let chain = (1..=100_000).map(|child| json!({"children": [child], "translation": [0, 0, 1]}));
    gltf.json["nodes"] = chain.chain([json!({"mesh": 0})]).collect();
    assert_eq!(gltf.load().0.bounds().min, Vec3::Z * 100_000.0);
}

#[test]
fn a_file_saved_on_windows_finds_its_buffers() {
    let folder = tempfile::tempdir().unwrap();
    let mut gltf = Gltf::triangle();
    std::fs::create_dir(folder.path().join("my 模型")).unwrap();
    std::fs::write(folder.path().join("my 模型/100% #1.bin"), &gltf.binary).unwrap();
    gltf.json["buffers"][0]["uri"] = json!("my%20模型\\100% #1.bin");
    let embedded = "data:application/octet-stream;base64,AgEA";
    let buffer = gltf.push("buffers", json!({"byteLength": 3, "uri": embedded}));
    let view = gltf.push("bufferViews", json!({"buffer": buffer, "byteLength": 3}));
    let indices = json!({"bufferView": view, "componentType": U8, "type": "SCALAR", "count": 3});
    gltf.primitive()["indices"] = gltf.push("accessors", indices).into();
    let path = folder.path().join("notepad.gltf");
    std::fs::write(&path, format!("\u{feff}{:#}", gltf.json).replace('\n', "\r\n")).unwrap();

    let (mut scene, steps) = (Scene::default(), std::sync::Mutex::new(Vec::new()));
    Model::load_with_progress(path, &mut scene, |done, total| steps.lock().unwrap().push((done, total))).unwrap();
    assert_eq!(only(&scene.meshes).triangles, [[2, 1, 0]]);
    assert_eq!(only(&scene.meshes).positions[1], Vec3::X);
    assert_eq!(steps.into_inner().unwrap(), [(0, 1), (1, 1)]);
}

#[test]
fn a_vertex_keeps_its_four_heaviest_joints() {
    let mut gltf = Gltf::triangle();
    for (set, joints, weights) in
        [(0, [0u8, 1, 2, 3], [0.1f32, 0.4, 0.05, 0.2]), (1, [4, 0, 0, 0], [0.3, 0.0, 0.0, 0.0])]
    {
        let (joints, weights) = (gltf.accessor(U8, "VEC4", &[joints; 3]), gltf.accessor(F32, "VEC4", &[weights; 3]));
        gltf.set_attribute(&format!("JOINTS_{set}"), joints);
        gltf.set_attribute(&format!("WEIGHTS_{set}"), weights);
    }
    let mesh = gltf.mesh();
    assert_eq!(mesh.joints[2], [1, 4, 3, 0]);
    assert!(mesh.joint_weights[2].abs_diff_eq(Vec4::new(0.4, 0.3, 0.2, 0.1), 1e-6));
}
