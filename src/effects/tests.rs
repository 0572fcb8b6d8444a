//! The ground's planes and its heat, read back from the GPU.

use fastrand::Rng;
use glam::{UVec2, Vec2, Vec3, Vec4, vec2};
use half::f16;

use super::ground::GroundPlanes;
use super::heat::HeatTrails;
use crate::gpu::Image;
use crate::gpu::shared::EffectInputs;
use crate::graph::Graph;
use crate::graph::tests::with_graph;
use crate::scene::Texture;
use crate::scene::effects::{Deposit, Ground, Stamp, WarmSpot};

const SIDE: u32 = 50;
const MIDDLE: usize = (SIDE / 2 * (SIDE + 1)) as usize;
const TEN_HOURS: f64 = 36_000.0;

pub fn read_halves(graph: &mut Graph, image: &Image) -> Vec<Vec4> {
    let texels: Vec<[f16; 4]> = graph.commands.download_image(image).unwrap();
    texels.iter().map(|texel| texel.map(f16::to_f32).into()).collect()
}

#[derive(PartialEq)]
struct Planes {
    color: Vec<[u8; 4]>,
    /// Blood, remains, brass and ice.
    cover: Vec<[u8; 4]>,
    /// Volume, wetness, height and the solids' own wetness.
    film: Vec<Vec4>,
}

fn read(graph: &mut Graph, planes: &GroundPlanes) -> Planes {
    let [color, cover] = [0, 1].map(|plane| graph.commands.download_image(&planes.planes[plane]).unwrap());
    Planes { color, cover, film: read_halves(graph, &planes.planes[2]) }
}

/// Clean ground 2 m across, and a slab of remains to stamp on it.
fn ground() -> (Ground, Deposit) {
    let mut ground = Ground::new(Vec2::ZERO, 2.0);
    ground.resolution = SIDE;
    let slab = Texture { name: "slab".into(), size: UVec2::ONE, pixels: vec![[0, 255, 0, 128]], srgb: true };
    let texture = ground.textures.add(slab);
    (ground, Deposit::Remains { texture, tint: Vec3::ONE })
}

/// Stamps each deposit over the middle of clean ground, at its time and with its amount.
fn stamped(graph: &mut Graph, mut ground: Ground, marks: &[(f64, Deposit, f32)]) -> GroundPlanes {
    for &(time, deposit, amount) in marks {
        ground.stamp(time, Stamp { amount, ..Stamp::new(deposit, Vec2::ZERO, 4.0) }).unwrap();
    }
    let mut planes = GroundPlanes::new(&mut graph.commands).unwrap();
    planes.update(graph, Some(&ground)).unwrap();
    planes
}

#[test]
fn later_stamps_cover_earlier_ones() {
    use Deposit::{Casing, Ice, Pool, Scorch};
    with_graph(false, |graph| {
        let (ground, remains) = ground();
        let mut middle_after = |deposits: &[Deposit]| {
            let marks: Vec<_> = deposits.iter().map(|&deposit| (0.0, deposit, 1.0)).collect();
            let planes = stamped(graph, ground.clone(), &marks);
            let planes = read(graph, &planes);
            (planes.color[MIDDLE], planes.cover[MIDDLE], planes.film[MIDDLE])
        };
        let (color, cover, pool) = middle_after(&[Pool]);
        assert_eq!((color, cover, pool.z), ([0; 4], [255, 0, 0, 0], 0.0), "blood has no colour or relief of its own");
        assert!(pool.x > 0.9);

        let (color, cover, buried) = middle_after(&[Pool, remains]);
        assert_eq!((color, cover, buried.x), ([0, 255, 0, 255], [0, 255, 0, 0], 0.0));
        assert!((buried.z - 0.5).abs() < 0.01);
        let (color, cover, coated) = middle_after(&[remains, Pool]);
        assert_eq!((color, cover, coated.x, coated.z), ([0, 255, 0, 255], [255, 0, 0, 0], pool.x, buried.z));
        assert!((middle_after(&[remains, remains]).2.z - 0.75).abs() < 0.01, "relief piles up");

        let (_, cover, under_ice) = middle_after(&[Pool, Ice]);
        assert_eq!((cover, under_ice.x), ([0, 0, 0, 255], pool.x), "ice hides a pool but cuts no hole in it");
        assert_eq!(middle_after(&[Ice, Pool]).1, [255, 0, 0, 0]);

        let (_, cover, brass) = middle_after(&[Casing]);
        assert!(cover == [0, 0, 255, 0] && brass.z > 0.0);
        assert!(middle_after(&[Casing, Scorch]).1[2] < 25, "a scorch covers brass, and so its gloss");
    });
}

