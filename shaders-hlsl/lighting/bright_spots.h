#pragma once
// The reservoirs of bounced light.

// Lighting texels across the block that shares one reservoir.
static const uint SPOT_BLOCK = 4;
