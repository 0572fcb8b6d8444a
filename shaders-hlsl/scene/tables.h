#pragma once
// The scene as the GPU holds it. The build script mirrors these declarations in Rust.

// Bits of the specialization constant. Code for a feature that the scene does not use is compiled out.
static const uint FEATURE_RAYS = 1;
static const uint FEATURE_CUTOUTS = 2;
static const uint FEATURE_TRANSLUCENCY = 4;
static const uint FEATURE_EXTRA_LOBES = 8;
static const uint FEATURE_EMITTERS = 16;
static const uint FEATURE_SCATTERING = 32;
static const uint FEATURE_VOLUMES = 64;
static const uint FEATURE_FOG = 128;
static const uint FEATURE_SEE_THROUGH = 256;
static const uint FEATURE_GROUND = 1 << 16;
static const uint FEATURE_SMOKE = 1 << 17;
static const uint FEATURE_FLESH = 1 << 18;

static const uint MAX_TEXTURES = 16384;
static const uint MAX_VOLUMES = 1024;
static const uint SAMPLER_COUNT = 18;
static const uint MAX_KEY_LIGHTS = 4;
static const uint NO_INDEX = 0xFFFFFFFF;

// At or below this roughness, a metal or glass shows what it reflects or refracts in place of itself.
static const float MIRROR_ROUGHNESS = 0.06;

// The part of a vertex that deforms.
struct Vertex {
    float3 position;
    uint normal;
    uint tangent; // 15 bits a coordinate; the top bit reverses the bitangent
};

struct VertexAttributes {
    float2 uv0;
    float2 uv1;
    uint color;
};

static const uint INSTANCE_NORMALS = 1;
static const uint INSTANCE_TANGENTS = 2;
static const uint INSTANCE_COLORS = 4;
static const uint INSTANCE_MIRRORED = 8;
static const uint INSTANCE_MOVED = 16;
static const uint INSTANCE_TINTED = 32; // by its tint, opacity or glow

struct InstanceData {
    uint64_t vertices;
    uint64_t previous_vertices;
    uint64_t attributes; // 0 if it has none
    uint64_t triangles;
    uint64_t raster_vertices; // the vertex behind each raster index
    float4 to_world[3];
    float4 previous_to_world[3];
    float3 tint;
    float opacity;
    float3 glow;
    float emitting_area; // 0 unless it is sampled as a light
    uint material;
    uint triangle_count; // 0 in a vacant slot
    uint padding;
    uint flags;
};

// A material's textures, as bit positions in `texture_mask`.
static const uint MAP_BASE_COLOR = 0;
static const uint MAP_METALLIC_ROUGHNESS = 1;
static const uint MAP_NORMAL = 2;
static const uint MAP_OCCLUSION = 3;
static const uint MAP_EMISSIVE = 4;
static const uint MAP_TRANSMISSION = 5;
static const uint MAP_SPECULAR = 6;
static const uint MAP_SPECULAR_COLOR = 7;
static const uint MAP_COAT = 8;
static const uint MAP_COAT_ROUGHNESS = 9;
static const uint MAP_COAT_NORMAL = 10;
static const uint MAP_SHEEN_COLOR = 11;
static const uint MAP_SHEEN_ROUGHNESS = 12;
static const uint MAP_IRIDESCENCE = 13;
static const uint MAP_FILM_THICKNESS = 14;
static const uint MAP_ANISOTROPY = 15;
static const uint MAP_COUNT = 16;

static const uint MAP_SECOND_UV = 1 << 24;
static const uint MAP_TRANSFORMED = 1 << 25;

struct TextureMap {
    uint texture_and_sampler; // 16 bits, 8 bits, then the two flags above
    float level_bias; // log2 of its texels across one unit of UV
    float3 transform[2];
};

// Flags, above the bits of the textures.
static const uint MATERIAL_DOUBLE_SIDED = 1 << 16;
static const uint MATERIAL_UNLIT = 1 << 17;
static const uint MATERIAL_MASKED = 1 << 18;
static const uint MATERIAL_BLENDED = 1 << 19;
static const uint MATERIAL_EMITS = 1 << 20;
static const uint MATERIAL_TRANSMITS = 1 << 21;
static const uint MATERIAL_SOLID = 1 << 22;
static const uint MATERIAL_EXTRA_LOBES = 1 << 23;
static const uint MATERIAL_VOLUME = 1 << 24;
static const uint MATERIAL_SCATTERS = 1 << 25;
static const uint MATERIAL_GROUND = 1 << 29;
static const uint MATERIAL_WARM = 1 << 30;

