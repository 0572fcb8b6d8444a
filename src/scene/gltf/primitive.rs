//! Turns one glTF primitive into a [`Mesh`].

use std::ops::RangeInclusive;

use glam::{Vec2, Vec3, Vec4};

use super::accessor::Elements;
use super::compressed;
use super::material::Needs;
use super::schema::{Attributes, Document, Primitive, Whole};
use super::source::Source;
use crate::scene::load_error::{Fault, Result, ensure};
use crate::scene::{Mesh, MorphTarget};

const TRIANGLES: usize = 4;
const TRIANGLE_STRIP: usize = 5;
const TRIANGLE_FAN: usize = 6;

impl Primitive {
    fn mode(&self) -> usize {
        self.mode.map_or(TRIANGLES, |mode| mode.0)
    }

    /// What it is, if it is something that cannot be drawn.
    pub fn undrawable(&self) -> Option<&'static str> {
        match self.mode() {
            0 => Some("points"),
            1..TRIANGLES => Some("lines"),
            _ => (!self.attributes.contains_key("POSITION")).then_some("primitives with no positions"),
        }
    }

    /// The vertices and indices that the document promises.
    pub fn counts(&self, document: &Document) -> Result<(usize, usize)> {
        let count = |accessor| document.accessors.at(accessor).map(|accessor| accessor.count.0);
        let vertices = count(self.attributes["POSITION"])?;
        Ok((vertices, self.indices.map_or(Ok(vertices), count)?))
    }

    pub fn triangle_count(&self, corners: usize) -> usize {
        if self.mode() == TRIANGLES { corners / 3 } else { corners.saturating_sub(2) }
    }
}

/// The mesh, and what had to be mended in it.
pub fn decode(source: &Source, primitive: &Primitive, needs: Needs) -> Result<(Mesh, Vec<&'static str>)> {
    let (promised_vertices, corners) = primitive.counts(source.document)?;
    let draco = primitive.extensions.draco.as_ref();
    let draco = draco.map(|draco| compressed::decode_draco(source.view(draco.buffer_view)?, corners)).transpose()?;
    let count = draco.as_ref().map_or(promised_vertices, |draco| draco.num_points());
    let mut triangles = match (&draco, primitive.indices) {
        (Some(draco), _) => draco.faces().iter().map(|face| face.map(|point| point.0)).collect(),
        (None, Some(indices)) => assemble(primitive.mode(), &Elements::new(source, indices)?.indices()?)?,
        (None, None) => {
            // The count is only a claim until the positions have been found.
            Elements::new(source, primitive.attributes["POSITION"])?;
            assemble(primitive.mode(), &(0..count as u32).collect::<Vec<_>>())?
        }
    };
    if let Some(&index) = triangles.as_flattened().iter().max() {
        ensure!((index as usize) < count, "a vertex index is {index}, but there are only {count} vertices");
    }
    let chosen = (count > 3 * triangles.len()).then(|| keep_used_vertices(&mut triangles));
    let vertices = Vertices { source, primitive, draco, count, chosen };

    let mut mended = Vec::new();
    let mut mesh = vertices.mesh(triangles, needs, &mut mended)?;
    mend(&mut mesh, &mut mended);
    mesh.check().map_err(Fault::invalid)?;
    if let Some(uv_set) = needs.tangents.filter(|_| mesh.tangents.is_empty()) {
        mesh.generate_tangents(uv_set);
    }
    Ok((mesh, mended))
}

fn assemble(mode: usize, indices: &[u32]) -> Result<Vec<[u32; 3]>> {
    let runs = indices.windows(3);
    Ok(match mode {
        TRIANGLES => indices.as_chunks().0.to_vec(),
        TRIANGLE_STRIP => runs.enumerate().map(|(i, run)| [run[0], run[1 + i % 2], run[2 - i % 2]]).collect(),
        TRIANGLE_FAN => runs.map(|run| [run[1], run[2], indices[0]]).collect(),
        _ => return Err(Fault::invalid(format_args!("{mode} is not a primitive mode"))),
    })
}

/// Some exporters give every primitive the whole model's vertices. This renumbers the triangles and lists those kept.
fn keep_used_vertices(triangles: &mut [[u32; 3]]) -> Vec<u32> {
    let mut used = triangles.as_flattened().to_vec();
    used.sort_unstable();
    used.dedup();
    for index in triangles.as_flattened_mut() {
        *index = used.partition_point(|vertex| vertex < index) as u32;
    }
    used
}

struct Vertices<'a> {
    source: &'a Source<'a>,
    primitive: &'a Primitive,
    draco: Option<draco_core::Mesh>,
    count: usize,
    chosen: Option<Vec<u32>>,
}

