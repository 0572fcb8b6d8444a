// Keeps each cell's winning request, if the cell is due for an update.

#include "lighting/cache.hlsli"

struct CacheScheduleConstants {
    uint settled_interval; // frames between the updates of a cell that has settled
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
    if (cache_cells[request.slot].age < SETTLED_AGE || int(frame.index - cache_lives[request.slot].next_update) >= 0) {
        // Uneven waits keep cells that were born together from all falling due together.
        cache_lives[request.slot].next_update = frame.index + 1 + (request.priority >> 1) % (2 * constants.settled_interval - 1);
        uint place;
        InterlockedAdd(cache_counts[0].updates, 1, place);
        cache_updates[place] = request;
    }
}
