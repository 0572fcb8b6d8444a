// The linear world, and what brings it to where 1 is white.
#include "display/signal.glsl"

uniform texture2D world;
uniform texture2D exposure;

float metered(float gain) { return gain * texelFetch(exposure, ivec2(0), 0).x; }
