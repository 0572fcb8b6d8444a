//! What the shown nodes carry: instances of meshes, lights and cameras.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};
use std::sync::Arc;

use glam::{Affine3A, Mat4, Vec3};

use super::accessor::Elements;
use super::assets::Shape;
use super::hierarchy::Hierarchy;
use super::schema::{self, Whole};
use super::source::Source;
use crate::scene::animation::{Anchor, unit_rotation};
use crate::scene::load_error::{Fault, Result, ensure};
use crate::scene::model::{Morph, Part, Viewpoint};
use crate::scene::{Camera, Light, LightShape, Projection};

/// Each item comes with the node that carries it.
#[derive(Default)]
pub struct Attachments {
    /// With the index of its shape.
    pub parts: Vec<(Whole, usize, Part)>,
    pub lights: Vec<(Whole, Light)>,
    /// In the order of the file's cameras.
    pub cameras: Vec<(Whole, Viewpoint)>,
    skins: HashMap<Whole, Arc<[Anchor]>>,
}

impl Attachments {
    pub fn new(source: &Source, hierarchy: &mut Hierarchy, shapes: &[Shape]) -> Result<Self> {
        let document = source.document;
        let joints_used: Vec<_> = shapes.iter().map(|shape| shape.mesh.joints.as_flattened().iter().max()).collect();
        let mut all = Self::default();
        for index in std::mem::take(&mut hierarchy.shown) {
            document.nodes.with(index, |node| {
                if let Some(schema::NodeLight { light: which }) = node.extensions.punctual {
                    all.lights.push((index, document.extensions.punctual.lights.with(which, light)?));
                }
                if let Some(which) = node.camera {
                    let is_named = schema::Object::name(node).is_some();
                    let name = if is_named { document.nodes.name(index) } else { document.cameras.name(which) };
                    let (anchor, camera) = (hierarchy.anchors[index.0], document.cameras.with(which, camera)?);
                    all.cameras.push((index, Viewpoint { name, anchor, camera }));
                }
                all.add_parts(source, hierarchy, index, shapes, &joints_used)
            })?;
        }
        all.cameras.sort_by_key(|(node, _)| document.nodes[node.0].camera);
        all.parts.sort_by_key(|(_, _, part)| !part.is_animated());
        Ok(all)
    }

    fn add_parts(
        &mut self,
        source: &Source,
        hierarchy: &mut Hierarchy,
        index: Whole,
        shapes: &[Shape],
        highest_joints: &[Option<&u16>],
    ) -> Result<()> {
        let node = &source.document.nodes[index.0];
        let Some(mesh) = node.mesh else { return Ok(()) };
        let weights = node.weights.as_ref().unwrap_or(&source.document.meshes.at(mesh)?.weights);
        let skin = node.skin.map(|skin| self.skin(source, hierarchy, skin)).transpose()?;
        let copies = node.extensions.instancing.as_ref().map(|instancing| copies(source, instancing)).transpose()?;
        if let Some(animated) = hierarchy.animated[index.0] {
            hierarchy.nodes[animated].morph_weights = weights.to_vec();
        }
        let owned = shapes.partition_point(|shape| shape.owner < mesh)..shapes.partition_point(|s| s.owner <= mesh);
        for shape in owned {
            let skin = skin.clone().filter(|_| highest_joints[shape].is_some());
            if let Some((skin, &joint)) = skin.as_ref().zip(highest_joints[shape]) {
                ensure!(
                    usize::from(joint) < skin.len(),
                    "its mesh uses joint {joint}, but its skin has {}",
                    skin.len()
                );
            }
            let morph = match hierarchy.animated[index.0] {
                _ if shapes[shape].mesh.morph_targets.is_empty() => Morph::None,
                Some(animated) => Morph::Node(animated),
                None if weights.iter().all(|&weight| weight == 0.0) => Morph::None,
                None => Morph::Fixed(weights.to_vec()),
            };
            // A skinned mesh goes where its joints do, wherever its own node is.
            let anchor = if skin.is_some() { Anchor::default() } else { hierarchy.anchors[index.0] };
            for &copy in copies.as_deref().unwrap_or(&[Affine3A::IDENTITY]) {
                self.parts.push((
                    index,
                    shape,
                    Part { anchor: anchor.then(copy), skin: skin.clone(), morph: morph.clone() },
                ));
            }
        }
        Ok(())
    }

