//! Both tracers against brute force on the CPU, with seeded random rays.

use fastrand::Rng;
use glam::{Affine3A, DVec3, Quat, UVec2, Vec3, Vec4};

use super::ResidentScene;
use crate::gpu::shared::{FEATURE_RAYS, Frame, TestRaysConstants};
use crate::gpu::{Buffer, shaders};
use crate::graph::Graph;
use crate::graph::tests::with_graph;
use crate::scene::{Instance, Material, Mesh, MorphTarget, Pose, Scene};

const RAYS: usize = 2048;

fn point(rng: &mut Rng, reach: f32) -> Vec3 {
    (Vec3::new(rng.f32(), rng.f32(), rng.f32()) * 2.0 - 1.0) * reach
}

fn transform(rng: &mut Rng) -> Affine3A {
    // Half of these mirror.
    let scale = point(rng, 1.0).map(|scale| scale + 0.4f32.copysign(scale));
    Affine3A::from_scale_rotation_translation(scale, Quat::from_scaled_axis(point(rng, 3.0)), point(rng, 2.0))
}

/// Random triangles, some of them lines and points, on a rig of two joints and one morph target.
fn soup(rng: &mut Rng, count: u32) -> Mesh {
    let mut mesh = Mesh::default();
    for index in 0..count {
        let corner = point(rng, 1.0);
        let [second, third] = [(); 2].map(|()| corner + point(rng, 0.5));
        mesh.positions.extend(match index % 9 {
            7 => [corner, second, second],
            8 => [corner; 3],
            _ => [corner, second, third],
        });
        mesh.triangles.push([0, 1, 2].map(|corner| 3 * index + corner));
    }
    let vertices = mesh.positions.len();
    mesh.joints = vec![[0, 1, 0, 0]; vertices];
    mesh.joint_weights = (0..vertices).map(|_| Vec4::X.lerp(Vec4::Y, rng.f32())).collect();
    let positions = (0..vertices).map(|_| point(rng, 0.3)).collect();
    mesh.morph_targets.push(MorphTarget { positions, ..MorphTarget::default() });
    mesh
}

/// Each triangle's instance slot, number and corners, and a vector out of its front that is zero if it has two.
fn world_triangles(scene: &Scene) -> Vec<(usize, usize, [DVec3; 3], DVec3)> {
    let mut triangles = Vec::new();
    for (handle, instance) in scene.instances.iter() {
        let mesh = scene.meshes.get(instance.mesh).unwrap();
        let local =
            |vertex: usize| instance.pose.as_ref().map_or(mesh.positions[vertex], |pose| pose.position(mesh, vertex));
        let corners = |triangle: &[u32; 3]| {
            triangle.map(|vertex| instance.transform.transform_point3(local(vertex as usize)).as_dvec3())
        };
        let is_one_sided = !scene.materials.get(instance.material).unwrap().double_sided;
        let winding = f64::from(instance.transform.matrix3.determinant().signum()) * f64::from(is_one_sided);
        for (number, corners @ [first, second, third]) in mesh.triangles.iter().map(corners).enumerate() {
            triangles.push((handle.slot(), number, corners, (second - first).cross(third - first) * winding));
        }
    }
    triangles
}

/// The distance to a triangle's plane, and how far inside the triangle the ray meets it.
fn intersect([origin, direction]: [DVec3; 2], [first, second, third]: [DVec3; 3]) -> Option<(f64, f64)> {
    let system = glam::DMat3::from_cols(-direction, second - first, third - first);
    let solved = (system.determinant().abs() > 1e-12).then(|| system.inverse() * (origin - first))?;
    (solved.x > 0.0).then(|| (solved.x, solved.y.min(solved.z).min(1.0 - solved.y - solved.z)))
}

fn trace(
    graph: &mut Graph,
    resident: &mut ResidentScene,
    scene: &Scene,
    rays: &[[Vec3; 2]],
    skips_backs: bool,
) -> Vec<[f32; 4]> {
    resident.update(graph, scene).unwrap();
    resident.build_top_level(graph).unwrap();
    resident.upload_frame(&mut graph.commands, scene, &mut Frame { pre_exposure: 1.0, ..Frame::default() }).unwrap();
    let rays = graph.commands.buffer_with("rays", rays).unwrap();
    let answers = Buffer::array::<[f32; 4]>(graph.gpu(), "answers", RAYS).unwrap();
    let pass = graph.pass("rays", &shaders::TEST_RAYS).features(FEATURE_RAYS).with(resident);
    let pass = pass.constants(TestRaysConstants { skips_backs: skips_backs.into() });
    pass.read("rays", &rays).write("answers", &answers).dispatch(UVec2::new(RAYS as u32, 1)).unwrap();
    let answers = graph.commands.download_buffer(&answers).unwrap();
    graph.end_frame(None).unwrap();
    answers
}

