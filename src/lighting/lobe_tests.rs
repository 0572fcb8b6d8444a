//! Each lobe's sampling against numerical integration of its BRDF.

use glam::{UVec2, Vec4};

use crate::gpu::shared::FEATURE_EXTRA_LOBES;
use crate::gpu::{Buffer, shaders};
use crate::graph::tests::with_graph;

/// Three views, by three roughnesses, by plain, coated, sheen and anisotropic.
const CASES: usize = 36;
const ROWS: usize = 512;

#[test]
fn sampling_agrees_with_quadrature() {
    with_graph(false, |graph| {
        let sums = Buffer::array::<Vec4>(graph.gpu(), "sums", CASES * ROWS).unwrap();
        let pass = graph.pass("lobes", &shaders::TEST_LOBES).features(FEATURE_EXTRA_LOBES);
        pass.write("sums", &sums).dispatch(UVec2::new(ROWS as u32, CASES as u32)).unwrap();
        for (case, rows) in graph.commands.download_buffer::<Vec4>(&sums).unwrap().chunks(ROWS).enumerate() {
            let albedos: Vec4 = rows.iter().sum();
            for [sampled, summed] in [[albedos.x, albedos.y], [albedos.z, albedos.w]] {
                assert!(
                    (0.05..1.0).contains(&summed) && (sampled / summed - 1.0).abs() < 0.005,
                    "case {case}: {albedos}"
                );
            }
        }
    });
}
