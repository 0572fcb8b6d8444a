//! How far a scene reaches, and a camera that shows all of it.

use std::collections::HashMap;

use glam::{BVec3, Vec3};

use super::{Bounds, Camera, Mesh, Pose, Projection, Scene};

impl Scene {
    /// A box that holds every instance, in its pose. It reads every vertex, so keep the answer.
    pub fn bounds(&self) -> Bounds {
        let mut unposed = HashMap::new();
        let boxes = self.instances.iter().filter_map(|(_, instance)| {
            let mesh = self.meshes.get(instance.mesh).ok()?;
            let local = match &instance.pose {
                Some(pose) => Bounds::around((0..mesh.positions.len()).map(|vertex| pose.position(mesh, vertex))),
                None => *unposed.entry(instance.mesh).or_insert_with(|| Bounds::around(mesh.positions.iter().copied())),
            };
            Some(local.transformed(&instance.transform))
        });
        boxes.fold(Bounds::EMPTY, Bounds::union)
    }
}

impl Pose {
    /// Where this pose puts one of the mesh's vertices, before the instance's transform.
    pub(crate) fn position(&self, mesh: &Mesh, vertex: usize) -> Vec3 {
        let targets = mesh.morph_targets.iter().zip(&self.morph_weights);
        let offsets = targets.filter_map(|(target, weight)| Some(target.positions.get(vertex)? * weight));
        let morphed = mesh.positions[vertex] + offsets.sum::<Vec3>();
        match mesh.joints.get(vertex).zip(mesh.joint_weights.get(vertex)) {
            Some((joints, weights)) if !self.joints.is_empty() => {
                let joints = joints.iter().map(|&joint| self.joints.get(usize::from(joint)));
                let shares = joints.zip(weights.to_array());
                shares.filter_map(|(joint, weight)| Some(joint?.transform_point3(morphed) * weight)).sum()
            }
            _ => morphed,
        }
    }
}

impl Camera {
    /// A camera in front of the box, a little above and to the right, as near as shows all of it.
    ///
    /// `aspect_ratio` is the picture's width over its height.
    pub fn framing(bounds: Bounds, aspect_ratio: f32) -> Self {
        const VERTICAL_FOV: f32 = 35f32.to_radians();
        /// The share of the picture that the box may span.
        const FILL: f32 = 0.92;

        if bounds.is_empty() || bounds.size() == Vec3::ZERO {
            return Self::default();
        }
        let back = Vec3::new(0.38, 0.32, 1.0).normalize();
        let to_view = Self::looking_at(back, Vec3::ZERO).rotation.inverse();
        let slope = (VERTICAL_FOV / 2.0).tan() * FILL;
        let distances = (0..8).map(|corner| {
            let side = BVec3::new(corner & 1 != 0, corner & 2 != 0, corner & 4 != 0);
            let corner = to_view * (Vec3::select(side, bounds.max, bounds.min) - bounds.center());
            corner.z + (corner.x.abs() / aspect_ratio).max(corner.y.abs()) / slope
        });
        Self {
            projection: Projection::Perspective { vertical_fov: VERTICAL_FOV },
            ..Self::looking_at(bounds.center() + back * distances.fold(0.0, f32::max), bounds.center())
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::{Affine3A, Vec4};

    use super::super::{Material, MorphTarget};
    use super::*;

    #[test]
    fn a_framed_box_fits_the_picture_and_nearly_fills_it() {
        let mut rng = fastrand::Rng::with_seed(2);
        for _ in 0..200 {
            let scale = 10f32.powi(rng.i32(-3..5));
            let mut random = || Vec3::new(rng.f32(), rng.f32(), rng.f32()) * scale;
            let (size, center, aspect_ratio) = (random(), random(), 0.3 + 3.0 * rng.f32());
            let corners = Mesh::cuboid(size).transformed(Affine3A::from_translation(center)).positions;
            let camera = Camera::framing(Bounds::around(corners.clone()), aspect_ratio);
            let Projection::Perspective { vertical_fov } = camera.projection else { panic!("not perspective") };
            let reach = corners.iter().map(|&corner| {
                let seen = camera.rotation.inverse() * (corner - camera.position);
                assert!(-seen.z > camera.near);
                (seen.x.abs() / aspect_ratio).max(seen.y.abs()) / -seen.z / (vertical_fov / 2.0).tan()
            });
            assert!((0.9..1.0).contains(&reach.fold(0.0, f32::max)));
        }
    }

    #[test]
    fn bounds_follow_morphing_then_skinning_then_the_transform() {
        let mut scene = Scene::default();
        let mesh = Mesh {
            positions: vec![Vec3::X],
            joints: vec![[0, 1, 0, 0]],
            joint_weights: vec![Vec4::new(0.5, 0.5, 0.0, 0.0)],
            morph_targets: vec![MorphTarget { positions: vec![Vec3::Y], ..MorphTarget::default() }],
            ..Mesh::default()
        };
        let instance = scene.add_object(mesh, Material::default(), Affine3A::from_translation(Vec3::Z));
        let joints = vec![Affine3A::IDENTITY, Affine3A::from_scale(Vec3::splat(3.0))];
        scene.instances.get_mut(instance).unwrap().pose = Some(Pose { joints, morph_weights: vec![2.0] });
        assert_eq!(scene.bounds(), Bounds::around([Vec3::new(2.0, 4.0, 1.0)]));
    }
}
