use sacbe_level::MeshData;
use serde_json::json;

use crate::support::{edit_glb, square};

#[test]
fn a_mesh_comes_back_as_it_was_with_short_or_long_indices() {
    let mut full = square(1.0);
    full.tangents = vec![[1.0, 0.0, 0.0, -1.0]; 4];
    full.colors = vec![[0.25, 0.5, 1.0, 0.75]; 4];
    full.uv_sets.push(vec![[0.5, -2.0]; 4]);
    let large = MeshData {
        positions: (0..70_000).map(|index| [index as f32, 0.0, 0.0]).collect(),
        normals: vec![[0.0, 1.0, 0.0]; 70_000],
        uv_sets: Vec::new(),
        indices: vec![0, 1, 2, 0, 65_535, 69_999],
        ..square(1.0)
    };
    for mesh in [MeshData::default(), full, large] {
        assert!(MeshData::from_glb(&mesh.to_glb()).unwrap() == mesh);
    }
}

#[test]
fn the_gltf_crate_reads_one_primitive_for_each_submesh() {
    let gltf = gltf::Gltf::from_slice(&square(2.0).to_glb()).unwrap();
    let primitives: Vec<_> = gltf.meshes().flat_map(|mesh| mesh.primitives()).collect();
    let indices = |primitive: &gltf::Primitive<'_>| {
        primitive.reader(|_| gltf.blob.as_deref()).read_indices().unwrap().into_u32().collect::<Vec<_>>()
    };
    assert_eq!(primitives.iter().map(indices).collect::<Vec<_>>(), [[0, 1, 2], [0, 2, 3]]);
    assert_eq!(primitives[1].bounding_box().max, [2.0, 2.0, 0.0]);
}

#[test]
fn what_a_mesh_asset_cannot_mean_is_refused() {
    let out_of_range = MeshData { indices: vec![0, 1, 2, 0, 2, 4], ..square(1.0) }.to_glb();
    let moved = edit_glb(&square(1.0).to_glb(), |json| json["nodes"][0]["translation"] = json!([1, 0, 0]));
    for (bytes, cause) in [(out_of_range, "index 4 is out of range"), (moved, "may not be moved")] {
        assert!(MeshData::from_glb(&bytes).unwrap_err().to_string().contains(cause));
    }
}