    fn skin(&mut self, source: &Source, hierarchy: &Hierarchy, index: Whole) -> Result<Arc<[Anchor]>> {
        let joints = |skin: &schema::Skin| {
            let count = skin.joints.len();
            let mut matrices = vec![Mat4::IDENTITY.to_cols_array(); count];
            if let Some(accessor) = skin.inverse_bind_matrices {
                let elements = Elements::new(source, accessor)?;
                ensure!(elements.width == 16 && elements.count >= count, "it lacks an inverse bind matrix for a joint");
                matrices = elements.vectors(None);
            }
            let joint = |(&node, matrix): (&Whole, &[f32; 16])| {
                source.document.nodes.at(node)?;
                Ok(hierarchy.anchors[node.0].then(Affine3A::from_mat4(Mat4::from_cols_array(matrix))))
            };
            skin.joints.iter().zip(&matrices).map(joint).collect()
        };
        Ok(match self.skins.entry(index) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(new) => new.insert(source.document.skins.with(index, joints)?).clone(),
        })
    }
}

/// `EXT_mesh_gpu_instancing`'s transforms.
fn copies(source: &Source, instancing: &schema::Instancing) -> Result<Vec<Affine3A>> {
    let accessors = &source.document.accessors;
    let count = instancing.attributes.values().next().map_or(Ok(0), |&first| accessors.at(first).map(|a| a.count.0))?;
    let read = |name: &str, width, default: [f32; 4]| {
        let Some(&accessor) = instancing.attributes.get(name) else { return Ok(vec![default; count]) };
        let elements = Elements::new(source, accessor)?;
        ensure!((elements.count, elements.width) == (count, width), "its instances' {name} is the wrong size");
        Ok(elements.vectors(None))
    };
    let translations = read("TRANSLATION", 3, [0.0; 4])?;
    let (rotations, scales) = (read("ROTATION", 4, [0.0, 0.0, 0.0, 1.0])?, read("SCALE", 3, [1.0; 4])?);
    let transform = |i: usize| {
        let (scale, translation) = (Vec3::from_slice(&scales[i]), Vec3::from_slice(&translations[i]));
        Affine3A::from_scale_rotation_translation(scale, unit_rotation(rotations[i]), translation)
    };
    Ok((0..count).map(transform).collect())
}

pub fn light(from: &schema::Light) -> Result<Light> {
    let (position, radius, direction) = (Vec3::ZERO, 0.0, Vec3::NEG_Z);
    let outer_angle = from.spot.outer_cone_angle.unwrap_or(FRAC_PI_4).clamp(0.0, FRAC_PI_2);
    let inner_angle = from.spot.inner_cone_angle.clamp(0.0, outer_angle);
    let (shape, range) = match from.kind.as_str() {
        "point" => (LightShape::Point { position, radius }, from.range),
        "spot" => (LightShape::Spot { position, radius, direction, inner_angle, outer_angle }, from.range),
        "directional" => (LightShape::Directional { direction, angular_radius: 0.0 }, None),
        other => return Err(Fault::invalid(format_args!("{other:?} is not a type of light"))),
    };
    let color = from.color.map_or(Vec3::ONE, Vec3::from).max(Vec3::ZERO);
    let range = range.filter(|&range| range > 0.0).unwrap_or(f32::INFINITY);
    Ok(Light { range, ..Light::new(shape, color, from.intensity.unwrap_or(1.0).max(0.0)) })
}

pub fn camera(from: &schema::Camera) -> Result<Camera> {
    let (projection, near) = match (&from.perspective, &from.orthographic) {
        (Some(lens), _) => (Projection::Perspective { vertical_fov: lens.yfov }, lens.znear),
        (None, Some(lens)) => (Projection::Orthographic { height: 2.0 * lens.ymag.abs() }, lens.znear),
        (None, None) => return Err(Fault::invalid("it is neither perspective nor orthographic")),
    };
    Ok(Camera { projection, near: near.max(1e-6), ..Camera::default() })
}
