//! What scene data must satisfy before it reaches the GPU. Each error is the cause, in words.

use glam::{Affine3A, Vec2, Vec3, Vec4};

use super::{
    AlbedoVolume, AlphaMode, Ambient, Bounds, Camera, Environment, Fog, Instance, Light, LightShape, Material, Mesh,
    Pose, Projection, Texture, limits,
};

pub(super) type Checked = Result<(), String>;

/// Fails with the formatted cause unless the condition holds. A comparison with NaN never holds.
macro_rules! require {
    ($condition:expr, $($cause:tt)+) => {
        match $condition {
            true => {}
            false => return Err(format!($($cause)+)),
        }
    };
}

pub(super) fn within(name: &str, values: &[f32], least: f32, most: f32) -> Checked {
    let short = |number: f32| if number.abs() < 1e6 { number.to_string() } else { format!("{number:e}") };
    for &value in values {
        require!(value.is_finite(), "{name} holds {value}");
        require!(value >= least, "{name} holds {}, and must not be below {}", short(value), short(least));
        require!(value <= most, "{name} holds {}, and must not be above {}", short(value), short(most));
    }
    Ok(())
}

fn finite(name: &str, values: &[f32]) -> Checked {
    within(name, values, f32::MIN, f32::MAX)
}

pub(super) fn non_negative(name: &str, values: &[f32]) -> Checked {
    within(name, values, 0.0, f32::MAX)
}

pub(super) fn fraction(name: &str, values: &[f32]) -> Checked {
    within(name, values, 0.0, 1.0)
}

pub(super) fn point(name: &str, point: Vec3) -> Checked {
    within(name, point.as_ref(), -limits::COORDINATE, limits::COORDINATE)
}

pub(super) fn direction(name: &str, direction: Vec3) -> Checked {
    require!(direction.try_normalize().is_some(), "{name} is {direction}, which points nowhere");
    Ok(())
}

fn attribute<T: Copy + std::fmt::Debug>(name: &str, values: &[T], count: usize, valid: impl Fn(T) -> bool) -> Checked {
    require!(values.is_empty() || values.len() == count, "it has {} {name}s for {count} positions", values.len());
    match values.iter().position(|&value| !valid(value)) {
        Some(vertex) => Err(format!("the {name} of vertex {vertex} is {:?}", values[vertex])),
        None => Ok(()),
    }
}

fn image(size: &[u32], most: u32, texels: usize) -> Checked {
    let shape = || size.iter().map(u32::to_string).collect::<Vec<_>>().join("x");
    require!(size.iter().all(|side| (1..=most).contains(side)), "it is {}; a side may be 1 to {most}", shape());
    let expected: u64 = size.iter().map(|&side| u64::from(side)).product();
    require!(texels as u64 == expected, "it is {} but holds {texels} texels", shape());
    Ok(())
}

impl Bounds {
    /// Numbers that are each within the limit can multiply to one that is not.
    pub(crate) fn check(self, name: &str) -> Checked {
        point(name, self.min).and(point(name, self.max))
    }
}

impl Mesh {
    pub(crate) fn check(&self) -> Checked {
        let count = self.positions.len();
        if let Some(index) = self.triangles.as_flattened().iter().max() {
            require!((*index as usize) < count, "a triangle uses vertex {index}, but there are only {count}");
        }
        let in_reach = |position: Vec3| position.abs().cmple(Vec3::splat(limits::COORDINATE)).all();
        attribute("position", &self.positions, count, in_reach)?;
        attribute("normal", &self.normals, count, Vec3::is_finite)?;
        attribute("tangent", &self.tangents, count, Vec4::is_finite)?;
        self.uvs.iter().try_for_each(|uvs| attribute("UV", uvs, count, Vec2::is_finite))?;
        attribute("colour", &self.colors, count, Vec4::is_finite)?;
        attribute("joint set", &self.joints, count, |_| true)?;
        attribute("weight set", &self.joint_weights, count, Vec4::is_finite)?;
        require!(self.joints.len() == self.joint_weights.len(), "it needs both joints and joint weights, or neither");
        self.morph_targets.iter().try_for_each(|target| {
            attribute("morph position", &target.positions, count, in_reach)?;
            attribute("morph normal", &target.normals, count, Vec3::is_finite)?;
            attribute("morph tangent", &target.tangents, count, Vec3::is_finite)
        })
    }
}

impl Texture {
    pub(crate) fn check(&self) -> Checked {
        image(self.size.as_ref(), limits::IMAGE_SIDE, self.pixels.len())
    }
}

