//! Kubelka and Munk's two-flux model of cloudy solids such as jade, wax, paint and paper.
//!
//! These are the closed forms for a [`Transmission`](super::Transmission) with scattering. They hold for diffuse
//! light in a flat slab, and leave out the reflection at its surfaces. Each colour channel is independent.
//!
//! ```
//! use alizarin::glam::Vec3;
//! use alizarin::scene::kubelka_munk::Medium;
//!
//! let jade = Medium::with_color(Vec3::new(0.1, 0.5, 0.25), Vec3::splat(40.0));
//! let (thin, thick) = (jade.slab(0.005), jade.slab(0.5));
//! assert!(thin.transmittance.y > 0.7);
//! assert!(thick.reflectance.abs_diff_eq(Vec3::new(0.1, 0.5, 0.25), 1e-4));
//! ```

use glam::Vec3;

/// What a solid is made of.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Medium {
    /// K, per metre.
    pub absorption: Vec3,
    /// S, per metre.
    pub scattering: Vec3,
}

impl Medium {
    /// The medium that has this colour when thick. More `scattering` makes it opaque sooner.
    pub fn with_color(color: Vec3, scattering: Vec3) -> Self {
        let color = color.clamp(Vec3::splat(1e-6), Vec3::ONE);
        Self { absorption: scattering * (1.0 - color) * (1.0 - color) / (2.0 * color), scattering }
    }

    /// The reflectance of an infinitely thick slab.
    pub fn color(self) -> Vec3 {
        self.scattering / (self.absorption + self.scattering + self.decay()).max(Vec3::splat(f32::MIN_POSITIVE))
    }

    /// A slab of it, `thickness` metres deep.
    pub fn slab(self, thickness: f32) -> Layer {
        // The textbook's sinh and cosh, divided through so that nothing overflows and K or S may be 0.
        let thickness = thickness.min(super::limits::COORDINATE);
        let depth = self.decay().map(|decay| if decay > 0.0 { (decay * thickness).tanh() / decay } else { thickness });
        let divisor = 1.0 + (self.absorption + self.scattering) * depth;
        let reflectance = self.scattering * depth / divisor;
        let transmittance = 1.0 / ((self.decay() * thickness).map(f32::cosh) * divisor);
        Layer { reflectance, back_reflectance: reflectance, transmittance }
    }

    /// How fast both fluxes fade with depth.
    fn decay(self) -> Vec3 {
        (self.absorption * (self.absorption + 2.0 * self.scattering)).map(f32::sqrt)
    }
}

/// What a slab, or a stack of them, does to light.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layer {
    /// The share sent back from its top, with nothing beneath it.
    pub reflectance: Vec3,
    /// The same from its underside.
    pub back_reflectance: Vec3,
    /// The share that passes through, either way.
    pub transmittance: Vec3,
}

impl Layer {
    /// Lets everything through.
    pub const CLEAR: Self = Self { reflectance: Vec3::ZERO, back_reflectance: Vec3::ZERO, transmittance: Vec3::ONE };

    /// Its reflectance when it lies on an opaque backing of this albedo.
    pub fn reflectance_over(self, backing: Vec3) -> Vec3 {
        self.over(Self { reflectance: backing, back_reflectance: backing, transmittance: Vec3::ZERO }).reflectance
    }

    /// This layer on top of another, with every bounce between them.
    pub fn over(self, below: Self) -> Self {
        let bounces = 1.0 / (1.0 - self.back_reflectance * below.reflectance).max(Vec3::splat(f32::EPSILON));
        let there_and_back = |layer: Self| layer.transmittance * layer.transmittance * bounces;
        Self {
            reflectance: self.reflectance + there_and_back(self) * below.reflectance,
            back_reflectance: below.back_reflectance + there_and_back(below) * self.back_reflectance,
            transmittance: self.transmittance * below.transmittance * bounces,
        }
    }

    /// Layers on top of each other, the topmost first.
    pub fn stack(layers: impl IntoIterator<Item = Self>) -> Self {
        layers.into_iter().fold(Self::CLEAR, Self::over)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Red only absorbs, green only scatters, and blue does both.
    const MIXED: Medium = Medium { absorption: Vec3::new(3.0, 0.0, 2.0), scattering: Vec3::new(0.0, 5.0, 9.0) };

    /// Integrates the two-flux equations upward from a backing, giving the reflectance and the transmittance.
    fn integrate(layers_from_the_bottom: &[(Medium, f32)], backing: Vec3) -> (Vec3, Vec3) {
        const STEPS: u32 = 200_000;
        let (mut down, mut up) = (glam::DVec3::ONE, backing.as_dvec3());
        for (medium, thickness) in layers_from_the_bottom {
            let step = f64::from(*thickness) / f64::from(STEPS);
            let (k, s) = (medium.absorption.as_dvec3() * step, medium.scattering.as_dvec3() * step);
            for _ in 0..STEPS {
                (down, up) = (down + (k + s) * down - s * up, up - (k + s) * up + s * down);
            }
        }
        ((up / down).as_vec3(), down.recip().as_vec3())
    }

    fn assert_close(actual: Vec3, expected: Vec3) {
        assert!(actual.abs_diff_eq(expected, 1e-4), "{actual} is not {expected}");
    }

    #[test]
    fn a_slab_solves_the_two_flux_equations() {
        let backing = Vec3::new(0.9, 0.2, 0.6);
        for thickness in [0.0, 0.01, 0.2, 1.0] {
            let (slab, (reflectance, transmittance)) =
                (MIXED.slab(thickness), integrate(&[(MIXED, thickness)], Vec3::ZERO));
            assert_close(slab.reflectance, reflectance);
            assert_close(slab.transmittance, transmittance);
            assert_close(slab.reflectance_over(backing), integrate(&[(MIXED, thickness)], backing).0);
        }
    }

    #[test]
    fn a_stack_of_unlike_slabs_solves_them_from_either_side() {
        let wax = Medium::with_color(Vec3::new(0.9, 0.6, 0.3), Vec3::splat(12.0));
        let mut layers = [(MIXED, 0.1), (wax, 0.05), (MIXED, 0.3)];
        let stack = Layer::stack(layers.map(|(medium, thickness)| medium.slab(thickness)));
        assert_close(stack.back_reflectance, integrate(&layers, Vec3::ZERO).0);
        layers.reverse();
        assert_close(stack.reflectance, integrate(&layers, Vec3::ZERO).0);
        assert_close(stack.transmittance, integrate(&layers, Vec3::ZERO).1);
    }

    #[test]
    fn an_infinite_slab_has_the_wanted_colour() {
        let color = Vec3::new(0.0, 0.4, 1.0);
        let medium = Medium::with_color(color, Vec3::splat(30.0));
        assert_close(medium.color(), color);
        assert_close(medium.slab(f32::INFINITY).reflectance, color);
        assert_close(medium.slab(f32::INFINITY).transmittance, Vec3::ZERO);
        assert_eq!((Medium::default().slab(f32::INFINITY), Medium::default().color()), (Layer::CLEAR, Vec3::ZERO));
    }
}
