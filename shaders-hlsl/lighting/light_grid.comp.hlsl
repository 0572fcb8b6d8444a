// Fills the light grid, after ReGIR (Boksansky et al. 2021), and measures how much each cell's light has changed.
// That measure has no noise, so the histories can answer a change at once.

#include "lighting/light_grid.hlsli"

struct LightGridConstants {
    uint light_count;
    uint change_count;
};
[[vk::push_constant]] ConstantBuffer<LightGridConstants> constants;

StructuredBuffer<LightChange> light_changes;

static float3 center;
static float reach;

float illuminance(LightProxy proxy) { return estimate_light(proxy, center, reach).illuminance.x; }

// Cells at the rim also serve all that lies beyond, so every light keeps some chance.
float draw_weight(LightProxy proxy) {
    float floor = 1e-3 * proxy.strength / (length_squared(proxy.position - center) + square(reach + proxy.radius));
    return proxy.flags & PROXY_SAMPLED ? illuminance(proxy) + (proxy.flags & (PROXY_DIRECTIONAL | PROXY_EVERYWHERE) ? 0.0 : floor) : 0.0;
}

GridChange measure_change(float sampled_total, float total) {
    GridChange sums = (GridChange)0;
    for (uint index = 0; index < constants.change_count; index++) {
        LightChange change = light_changes[index];
        float distance_squared = length_squared(change.proxy.position - center) + square(change.proxy.radius) + 0.25 * square(reach);
        bool is_far = (change.proxy.flags & (PROXY_DIRECTIONAL | PROXY_EVERYWHERE)) != 0;
        float light = illuminance(change.proxy);
        float changed = light * saturate(change.share + change.movement * (is_far ? 1.0 : rsqrt(distance_squared)));
        sums.all += changed * change.effect.y;
        sums.sampled += changed * change.effect.x;
        sums.lost += light * change.lost_share;
        if (change.proxy.strength == 0.0) sums.occlusion += change.proxy.radius * min(change.movement, change.proxy.radius) / distance_squared;
    }
    GridChange shares = {saturate(sums.sampled / (sampled_total + 1e-20)), saturate(sums.all / (total + 1e-20)), sums.lost / (total + sums.lost + 1e-20),
                         saturate(0.5 * sums.occlusion)};
    return shares;
}

[numthreads(64, 1, 1)]
void main(uint cell : SV_DispatchThreadID) {
    uint3 cells = frame.grid_cells;
    if (cell >= cells.x * cells.y * cells.z) return;
    center = frame.grid_origin + (float3(cell % cells.x, cell / cells.x % cells.y, cell / (cells.x * cells.y)) + 0.5) * frame.grid_cell_size;
    reach = 0.7 * frame.grid_cell_size;

    float sampled_total = 0.0, total = 0.0;
    for (uint light = 0; light < constants.light_count; light++) {
        sampled_total += draw_weight(light_proxies[light]);
        total += illuminance(light_proxies[light]);
    }
    grid_changes[cell] = measure_change(sampled_total, total);

    // Systematic sampling: evenly spaced marks along the running sum of the weights.
    float spacing = sampled_total / GRID_CELL_LIGHTS, mark = spacing * to_unit(hash(cell) + frame.index * 0x9E3779B9), sum = 0.0;
    uint filled = 0;
    for (uint index = 0; index < constants.light_count; index++) {
        float weight = draw_weight(light_proxies[index]);
        for (sum += weight; mark < sum && filled < GRID_CELL_LIGHTS; mark += spacing) {
            GridEntry entry = {index, sampled_total / max(weight, 1e-30)};
            grid_entries[cell * GRID_CELL_LIGHTS + filled++] = entry;
        }
    }
    for (; filled < GRID_CELL_LIGHTS; filled++) grid_entries[cell * GRID_CELL_LIGHTS + filled] = (GridEntry)0;
}
