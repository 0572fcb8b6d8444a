// Blurs the fog's samples among similar depths, and blends them with a history held near that blur.

#include "lighting/neighbours.hlsli"

IMAGE(rgba16f, float4) raw_fog;
IMAGE(rgba16f, float4) previous_fog_light;
IMAGE(rgba16f, float4) fog_light;

IMAGE_GROUP
void main(uint2 texel : SV_DispatchThreadID) {
    if (any(texel >= frame.lighting_extent)) return;
    float key = raw_fog[texel].a;
    float3 result = 0.0;
    [branch] if (key > 0.0) {
        float3 sum = 0.0, squares = 0.0;
        float total = 0.0;
        for (uint tap = 0; tap < 25; tap++) {
            int2 offset = int2(tap % 5, tap / 5) - 2;
            float4 other = raw_fog[clamp(int2(texel) + offset, 0, int2(frame.lighting_extent) - 1)];
            float weight = saturate(1.0 - 3.0 * abs(other.a - key)) * exp2(-0.35 * float(dot(offset, offset)));
            sum += other.rgb * weight;
            squares += other.rgb * other.rgb * weight;
            total += weight;
        }
        result = sum / total;
        int2 past = int2(round(previous_texel_position(texel_pixel(texel), load_pixel(texel_pixel(texel)).motion)));
        [branch] if (all(uint2(past) < frame.previous_lighting_extent)) {
            float4 history = previous_fog_light[past];
            float3 slack = 2.5 * sqrt(max(squares / total - result * result, 0.0) / total) + 0.15 * history.rgb;
            float weight = max(0.12, 1.0 / (1.0 + float(frame.history_length)));
            if (abs(history.a - key) < 0.3) result = lerp(clamp(history.rgb, result - slack, result + slack), result, weight);
        }
    }
    fog_light[texel] = storable(float4(result, key));
}
