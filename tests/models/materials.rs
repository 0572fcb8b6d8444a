use alizarin::glam::{UVec2, Vec2, Vec3};
use alizarin::scene::{AlphaMode, EnvironmentMap, Filter, Scene, TextureRef, Wrap};
use image::ImageFormat::{Png, WebP};
use serde_json::json;

use crate::builder::{Gltf, image, ktx2, only};

/// A texture's first pixel, and whether it is a colour.
fn pixel(scene: &Scene, texture: Option<TextureRef>) -> ([u8; 4], bool) {
    let texture = scene.textures.get(texture.unwrap().texture).unwrap();
    (texture.pixels[0], texture.srgb)
}

/// A triangle with every extension, whose textures' red channels count up from 0.
pub fn with_every_extension() -> Gltf {
    let mut gltf = Gltf::triangle();
    let t: [_; 16] = std::array::from_fn(|i| gltf.texture(&image(Png, [i as u8, 0, 0, 255])));
    gltf.set_material(json!({
        "pbrMetallicRoughness": {"baseColorTexture": t[0], "metallicRoughnessTexture": t[1], "roughnessFactor": 1.5},
        "normalTexture": t[2], "occlusionTexture": t[3], "emissiveTexture": t[4], "emissiveFactor": [1, 0.5, 0],
        "alphaMode": "MASK", "doubleSided": true,
        "extensions": {
            "KHR_materials_emissive_strength": {"emissiveStrength": 4},
            "KHR_materials_ior": {"ior": 2.4},
            "KHR_materials_specular": {"specularFactor": 0.1, "specularTexture": t[5], "specularColorTexture": t[6]},
            "KHR_materials_transmission": {"transmissionFactor": 0.2, "transmissionTexture": t[7]},
            "KHR_materials_volume": {"thicknessFactor": 1, "attenuationDistance": 2, "attenuationColor": [1, 0.5, 0.25]},
            "KHR_materials_dispersion": {"dispersion": 0.3},
            "KHR_materials_clearcoat": {
                "clearcoatFactor": 0.4, "clearcoatRoughnessFactor": 0.5, "clearcoatTexture": t[8],
                "clearcoatRoughnessTexture": t[9], "clearcoatNormalTexture": t[10],
            },
            "KHR_materials_sheen": {"sheenRoughnessFactor": 0.6, "sheenColorTexture": t[11], "sheenRoughnessTexture": t[12]},
            "KHR_materials_iridescence": {
                "iridescenceFactor": 0.7, "iridescenceThicknessMaximum": 800, "iridescenceTexture": t[13],
                "iridescenceThicknessTexture": t[14],
            },
            "KHR_materials_anisotropy": {"anisotropyStrength": 0.8, "anisotropyRotation": 0.9, "anisotropyTexture": t[15]},
        },
    }));
    gltf
}

#[test]
fn every_extension_reaches_its_field() {
    let (scene, _) = with_every_extension().load();
    let m = only(&scene.materials);
    let (glass, coat, film, grain) = (m.transmission, m.clearcoat, m.iridescence, m.anisotropy);
    assert_eq!(
        [m.specular.factor, glass.factor, glass.dispersion, coat.factor, coat.roughness, m.sheen.roughness],
        [0.1, 0.2, 0.3, 0.4, 0.5, 0.6]
    );
    assert_eq!(
        [film.factor, grain.strength, grain.rotation, m.roughness, m.metallic, m.ior],
        [0.7, 0.8, 0.9, 1.0, 1.0, 2.4]
    );
    assert_eq!(
        (m.emissive, m.alpha_mode, film.thickness),
        (Vec3::new(4.0, 2.0, 0.0), AlphaMode::Mask(0.5), [100.0, 800.0])
    );
    assert!(
        m.double_sided && glass.solid && (-2.0 * glass.absorption).exp().abs_diff_eq(Vec3::new(1.0, 0.5, 0.25), 1e-6)
    );

    let colors = [m.base_color_texture, m.emissive_texture, m.specular.color_texture, m.sheen.color_texture];
    assert_eq!(colors.map(|texture| pixel(&scene, texture)), [0, 4, 6, 11].map(|red| ([red, 0, 0, 255], true)));
    let data = [
        [m.metallic_roughness_texture, m.normal_texture, m.occlusion_texture, m.specular.texture],
        [glass.texture, coat.texture, coat.roughness_texture, coat.normal_texture],
        [m.sheen.roughness_texture, film.texture, film.thickness_texture, grain.texture],
    ];
    for (texture, red) in data.into_iter().flatten().zip([1, 2, 3, 5, 7, 8, 9, 10, 12, 13, 14, 15]) {
        assert_eq!(pixel(&scene, texture), ([red, 0, 0, 255], false));
    }
}

