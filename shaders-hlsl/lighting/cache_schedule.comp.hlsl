// Keeps each cell's winning request, if the cell is due for an update.

#include "lighting/cache.hlsli"

struct CacheScheduleConstants {
    uint budget; // updates of settled cells on one frame
};
[[vk::push_constant]] ConstantBuffer<CacheScheduleConstants> constants;

static const float SETTLED_AGE = 10.0;

[numthreads(64, 1, 1)]
void main(uint index : SV_DispatchThreadID) {
    if (index >= min(cache_counts[0].requests, CACHE_MAX_REQUESTS)) return;
    CacheRequest request = cache_requests[index];
    uint claim;
    InterlockedCompareExchange(cache_claims[request.slot], request.priority, 0, claim);
    if (claim != request.priority) return;
    cache_lives[request.slot].last_used = frame.index;
    InterlockedAdd(cache_counts[0].cells_in_use, 1);
    if (cache_cells[request.slot].age < SETTLED_AGE || int(frame.index - cache_lives[request.slot].next_update) >= 0) {
        // Uneven waits keep cells that were born together from all falling due together.
        float mean_wait = max(float(cache_counts[0].cells_last_used) / float(constants.budget) - 1.0, 0.0);
        cache_lives[request.slot].next_update = frame.index + 1 + uint(2.0 * mean_wait * to_unit(hash(request.priority)) + 0.5);
        uint place;
        InterlockedAdd(cache_counts[0].updates, 1, place);
        if (place < CACHE_MAX_UPDATES) cache_updates[place] = request;
    }
}
