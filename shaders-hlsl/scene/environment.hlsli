#pragma once
// What a ray sees when it leaves the scene.

#include "scene/tables.hlsli"

// Sampler 1 repeats along U and clamps along V.
float3 panorama(uint index, float3 direction) {
    float2 turn = frame.environment_turn;
    float2 level = float2(turn.x * direction.x - turn.y * direction.z, turn.y * direction.x + turn.x * direction.z);
    float2 uv = float2(0.5 + atan2(level.x, 1e-9 - level.y) / (2.0 * PI), acos(clamp(direction.y, -1.0, 1.0)) / PI);
    return textures[index].SampleLevel(samplers[1], uv, 0).rgb * frame.environment_scale;
}

// The direction of a point of the panorama, the inverse of the mapping above.
float3 panorama_direction(float2 uv) {
    float azimuth = (uv.x - 0.5) * 2.0 * PI, across = sin(uv.y * PI);
    float2 level = float2(sin(azimuth), -cos(azimuth)) * across, turn = frame.environment_turn;
    return float3(turn.x * level.x + turn.y * level.y, cos(uv.y * PI), turn.x * level.y - turn.y * level.x);
}

// For a ray that was drawn with `density`. The brightest parts are shared with light sampling; FAR takes them all.
float3 environment_radiance(float3 direction, float density) {
    [branch] if (frame.environment_texture == NO_INDEX) return frame.environment_scale;
    float3 radiance = panorama(frame.dim_environment_texture, direction);
    float bright_share = mis_weight(density, frame.bright_environment_density);
    [branch] if (bright_share > 0.002 && frame.environment_texture != frame.dim_environment_texture) {
        radiance = lerp(radiance, panorama(frame.environment_texture, direction), bright_share);
    }
    return radiance;
}

// What the camera sees directly. Elsewhere the sun is a light, and shows as a highlight.
float3 background(float3 direction) {
    return environment_radiance(direction, FAR) + (dot(direction, frame.toward_sun) > frame.sun_cosine ? frame.sun_radiance : 0.0);
}

// The radiance of an even sky that would light a surface as the ambient terms do.
float3 ambient_radiance(float3 normal) { return lerp(frame.ambient_ground, frame.ambient_sky, 0.5 + 0.5 * normal.y); }
