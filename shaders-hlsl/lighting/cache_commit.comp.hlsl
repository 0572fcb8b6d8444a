// Stores the updated cells.

#include "lighting/cache.hlsli"

[numthreads(8, 8, 1)]
void main(uint2 id : SV_DispatchThreadID) {
    uint slot;
    if (take_work(id, slot)) cache_cells[slot] = cache_results[work_index(id)];
}
