// Blends each signal with its reprojected history, and estimates how noisy the result still is, after SVGF
// (Schied et al. 2017). The light grid says how fast to forget; the neighbourhood catches what it cannot know of.

#include "lighting/light_grid.hlsli"
#include "lighting/signals.hlsli"

struct AccumulateConstants {
    float most_age; // 0 leaves the samples raw
};
[[vk::push_constant]] ConstantBuffer<AccumulateConstants> constants;

IMAGE(rg32ui, uint2) raw_direct;
IMAGE(rgba32ui, uint4) raw_bounces;
IMAGE(rg32ui, uint2) raw_reflections;
// Each holds the mean, and one sample's deviation.
IMAGE(rgba16f, float4) direct_history;
IMAGE(rgba16f, float4) bounced_history;
IMAGE(rgba16f, float4) specular_history;
IMAGE(rgba16f, float4) previous_direct_history;
IMAGE(rgba16f, float4) previous_bounced_history;
IMAGE(rgba16f, float4) previous_specular_history;
// The mean, the deviation and the drift over time of `Samples::direct_level`.
IMAGE(rgba16f, float4) levels;
IMAGE(rgba16f, float4) previous_levels;
// A `BounceShape`.
IMAGE(rgba16f, float4) shape_history;
IMAGE(rgba16f, float4) previous_shape_history;
// Each signal's age, and how much the light here has lately changed.
IMAGE(rgba16f, float4) ages;
IMAGE(rgba16f, float4) previous_ages;
IMAGE(rgba32ui, uint4) signals;
IMAGE(r32ui, uint) bounce_shapes;

static const float DIRECT_LAG = 0.1;
static const float BOUNCE_LAG = 0.03;

// The samples of one signal around a texel.
struct Neighbourhood {
    float3 own;
    bool has_own;
    float3 sum;
    float squares;
    float total;

    void add(float3 light, float weight, bool is_own) {
        if (is_own) own = light;
        has_own = has_own || is_own;
        sum += light * weight;
        squares += length_squared(light) * weight;
        total += weight;
    }

    float3 mean() { return sum / max(total, 1e-6); }
    float variance() { return max(squares / max(total, 1e-6) - length_squared(mean()), 0.0); }
    // A few samples can show no variance at all, and would pass a lucky one off as a change.
    float doubt() { return total > 3.0 ? 1.0 : 1e3; }
    float3 best_sample() { return has_own ? own : mean(); }
};

struct Samples {
    Neighbourhood direct;
    Neighbourhood highlights;
    Neighbourhood bounces;
    Neighbourhood rough_reflections;
    Neighbourhood reflections;
    float reflection_distance;
    float2 direct_level; // weighted sums of square roots, which one bright sample cannot sway, and of their squares
    BounceShape bounce_shape; // a weighted sum
};

// `usual` is about the bounced light here. Only what a ray finds beyond that is weighted, which keeps the mean and
// takes out the noise of the weights themselves.
Samples gather(uint2 texel, Plane plane, float3 usual) {
    Samples samples = (Samples)0;
    samples.reflection_distance = FAR;
    [unroll] for (uint tap = 0; tap < 9; tap++) {
        int2 offset = int2(tap % 3, tap / 3) - 1, neighbour = int2(texel) + offset;
        bool is_own = tap == 4;
        Guide other = guide_at(neighbour);
        float weight = is_own ? 1.0 : plane.likeness(float2(offset * int(frame.lighting_stride)), other);
        bool3 has_traced = or(other.is_young, signals_in_turn(neighbour));
        [branch] if (weight == 0.0) continue;
        [branch] if (frame.has_sampled_lights && has_traced[DIRECT]) {
            uint2 direct = raw_direct[neighbour];
            samples.direct.add(unpack_radiance(direct.x), weight, is_own);
            float brightest = max3(unpack_radiance(direct.x));
            samples.direct_level += float2(sqrt(brightest), brightest) * weight;
            samples.highlights.add(unpack_radiance(direct.y), weight, is_own);
        }
        [branch] if (frame.has_bounces && has_traced[BOUNCED]) {
            Bounce bounce = unpack_bounce(raw_bounces[neighbour]);
            if (!bounce.is_dropped()) {
                float3 surprise = (bounce.radiance / bounce.open_share - usual) * bounce.weights.x;
                samples.bounces.add(usual + surprise, weight, is_own);
                samples.rough_reflections.add(bounce.radiance * bounce.weights.y, weight, is_own);
                samples.bounce_shape += float4(bounce.slope * luminance(surprise), bounce.closeness * bounce.weights.x) * weight;
            }
        }
        uint2 reflection = raw_reflections[neighbour];
        if (asfloat(reflection.y) >= 0.0) {
            samples.reflections.add(unpack_radiance(reflection.x), weight, is_own);
            samples.reflection_distance = min(samples.reflection_distance, asfloat(reflection.y));
        }
    }
    return samples;
}