struct MaterialData {
    uint flags;
    float4 base_color;
    float metallic;
    float roughness;
    float3 dielectric_f0;
    float specular;
    float3 emissive;
    float alpha_cutoff;
    float normal_scale;
    float occlusion_strength;
    float transmission;
    float ior;
    float dispersion;
    float3 absorption;
    float3 scattering;
    float coat;
    float coat_roughness;
    float coat_normal_scale;
    float3 sheen_color;
    float sheen_roughness;
    float iridescence;
    float film_ior;
    float2 film_thickness;
    float anisotropy;
    float2 anisotropy_direction;
    float flesh_depth;
    float flesh_heat;
    uint volume;
    float4 world_to_volume[3];
    TextureMap maps[MAP_COUNT];
};

static const uint LIGHT_NONE = 0;
static const uint LIGHT_POINT = 1; // a spot too
static const uint LIGHT_DIRECTIONAL = 2;
static const uint LIGHT_SEGMENT = 3;
static const uint LIGHT_RING = 4;
static const uint LIGHT_TRIANGLES = 5;
static const uint LIGHT_ENVIRONMENT = 6;

struct LightData {
    uint64_t table; // of triangles or of bright directions
    uint table_length;
    uint instance;
    uint kind;
    uint is_new; // its slot held another light, or none, on the last frame
    float3 position; // a segment's tail
    float3 axis; // a spot's or a ring's; toward a directional light; from a segment's tail to its head
    float3 intensity;
    float radius; // for a directional light, the tangent of its angular radius
    float2 shape; // a spot's cone scale and offset; a segment's tail brightness and head share; a ring's radius
    float inverse_range_squared;
    float illumination_gain;
    float reflection_gain;
    uint padding;
};

// One row of an alias table (Walker 1977).
struct AliasEntry {
    float threshold;
    uint alias;
    float probability;
    uint item; // a triangle, or a texel of the environment
    float3 light; // for the environment, that texel's illuminance
};

struct FogBox {
    float3 low;
    float3 high;
    float density;
};

// A pixel at `ndc` sees along `forward + right * ndc.x + down * ndc.y`, or is shifted by that sum if orthographic.
struct View {
    float3 position;
    float orthographic; // 0 or 1
    float3 right;
    float near;
    float3 down;
    float pixel_size; // at unit depth, if in perspective
    float3 forward;
    uint2 extent;
    float2 jitter;
    float2 depth_mapping; // clip-space depth's scale and offset
};

struct Frame {
    LightData key_lights[MAX_KEY_LIGHTS];
    View view;
    View previous_view;
    uint index;
    uint history_length; // frames since the history was reset
    uint lighting_stride; // pixels from one lighting texel to the next
    uint previous_lighting_stride;
    uint2 lighting_extent;
    uint2 previous_lighting_extent;
    uint3 ray_intervals; // frames between a texel's direct, diffuse and reflection rays
    uint light_candidates; // that a texel draws from the grid
    float pre_exposure; // every stored light has been multiplied by it
    float texture_footprint_scale; // below 1 where jitter will average finer texels
    uint has_shadows;
    uint has_bounces; // diffuse rays are traced, if only to find the sky
    uint has_cache; // and light bounces
    float reflection_roughness_limit; // rougher surfaces reflect the diffuse light; below 0, all do

    uint key_light_count;
    uint has_sampled_lights;
    float3 grid_origin;
    float grid_cell_size;
    uint3 grid_cells;

    float3 ambient_sky;
    float3 ambient_ground;
    float3 environment_scale;
    uint environment_texture; // NO_INDEX if it is uniform
    uint dim_environment_texture; // without its brightest parts, which are sampled as a light
    float bright_environment_density; // one over those parts' solid angle; 0 if there are none
    float2 environment_turn; // cosine and sine
    float3 toward_sun;
    float sun_cosine;
    float3 sun_radiance;

    float3 haze_color;
    float haze_density;
    float3 fog_albedo;
    float fog_anisotropy;
    uint fog_box_count;
    float cache_cell_scale; // larger where there are few rays to fill the cells
};
