// Samples the light in the fog, divided by the fog's opacity, which is known exactly at every pixel.

#include "lighting/fog_light.hlsli"
#include "lighting/neighbours.hlsli"

// The light, and its depth's key; 0 where the ray crosses no fog.
IMAGE(rgba16f, float4) raw_fog;

static const uint POINTS = 8;

void run(uint2 texel) {
    if (any(texel >= frame.lighting_extent)) return;
    float depth = load_pixel(texel_pixel(texel)).first_depth;
    Ray ray = pixel_ray(texel_pixel(texel));
    float distance = depth * length(ray.direction);
    ray.direction = normalize(ray.direction);
    float opacity = 1.0 - fog_transmittance(ray, distance);
    Random random = random_for(texel, frame.index, 6);
    float4 result = 0.0;
    [branch] if (opacity > 0.0) result = float4(scattered_light(ray, distance, POINTS, blue_noise(texel, frame.index, 6), random) / opacity, fog_depth_key(depth));
    raw_fog[texel] = storable(result);
}