// The four texels of the last frame around a point, weighted by nearness and likeness.
struct Footprint {
    int2 first;
    float4 weights;
    float trust;

    uint2 texel(uint corner) { return clamp(first + corner_offset(corner), 0, int2(frame.previous_lighting_extent) - 1); }
    uint2 strongest_texel() { return texel(max(weights.x, weights.y) >= max(weights.z, weights.w) ? weights.y > weights.x : 2 + (weights.w > weights.z)); }
};

// DXC cannot pass an image with a format to a function.
#define READ_FOOTPRINT(footprint, image)                                                                             \
    (image[footprint.texel(0)] * footprint.weights.x + image[footprint.texel(1)] * footprint.weights.y               \
     + image[footprint.texel(2)] * footprint.weights.z + image[footprint.texel(3)] * footprint.weights.w)

Footprint footprint_of(Reprojection past) {
    Footprint footprint;
    // A still texel would otherwise have one corner, and lose its history whenever jitter moved it across an edge.
    float2 lean = frame.index & 1 ? 0.002 : -0.002;
    footprint.first = int2(floor(past.position + lean));
    float2 fraction = saturate(past.position - float2(footprint.first));
    float4 likenesses;
    [unroll] for (uint corner = 0; corner < 4; corner++) {
        likenesses[corner] = past.likeness(footprint.first + corner_offset(corner));
        footprint.weights[corner] = square(likenesses[corner]) * (bilinear_weight(fraction, corner) + 0.005);
    }
    footprint.weights /= max(dot(footprint.weights, 1.0), 1e-12);
    footprint.trust = saturate(3.0 * dot(footprint.weights, likenesses));
    return footprint;
}

// Returns the new history, and updates its age. `slack` is how many deviations the history may lie from the samples.
float4 blend(float4 history, inout float age, float3 fresh, float3 local_mean, float local_variance, float slack) {
    float allowed = slack * sqrt(local_variance + 0.3 * square(history.a)) + 0.02 * length(local_mean) + 1e-6;
    float excess = length(history.rgb - local_mean) / allowed;
    if (excess > 1.0) age = min(age, 2.0 / (excess - 0.9));
    float weight = 1.0 / (age + 1.0);
    float variance = lerp(square(history.a), length_squared(fresh - history.rgb), weight);
    // A young history has too few samples to know its own noise.
    variance = lerp(local_variance + 0.1 * length_squared(local_mean), variance, saturate(age / 8.0));
    age += 1.0;
    return storable(float4(lerp(history.rgb, fresh, weight), sqrt(variance)));
}

// A shadow that comes or goes moves a neighbourhood's level one way, by more than noise would, which ends the history.
// The surprises of the last few frames add up (Page 1954), since noise alone can match any one of them.
float4 watch_level(float4 usual, float2 sums, float count, inout float age) {
    // Deep in a penumbra one sample is lit now and then, which the past cannot foresee but its neighbours belie.
    float level = sums.x / count, doubt = sqrt(max(sums.y / count - square(level), 0.0) / count);
    float surprise = (level - usual.x) / (max(usual.y, doubt) + 0.01 * usual.x + 3e-5);
    float drift = 0.6 * usual.z + clamp(surprise, -2.0 * count, 2.0 * count);
    if (abs(drift) > 4.5) age = 0.0;
    float weight = 1.0 / (age + 1.0);
    float deviation = sqrt(lerp(square(usual.y), square(level - usual.x), min(weight, 0.2)));
    float4 next = age < 1.0 ? float4(level, 0.2 * level, 0.0, 0.0) : float4(lerp(usual.x, level, weight), deviation, drift, 0.0);
    return storable(next) - storable(-next);
}

// A flat glossy surface's reflection moves as if it lay behind the surface.
Reprojection reproject_reflection(uint2 pixel, Pixel data, Reprojection past, float distance) {
    float sharpness = saturate(1.0 - 1.6 * data.surface.sharpest_roughness());
    Ray ray = pixel_ray(pixel);
    float2 at_surface = previous_projection(ray.at(data.depth)).xy;
    float2 behind = previous_projection(ray.at(data.depth + min(distance, 1e4 * data.depth) * sharpness / length(ray.direction))).xy;
    float2 shift = previous_texel_position(pixel, data.motion + behind - at_surface) - past.position;
    past.anchor_offset = shift;
    past.position += shift;
    return past;
}

// What a texel keeps for the next frame.
struct Kept {
    float4 direct;
    float4 level;
    float4 bounced;
    float4 shape;
    float4 specular;
    float4 age;
};

