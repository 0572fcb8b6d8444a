//! The glTF 2.0 importer. All that can fail happens before the scene is touched.

mod accessor;
mod animation;
mod assets;
mod attachments;
mod budget;
mod compressed;
mod container;
mod hierarchy;
mod image;
mod material;
mod pointer;
mod primitive;
mod schema;
mod source;

use std::collections::HashSet;
use std::path::Path;

use self::assets::Assets;
use self::attachments::Attachments;
use self::hierarchy::Hierarchy;
pub(super) use self::pointer::Pointers;
use self::source::Source;
use super::blob::Blob;
use super::load_error::{Fault, Result};
use super::model::{Wardrobe, carried};
use super::{Instance, Model, Scene, check};

/// Takes the steps done and their total.
type Progress<'a> = &'a (dyn Fn(usize, usize) + Sync);

pub fn import(path: &Path, scene: &mut Scene, progress: Progress) -> Result<Model> {
    let mut warnings = Vec::new();
    let file = Blob::file(path)?;
    let (document, binary_chunk) = container::parse(&file, &mut warnings)?;
    let source = Source::new(&document, path.parent().unwrap_or(path), binary_chunk.as_ref());
    let mut hierarchy = Hierarchy::new(&document)?;
    let assets = Assets::decode(&source, &hierarchy.shown, progress, &mut warnings)?;
    let Attachments { parts, lights, cameras, .. } = Attachments::new(&source, &mut hierarchy, &assets.shapes)?;
    let mut pointers = Pointers::default();
    let animations = document.animations.indices();
    let animations =
        animations.map(|index| animation::decode(&source, &hierarchy, &mut pointers, index, &mut warnings));
    let animations = animations.collect::<Result<_>>()?;

    let mut seen = HashSet::new();
    warnings.retain(|warning| seen.insert(warning.clone()));
    warnings.extend(parts.is_empty().then(|| "its scene has nothing to draw".into()));
    let variants = &document.extensions.materials.variants;
    let variants = variants.indices().map(|index| variants.name(index)).collect();
    let mut model = Model { nodes: hierarchy.nodes, animations, variants, warnings, ..Model::default() };
    model.play_compatible();

    let start = model.posture(0.0);
    let lights: Vec<_> = lights
        .into_iter()
        .map(|(node, light)| (node, carried(light, start.to_world(hierarchy.anchors[node.0]))))
        .collect();
    let poses: Vec<_> = parts.iter().map(|(_, _, part)| part.posed(&start)).collect();
    let verdicts = (parts.iter().zip(&poses))
        .map(|((node, ..), (transform, pose))| (node, check::placement(transform, pose.as_ref())))
        .chain(lights.iter().map(|(node, light)| (node, light.check())))
        .chain(cameras.iter().map(|(node, viewpoint)| (node, viewpoint.camera(&start).check())));
    for (node, verdict) in verdicts {
        verdict.map_err(|cause| Fault::invalid(cause).within(document.nodes.label(*node)))?;
    }

    let shapes = assets.add_to(scene, &mut pointers);
    for ((_, shape, part), (transform, pose)) in parts.into_iter().zip(poses) {
        let assets::Handles { mesh, material, by_variant } = &shapes[shape];
        let instance = scene.instances.add(Instance { pose, ..Instance::new(*mesh, *material, transform) });
        model.parts.push((instance, part));
        if !by_variant.is_empty() {
            model.wardrobes.push(Wardrobe { instance, usual: *material, by_variant: by_variant.clone() });
        }
    }
    for (node, light) in lights {
        let handle = scene.lights.add(light);
        model.lights.push((handle, hierarchy.anchors[node.0]));
        document.nodes[node.0].extensions.punctual.iter().for_each(|which| pointers.note_light(which.light, handle));
    }
    (pointers.cameras, model.cameras) =
        cameras.into_iter().map(|(node, viewpoint)| (document.nodes[node.0].camera, viewpoint)).unzip();
    pointers.apply(scene, &start);
    model.pointers = pointers;
    Ok(model)
}
