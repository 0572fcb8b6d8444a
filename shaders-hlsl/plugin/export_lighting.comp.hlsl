// Unpacks the traced samples and their surfaces into plain images, for a plug-in denoiser.

#include "plugin/raw_signals.hlsli"

IMAGE(rgba16f, float4) noisy_direct;
IMAGE(rgba16f, float4) noisy_bounced;
IMAGE(rgba16f, float4) noisy_specular;
IMAGE(rgba16f, float4) albedo;
IMAGE(rgba16f, float4) normal_roughness;
IMAGE(rgba32f, float4) motion_depth;

IMAGE_GROUP
void main(uint2 texel : SV_DispatchThreadID) {
    if (any(texel >= frame.lighting_extent)) return;
    Pixel data = load_pixel(texel_pixel(texel));
    float3 direct = 0.0, bounced = 0.0, specular = 0.0;
    [branch] if (!data.is_background()) {
        [branch] if (frame.has_bounces) {
            Bounce bounce = unpack_bounce(raw_bounces[texel]);
            bounced = bounce.radiance * bounce.weights.x / bounce.open_share;
            specular = bounce.radiance * bounce.weights.y;
        }
        if (has_reflection_ray(texel, data.surface)) specular = unpack_radiance(raw_reflections[texel].x);
        [branch] if (frame.has_sampled_lights) {
            direct = unpack_radiance(raw_direct[texel].x);
            specular += unpack_radiance(raw_direct[texel].y);
        }
    }
    noisy_direct[texel] = storable(float4(direct, 1.0));
    noisy_bounced[texel] = storable(float4(bounced, 1.0));
    noisy_specular[texel] = storable(float4(specular, 1.0));
    albedo[texel] = float4(data.surface.diffuse, 1.0);
    normal_roughness[texel] = data.is_background() ? 0.0 : float4(data.surface.normal, data.surface.sharpest_roughness());
    motion_depth[texel] = float4(data.motion, data.depth, data.previous_depth);
}