#[test]
fn a_batch_leaves_the_bits_that_one_stamp_at_a_time_does_and_so_does_a_rebuild() {
    with_graph(false, |graph| {
        let ((mut ground, remains), mut rng) = (ground(), Rng::with_seed(1));
        let deposits = [Deposit::Pool, Deposit::Spray, Deposit::Scorch, Deposit::Casing, Deposit::Ice, remains];
        ground.weathers = true;
        let [mut gradual, mut batched] = [(); 2].map(|()| GroundPlanes::new(&mut graph.commands).unwrap());
        let mut halfway = None;
        for index in 0..150 {
            let stamp = Stamp {
                deposit: deposits[rng.usize(..6)],
                center: vec2(rng.f32(), rng.f32()) * 2.4 - 1.2,
                direction: Vec2::from_angle(7.0 * rng.f32()),
                half_size: vec2(rng.f32(), rng.f32()) * 0.8,
                amount: rng.f32(),
                seed: index,
            };
            // Wetness is rebased twice on the way.
            ground.stamp(f64::from(index) * 5.0, stamp).unwrap();
            gradual.update(graph, Some(&ground)).unwrap();
            if index == 75 {
                halfway = Some((ground.clone(), read(graph, &gradual)));
            }
        }
        batched.update(graph, Some(&ground)).unwrap();
        let whole = read(graph, &batched);
        assert!(whole == read(graph, &gradual));
        assert!(whole.film.iter().filter(|film| film.y > 0.0).count() > 500);

        let (earlier, expected) = halfway.unwrap();
        gradual.update(graph, Some(&earlier)).unwrap();
        assert!(expected == read(graph, &gradual) && expected != whole);
    });
}

#[test]
fn blood_dries_in_45_seconds_and_thin_spray_does_not_freshen_it_even_ten_hours_in() {
    with_graph(false, |graph| {
        let mut freshness = |marks: &[(f64, f32)], clock: f64| {
            let marks: Vec<_> = marks.iter().map(|&(time, amount)| (time, Deposit::Pool, amount)).collect();
            let (planes, mut inputs) = (stamped(graph, ground().0, &marks), EffectInputs::default());
            planes.describe(clock, &mut inputs);
            let film = read(graph, &planes).film[MIDDLE];
            film.y / film.x * inputs.freshness_scale
        };
        // The last start is 10 s before wetness is rebased.
        for start in [0.0, TEN_HOURS + 100.0, TEN_HOURS - 10.0] {
            let pool = [(0.0, 0.5), (start, 1.0)];
            for (marks, later, expected) in [
                (&pool[..], 0.0, 1.0),
                (&pool, 45.0, (-1f32).exp()),
                (&pool, TEN_HOURS, 0.0),
                (&[(start, 1.0), (start + 180.0, 0.05)], 180.0, 0.95 * (-4f32).exp() + 0.05),
                (&[(start, 0.05)], 0.0, 1.0),
            ] {
                let actual = freshness(marks, start + later);
                assert!((actual - expected).abs() < 0.003, "{actual}, not {expected}, {later} s after {marks:?}");
            }
        }
    });
}

#[test]
fn a_footprint_loses_half_of_its_heat_in_three_tenths_of_a_second_at_any_frame_rate() {
    with_graph(false, |graph| {
        let (mut ground, mut trails) = (ground().0, HeatTrails::new(&mut graph.commands).unwrap());
        let mut hottest = |ground: &Ground, clocks: &[f64]| {
            clocks.iter().for_each(|&clock| trails.update(graph, Some(ground), clock).unwrap());
            read_halves(graph, &trails.heat).iter().map(|texel| texel.x).fold(0.0, f32::max)
        };
        ground.warm_spots.push(WarmSpot { center: vec2(0.3, -0.2), radius: 0.4, heat: 0.8 });
        let fresh = hottest(&ground, &[1.0, 1.0]);
        ground.warm_spots.clear();
        let cooled = [hottest(&ground, &[1.3]), hottest(&ground, &[1.4, 1.5, 1.6]), hottest(&ground, &[1.6])];
        assert!(Vec3::from(cooled).extend(fresh).abs_diff_eq(Vec4::new(0.4, 0.2, 0.2, 0.8), 0.003), "{cooled:?}");
    });
}