Kept accumulate(uint2 texel, Pixel data) {
    uint2 pixel = texel_pixel(texel);
    Reprojection past = reproject(pixel, data);
    Footprint footprint = footprint_of(past);

    GridChange change = grid_changes[grid_cell(data.surface.position + (blue_noise(texel, frame.index, 5).xyz - 0.5) * frame.grid_cell_size)];
    float4 age = READ_FOOTPRINT(footprint, previous_ages);
    age.w = max(change.all + 0.5 * change.occlusion, 0.6 * age.w);
    age.xy = min(age.xy * footprint.trust, min(constants.most_age, float2(frames_to_keep(change.sampled + change.occlusion, DIRECT_LAG), frames_to_keep(age.w, BOUNCE_LAG))));

    float4 direct = 0.0, level = 0.0, bounced = 0.0, shape = 0.0;
    [branch] if (frame.has_bounces) bounced = READ_FOOTPRINT(footprint, previous_bounced_history);
    Samples samples = gather(texel, past.plane, bounced.rgb * 0.7 * saturate(0.25 * age.y));
    [branch] if (frame.has_sampled_lights) {
        level = previous_levels[footprint.strongest_texel()];
        direct = READ_FOOTPRINT(footprint, previous_direct_history);
        [branch] if (samples.direct.total > 0.0) {
            level = watch_level(level, samples.direct_level, samples.direct.total, age.x);
            direct = blend(direct, age.x, samples.direct.best_sample(), samples.direct.mean(), samples.direct.variance(), 1.5 * samples.direct.doubt());
        }
    }
    [branch] if (frame.has_bounces) {
        shape = READ_FOOTPRINT(footprint, previous_shape_history);
        // The cache gains a bounce on each of its first frames, so those are soon forgotten.
        age.y = min(age.y, 0.5 * float(frame.history_length));
        [branch] if (samples.bounces.total > 0.0) {
            bounced = blend(bounced, age.y, samples.bounces.best_sample(), samples.bounces.mean(), samples.bounces.variance(), 4.0 * samples.bounces.doubt());
            shape = lerp(shape, samples.bounce_shape / samples.bounces.total, 1.0 / age.y);
        }
    }

    Neighbourhood reflections = samples.rough_reflections;
    float most_specular_age = min(constants.most_age, min(frames_to_keep(age.w, BOUNCE_LAG), frames_to_keep(change.sampled, DIRECT_LAG)));
    [branch] if (samples.reflections.total > 0.0 && traces_reflection(data.surface)) {
        reflections = samples.reflections;
        Reprojection behind = reproject_reflection(pixel, data, past, samples.reflection_distance);
        [branch] if (data.flags & PIXEL_FLAT) {
            footprint = footprint_of(behind);
            age.z = READ_FOOTPRINT(footprint, previous_ages).z;
        } else {
            // On a curved surface it slides less, and is forgotten once it has slid by its own blur.
            most_specular_age = min(most_specular_age, 2.0 + (4.0 + 400.0 * data.surface.alpha()) / (length(behind.anchor_offset) + 1e-3));
        }
    }
    if (reflections.total == 0.0) reflections.add(bounced.rgb, 1.0, true);
    age.z = min(age.z * footprint.trust, most_specular_age);
    float4 specular = blend(READ_FOOTPRINT(footprint, previous_specular_history), age.z, samples.highlights.best_sample() + reflections.best_sample(),
                            samples.highlights.mean() + reflections.mean(), samples.highlights.variance() + reflections.variance(), 2.0 * reflections.doubt());
    Kept kept = {direct, level, bounced, shape, specular, age};
    return kept;
}

IMAGE_GROUP
void main(uint2 texel : SV_DispatchThreadID) {
    if (any(texel >= frame.lighting_extent)) return;
    Pixel data = load_pixel(texel_pixel(texel));
    // The background is written too, since these images share their memory.
    Kept kept = (Kept)0;
    [branch] if (!data.is_background()) kept = accumulate(texel, data);
    direct_history[texel] = kept.direct;
    levels[texel] = kept.level;
    bounced_history[texel] = kept.bounced;
    shape_history[texel] = storable(kept.shape) - storable(-kept.shape);
    specular_history[texel] = kept.specular;
    ages[texel] = storable(kept.age);
    bounce_shapes[texel] = pack_bounce_shape(kept.shape, kept.bounced.rgb);
    Signals result = {kept.direct.rgb, kept.bounced.rgb, kept.specular.rgb, float3(kept.direct.a, kept.bounced.a, kept.specular.a) * rsqrt(max(kept.age.xyz, 1.0))};
    signals[texel] = pack_signals(result);
}