impl AlbedoVolume {
    pub(crate) fn check(&self) -> Checked {
        finite("world_to_volume", &self.world_to_volume.to_cols_array())?;
        image(self.size.as_ref(), limits::VOLUME_SIDE, self.texels.len())
    }
}

impl Material {
    pub(crate) fn check(&self) -> Checked {
        let Self { specular, transmission, clearcoat, sheen, iridescence, anisotropy, .. } = self;
        non_negative("base_color", self.base_color.as_ref())?;
        fraction("metallic", &[self.metallic])?;
        fraction("roughness", &[self.roughness, clearcoat.roughness, sheen.roughness])?;
        finite("normal_scale", &[self.normal_scale, clearcoat.normal_scale])?;
        fraction("occlusion_strength", &[self.occlusion_strength])?;
        non_negative("emissive", self.emissive.as_ref())?;
        if let AlphaMode::Mask(cutoff) = self.alpha_mode {
            non_negative("the alpha cutoff", &[cutoff])?;
        }
        within("ior", &[self.ior, iridescence.ior], 1.0, f32::MAX)?;
        fraction("specular.factor", &[specular.factor])?;
        non_negative("specular.color", specular.color.as_ref())?;
        fraction("transmission.factor", &[transmission.factor])?;
        non_negative("transmission.absorption", transmission.absorption.as_ref())?;
        non_negative("transmission.scattering", transmission.scattering.as_ref())?;
        non_negative("transmission.dispersion", &[transmission.dispersion])?;
        fraction("clearcoat.factor", &[clearcoat.factor])?;
        non_negative("sheen.color", sheen.color.as_ref())?;
        fraction("iridescence.factor", &[iridescence.factor])?;
        non_negative("iridescence.thickness", &iridescence.thickness)?;
        fraction("anisotropy.strength", &[anisotropy.strength])?;
        finite("anisotropy.rotation", &[anisotropy.rotation])?;
        non_negative("flesh.depth", &[self.flesh.depth])?;
        fraction("flesh.heat", &[self.flesh.heat])?;
        for texture in self.textures() {
            require!(texture.uv_set < 2, "a texture uses UV set {}, but there are only 0 and 1", texture.uv_set);
            finite("a texture's transform", &texture.transform.to_cols_array())?;
        }
        Ok(())
    }
}

/// Checks the part of an [`Instance`] that says where it is.
pub(super) fn placement(transform: &Affine3A, pose: Option<&Pose>) -> Checked {
    let joints = pose.iter().flat_map(|pose| &pose.joints).map(|joint| ("a joint's transform", joint));
    for (name, transform) in joints.chain([("transform", transform)]) {
        within(name, &transform.to_cols_array(), -limits::COORDINATE, limits::COORDINATE)?;
    }
    within("morph_weights", pose.map_or(&[], |pose| &pose.morph_weights), -limits::COORDINATE, limits::COORDINATE)
}

impl Instance {
    pub(crate) fn check(&self) -> Checked {
        placement(&self.transform, self.pose.as_ref())?;
        non_negative("tint", self.tint.as_ref())?;
        non_negative("opacity", &[self.opacity])?;
        non_negative("glow", self.glow.as_ref())
    }
}

impl Light {
    pub(crate) fn check(&self) -> Checked {
        non_negative("color", self.color.as_ref())?;
        non_negative("intensity", &[self.intensity])?;
        non_negative("a gain", &[self.illumination_gain, self.reflection_gain])?;
        finite("intensity times color", (self.color * self.intensity).as_ref())?;
        require!(self.range >= 0.0, "range is {}", self.range);
        match self.shape {
            LightShape::Point { position, radius } => {
                point("position", position).and(non_negative("radius", &[radius]))
            }
            LightShape::Spot { position, radius, direction: axis, inner_angle, outer_angle } => {
                point("position", position)?;
                non_negative("radius", &[radius])?;
                direction("direction", axis)?;
                within("outer_angle", &[outer_angle], 0.0, std::f32::consts::PI)?;
                within("inner_angle", &[inner_angle], 0.0, outer_angle)
            }
            LightShape::Directional { direction: travel, angular_radius } => {
                direction("direction", travel)?;
                within("angular_radius", &[angular_radius], 0.0, std::f32::consts::FRAC_PI_2)
            }
            LightShape::Segment { tail, head, radius, tail_brightness, head_share } => {
                point("tail", tail)?;
                point("head", head)?;
                non_negative("radius", &[radius])?;
                fraction("tail_brightness", &[tail_brightness])?;
                fraction("head_share", &[head_share])
            }
            LightShape::Ring { center, axis, ring_radius, radius } => {
                point("center", center)?;
                direction("axis", axis)?;
                non_negative("a radius", &[ring_radius, radius])
            }
        }
    }
}

