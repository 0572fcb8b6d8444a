#pragma once
// Bodies whose look depends on their thickness, which their second UV set holds.

#include "effects/heat.hlsli"
#include "scene/brdf.hlsli"
#include "scene/geometry.hlsli"

// In the mesh's units.
float flesh_thickness(Triangle face, float2 barycentrics) { return load_uvs(face, barycentrics, true).uv.x; }

// The share of light that gets through a thickness.
float flesh_translucency(uint material, float thickness) { return exp(-thickness / max(materials[material].flesh_depth, 1e-9)); }

// Hot at the core, and cool at the limbs and toward each outline. A little of the skin's pattern shows through.
void show_body_heat(MaterialPoint at, inout Surface surface, inout float3 glow) {
    float core = 1.0 - flesh_translucency(at.material, 0.5 * flesh_thickness(at.face, at.barycentrics));
    float heat = (0.16 + 0.98 * core) * lerp(0.5, 1.0, surface.cos_view()) * (0.92 + 0.3 * luminance(surface.diffuse));
    glow += thermal_radiance(heat * materials[at.material].flesh_heat);
    surface.diffuse *= 0.12;
    surface.sheen = 0.0;
}
