// Keeps each cell's winning request, if the cell is due for an update.

#include "lighting/cache.hlsli"

// Each request has one chance of updating its cell, so the cells that most light passes through are the freshest.
// It is lower where bounces are traced least often, and a change of light raises it.
float update_chance(float unsettled) { return min((frame.ray_intervals.y > 2 ? 0.15 : 0.3) + 10.0 * unsettled, 0.4); }

[numthreads(8, 8, 1)]
void main(uint2 id : SV_DispatchThreadID) {
    uint slot;
    if (!take_work(id, slot)) return;
    CacheRequest request = cache_requests[work_index(id)];
    uint claim;
    InterlockedCompareExchange(cache_claims[slot], request.priority, 0, claim);
    if (claim != request.priority) return;
    float age = cache_cells[slot].age;
    // A cell of one or two samples is not worth its room for long.
    cache_lives[slot].last_frame = frame.index + min(4 + 4 * uint(age), MOST_IDLE_FRAMES);
    // The winner drew the highest of all its cell's lots.
    float lot = to_unit(request.priority << (32 - GENERATION_SHIFT));
    [branch] if (lot > 1.0 - update_chance(cache_lives[slot].unsettled) || age == 0.0 || frame.history_length == 0) {
        uint place = add_work(cache_update_list, slot);
        if (place != WORK_DROPPED) cache_updates[place] = request;
    }
}
