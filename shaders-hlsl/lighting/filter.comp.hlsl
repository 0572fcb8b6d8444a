// One step of an edge-aware a-trous filter (Dammertz et al. 2010), guided by each signal's noise.
//
// Light flows between two texels by a weight that is the same in both directions, and what does not flow stays put.
// So a firefly is spread, not lost, and the filter keeps energy where a clamp would darken.

#include "lighting/signals.hlsli"

struct FilterConstants {
    int reach; // 1 on the first step, and then three times the last
};
[[vk::push_constant]] ConstantBuffer<FilterConstants> constants;

IMAGE(rgba32ui, uint4) noisy_signals;
IMAGE(rgba32ui, uint4) signals;
IMAGE(rgba16f, float4) ages;
IMAGE(r32ui, uint) noisy_bounce_shapes;
IMAGE(r32ui, uint) bounce_shapes;

// How many deviations apart two texels of each signal may be and still mix.
static const float3 TOLERANCES = float3(2.5, 5.0, 3.0);

// For the direct light, whose shadows are the sharper, and for the bounced.
static const float2 NOISE_REACHES = float2(9.0, 14.0);

IMAGE_GROUP
void main(uint2 texel : SV_DispatchThreadID) {
    Pixel data;
    if (!load_texel(texel, data)) return;
    Plane plane = plane_of(texel_pixel(texel), data);
    Signals center = unpack_signals(noisy_signals[texel]), flow = (Signals)0;
    float3 center_variances = center.deviations * center.deviations;
    BounceShape shape = unpack_bounce_shape(noisy_bounce_shapes[texel], center.light[BOUNCED]), shape_flow = 0.0;
    float roughness = unpack_guide(guide[texel]).roughness;
    float lobe_tightness = 1.0 / (0.002 + 0.5 * square(square(roughness)) + 0.02 * roughness);

    // A young history's idea of its own noise is poor, so it is filtered wider and stopped less.
    float3 youth = 1.0 / (1.0 + 0.05 * ages[texel].xyz * ages[texel].xyz);
    float3 tolerances = TOLERANCES * (1.0 + float3(1.0, 6.0, 3.0) * youth);
    // The noisier the diffuse light, the further the filter reaches, but for where contact shadows lie.
    float noise = length(center.deviations.xy * NOISE_REACHES) / (length(center.light[DIRECT] + center.light[BOUNCED]) + 1e-9);
    float stretch = noise * (constants.reach > 1 ? 1.5 : 1.0) / (1.0 + 16.0 * shape.w) + youth[BOUNCED] * frame.has_bounces;
    int step = int(float(constants.reach) * clamp(stretch, 1.2, 3.0) + 0.5);

    // The taps turn and stretch from texel to texel, or they would print a lattice.
    uint turn = hash(texel.x + (texel.y << 16) + frame.index * 0x9E3779B9);
    int2 axis = int2(step - int(turn >> 8 & 255) * step / 1024, int(turn & 255) * step / 256 - step / 2);

    float3 flowed = 0.0, variances = 0.0;
    float total = 1.0;
    [unroll] for (uint tap = 0; tap < 9; tap++) {
        // The accumulation has looked at the nearest texels already, so the first step does without its corners.
        [branch] if (tap == 4 || (tap % 2 == 0 && constants.reach == 1)) continue;
        int2 place = int2(tap % 3, tap / 3) - 1, offset = axis * place.x + int2(-axis.y, axis.x) * place.y;
        Guide other = guide_at(int2(texel) + offset);
        float likeness = plane.likeness(float2(offset * int(frame.lighting_stride)), other) * (tap % 2 ? 0.7 : 0.5);
        int2 source = int2(texel) + (likeness > 0.0 ? offset : 0);
        Signals neighbour = unpack_signals(noisy_signals[source]);
        BounceShape shape_gap = unpack_bounce_shape(noisy_bounce_shapes[source], neighbour.light[BOUNCED]) - shape;
        float3 neighbour_variances = neighbour.deviations * neighbour.deviations;
        float3 gaps;
        [unroll] for (uint gap = 0; gap < SIGNAL_COUNT; gap++) gaps[gap] = length_squared(neighbour.light[gap] - center.light[gap]);
        float3 allowed = tolerances * tolerances * (center_variances + neighbour_variances), weights = allowed / (allowed + gaps);
        weights *= weights * likeness;
        weights[BOUNCED] /= 1.0 + square(shape_gap.w * 5.0 * float(constants.reach) * square(1.0 - youth[BOUNCED]));
        weights[SPECULAR] *= saturate(1.0 - 4.0 * abs(roughness - other.roughness)) / (1.0 + plane.turn(other) * lobe_tightness);
        [unroll] for (uint signal = 0; signal < SIGNAL_COUNT; signal++) flow.light[signal] += (neighbour.light[signal] - center.light[signal]) * weights[signal];
        shape_flow += shape_gap * weights[BOUNCED];
        variances += weights * weights * neighbour_variances;
        flowed += weights;
        total += likeness;
    }
    [unroll] for (uint signal = 0; signal < SIGNAL_COUNT; signal++) center.light[signal] += flow.light[signal] / total;
    center.deviations = sqrt(variances + (total - flowed) * (total - flowed) * center_variances) / total;
    bounce_shapes[texel] = pack_bounce_shape(shape + shape_flow / total, center.light[BOUNCED]);
    signals[texel] = pack_signals(center);
}
