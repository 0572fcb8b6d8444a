// The smallest helpers, written so that both languages can include them.

#ifndef __HLSL_VERSION
#define float3 vec3
#endif

float square(float x) { return x * x; }
float max3(float3 v) { return max(v.x, max(v.y, v.z)); }
float luminance(float3 color) { return dot(color, float3(0.2126, 0.7152, 0.0722)); }
// 1 up to `whole`, and 0 from `gone` on.
float fading(float whole, float gone, float x) { return 1.0 - smoothstep(whole, gone, x); }
