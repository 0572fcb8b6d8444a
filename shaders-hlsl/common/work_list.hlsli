#pragma once
// Filling and reading a work list, which a shader declares as a buffer of words.

#include "common/work_list.h"

static const uint WORK_HEADER_WORDS = sizeof(WorkHeader) / 4;
static const uint WORK_BLOCK_ITEMS = WORK_BLOCK_WIDTH * WORK_GROUP_SIDE;
static const uint WORK_DROPPED = 0xFFFFFFFF;

// The list that the pass is run over.
StructuredBuffer<uint> work;

// Returns the item's place in the list, or WORK_DROPPED if that is full.
uint add_work(RWStructuredBuffer<uint> list, uint item) {
    const uint THREAD_ROWS = 3, GROUP_ROWS = 6;
    uint index;
    InterlockedAdd(list[0], 1, index);
    [branch] if (index >= list[1]) return WORK_DROPPED;
    list[WORK_HEADER_WORDS + index] = item;
    [branch] if (index % WORK_BLOCK_ITEMS == 0) {
        InterlockedAdd(list[THREAD_ROWS], WORK_GROUP_SIDE);
        InterlockedAdd(list[GROUP_ROWS], 1);
    }
    return index;
}

// A workgroup gets items that were added together, and so are alike.
uint work_index(uint2 id) {
    uint2 group = id / WORK_GROUP_SIDE, place = id % WORK_GROUP_SIDE;
    return group.y * WORK_BLOCK_ITEMS + (group.x * WORK_GROUP_SIDE + place.y) * WORK_GROUP_SIDE + place.x;
}

// False for a thread past the end.
bool take_work(uint2 id, out uint item) {
    bool is_listed = work_index(id) < min(work[0], work[1]);
    item = work[is_listed ? WORK_HEADER_WORDS + work_index(id) : 0];
    return is_listed;
}

uint pack_place(uint2 place) { return place.x | place.y << 16; }

// For a list of pixels or texels.
bool take_place(uint2 id, out uint2 place) {
    uint item;
    bool is_listed = take_work(id, item);
    place = uint2(item & 0xFFFF, item >> 16);
    return is_listed;
}
