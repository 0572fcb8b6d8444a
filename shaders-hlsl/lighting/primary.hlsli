#pragma once
// The first surface that a pixel sees, from the raster pass.

#include "lighting/gbuffer.hlsli"

IMAGE(rg32ui, uint2) visibility;

// The rasterizer snaps corners to a grid, so the ray may pass just outside the triangle that it drew.
Hit primary_hit(Triangle face, uint primitive, Ray ray) {
    Hit hit = face.intersect(ray, primitive);
    hit.barycentrics = max(hit.barycentrics, 0.0);
    hit.barycentrics /= max(hit.barycentrics.x + hit.barycentrics.y, 1.0);
    float clamped_depth = to_view(frame.view, face.at(hit.barycentrics)).z;
    if (!(abs(hit.distance - clamped_depth) < pixel_footprint(clamped_depth))) hit.distance = clamped_depth;
    hit.distance = max(hit.distance, frame.view.near);
    return hit;
}

// The width at which textures are read.
float texture_footprint(float depth) { return pixel_footprint(depth) * frame.texture_footprint_scale; }
