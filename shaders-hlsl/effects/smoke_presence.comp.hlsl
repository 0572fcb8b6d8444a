// Marks the blocks of the smoke's grid that hold anything to see, so that lines of sight skip the clear air.

#include "effects/smoke.hlsli"

IMAGE(rgba8, float4) smoke_presence;

[numthreads(8, 8, 1)]
void main(uint2 block : SV_DispatchThreadID) {
    float deepest = 0.0;
    // A filtered read between four cells is their mean.
    for (uint index = 0; index < 16; index++) {
        float2 within = (float2(index % 4, index / 4) + 0.5) / 4.0;
        deepest = max(deepest, filtered(smoke_columns, (float2(block) + within) / SMOKE_BLOCKS).x);
    }
    smoke_presence[block] = deepest > 0.5 * THINNEST_SMOKE ? 1.0 : 0.0;
}
