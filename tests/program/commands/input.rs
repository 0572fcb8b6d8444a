//! Files and paths as people really have them.

use std::fs;

use tempfile::tempdir;

use crate::support::{alizarin, assert_fails, succeed};

/// The command, under one of the shell's limits. Passing that on a file's size fails as a full disk does.
#[cfg(target_os = "linux")]
fn limited(limit: &str, command: std::process::Command) -> std::process::Command {
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", r#"trap "" XFSZ; ulimit $0; exec "$@""#, limit]).arg(command.get_program());
    shell.args(command.get_args()).current_dir(command.get_current_dir().unwrap());
    shell
}

#[cfg(target_os = "linux")]
#[test]
fn a_huge_file_is_refused_without_being_read() {
    let home = tempdir().unwrap();
    let glb = |triangles: u32, image: &[u8]| {
        let json = serde_json::json!({
            "asset": {"version": "2.0"},
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
            "materials": [{"emissiveTexture": {"index": 0}}],
            "textures": [{"source": 0}],
            "images": [{"bufferView": 0}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3 * triangles}],
            "bufferViews": [{"buffer": 0, "byteLength": 2u32 << 30}],
            "buffers": [{"byteLength": 2u32 << 30}],
        });
        let (json, word) = (json.to_string(), u32::to_le_bytes);
        let header = [*b"glTF", word(2), word(3 << 30), word(json.len() as u32), *b"JSON"];
        [header.as_flattened(), json.as_bytes(), &word(2 << 30), b"BIN\0", image].concat()
    };
    let panorama = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 16384 +X 32768\n";
    for (arguments, opening, words) in [
        ("render huge --out a.png", &glb(100_000_001, b"")[..], "100000001 triangles is past the limit"),
        ("render huge --out a.png", &glb(1, panorama), "32768 pixels a side is past the limit"),
        ("render huge --out a.png", b"Kaydara FBX Binary", "it is not a glTF file"),
        ("render huge --out a.png", b"PK\x03\x04", "unpack it"),
        ("render cornell --environment huge --out a.png", panorama, "32768 pixels a side"),
        ("render cornell --environment huge --out a.png", b"RIFF....AVI ", "not an image"),
        ("replay verify huge", b"ALZRPLAY", "huge: it is larger than the limit of 128 MiB"),
        ("profile report huge", b"PUF0", "huge: it is larger than the limit"),
        ("replay record --bot --rules huge --out a.replay", b"#", "huge: it is larger than the limit"),
    ] {
        fs::write(home.path().join("huge"), opening).unwrap();
        fs::File::options().write(true).open(home.path().join("huge")).unwrap().set_len(3 << 30).unwrap();
        assert_fails(&mut limited("-d 1048576", alizarin(home.path(), arguments)), 1, words);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_lack_of_room_is_noticed_before_drawing_and_loses_nothing() {
    let home = tempdir().unwrap();
    fs::write(home.path().join("a.exr"), "precious").unwrap();
    // Each would draw for days. The limit leaves room for the driver's own files, and not for a picture.
    for (arguments, file) in [
        ("render cornell --frames 1000000 --out a.exr", "a.exr"),
        ("replay capture demo --ticks 0 --history 1000000 --out shots", "tick-000000.png"),
        ("replay render demo --history 1000000 --out shots", "tick-000000.png"),
    ] {
        let command = alizarin(home.path(), &format!("{arguments} --size 8000x8000"));
        assert_fails(&mut limited("-f 131072", command), 1, &format!("{file}: there is no room"));
    }
    assert_eq!(fs::read_to_string(home.path().join("a.exr")).unwrap(), "precious");
    assert_eq!(fs::read_dir(home.path()).unwrap().count(), 2);
}

#[test]
fn rules_read_alike_however_notepad_saves_them_and_wherever_they_lie() {
    let home = tempfile::Builder::new().prefix("мои 文件 %20 '").tempdir().unwrap();
    let (rules, text) = (home.path().join("règles (1).toml"), "# Café\r\n[survival]\r\nweapon = 'Shotgun'\r\n");
    let record = |bytes: &[u8]| {
        fs::write(&rules, bytes).unwrap();
        succeed(alizarin(home.path(), "replay record --bot --ticks 9 --out demo --rules").arg(&rules));
        fs::read(home.path().join("demo")).unwrap()
    };
    let (clean, marked) = (record(text.as_bytes()), format!("\u{feff}{text}"));
    let utf16 = |bytes: fn(u16) -> [u8; 2]| Vec::from_iter(marked.encode_utf16().flat_map(bytes));
    let ansi = Vec::from_iter(text.chars().map(|letter| letter as u8));
    for bytes in [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), ansi, marked.into()] {
        assert!(record(&bytes) == clean);
    }
    assert!(record(b"") != clean);
    // The file wins over the built-in replay of its name.
    assert!(succeed(&mut alizarin(home.path(), "replay verify demo")).contains(" 9 ticks"));
}

#[test]
fn a_misspelt_name_is_answered_with_the_right_one() {
    let home = tempdir().unwrap();
    for (text, words) in [
        ("[survival]\nwepon = 'Shotgun'", "rules.toml: there is no `wepon` in `survival`; did you mean `weapon`?"),
        ("[Player]\nspeed = 9", "did you mean `player`?"),
        ("[shots.nuke]\nfamily = 'roket'", "did you mean `rocket`?"),
        ("zzz = 1", "expected one of `player`"),
    ] {
        fs::write(home.path().join("rules.toml"), text).unwrap();
        assert_fails(&mut alizarin(home.path(), "replay record --bot --rules rules.toml --out a.replay"), 1, words);
    }
    fs::write(home.path().join("settings.toml"), "volme = 0.5").unwrap();
    for (arguments, status, words) in [
        ("play", 1, "did you mean `volume`?"),
        ("replay verify dmeo", 1, "demo, crowd"),
        ("render cornell --environment skyy --out a.png", 1, "`sky`"),
        ("view --puffin-server fox.glb", 2, "before this flag"),
    ] {
        assert_fails(&mut alizarin(home.path(), arguments), status, words);
    }
}
