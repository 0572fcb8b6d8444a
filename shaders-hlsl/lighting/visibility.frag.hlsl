// Writes the instance, plus one so that 0 is the background, and the triangle.

#include "common/random.hlsli"
#include "lighting/visibility.hlsli"

uint2 main(Fragment fragment) : SV_Target {
    uint2 id = fragment.instance_and_primitive, pixel = uint2(fragment.position.xy);
    [branch] if (has_feature(FEATURE_CUTOUTS)) {
        Triangle face = load_triangle(id.x, id.y);
        MaterialPoint at = material_point(face, face.intersect(pixel_ray(pixel), id.y).barycentrics, 0.0);
        float coverage = at.base_color().a;
        // With no ray to look behind a clear surface, it is dithered.
        if (!has_feature(FEATURE_RAYS)) {
            coverage *= 1.0 - 0.75 * materials[at.material].transmission * (1.0 - materials[at.material].metallic);
            coverage -= frac(blue_noise(pixel, frame.index, 0).z + to_unit(hash(id.x)));
        }
        if (coverage <= 0.0) discard;
    }
    return uint2(id.x + 1, id.y);
}
