#pragma once
// A list that one pass fills and the next runs over, so that scattered work leaves no thread idle beside a busy one.

// A list is run in blocks of eight workgroups side by side, each eight threads square.
static const uint WORK_BLOCK_WIDTH = 64;
static const uint WORK_GROUP_SIDE = 8;

// The items follow, one word each.
struct WorkHeader {
    uint count; // past the capacity if items have been dropped
    uint capacity;
    uint3 threads; // for a ray-tracing launch
    uint3 groups; // for a compute dispatch
};
