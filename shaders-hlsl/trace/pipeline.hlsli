#pragma once
// The tracer on VK_KHR_ray_tracing_pipeline. Its hit shaders only say what was hit.

#include "trace/any_hit.hlsli"

RaytracingAccelerationStructure top_level;

struct ShadowPayload {
    Crossings crossings;
    bool has_escaped;
};

RayDesc describe(Ray ray, float length) {
    RayDesc description = {ray.origin, 0.0, ray.direction, length};
    return description;
}

uint opacity_flag(uint any_hit_features) { return has_feature(any_hit_features) ? RAY_FLAG_NONE : RAY_FLAG_FORCE_OPAQUE; }

Hit find_closest(Ray ray, float length, uint mask, bool skips_backs) {
    uint flags = opacity_flag(FEATURE_CUTOUTS) | (skips_backs ? RAY_FLAG_CULL_BACK_FACING_TRIANGLES : RAY_FLAG_NONE);
    Hit hit = (Hit)0;
    TraceRay(top_level, flags, mask, 0, 0, 0, describe(ray, length), hit);
    return hit;
}

bool find_crossings(Ray ray, float length, uint mask, inout Crossings crossings) {
    uint flags = opacity_flag(FEATURE_CUTOUTS | FEATURE_TRANSLUCENCY) | RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH | RAY_FLAG_SKIP_CLOSEST_HIT_SHADER;
    ShadowPayload payload = {crossings, false};
    TraceRay(top_level, flags, mask, 1, 0, 1, describe(ray, length), payload);
    crossings = payload.crossings;
    return payload.has_escaped;
}

Hit current_hit(BuiltInTriangleIntersectionAttributes attributes) {
    Hit hit = {RayTCurrent(), InstanceID(), PrimitiveIndex(), attributes.barycentrics};
    return hit;
}

[shader("closesthit")]
void closest_hit(inout Hit hit, BuiltInTriangleIntersectionAttributes attributes) { hit = current_hit(attributes); }

[shader("anyhit")]
void closest_any_hit(inout Hit hit, BuiltInTriangleIntersectionAttributes attributes) {
    if (is_cut_away(current_hit(attributes))) IgnoreHit();
}

[shader("miss")]
void closest_miss(inout Hit hit) { hit.distance = FAR; }

[shader("anyhit")]
void shadow_any_hit(inout ShadowPayload payload, BuiltInTriangleIntersectionAttributes attributes) {
    if (!has_feature(FEATURE_CUTOUTS | FEATURE_TRANSLUCENCY)) return;
    Crossings crossings = payload.crossings;
    bool is_light_left = cross_triangle(crossings, current_hit(attributes), WorldRayDirection());
    payload.crossings = crossings;
    if (is_light_left) IgnoreHit();
}

[shader("miss")]
void shadow_miss(inout ShadowPayload payload) { payload.has_escaped = true; }

[shader("raygeneration")]
void main() { run(DispatchRaysIndex().xy); }
