// Integrates a surface's reflectance twice, by its own sampling and by quadrature, for the test that compares them.

#include "scene/brdf.hlsli"

// For each case and row: the sampled and the summed albedo of the diffuse lobes, then of the specular ones.
RWStructuredBuffer<float4> sums;

static const uint STEPS = 512;

[numthreads(64, 1, 1)]
void main(uint2 id : SV_DispatchThreadID) {
    Surface surface = lambertian(0.0, normalize(float3(0.3, 0.9, -0.2)), 0.0, 0.5);
    float3x3 basis = basis_around(surface.normal);
    surface.toward_viewer = normalize(mul(float3(0.2 + (id.y % 3), 0.4, 1.0), basis));
    surface.roughness = 0.3 + 0.3 * (id.y / 3 % 3);
    surface.f0 = 0.3;
    surface.f90 = 1.0;
    uint extra = id.y / 9;
    surface.coat = extra == 1 ? 0.7 : 0.0;
    surface.coat_roughness = 0.35;
    surface.coat_normal = normalize(surface.normal + 0.1 * basis[1]);
    surface.sheen = extra == 2 ? 0.8 : 0.0;
    surface.sheen_roughness = surface.roughness;
    surface.anisotropy = extra == 3 ? 0.8 : 0.0;
    surface.tangent = normalize(basis[0] + basis[1]);

    float4 sum = 0.0;
    for (uint column = 0; column < STEPS; column++) {
        float2 u = (float2(column, id.x) + 0.5) / STEPS;
        Reflectance reflected = reflectance(surface, mul(on_sphere(float2(u.x, 0.5 * u.y)), basis), 0.0);
        float lobe_choice = to_unit((id.x * STEPS + column) * 0x9E3779B9);
        sum += float4(sample_diffuse(surface, u).weight.x, 2.0 * PI * (surface.diffuse.x * reflected.diffuse + reflected.sheen.x),
                      sample_reflection(surface, float3(u, lobe_choice)).weight.x, 2.0 * PI * reflected.specular.x);
    }
    sums[id.y * STEPS + id.x] = sum / (STEPS * STEPS);
}
