// The lists that `effects/tiles.rs` makes: for each tile of an image, what touches it, in order.

layout(scalar) readonly buffer Tiles { uint table[]; } tiles;

// Where in the table a tile's list starts and ends.
uvec2 list_of(uint tile) { return uvec2(tiles.table[tile], tiles.table[tile + 1]); }

// For a workgroup that lies within one tile. All its threads walk one list, so each item is loaded only once.
uvec2 workgroup_list(uvec2 workgroup_size, uint image_width, uint tile_side) {
    uvec2 tile = gl_WorkGroupID.xy * workgroup_size / tile_side;
    return list_of(tile.y * ((image_width + tile_side - 1) / tile_side) + tile.x);
}
