//! Decodes, in parallel, the meshes, materials and textures that the shown nodes use.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::image::{Encoded, Usage};
use super::material::{Needs, Plan};
use super::pointer::Pointers;
use super::schema::{self, Document, Primitive, Whole};
use super::source::Source;
use super::{Progress, budget, primitive};
use crate::scene::load_error::{Result, limit};
use crate::scene::{Handle, Material, Mesh, Scene, Texture, limits};

/// Everything heavy in a model, decoded but not yet in a scene.
pub struct Assets<'a> {
    pub shapes: Vec<Shape<'a>>,
    /// By index; `None` is glTF's default material.
    materials: BTreeMap<Option<Whole>, Plan<'a>>,
    textures: Vec<((Whole, Usage), Texture)>,
}

/// One drawable primitive. Those of one glTF mesh lie together, in the order of the meshes.
pub struct Shape<'a> {
    pub owner: Whole,
    pub mesh: Mesh,
    primitive: &'a Primitive,
}

/// A [`Shape`] that is in a scene.
pub struct Handles {
    pub mesh: Handle<Mesh>,
    pub material: Handle<Material>,
    pub by_variant: Arc<[(usize, Handle<Material>)]>,
}

impl<'a> Assets<'a> {
    pub fn decode(source: &'a Source, shown: &[Whole], progress: Progress, warnings: &mut Vec<String>) -> Result<Self> {
        let document = source.document;
        let primitives = drawable_primitives(document, shown, warnings)?;
        budget::check(document, shown, &primitives.iter().map(|(_, primitive)| *primitive).collect::<Vec<_>>())?;
        let materials = plan_materials(document, &primitives, warnings)?;
        // A model that was copied without its files misses its geometry before its images.
        let positions = primitives.first().map(|(_, first)| document.accessors.at(first.attributes["POSITION"]));
        positions
            .transpose()?
            .and_then(|positions| positions.buffer_view)
            .map(|view| source.locate_view(view))
            .transpose()?;
        let images = find_images(source, &materials)?;

        let (done, total) = (AtomicUsize::new(0), primitives.len() + images.len());
        let step = || progress(done.fetch_add(1, Ordering::Relaxed) + 1, total);
        progress(0, total);
        let decode_shape = |&(owner, primitive): &(Whole, &'a Primitive)| {
            let tangents = primitive.materials().find_map(|material| materials[&material].needs.tangents);
            let needs = Needs { tangents, ..materials[&primitive.material].needs };
            let (mesh, mended) = document.meshes.with(owner, |_| primitive::decode(source, primitive, needs))?;
            step();
            Ok((Shape { owner, mesh: Mesh { name: document.meshes.name(owner), ..mesh }, primitive }, mended))
        };
        let decode_image = |(index, image, usages): (Whole, Encoded, Vec<Usage>)| {
            let textures = document.images.with(index, |_| image.decode(&usages))?;
            step();
            Ok(usages.into_iter().map(|usage| (index, usage)).zip(textures).collect::<Vec<_>>())
        };
        let (decoded, textures) = rayon::join(
            || primitives.par_iter().map(decode_shape).collect::<Result<Vec<_>>>(),
            || images.into_par_iter().with_max_len(1).map(decode_image).collect::<Result<Vec<_>>>(),
        );

        let mut shapes = Vec::new();
        for (shape, mended) in decoded? {
            warnings.extend(mended.iter().map(|note| format!("{}: {note}", document.meshes.label(shape.owner))));
            shapes.extend((!shape.mesh.triangles.is_empty()).then_some(shape));
        }
        Ok(Self { shapes, materials, textures: textures?.into_iter().flatten().collect() })
    }

    /// Moves everything into the scene, and gives each shape's handles.
    pub fn add_to(self, scene: &mut Scene, pointers: &mut Pointers) -> Vec<Handles> {
        let textures = self.textures.into_iter().map(|(key, texture)| (key, scene.textures.add(texture)));
        let textures: BTreeMap<_, _> = textures.collect();
        let materials = self.materials.iter().map(|(&index, plan)| {
            let (material, slots) = plan.finish(|image, usage| textures[&(image, usage)]);
            let handle = scene.materials.add(material);
            if let Some(index) = index {
                pointers.note_material(index, handle, slots);
            }
            (index, handle)
        });
        let materials: BTreeMap<_, _> = materials.collect();
        let add = |Shape { mesh, primitive, .. }| {
            let by_variant = primitive.extensions.variants.mappings.iter().flat_map(|mapping| {
                mapping.variants.iter().map(|variant| (variant.0, materials[&Some(mapping.material)]))
            });
            let material = materials[&primitive.material];
            Handles { mesh: scene.meshes.add(mesh), material, by_variant: by_variant.collect() }
        };
        self.shapes.into_iter().map(add).collect()
    }
}

impl Primitive {
    /// Its usual material, and those of its variants.
    fn materials(&self) -> impl Iterator<Item = Option<Whole>> {
        let of_variants = self.extensions.variants.mappings.iter().map(|mapping| Some(mapping.material));
        std::iter::once(self.material).chain(of_variants)
    }
}

fn drawable_primitives<'a>(
    document: &'a Document,
    shown: &[Whole],
    warnings: &mut Vec<String>,
) -> Result<Vec<(Whole, &'a Primitive)>> {
    let mut drawable = Vec::new();
    for mesh in shown.iter().filter_map(|node| document.nodes[node.0].mesh).collect::<BTreeSet<_>>() {
        for primitive in document.meshes.at(mesh)?.primitives.iter() {
            match primitive.undrawable() {
                Some(what) => warnings.push(format!("{}: its {what} are not drawn", document.meshes.label(mesh))),
                None => drawable.push((mesh, primitive)),
            }
        }
    }
    Ok(drawable)
}

fn plan_materials<'a>(
    document: &'a Document,
    primitives: &[(Whole, &Primitive)],
    warnings: &mut Vec<String>,
) -> Result<BTreeMap<Option<Whole>, Plan<'a>>> {
    static DEFAULT: std::sync::LazyLock<schema::material::Material> = std::sync::LazyLock::new(Default::default);
    let used: BTreeSet<_> = primitives.iter().flat_map(|(_, primitive)| primitive.materials()).collect();
    let plan = |key: Option<Whole>| {
        let Some(index) = key else { return Ok((key, Plan::new(document, &DEFAULT)?)) };
        let plan = document.materials.with(index, |material| Plan::new(document, material))?;
        if plan.lacks_uv_sets {
            warnings.push(format!("{}: only two of its UV sets are used", document.materials.label(index)));
        }
        Ok((key, plan))
    };
    used.into_iter().map(plan).collect()
}

/// Each image that the materials use, and how they use it.
fn find_images<'a>(
    source: &'a Source,
    materials: &BTreeMap<Option<Whole>, Plan>,
) -> Result<Vec<(Whole, Encoded<'a>, Vec<Usage>)>> {
    let mut usages = BTreeMap::<_, BTreeSet<_>>::new();
    for &(image, usage) in materials.values().flat_map(|plan| &plan.images) {
        usages.entry(image).or_default().insert(usage);
    }
    let mut bytes = 0;
    let find = |(index, usages): (Whole, BTreeSet<Usage>)| {
        let image = Encoded::new(source, index)?;
        bytes += 4 * u64::from(image.size.element_product()) * usages.len() as u64;
        limit(bytes, limits::DECODED_BYTES, "bytes of textures")?;
        Ok((index, image, usages.into_iter().collect()))
    };
    usages.into_iter().map(find).collect()
}