#[test]
fn webp_and_basis_images_are_found_through_their_extensions() {
    let color = [200, 100, 50, 25];
    for (extension, bytes) in [("EXT_texture_webp", image(WebP, color)), ("KHR_texture_basisu", ktx2(color))] {
        let mut gltf = Gltf::triangle();
        let texture = gltf.texture(&bytes);
        gltf.json["textures"][0] = json!({"extensions": {extension: {"source": 0}}});
        gltf.json["extensionsRequired"] = json!([extension]);
        gltf.set_material(json!({"emissiveTexture": texture}));
        let (scene, _) = gltf.load();
        assert_eq!(
            (only(&scene.textures).size, &only(&scene.textures).pixels[..]),
            (UVec2::splat(4), &[color; 16][..])
        );
    }
}

#[test]
fn a_texture_keeps_its_sampler_transform_and_uv_set() {
    let mut gltf = Gltf::triangle();
    let mut texture = gltf.texture(&image(Png, [0; 4]));
    let transform =
        json!({"offset": [0, 1], "rotation": std::f32::consts::FRAC_PI_2, "scale": [0.5, 2], "texCoord": 3});
    texture["extensions"] = json!({"KHR_texture_transform": transform});
    gltf.json["textures"][0]["sampler"] = gltf.push("samplers", json!({"magFilter": 9728, "wrapT": 33648})).into();
    gltf.set_material(json!({"emissiveTexture": texture}));
    let uvs = gltf.floats("VEC2", &[[1.0, 1.0]; 3]);
    gltf.set_attribute("TEXCOORD_3", uvs);

    let (scene, _) = gltf.load();
    let texture = only(&scene.materials).emissive_texture.unwrap();
    assert_eq!((texture.wrap, texture.filter), ([Wrap::Repeat, Wrap::Mirror], Filter::Nearest));
    let uv = only(&scene.meshes).uvs[usize::from(texture.uv_set)][0];
    assert!(texture.transform.transform_point2(uv).abs_diff_eq(Vec2::new(2.0, 0.5), 1e-6));
}

#[test]
fn specular_glossiness_becomes_a_dielectric_of_that_reflectance() {
    let mut gltf = Gltf::triangle();
    let map = gltf.texture(&image(Png, [10, 20, 30, 102]));
    let older = json!({"specularFactor": [1, 0.5, 0], "glossinessFactor": 0.5, "specularGlossinessTexture": map});
    gltf.set_material(json!({"extensions": {"KHR_materials_pbrSpecularGlossiness": older}}));
    let (scene, _) = gltf.load();
    let material = only(&scene.materials);
    let reflectance = material.specular.color * ((material.ior - 1.0) / (material.ior + 1.0)).powi(2);
    assert!(reflectance.abs_diff_eq(Vec3::new(1.0, 0.5, 0.0), 1e-5));
    assert_eq!((material.metallic, material.roughness), (0.0, 1.0));
    assert_eq!(pixel(&scene, material.metallic_roughness_texture).0[1], 204);
    assert_eq!(pixel(&scene, material.specular.color_texture), ([10, 20, 30, 102], true));
}

#[test]
fn variants_swap_materials_and_swap_back() {
    let mut gltf = Gltf::triangle();
    gltf.set_material(json!({"name": "canvas"}));
    let silk = gltf.push("materials", json!({"name": "silk"}));
    gltf.json["extensions"] = json!({"KHR_materials_variants": {"variants": [{"name": "plain"}, {"name": "royal"}]}});
    gltf.primitive()["extensions"] =
        json!({"KHR_materials_variants": {"mappings": [{"material": silk, "variants": [1]}]}});
    let (mut scene, model) = gltf.load();
    assert_eq!(model.variants(), ["plain", "royal"]);
    for (variant, expected) in [(Some(1), "silk"), (None, "canvas"), (Some(0), "canvas")] {
        model.set_variant(&mut scene, variant);
        assert_eq!(scene.materials.get(only(&scene.instances).material).unwrap().name, expected);
    }
}

#[test]
fn a_panorama_keeps_its_radiance_and_loses_its_nans() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sky.exr");
    let pixels = vec![5000.0, 0.25, 1.0, f32::NAN, -1.0, f32::INFINITY];
    image::Rgb32FImage::from_raw(2, 1, pixels).unwrap().save(&path).unwrap();
    let map = EnvironmentMap::load(&path).unwrap();
    assert_eq!((map.size, map.pixels), (UVec2::new(2, 1), vec![Vec3::new(5000.0, 0.25, 1.0), Vec3::Z * 65504.0]));

    std::fs::write(&path, "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 50000 +X 100000\n").unwrap();
    assert!(EnvironmentMap::load(&path).unwrap_err().to_string().contains("sky.exr: 100000 pixels a side"));
}
