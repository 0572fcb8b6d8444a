// Keeps each cell's winning request, if the cell is due for an update.

#include "lighting/cache.hlsli"

// Each request has this chance of updating its cell, so the cells that most light passes through are the freshest.
// A change of light raises it.
static const float UPDATE_CHANCE = 0.2;
static const float MOST_UPDATE_CHANCE = 0.45;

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
    float chance = min(UPDATE_CHANCE + 10.0 * cache_lives[slot].unsettled, MOST_UPDATE_CHANCE);
    [branch] if (lot > 1.0 - chance || age == 0.0 || frame.history_length == 0) {
        uint place = add_work(cache_update_list, slot);
        if (place != WORK_DROPPED) cache_updates[place] = request;
    }
}