impl Camera {
    pub(crate) fn check(&self) -> Checked {
        point("position", self.position)?;
        require!((self.rotation.length() - 1.0).abs() < 0.01, "rotation is {}, not of length 1", self.rotation);
        require!(self.near > 0.0 && self.near.is_finite(), "near is {}, and must be above 0", self.near);
        match self.projection {
            Projection::Perspective { vertical_fov: fov } => {
                require!(fov > 0.0 && fov < std::f32::consts::PI, "vertical_fov is {fov}, not between 0 and pi");
            }
            Projection::Orthographic { height } => {
                require!(height > 0.0 && height.is_finite(), "height is {height}, and must be above 0");
            }
        }
        Ok(())
    }
}

impl Environment {
    /// This reads all of a panorama's pixels.
    pub(crate) fn check(&self) -> Checked {
        match self {
            Self::Uniform(radiance) => non_negative("radiance", radiance.as_ref()),
            Self::Sky(sky) => {
                direction("toward_sun", sky.toward_sun)?;
                non_negative("sun_illuminance", &[sky.sun_illuminance])?;
                within("sun_radius", &[sky.sun_radius], 0.0, std::f32::consts::FRAC_PI_2)?;
                fraction("ground_albedo", sky.ground_albedo.as_ref())
            }
            Self::Map { image: map, intensity, rotation } => {
                non_negative("intensity", &[*intensity])?;
                finite("rotation", &[*rotation])?;
                image(map.size.as_ref(), limits::IMAGE_SIDE, map.pixels.len())?;
                non_negative("a pixel", bytemuck::cast_slice(&map.pixels))
            }
        }
    }
}

impl Ambient {
    pub(crate) fn check(&self) -> Checked {
        non_negative("sky", self.sky.as_ref()).and(non_negative("ground", self.ground.as_ref()))
    }
}

impl Fog {
    pub(crate) fn check(&self) -> Checked {
        non_negative("haze_density", &[self.haze_density])?;
        non_negative("haze_color", self.haze_color.as_ref())?;
        non_negative("density", &[self.density])?;
        fraction("albedo", self.albedo.as_ref())?;
        within("anisotropy", &[self.anisotropy], -1.0, 1.0)?;
        self.zones.iter().try_for_each(|zone| {
            point("a zone's corner", zone.bounds.min)?;
            point("a zone's corner", zone.bounds.max)?;
            non_negative("a zone's density", &[zone.density])
        })
    }
}

#[cfg(test)]
mod tests {
    use glam::UVec2;

    use super::*;

    #[test]
    fn each_fault_is_named() {
        let cube = || Mesh::cuboid(Vec3::ONE);
        let image = Texture { name: String::new(), size: UVec2::new(2, 3), pixels: vec![[0; 4]; 5], srgb: true };
        for (verdict, cause) in [
            (
                Mesh { triangles: vec![[0, 1, 24]], ..cube() }.check(),
                "a triangle uses vertex 24, but there are only 24",
            ),
            (Mesh { normals: vec![Vec3::Y], ..cube() }.check(), "it has 1 normals for 24 positions"),
            (Mesh::cuboid(Vec3::INFINITY).check(), "the position of vertex 0 is"),
            (image.check(), "it is 2x3 but holds 5 texels"),
            (Material::metal(Vec3::ONE, 2.0).check(), "roughness holds 2, and must not be above 1"),
            (Material::emitter(Vec3::NAN).check(), "emissive holds NaN"),
            (Light::point(Vec3::ZERO, Vec3::ONE, -1.0).check(), "intensity holds -1, and must not be below 0"),
            (Light::directional(Vec3::ZERO, Vec3::ONE, 1.0).check(), "direction is [0, 0, 0], which points nowhere"),
            (Camera { near: 0.0, ..Camera::default() }.check(), "near is 0"),
            (Environment::Uniform(Vec3::INFINITY).check(), "radiance holds inf"),
            (Ambient { ground: Vec3::NEG_X, ..Ambient::default() }.check(), "ground holds -1"),
            (Fog { density: f32::NAN, ..Fog::default() }.check(), "density holds NaN"),
        ] {
            assert!(verdict.as_ref().is_err_and(|error| error.starts_with(cause)), "{verdict:?} for {cause}");
        }
    }
}
