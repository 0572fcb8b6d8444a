// Starts the cache's frame: evicts idle cells, and takes lost light out of the rest at once, where waiting for it to
// drain bounce by bounce would leave a glow.

#include "lighting/cache.hlsli"
#include "lighting/light_grid.hlsli"

static const uint IDLE_FRAMES = 24;

[numthreads(64, 1, 1)]
void main(uint slot : SV_DispatchThreadID) {
    if (slot == 0) {
        CacheCounts counts = {cache_counts[0].requests, 0, 0, cache_counts[0].cells_in_use};
        cache_counts[0] = counts;
    }
    if (cache_keys[slot] == 0) return;
    CacheCell cell = cache_next_cells[slot];
    CacheLife life = cache_lives[slot];
    if (cache_claims[slot] == 0 && frame.index - life.last_used > IDLE_FRAMES) {
        cache_keys[slot] = 0;
        cell = (CacheCell)0;
        cache_lives[slot].has_wall = life.has_wall = false;
    }
    if (life.has_wall) cell.checks = -1;
    GridChange change = grid_changes[grid_cell(life.anchor)];
    life.unsettled = max(change.all + change.occlusion, 0.6 * life.unsettled);
    cell.direct *= 1.0 - change.lost;
    cell.bounced *= 1.0 - change.lost;
    cell.incoming *= 1.0 - change.lost;
    cell.age = min(cell.age, max(frames_to_keep(life.unsettled, 0.02), 0.01));
    cache_lives[slot].unsettled = life.unsettled;
    cache_cells[slot] = cache_next_cells[slot] = cell;
}
