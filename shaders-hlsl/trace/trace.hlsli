#pragma once
// The interface to both tracers. A tracing pass defines `run`, and is compiled twice: as a ray generation shader and
// as a compute shader. It may be run beyond its extent.

#include "trace/bvh.h"

void run(uint2 id);

#ifdef PIPELINE_TRACER
#include "trace/pipeline.hlsli"
static uint traversal_cost = 0;
#else
#include "trace/bvh.hlsli"
#endif

static const uint MASK_CASTING = MASK_OPAQUE | MASK_TRANSLUCENT;
static const uint MASK_VISIBLE = MASK_CASTING | MASK_NOT_CASTING;

// With no rays, as in classic mode, nothing is ever in the way. Both sides of a triangle stop a ray, but a line of sight
// `skips_backs` as the rasterizer does: those of one-sided surfaces, unless they bound a solid.
Hit trace_closest(Ray ray, uint mask, bool skips_backs = false) {
    Hit miss = {FAR, 0, 0, 0.0.xx};
    [branch] if (!has_feature(FEATURE_RAYS)) return miss;
    return find_closest(ray, FAR, mask, skips_backs);
}

// The share of each colour that gets along a ray, through cut-outs and glass.
float3 trace_transmittance(Ray ray, float length) {
    Crossings crossings = (Crossings)0;
    crossings.tint = 1.0;
    [branch] if (has_feature(FEATURE_RAYS) && length > 0.0) {
        if (!find_crossings(ray, length, MASK_CASTING, crossings)) return 0.0;
    }
    return crossings.transmittance(length);
}
