//! The curve and the encoders, on the real shaders.

use std::sync::Arc;

use glam::{UVec2, Vec3};
use half::f16;

use super::*;
use crate::gpu::{Encoding, Format, Image};
use crate::graph::Graph;
use crate::graph::tests::with_graph;

const WINDOWS: Levels = Levels { white_nits: 100.0, peak_nits: 10_000.0, is_hdr: true, is_absolute: true };

fn expose(graph: &mut Graph, light: &[Vec3], width: usize, curve: ToneMap) -> Exposed {
    let extent = UVec2::new(width as u32, (light.len() / width) as u32);
    let world = Arc::new(Image::new(graph.gpu(), "light", extent, Format::Rgba32Float).unwrap());
    let texels = Vec::from_iter(light.iter().map(|light| light.extend(1.0)));
    graph.commands.upload_image(&world, bytemuck::cast_slice(&texels)).unwrap();
    let grade = Grade { gain: 1.0, is_metered: false, curve, gamma: 1.0 };
    ToneMapper::new(&graph.commands).unwrap().expose(graph, world, grade).unwrap()
}

/// The values that a swapchain is given.
fn send(graph: &mut Graph, exposed: &Exposed, extent: UVec2, signal: Signal) -> Vec<Vec3> {
    graph.release_images();
    let picture = exposed.tone_map(graph, extent, &signal).unwrap();
    let encoded = signal.encode(graph, &picture).unwrap();
    let texels = graph.commands.download_image::<[f16; 4]>(&encoded).unwrap();
    texels.iter().map(|texel| Vec3::from_slice(&texel.map(f16::to_f32))).collect()
}

fn send_row(graph: &mut Graph, light: &[Vec3], curve: ToneMap, signal: Signal) -> Vec<Vec3> {
    let exposed = expose(graph, light, light.len(), curve);
    send(graph, &exposed, exposed.world.extent(), signal)
}

/// Linear, with white at 1.
fn linear(headroom: f32) -> Signal {
    Signal::hdr(Encoding::Scrgb, Some(WINDOWS), [80.0, 80.0 * headroom])
}

#[test]
fn the_encoders_match_the_standards() {
    with_graph(false, |graph| {
        // ST 2084's 10-bit full-range codes for 0, 1, 100, 203, 1,000 and 10,000 nits; then BT.709's primaries at
        // 203 nits, as BT.2111's colour bars give them.
        let greys = [(0.0, 0.0), (0.01, 153.0), (1.0, 520.0), (2.03, 594.0), (10.0, 769.0), (100.0, 1023.0)];
        let primaries =
            [(Vec3::X, [545.0, 335.0, 225.0]), (Vec3::Y, [479.0, 585.0, 355.0]), (Vec3::Z, [296.0, 201.0, 582.0])];
        let cases = greys.map(|(light, code)| (Vec3::splat(light), Vec3::splat(code))).into_iter();
        let (light, codes): (Vec<_>, Vec<_>) =
            cases.chain(primaries.map(|(primary, code)| (primary * 2.03, Vec3::from(code)))).unzip();
        let sent = |graph: &mut Graph, encoding| {
            send_row(graph, &light, ToneMap::Clip, Signal::hdr(encoding, Some(WINDOWS), [0.0; 2]))
        };
        for (sent, code) in sent(graph, Encoding::Hdr10).iter().zip(codes) {
            // Dither may take the code on the value's other side.
            assert!((sent * 1023.0).round().abs_diff_eq(code, 1.0), "{} is not {code}", sent * 1023.0);
        }
        for (sent, light) in sent(graph, Encoding::Scrgb).iter().zip(&light) {
            assert!(sent.abs_diff_eq(light * 100.0 / 80.0, 0.005 * light.max_element()), "{sent} for {light}");
        }
    });
}

