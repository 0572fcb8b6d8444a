// Starts the cache's frame: evicts idle cells, and takes lost light out of the rest at once, where waiting for it to
// drain bounce by bounce would leave a glow.

#include "lighting/cache.hlsli"
#include "lighting/light_grid.hlsli"

static const uint IDLE_FRAMES = 24;

[numthreads(64, 1, 1)]
void main(uint slot : SV_DispatchThreadID) {
    if (slot == 0) {
        CacheCounts counts = {0, cache_counts[0].cells_in_use};
        cache_counts[0] = counts;
    }
    if (cache_keys[slot] == 0) return;
    CacheLife life = cache_lives[slot];
    GridChange change = grid_changes[grid_cell(life.anchor)];
    float unsettled = max(change.all + change.occlusion, life.unsettled > 1e-3 ? 0.6 * life.unsettled : 0.0);
    bool is_idle = frame.index - life.last_used > IDLE_FRAMES && cache_claims[slot] == 0;
    // Most cells were not asked for on the last frame, and their light has not changed.
    if (frame.index - life.last_used > 1 && unsettled + life.unsettled == 0.0 && !is_idle) return;

    CacheCell cell = cache_next_cells[slot];
    if (life.has_wall) cell.checks = -1;
    cell.direct *= 1.0 - change.lost;
    cell.bounced *= 1.0 - change.lost;
    cell.incoming *= 1.0 - change.lost;
    cell.age = min(cell.age, max(frames_to_keep(unsettled, 0.02), 0.01));
    if (is_idle) {
        cache_keys[slot] = 0;
        cache_lives[slot].has_wall = false;
        cell = (CacheCell)0;
    }
    cache_lives[slot].unsettled = unsettled;
    cache_cells[slot] = cache_next_cells[slot] = cell;
}
