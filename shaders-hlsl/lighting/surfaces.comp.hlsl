// Turns the raster pass's triangle into the G-buffer, through the same material function that rays use.

#include "common/work_list.hlsli"
#include "lighting/primary.hlsli"
#include "scene/environment.hlsli"

RWStructuredBuffer<uint> see_through;

IMAGE_GROUP
void main(uint2 pixel : SV_DispatchThreadID) {
    if (any(pixel >= frame.view.extent)) return;
    uint2 id = visibility[pixel];
    Ray ray = pixel_ray(pixel);
    float3 direction = normalize(ray.direction);
    Pixel data = (Pixel)0;
    [branch] if (id.x == 0) {
        data = background_pixel(pixel, background(direction));
    } else {
        Triangle face = load_triangle(id.x - 1, id.y);
        Hit hit = primary_hit(face, id.y, ray);
        Shading shading = shade_triangle(face, hit.barycentrics, -direction, texture_footprint(hit.distance));
        data.surface = shading.surface;
        data.depth = hit.distance;
        data.emission = shading.emission + shading.glow;
        float3 moved = previous_position(face, hit.barycentrics) - shading.surface.position;
        data.set_motion(pixel, previous_projection(ray.at(hit.distance) + moved));
        data.flags = shading.is_flat ? PIXEL_FLAT : 0;
        if (has_feature(FEATURE_SEE_THROUGH)) {
            bool scatters = (shading.flags & MATERIAL_SCATTERS) != 0;
            if (shading.alpha < 1.0 || is_mirror(shading.surface) || is_clear(shading.surface) || scatters) add_work(see_through, pack_place(pixel));
        }
    }
    store_pixel(pixel, data);
}
