// Keeps each cell's winning request, if the cell is due for an update.

#include "lighting/cache.hlsli"

struct CacheScheduleConstants {
    uint budget; // updates of settled cells on one frame
};
[[vk::push_constant]] ConstantBuffer<CacheScheduleConstants> constants;

StructuredBuffer<uint> work;

static const float SETTLED_AGE = 10.0;

[numthreads(8, 8, 1)]
void main(uint2 id : SV_DispatchThreadID) {
    uint slot;
    if (!take_work(work, id, slot)) return;
    CacheRequest request = cache_requests[work_index(id)];
    uint claim;
    InterlockedCompareExchange(cache_claims[slot], request.priority, 0, claim);
    if (claim != request.priority) return;
    cache_lives[slot].last_used = frame.index;
    InterlockedAdd(cache_counts[0].cells_in_use, 1);
    if (cache_cells[slot].age < SETTLED_AGE || int(frame.index - cache_lives[slot].next_update) >= 0) {
        // Uneven waits keep cells that were born together from all falling due together.
        float mean_wait = max(float(cache_counts[0].cells_last_used) / float(constants.budget) - 1.0, 0.0);
        cache_lives[slot].next_update = frame.index + 1 + uint(2.0 * mean_wait * to_unit(hash(request.priority)) + 0.5);
        uint place = add_work(cache_update_list, slot);
        if (place != WORK_DROPPED) cache_updates[place] = request;
    }
}