impl Vertices<'_> {
    fn mesh(&self, triangles: Vec<[u32; 3]>, needs: Needs, mended: &mut Vec<&'static str>) -> Result<Mesh> {
        let uvs = |set: Whole| self.read(&format!("TEXCOORD_{set}"), 2..=2);
        let mut mesh = Mesh {
            triangles,
            positions: self.read("POSITION", 3..=3)?,
            normals: self.read("NORMAL", 3..=3)?,
            tangents: self.read("TANGENT", 3..=4)?,
            uvs: [uvs(needs.uv_sets[0])?, uvs(needs.uv_sets[1])?],
            colors: self.read("COLOR_0", 3..=4)?,
            morph_targets: self
                .primitive
                .targets
                .iter()
                .map(|target| self.morph_target(target))
                .collect::<Result<_>>()?,
            ..Mesh::default()
        };
        self.read_skinning(&mut mesh, mended)?;
        Ok(mesh)
    }

    /// An attribute's values, or none if the primitive lacks it.
    fn read<const N: usize, T: From<[f32; N]>>(&self, name: &str, widths: RangeInclusive<usize>) -> Result<Vec<T>> {
        let Some(&accessor) = self.primitive.attributes.get(name) else { return Ok(Vec::new()) };
        let draco_id = self.primitive.extensions.draco.as_ref().and_then(|draco| draco.attributes.get(name));
        let elements = match self.draco.as_ref().zip(draco_id) {
            Some((draco, id)) => self.source.document.accessors.with(accessor, |accessor| {
                let attribute = draco.attribute_by_unique_id(id.0 as u32);
                let attribute = attribute.ok_or_else(|| Fault::invalid("it is missing from the Draco data"))?;
                Elements::decompressed(accessor, &attribute.read_f32s(self.count, accessor.shape as usize))
            }),
            None => Elements::new(self.source, accessor),
        };
        let is_fraction = name.starts_with("COLOR") || name.starts_with("WEIGHTS");
        let elements = elements.map(|elements| if is_fraction { elements.normalized() } else { elements });
        elements.and_then(|elements| self.gather(&elements, widths)).map_err(|fault| fault.within(name))
    }

    fn gather<const N: usize, T: From<[f32; N]>>(
        &self,
        from: &Elements,
        widths: RangeInclusive<usize>,
    ) -> Result<Vec<T>> {
        ensure!(widths.contains(&from.width), "it has {} components, not {N}", from.width);
        ensure!(from.count == self.count, "it has {} values for {} vertices", from.count, self.count);
        Ok(from.vectors(self.chosen.as_deref()))
    }

    fn morph_target(&self, target: &Attributes) -> Result<MorphTarget> {
        let read = |name: &str| {
            let offsets = target.get(name).map(|&accessor| self.gather(&Elements::new(self.source, accessor)?, 3..=4));
            offsets.unwrap_or(Ok(Vec::new())).map_err(|fault| fault.within(format_args!("a morph target's {name}")))
        };
        Ok(MorphTarget { positions: read("POSITION")?, normals: read("NORMAL")?, tangents: read("TANGENT")? })
    }

    /// Keeps each vertex's four heaviest joints, with weights that sum to 1.
    fn read_skinning(&self, mesh: &mut Mesh, mended: &mut Vec<&'static str>) -> Result<()> {
        let mut sets: Vec<[Vec<[f32; 4]>; 2]> = Vec::new();
        loop {
            let [joints, weights] =
                ["JOINTS", "WEIGHTS"].map(|name| self.read(&format!("{name}_{}", sets.len()), 4..=4));
            match [joints?, weights?] {
                [joints, weights] if joints.is_empty() || weights.is_empty() => break,
                set => sets.push(set),
            }
        }
        let (mut shares, mut dropped_some) = (Vec::new(), false);
        for vertex in 0..sets.first().map_or(0, |[joints, _]| joints.len()) {
            let all = sets.iter().flat_map(|[joints, weights]| joints[vertex].into_iter().zip(weights[vertex]));
            shares.clear();
            shares.extend(all.filter(|(_, weight)| *weight > 0.0 && weight.is_finite()));
            shares.sort_by(|a: &(f32, f32), b| b.1.total_cmp(&a.1));
            dropped_some |= shares.len() > 4;
            shares.resize(4, (0.0, 0.0));
            let weights = Vec4::from(std::array::from_fn(|i| shares[i].1));
            mesh.joints.push(std::array::from_fn(|i| shares[i].0 as u16));
            mesh.joint_weights.push(if weights.x > 0.0 { weights / weights.element_sum() } else { Vec4::X });
        }
        mended.extend(dropped_some.then_some("vertices with more than four joints keep their four heaviest"));
        Ok(())
    }
}

/// Exporters write zeros and NaN for the normals, tangents and UVs of degenerate triangles.
fn mend(mesh: &mut Mesh, mended: &mut Vec<&'static str>) {
    // The square of a very short vector has too few bits to normalize it.
    let direction = |vector: Vec3| vector.try_normalize().filter(|unit| unit.is_normalized());
    mesh.normals.iter_mut().for_each(|normal| *normal = direction(*normal).unwrap_or_default());
    if mesh.normals.contains(&Vec3::ZERO) {
        mended.push("normals with no direction were replaced");
        let mut sums = vec![Vec3::ZERO; mesh.normals.len()];
        for triangle in &mesh.triangles {
            let [a, b, c] = triangle.map(|index| mesh.positions[index as usize]);
            triangle.iter().for_each(|&index| sums[index as usize] += (b - a).cross(c - a));
        }
        let broken = mesh.normals.iter_mut().zip(sums).filter(|(normal, _)| **normal == Vec3::ZERO);
        broken.for_each(|(normal, sum)| *normal = direction(sum).unwrap_or(Vec3::Y));
    }

    let unit = |tangent: &Vec4| Some(direction(tangent.truncate())?.extend(1f32.copysign(tangent.w)));
    let tangents = mesh.tangents.iter().map(unit).collect::<Option<_>>();
    // The specification ignores tangents that come without normals. Broken ones are generated again if needed.
    mesh.tangents = tangents.filter(|_| !mesh.normals.is_empty()).unwrap_or_default();

    let broken_uvs = mesh.uvs.iter_mut().flatten().filter(|uv| !uv.is_finite());
    if broken_uvs.map(|uv| *uv = Vec2::ZERO).count() > 0 {
        mended.push("UVs that are not numbers were set to 0");
    }
    mesh.colors.iter_mut().for_each(|color| *color = color.map(super::material::fraction));
}
