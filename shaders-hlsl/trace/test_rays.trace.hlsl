// Traces a list of rays, for the test that compares both tracers with brute force.

#include "trace/trace.hlsli"

struct TestRaysConstants {
    uint skips_backs;
};
[[vk::push_constant]] ConstantBuffer<TestRaysConstants> constants;

StructuredBuffer<Ray> rays;
// The distance, the instance, the triangle, and the transmittance over one unit.
RWStructuredBuffer<float4> answers;

void run(uint2 id) {
    if (id.y > 0) return;
    Hit hit = trace_closest(rays[id.x], MASK_VISIBLE, constants.skips_backs);
    answers[id.x] = float4(hit.distance, hit.instance, hit.primitive, trace_transmittance(rays[id.x], 1.0).x);
}