#[test]
fn the_shoulder_is_continuous_monotonic_hue_keeping_and_within_the_headroom() {
    const STEP: f32 = 1.02;
    let orange = Vec3::new(1.0, 0.4, 0.1);
    let light = Vec::from_iter((-200..500).map(|step| orange * STEP.powi(step)));
    let hue = |color: Vec3| (color.y - color.z) / (color.x - color.z);
    with_graph(false, |graph| {
        for headroom in [1.0, 2.0, 1000.0 / 203.0] {
            let shown = send_row(graph, &light, ToneMap::Shoulder, linear(headroom));
            for [dimmer, brighter] in shown.array_windows() {
                assert!(
                    brighter.cmpge(*dimmer).all() && brighter.cmple(dimmer * STEP.powi(3)).all(),
                    "{dimmer} {brighter}"
                );
            }
            for (light, shown) in light.iter().zip(&shown) {
                assert!(shown.max_element() <= headroom && (hue(*shown) - hue(orange)).abs() < 0.01, "{shown}");
                assert!(light.x > 0.7 || shown.abs_diff_eq(*light, 0.004 * light.x), "{shown} for {light}");
            }
            let core = headroom * orange.lerp(Vec3::ONE, 0.6);
            assert!(shown[shown.len() - 1].abs_diff_eq(core, 0.01 * headroom));

            let filmic = send_row(graph, &light, ToneMap::Aces, linear(headroom));
            assert!(filmic.is_sorted_by_key(|shown| shown.x));
            assert!((0.99 * headroom..=headroom).contains(&filmic[filmic.len() - 1].x));
        }
    });
}

#[test]
fn only_light_past_white_glares_and_it_spreads_the_share_asked_for() {
    const SIDE: usize = 256;
    with_graph(false, |graph| {
        let mut halo = |spot: f32| {
            let is_spot = |index: usize| [index % SIDE, index / SIDE].iter().all(|place| (124..132).contains(place));
            let light = Vec::from_iter((0..SIDE * SIDE).map(|index| Vec3::X * if is_spot(index) { spot } else { 0.0 }));
            let mut exposed = expose(graph, &light, SIDE, ToneMap::Clip);
            exposed.add_glare(graph, 0.25).unwrap();
            let shown = send(graph, &exposed, exposed.world.extent(), linear(100.0));
            let added = shown.iter().zip(&light).map(|(shown, light)| shown - light).sum::<Vec3>();
            (added / 64.0, [108, 147].map(|x| shown[128 * SIDE + x].x))
        };
        let (added, beside) = halo(0.9);
        assert!(added.abs_diff_eq(Vec3::ZERO, 0.005) && beside == [0.0; 2], "{added} {beside:?}");
        let (added, [left, right]) = halo(9.0);
        assert!(added.abs_diff_eq(Vec3::X * 2.0, 0.06), "{added}");
        assert!(left > 0.0 && (left / right - 1.0).abs() < 0.02, "{left} {right}");
    });
}

#[test]
fn a_smaller_world_is_enlarged_smoothly() {
    with_graph(false, |graph| {
        let exposed = expose(graph, &[Vec3::ZERO, Vec3::ONE], 2, ToneMap::Clip);
        let shown = send(graph, &exposed, UVec2::new(4, 1), linear(1.0));
        for (shown, expected) in shown.iter().zip([0.0, 0.25, 0.75, 1.0]) {
            assert!((shown.x - expected).abs() < 0.005, "{shown}");
        }
    });
}

#[test]
fn a_system_that_places_white_itself_is_not_scaled_for_twice() {
    let wayland = Levels { white_nits: 300.0, peak_nits: 600.0, is_hdr: true, is_absolute: false };
    let levels = |encoding, display, chosen| Signal::hdr(encoding, Some(display), chosen).presentation(true).levels;
    assert_eq!(levels(Encoding::Hdr10, wayland, [0.0; 2]), [203.0, 406.0]);
    assert_eq!(levels(Encoding::Scrgb, wayland, [0.0; 2]), [1.0, 2.0]);
    assert_eq!(levels(Encoding::Scrgb, wayland, [150.0, 900.0]), [0.5, 3.0]);
    assert_eq!(levels(Encoding::Hdr10, Levels { is_absolute: true, ..wayland }, [0.0; 2]), [300.0, 600.0]);
    assert_eq!(levels(Encoding::Scrgb, wayland, [0.0, 100.0]), [1.0, 1.0]);
}

#[test]
fn auto_never_forces_a_display_into_hdr() {
    assert_eq!(Hdr::Auto.candidates(None), []);
    assert_eq!(Hdr::Auto.candidates(Some(Levels { is_hdr: false, ..WINDOWS })), []);
    assert_eq!(Hdr::Auto.candidates(Some(WINDOWS)).len(), 2);
}
