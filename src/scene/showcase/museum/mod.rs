//! A sunlit court with a pool in its middle and, around its walls, an exhibit for each feature.

mod materials;
mod motion;

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Vec2, vec2, vec3};

use super::{ALIZARIN, Builder, LAMPLIGHT, Recipe, at};
use crate::scene::{Environment, Material, Mesh, Projection, Sky};

/// The width of one exhibit's bay. The court is five bays wide and four deep.
const BAY: f32 = 3.2;
const HALF_WIDTH: f32 = 2.5 * BAY + DEPTH;
const HALF_LENGTH: f32 = 2.0 * BAY + DEPTH;
/// From a wall to the columns in front of it.
const DEPTH: f32 = 2.0;
const HEIGHT: f32 = 4.2;
const TABLE_HEIGHT: f32 = 0.85;

/// From left to right. Each is built around the middle of its table's top, and faces +Z.
const EXHIBITS: [Recipe; 13] = [
    ("fog", motion::fog),
    ("shaped lights", motion::lights),
    ("marble", materials::marble),
    ("coatings", materials::coatings),
    ("jade and wax", materials::cloudy),
    ("glass", materials::glass),
    ("metals", materials::metals),
    ("tinted panes", materials::panes),
    ("skinning and morphing", motion::anemones),
    ("cloth", motion::banner),
    ("cut-outs", materials::cut_outs),
    ("texture maps", materials::maps),
    ("veils", materials::veils),
];

pub fn build(b: &mut Builder) {
    let toward_sun = vec3(-0.55, 0.62, 0.56).normalize();
    b.scene.environment = Environment::Sky(Sky { toward_sun, sun_illuminance: 5.0, ..Sky::default() });
    b.view("court", [3.4, 2.1, 6.6], [-0.6, 1.3, -3.0]).projection = Projection::Perspective { vertical_fov: 0.85 };
    court(b);
    motion::pool(b);
    b.origin = at(-4.9, 0.0, -2.6);
    motion::falling_props(b);

    let stone = b.material(Material::dielectric(vec3(0.55, 0.54, 0.52), 0.45));
    let cloth = b.material(Material::matte(ALIZARIN * 0.55));
    let table = b.scene.meshes.add(Mesh::rounded_cuboid(vec3(2.0, TABLE_HEIGHT, 0.95), 0.015));
    for ((name, exhibit), bay) in EXHIBITS.into_iter().zip(bays()) {
        b.origin = bay * at(0.0, TABLE_HEIGHT, 0.95);
        b.instance(table, stone, at(0.0, -TABLE_HEIGHT / 2.0, 0.0));
        b.block(cloth, [-1.3, -0.45, -0.95], [1.3, 2.6, -0.91]);
        b.spot([0.7, 2.9, 1.0], [0.0, 0.2, -0.1], 0.48, LAMPLIGHT, 16.0);
        b.view(name, [0.3, 0.9, 2.3], [0.0, 0.5, 0.0]);
        exhibit(b);
    }
}

/// Each wall's foot, with +Z into the court, and its number of bays. The entrance is the last.
fn walls() -> [(Affine3A, u8); 4] {
    let wall = |turns: f32, distance: f32| Affine3A::from_rotation_y(turns * FRAC_PI_2) * at(0.0, 0.0, -distance);
    [(wall(1.0, HALF_WIDTH), 4), (wall(0.0, HALF_LENGTH), 5), (wall(-1.0, HALF_WIDTH), 4), (wall(2.0, HALF_LENGTH), 5)]
}

fn bays() -> impl Iterator<Item = Affine3A> {
    let along = |(wall, count): (Affine3A, u8)| {
        (0..count).map(move |bay| wall * at((f32::from(bay) - f32::from(count - 1) / 2.0) * BAY, 0.0, 0.0))
    };
    walls().into_iter().flat_map(along)
}

fn court(b: &mut Builder) {
    let size = vec2(HALF_WIDTH, HALF_LENGTH) * 2.0;
    let floor = b.tiles(size / 0.8, [vec3(0.8, 0.76, 0.69), vec3(0.68, 0.64, 0.58)], 0.22);
    b.object(Mesh::plane(size + Vec2::splat(0.6)), floor, Affine3A::IDENTITY);

    let plaster = b.material(Material::matte(vec3(0.8, 0.75, 0.66)));
    let wood = b.material(Material::dielectric(vec3(0.22, 0.11, 0.05), 0.55));
    let column = b.scene.meshes.add(Mesh::joined([
        Mesh::cylinder(0.15, HEIGHT).transformed(at(0.0, HEIGHT / 2.0, 0.0)),
        Mesh::torus(0.16, 0.05).transformed(at(0.0, 0.16, 0.0)),
        Mesh::cuboid(vec3(0.46, 0.12, 0.46)).transformed(at(0.0, 0.06, 0.0)),
        Mesh::cuboid(vec3(0.46, 0.12, 0.46)).transformed(at(0.0, HEIGHT - 0.36, 0.0)),
    ]));
    for (wall, bays) in walls() {
        b.origin = wall;
        let half = f32::from(bays) * BAY / 2.0;
        b.block(plaster, [-half - DEPTH - 0.3, -0.1, -0.3], [half + DEPTH, HEIGHT + 0.4, 0.0]);
        b.block(plaster, [-half - 0.18, HEIGHT - 0.3, DEPTH - 0.18], [half - 0.18, HEIGHT + 0.1, DEPTH + 0.18]);
        for bay in 0..bays {
            b.instance(column, plaster, at(f32::from(bay) * BAY - half, 0.0, DEPTH));
        }
        // Rafters stripe the walls with shadow.
        for x in (0..=bays * 6).map(|rafter| f32::from(rafter) * BAY / 6.0 - half) {
            let rise = if bays == 4 { 0.0 } else { 0.01 };
            b.block(wood, [x - 0.06, HEIGHT + 0.1, 0.0], [x + 0.06, HEIGHT + 0.3 + rise, DEPTH + 0.6]);
        }
    }
    b.origin = Affine3A::IDENTITY;
}
