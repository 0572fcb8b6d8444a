// The lists that `effects/tiles.rs` makes: for each tile of an image, what touches it, in order.

layout(scalar) readonly buffer Tiles { uint table[]; } tiles;

// Where in the table the list for a texel starts and ends.
uvec2 tile_list(uvec2 texel, uint image_width, uint tile_side) {
    uint tile = texel.y / tile_side * ((image_width + tile_side - 1) / tile_side) + texel.x / tile_side;
    return uvec2(tiles.table[tile], tiles.table[tile + 1]);
}
