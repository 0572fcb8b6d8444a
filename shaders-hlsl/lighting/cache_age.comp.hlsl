// Starts the cache's frame: evicts idle cells, and takes lost light out of the rest at once, where waiting for it to
// drain bounce by bounce would leave a glow.

#include "lighting/cache.hlsli"
#include "lighting/light_grid.hlsli"

[numthreads(64, 1, 1)]
void main(uint slot : SV_DispatchThreadID) {
    if (cache_keys[slot] == 0) return;
    CacheLife life = cache_lives[slot];
    [branch] if (int(frame.index - life.last_frame) > 0 && cache_claims[slot] == 0) {
        cache_keys[slot] = 0;
        cache_lives[slot].has_wall = false;
        cache_cells[slot].kept = cache_cells[slot].age = 0.0;
        cache_cells[slot].checks = 0;
        return;
    }
    [branch] if (life.has_wall) cache_cells[slot].checks = -1;
    GridChange change = grid_changes[grid_cell(life.anchor)];
    float unsettled = max(change.all + change.occlusion, life.unsettled > 1e-3 ? 0.6 * life.unsettled : 0.0);
    [branch] if (unsettled + life.unsettled > 0.0) {
        cache_lives[slot].unsettled = unsettled;
        cache_cells[slot].kept *= 1.0 - change.lost;
        cache_cells[slot].age = min(cache_cells[slot].age, max(frames_to_keep(unsettled, 0.02), 1e-6));
    }
}
