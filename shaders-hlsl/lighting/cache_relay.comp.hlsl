// Passes light along the cells' links, which adds a bounce with no ray. It also evicts idle cells, and takes lost light
// out of the rest at once, where waiting for it to drain bounce by bounce would leave a glow.

#include "lighting/cache.hlsli"
#include "lighting/light_grid.hlsli"

struct CacheRelayConstants {
    uint is_every_turn;
};
[[vk::push_constant]] ConstantBuffer<CacheRelayConstants> constants;

RWStructuredBuffer<CacheNotice> next_cache_notices;

static const uint GROUP_SIZE = 64;
// Frames between a cell's turns to gather. Each of its updates gathers too.
static const uint INTERVAL = 8;

CacheNotice relay(uint slot, uint key) {
    CacheNotice unlit = {0, 0};
    CacheLife life = cache_lives[slot];
    [branch] if (int(frame.index - life.last_frame) > 0 && cache_claims[slot] == 0) {
        cache_keys[slot] = 0;
        cache_lives[slot].checks = 0;
        cache_cells[slot].age = 0.0;
        return unlit;
    }
    float age = cache_cells[slot].age;
    [branch] if (age == 0.0) return unlit;
    GridChange change = grid_changes[grid_cell(life.anchor)];
    float unsettled = max(change.all + change.occlusion, life.unsettled > 1e-3 ? 0.6 * life.unsettled : 0.0);
    [branch] if (unsettled + life.unsettled > 0.0) {
        cache_lives[slot].unsettled = unsettled;
        cache_cells[slot].age = min(age, max(frames_to_keep(unsettled, 0.02), 1e-6));
    }
    bool is_in_turn = (slot / GROUP_SIZE + frame.index) % INTERVAL == 0 || constants.is_every_turn;
    [branch] if (is_in_turn || change.lost > 0.01) {
        CacheCell cell = cache_cells[slot];
        [branch] if (is_in_turn) cell.gathered = gather(cell);
        cache_cells[slot].direct = cell.direct *= 1.0 - change.lost;
        cache_cells[slot].distant = cell.distant *= 1.0 - change.lost;
        cache_cells[slot].gathered = cell.gathered = pack_radiance(unpack_radiance(cell.gathered) * (1.0 - change.lost));
        cache_cells[slot].calm_incoming = pack_radiance(unpack_radiance(cell.calm_incoming) * (1.0 - change.lost));
        cache_cells[slot].outgoing = sum_outgoing(cell);
    }
    CacheNotice notice = {cache_cells[slot].outgoing, tag_of(key) | (life.checks >= PROVEN_CHECKS ? NOTICE_PROVEN : 0)};
    return notice;
}

[numthreads(GROUP_SIZE, 1, 1)]
void main(uint slot : SV_DispatchThreadID) {
    uint key = cache_keys[slot];
    [branch] if (key != 0) next_cache_notices[slot] = relay(slot, key);
    else next_cache_notices[slot].state = 0;
}
