// Direct light from every light but the key ones, by ReSTIR (Bitterli et al. 2020) with one shadow ray.
//
// A reservoir holds a light, not a point on it: the point is drawn anew with blue noise, which a filter averages far
// better than a reused one. Visibility is not reused either, which would darken shadow edges. Instead each texel
// remembers which lights it has lately seen, and prefers them.

#include "common/work_list.hlsli"
#include "lighting/next_event.hlsli"
#include "lighting/reservoirs.hlsli"
#include "lighting/signals.hlsli"

IMAGE(rg32ui, uint2) raw_direct;

// In candidates. More would tie neighbours and frames together, and leave blotches that no filter can average.
static const float MOST_CONFIDENCE = 1.0;
static const float UNSEEN_PREFERENCE = 0.25;
static const float NEIGHBOUR_RADIUS = 12.0;

uint2 seen_bit(uint light) { return select(uint2(0, 32) == (light & 32), 1u << (light & 31), 0); }

struct Reservoir {
    Chooser chooser;
    uint light;
    float importance;
    float confidence;
    uint2 seen;

    void offer(Surface surface, uint candidate, float weight) {
        LightProxy proxy = light_proxies[candidate];
        bool is_likely_visible = any(seen & seen_bit(candidate)) || (proxy.flags & PROXY_FRESH);
        float wanted = light_importance(surface, estimate_light(proxy, surface.position, 0.0)) * (is_likely_visible ? 1.0 : UNSEEN_PREFERENCE);
        if (chooser.offer(proxy.flags & PROXY_SAMPLED ? wanted * weight : 0.0)) {
            light = candidate;
            importance = wanted;
        }
    }

    float unbiased_contribution_weight() { return chooser.total / (confidence * importance); }
};

void run(uint2 thread) {
    uint2 texel;
    if (!take_place(thread, texel)) return;
    Pixel data = load_pixel(texel_pixel(texel));
    Surface surface = data.surface;
    Random random = random_for(texel, frame.index, 2);
    float4 u = ray_noise(texel, DIRECT);

    // This texel's past, then a neighbour's.
    Reprojection past = reproject(texel_pixel(texel), data);
    int2 sources[2] = {past.nearest(), past.nearest() + int2(round(in_disk(random.next4().xy) * NEIGHBOUR_RADIUS))};
    uint4 earlier[2];
    Reservoir reservoir = {chooser_from(u.w), 0, 1.0, frame.light_candidates, 0.xx};
    [unroll] for (uint source = 0; source < 2; source++) {
        earlier[source] = 0;
        [branch] if (past.likeness(sources[source]) > 0.6) earlier[source] = carried_over(previous_reservoirs[sources[source]]);
    }
    // Only some of the neighbour's bits are taken, or a light would spread faster than failed rays could forget it.
    reservoir.seen = earlier[0].zw | (earlier[1].zw & (earlier[0].x == 0 ? NO_INDEX : random.bits() & random.bits()));

    uint cell = grid_cell(surface.position + (random.next4().xyz - 0.5) * frame.grid_cell_size);
    for (uint index = 0; index < frame.light_candidates; index++) {
        GridEntry entry = grid_candidate(cell, index, frame.light_candidates, u.z);
        reservoir.offer(surface, entry.light, entry.weight);
    }
    // An old reservoir knows nothing of a new light, and would water it down.
    float most_confidence = min(MOST_CONFIDENCE, floor(frames_to_keep(grid_changes[cell].sampled, 0.05)));
    [unroll] for (uint reused = 0; reused < 2; reused++) {
        float confidence = min(float(earlier[reused].x >> CONFIDENCE_SHIFT), most_confidence);
        [branch] if (confidence > 0.0) reservoir.offer(surface, light_of(earlier[reused]), asfloat(earlier[reused].y) * confidence);
        reservoir.confidence += confidence;
    }

    Lit lit = (Lit)0;
    float weight = storable(reservoir.unbiased_contribution_weight().xxxx / 1024.0).x * 1024.0;
    [branch] if (weight > 0.0) {
        LightSample light = sample_light(lights[reservoir.light], surface.position, float3(u.xy, reservoir.chooser.u));
        light.illuminance *= weight;
        lit = unshadowed(surface, light, bool2(frame.has_bounces, traces_reflection(surface)));
        lit.specular /= specular_scale(surface);
        float3 transmittance = 0.0;
        // The point on a beam has used `u.x`, so its thickness takes other numbers.
        [branch] if (max3(lit.diffuse + lit.specular) > 0.0) transmittance = trace_shadow(surface, light, u.yz) * fog_shadow(surface.position, light);
        lit.diffuse *= transmittance;
        lit.specular *= transmittance;
        reservoir.seen = max3(transmittance) > 0.0 ? reservoir.seen | seen_bit(reservoir.light) : reservoir.seen & ~seen_bit(reservoir.light);
    }
    reservoirs[texel] = uint4(reservoir.light | uint(reservoir.confidence) << CONFIDENCE_SHIFT, asuint(weight), reservoir.seen);
    raw_direct[texel] = uint2(pack_radiance(lit.diffuse), pack_radiance(lit.specular));
}
