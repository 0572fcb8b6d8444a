// The display passes' specialization bits.
static const uint DISPLAY_GLARES = 1;
static const uint DISPLAY_ENLARGES = 2; // the world has fewer pixels than the picture
static const uint DISPLAY_HDR10 = 4;
static const uint DISPLAY_OVERLAYS = 8;
