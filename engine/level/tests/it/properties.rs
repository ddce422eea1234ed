use sacbe_level::{MeshData, Value, check};
use xxhash_rust::xxh3::xxh3_64;

use crate::random::Random;
use crate::support::{FORMATS, Folder, LFS_POINTER, assert_same, edit_glb, schema, square, yard};

#[test]
fn every_format_gives_back_the_same_level_and_the_same_bytes() {
    let folder = Folder::new();
    for seed in 0..40 {
        let level = Random(seed).level();
        for name in FORMATS {
            folder.export(name, &level);
            let (bytes, read) = (folder.bytes(name), folder.read(name).unwrap());
            assert_same(&read, &level);
            assert_eq!(read.level.digest(), level.level.digest());
            folder.export(name, &read);
            assert!(folder.bytes(name) == bytes, "seed {seed}, {name}");
        }
    }
}

#[test]
fn a_file_cut_off_anywhere_is_refused() {
    let folder = Folder::new();
    for name in FORMATS {
        folder.export(name, &yard(0.0, 1.0));
        let bytes = folder.bytes(name);
        for length in (8..bytes.len() - 1).step_by(29) {
            let error = folder.open(name, &bytes[..length]).unwrap_err().to_string();
            assert!(error.contains(name) && error.contains("cut off"), "{length}: {error}");
        }
    }
}

#[test]
fn a_git_lfs_pointer_is_named_as_one_in_every_format() {
    for name in FORMATS.into_iter().chain(["level.gltf"]) {
        assert!(Folder::new().open(name, LFS_POINTER).unwrap_err().to_string().contains("git lfs pull"));
    }
}

#[test]
fn a_changed_byte_in_a_binary_level_never_passes_unnoticed() {
    let (folder, level, mut random) = (Folder::new(), yard(0.0, 1.0), Random(1));
    for name in ["level.sacbe", "level.glb"] {
        folder.export(name, &level);
        let clean = folder.bytes(name);
        for _ in 0..400 {
            let mut bytes = clean.clone();
            bytes[random.below(clean.len())] ^= 1 << random.below(8);
            if let Some(read) = folder.open(name, bytes).ok().filter(|read| read.diagnostics.is_empty()) {
                assert_same(&read, &level);
            }
        }
    }
}

#[test]
fn a_damaged_archive_with_a_right_checksum_is_read_or_refused() {
    let (folder, mut random) = (Folder::new(), Random(2));
    folder.export("level.sacbe", &yard(0.0, 1.0));
    let clean = folder.bytes("level.sacbe");
    let end = 32 + u64::from_le_bytes(clean[16..24].try_into().unwrap()) as usize;
    let refused = (0..400).filter(|_| {
        let mut bytes = clean.clone();
        // The tables follow the embedded schema's text.
        bytes[end - 1 - random.below(1200)] = random.pick(&[0, 1, 7, 0x7f, 0xff]);
        let checksum = xxh3_64(&bytes[32..end]);
        bytes[24..32].copy_from_slice(&checksum.to_le_bytes());
        folder.open("level.sacbe", bytes).is_err()
    });
    assert!((100..400).contains(&refused.count()));
}

fn spoil(value: &mut Value, random: &mut Random) {
    let mut parts: Vec<_> = match value {
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(fields) => fields.values_mut().collect(),
        _ => Vec::new(),
    };
    match parts.len() {
        count if count > 0 && random.below(12) > 0 => spoil(parts.swap_remove(random.below(count)), random),
        _ => *value = random.stray(),
    }
}

#[test]
fn a_document_with_a_stray_value_is_refused_or_can_be_checked_and_exported() {
    let (folder, schema, mut random) = (Folder::new(), schema(), Random(3));
    let mut opened = 0;
    for seed in 0..150 {
        if seed % 15 == 0 {
            let level = Random(seed).level();
            FORMATS.into_iter().for_each(|name| drop(folder.export(name, &level)));
        }
        let mut json: Value = serde_json::from_slice(&folder.bytes("level.json")).unwrap();
        spoil(&mut json[random.pick(&["entities", "entities", "assets"])], &mut random);
        let glb = edit_glb(&folder.bytes("level.glb"), |json| spoil(json, &mut random));
        for read in [folder.open("spoilt.json", json.to_string()), folder.open("spoilt.glb", glb)].iter().flatten() {
            assert!(check(read, &schema).len() >= read.diagnostics.len());
            folder.export("again.glb", read);
            opened += 1;
        }
    }
    assert!((100..300).contains(&opened), "{opened}");
}

#[test]
fn a_damaged_mesh_asset_is_refused_or_whole() {
    let (clean, mut random) = (square(1.0).to_glb(), Random(4));
    for _ in 0..2000 {
        let mut bytes =
            if random.below(2) == 0 { edit_glb(&clean, |json| spoil(json, &mut random)) } else { clean.clone() };
        if bytes == clean {
            bytes[random.below(clean.len())] = random.pick(b"\0\xff19\x7f");
        }
        let Ok(mesh) = MeshData::from_glb(&bytes) else { continue };
        assert!(mesh.indices.iter().all(|index| (*index as usize) < mesh.positions.len()));
        assert!(mesh.submeshes.iter().all(|range| range.len() % 3 == 0 && range.end as usize <= mesh.indices.len()));
        assert_eq!(mesh.normals.len(), mesh.positions.len());
    }
}
