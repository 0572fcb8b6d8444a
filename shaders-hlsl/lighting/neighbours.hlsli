#pragma once
// Which lighting texels, of this frame or the last, lie on the same surface as a pixel.

#include "lighting/gbuffer.hlsli"

IMAGE(rg32ui, uint2) previous_guide;

struct Guide {
    float depth;
    float3 normal;
    float roughness;
    bool is_young; // it has traced all its rays on this frame
};

Guide unpack_guide(uint2 packed) {
    Guide result = {asfloat(packed.x), unpack_bytes(packed.y), unpack_unorm(packed.y, 24, 7), (packed.y & GUIDE_YOUNG) != 0};
    return result;
}

// Outside the picture, a texel is background.
Guide guide_at(int2 texel) {
    bool is_inside = all(uint2(texel) < frame.lighting_extent);
    Guide result = unpack_guide(guide[is_inside ? texel : 0]);
    if (!is_inside) result.depth = FAR;
    return result;
}

// A pixel's tangent plane, as the camera sees it.
struct Plane {
    float3 normal;
    float3 across; // the plane's normal against the camera ray's sideways part: at the pixel, and its change in x and y
    float along;
    float depth;
    float tolerance;

    // From 1, on the plane, to 0, for a point `offset` pixels away at `other_depth`.
    float nearness(float2 offset, float other_depth) {
        float2 scales = lerp(float2(other_depth, depth), 1.0, frame.view.orthographic);
        float height = (across.x + dot(across.yz, offset)) * scales.x - across.x * scales.y + along * (other_depth - depth);
        return other_depth < FAR ? saturate(1.5 - abs(height) / (tolerance * (1.0 + 0.2 * (abs(offset.x) + abs(offset.y))))) : 0.0;
    }

    // One less the cosine between the normals, in a form that the guide's rounding hardly moves.
    float turn(Guide other) { return 0.5 * length_squared(normal - other.normal); }

    // As `nearness`, but also falling as the normals part.
    float likeness(float2 offset, Guide other) {
        return nearness(offset, other.depth) * square(square(saturate(1.0 - 2.0 * turn(other))));
    }
};

Plane plane_of(uint2 pixel, Pixel data) {
    // What a mirror shows has a depth but no plane in the camera's space, so it is held only loosely.
    float3 normal = data.is_replaced() ? frame.view.forward : data.surface.geometric_normal;
    float2 step = 2.0 / float2(frame.view.extent) * float2(dot(normal, frame.view.right), dot(normal, frame.view.down));
    float2 from_center = float2(pixel) + 0.5 + frame.view.jitter - 0.5 * float2(frame.view.extent);
    Plane plane = {data.surface.normal, float3(dot(step, from_center), step), dot(normal, frame.view.forward), data.depth,
                   pixel_footprint(data.depth) * (data.is_replaced() ? 24.0 : 1.5)};
    return plane;
}

// Looks at the last frame's texels from a pixel of this one.
struct Reprojection {
    Plane plane;
    float2 position; // in the last frame's texels
    float depth_change;
    float2 anchor_offset; // of `position` from where the surface itself was

    float likeness(int2 texel) {
        bool is_inside = all(uint2(texel) < frame.previous_lighting_extent);
        Guide other = unpack_guide(previous_guide[is_inside ? texel : 0]);
        // A depth of 0 is an absent history.
        bool is_present = is_inside && other.depth > 0.0;
        other.depth += depth_change;
        return is_present ? plane.likeness((float2(texel) - position + anchor_offset) * float(frame.lighting_stride), other) : 0.0;
    }

    int2 nearest() { return int2(floor(position + 0.5)); }

    // The nearest, unless jitter has put that across an edge.
    int2 most_alike(out bool is_alike) {
        int2 first = nearest(), found = first, toward = select(position > float2(first), 1, -1);
        is_alike = likeness(first) > 0.3;
        for (uint corner = 1; corner < 4 && !is_alike; corner++) {
            found = first + toward * int2(corner & 1, corner >> 1);
            is_alike = likeness(found) > 0.3;
        }
        return is_alike ? found : 0;
    }
};

float2 previous_texel_position(uint2 pixel, float2 motion) {
    float2 place = (float2(pixel) + 0.5) / float2(frame.view.extent) + motion;
    return (place * float2(frame.previous_view.extent) - 0.5) / float(frame.previous_lighting_stride);
}

Reprojection reproject(uint2 pixel, Pixel data) {
    Reprojection result = {plane_of(pixel, data), previous_texel_position(pixel, data.motion), data.depth - data.previous_depth, 0.0.xx};
    // Jitter moves each frame's samples by up to a pixel.
    result.plane.tolerance *= 1.5;
    return result;
}

int2 corner_offset(uint corner) { return int2(corner & 1, corner >> 1); }

float bilinear_weight(float2 fraction, uint corner) {
    float2 weights = select(corner_offset(corner) == 1, fraction, 1.0 - fraction);
    return weights.x * weights.y;
}

// Visits a two-by-two block in four frames, diagonally first.
uint2 turning_offset() { return uint2(frame.index & 1, (frame.index ^ frame.index >> 1) & 1); }

// Whether it is the turn of a texel that traces on one frame in every 1, 2 or 4.
bool is_in_turn(uint2 texel, uint interval) {
    return interval == 1 || (interval == 2 ? ((texel.x + texel.y + frame.index) & 1) == 0 : all((texel & 1) == turning_offset()));
}

// Counts through the texels whose turn it is, in a block of an even width.
uint2 texel_in_turn(uint index, uint interval, uint width) {
    if (interval == 1) return uint2(index % width, index / width);
    uint2 place = uint2(index % (width / 2), index / (width / 2));
    return interval == 2 ? uint2(2 * place.x + ((place.y + frame.index) & 1), place.y) : 2 * place + turning_offset();
}

// For a pass at the lighting resolution. False if the texel is outside the picture or shows the background.
bool load_texel(uint2 texel, out Pixel data) {
    bool is_inside = all(texel < frame.lighting_extent);
    data = load_pixel(is_inside ? texel_pixel(texel) : 0);
    return is_inside && !data.is_background();
}
