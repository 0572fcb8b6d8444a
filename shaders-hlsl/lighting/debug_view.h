#pragma once

static const uint VIEW_ALBEDO = 0;
static const uint VIEW_NORMALS = 1;
static const uint VIEW_POSITION = 2;
static const uint VIEW_EMISSIVE = 3;
static const uint VIEW_IRRADIANCE = 4;
static const uint VIEW_BOUNCES = 5;
static const uint VIEW_SPECULAR = 6;
static const uint VIEW_MOTION = 7;
static const uint VIEW_BVH_COST = 8;