/// Returns how many rays hit.
fn compare(scene: &Scene, rays: &[[Vec3; 2]], answers: &[[f32; 4]], skips_backs: bool) -> usize {
    let triangles = world_triangles(scene);
    let (mut hits, mut skipped) = (0, 0);
    for (ray, &[distance, instance, primitive, transmittance]) in rays.iter().zip(answers) {
        let met = |&(slot, number, corners, front): &(_, _, _, DVec3)| {
            let is_skipped = skips_backs && front.dot(ray[1].as_dvec3()) > 0.0;
            Some((intersect(ray.map(|vector| vector.as_dvec3()), corners).filter(|_| !is_skipped)?, slot, number))
        };
        // A shadow ray skips nothing.
        let transmits = |expected: bool| skips_backs || transmittance == f32::from(expected);
        let mut met: Vec<_> = triangles.iter().filter_map(met).filter(|((_, inside), ..)| *inside > -1e-4).collect();
        met.sort_by(|a, b| a.0.0.total_cmp(&b.0.0));
        match met[..] {
            [] => assert!(distance > 1e29 && transmits(true), "{ray:?} hit nothing, not {distance}"),
            // Rounding may rightly go either way at an edge, or between two surfaces that cross.
            [((_, inside), ..), ..] if inside < 1e-4 => skipped += 1,
            [((near, _), ..), ((far, _), ..), ..] if far - near < 1e-4 => skipped += 1,
            [((expected, _), slot, number), ..] => {
                assert_eq!((instance as usize, primitive as usize), (slot, number), "{ray:?}");
                assert!((f64::from(distance) - expected).abs() < 1e-3, "{ray:?}: {distance} against {expected}");
                assert!(transmits(expected > 1.0), "{ray:?} at {expected}");
                hits += 1;
            }
        }
    }
    assert!(skipped < RAYS / 100);
    hits
}

fn agrees_with_brute_force(graph: &mut Graph) {
    let mut resident = ResidentScene::new(&mut graph.commands).unwrap();

    let rng = &mut Rng::with_seed(11);
    let mut scene = Scene::default();
    let materials =
        [false, false, true].map(|double_sided| scene.materials.add(Material { double_sided, ..Material::default() }));
    let meshes = [1, 2, 40, 150].map(|count| scene.meshes.add(soup(rng, count)));
    let mut instances = Vec::new();
    // From an empty scene, through moves, removals, poses and deformed meshes, and past the compaction of the rest.
    for round in 0..7 {
        for _ in 0..[0, 1, 9, 2, 0, 3, 0][round] {
            let (mesh, material) = (meshes[instances.len() % 4], materials[instances.len() % 3]);
            instances.push(scene.instances.add(Instance::new(mesh, material, transform(rng))));
        }
        if round >= 3 {
            scene.instances.remove(instances.swap_remove(rng.usize(4..instances.len()))).unwrap();
            scene.instances.get_mut(instances[1]).unwrap().transform = transform(rng);
            for posed in [0, 3] {
                let pose =
                    Pose { joints: vec![transform(rng), transform(rng)], morph_weights: vec![rng.f32() * 2.0 - 1.0] };
                scene.instances.get_mut(instances[posed]).unwrap().pose = Some(pose);
            }
            scene
                .meshes
                .get_mut(meshes[2])
                .unwrap()
                .positions
                .iter_mut()
                .for_each(|position| *position += point(rng, 0.2));
        }
        let ray = |index: usize| {
            [point(rng, 3.0), if index % 8 < 3 { Vec3::AXES[index % 8] } else { point(rng, 1.0).normalize() }]
        };
        let rays: Vec<_> = (0..RAYS).map(ray).collect();
        let [hits, front_hits] = [false, true].map(|skips_backs| {
            compare(&scene, &rays, &trace(graph, &mut resident, &scene, &rays, skips_backs), skips_backs)
        });
        assert!(round < 2 || (hits > RAYS / 20 && front_hits < hits), "{hits} and {front_hits} hit in round {round}");
    }
}

#[test]
fn the_pipeline_tracer_agrees_with_brute_force() {
    with_graph(true, agrees_with_brute_force);
}

#[test]
fn the_compute_tracer_agrees_with_brute_force() {
    with_graph(false, agrees_with_brute_force);
}
