use sacbe_level::Code;

use super::{Attribute, assert_mentions, object, scene};

#[test]
fn components_have_their_defaults_labels_and_links() {
    let scene = scene(
        r#"createNode transform -n key; createNode transform -n door;
        rename -uid "0000000A-0000-0000-0000-0000000000FF";
        addAttr -ci true -h true -sn "sacbe_Door" -ln "sacbe_Door" -dv 1 -at "long";
        addAttr -ci true -sn "sacbe_Door__enabled" -ln "sacbe_Door__enabled" -dv 1 -min 0 -max 1 -at "bool";
        addAttr -sn "sacbe_Door_speed" -ln "sacbe_Door_speed" -dv -90 -smn -720 -at "double";
        addAttr -sn "sacbe_Door_mode" -ln "sacbe_Door_mode" -en "Swing:Slide=5:Fold" -at "enum";
        addAttr -sn "sacbe_Door_axis" -ln "sacbe_Door_axis" -at "double2" -nc 2;
        addAttr -sn "sacbe_Door_axis__x" -ln "sacbe_Door_axis__x" -dv 3 -at "double" -p "sacbe_Door_axis";
        addAttr -sn "sacbe_Door_axis__y" -ln "sacbe_Door_axis__y" -at "double" -p "sacbe_Door_axis";
        addAttr -sn "sacbe_Door_note" -ln "sacbe_Door_note" -dt "string";
        addAttr -sn "sacbe_Door_sign" -ln "sacbe_Door_sign" -dt "string";
        addAttr -s false -m -sn "sacbe_Door_keys__links" -ln "sacbe_Door_keys__links" -at "message";
        addAttr -sn "other" -ln "other" -at "double";
        setAttr -k on ".sacbe_Door_speed"; setAttr -k on ".sacbe_Door_mode" 6; setAttr ".sacbe_Door_axis__y" -4;
        setAttr ".sacbe_Door_note" -type "string" ("say \"hi\"; // \\" + "\nbye");
        connectAttr "key.msg" "door.sacbe_Door_keys__links[2]";"#,
    );
    let door = scene.named("door");
    let expected = [
        ("sacbe_Door", Attribute::Integer(1)),
        ("sacbe_Door__enabled", Attribute::Bool(true)),
        ("sacbe_Door_axis", Attribute::Numbers(vec![3.0, -4.0])),
        ("sacbe_Door_keys__links", Attribute::Message),
        ("sacbe_Door_mode", Attribute::Text("Fold".into())),
        ("sacbe_Door_note", Attribute::Text("say \"hi\"; // \\\nbye".into())),
        ("sacbe_Door_sign", Attribute::Text(String::new())),
        ("sacbe_Door_speed", Attribute::Number(-90.0)),
    ];
    assert_eq!(door.attributes, expected.map(|(name, value)| (name.to_owned(), value)).into());
    assert_eq!(door.inputs["sacbe_Door_keys__links[2]"].node, scene.key("key"));
    assert_eq!(door.uuid, Some(0xA << 96 | 0xFF));
}

#[test]
fn shading_networks_come_under_long_names() {
    let scene = object(
        r#"createNode phong -n paint; setAttr ".c" -type "float3" 1 0.5 0; setAttr ".cg" 0.25; setAttr ".cp" 7;
        createNode file -n image; setAttr ".ftn" -type "string" "C:\\art\\wood.png";
        createNode place2dTexture -n placement; setAttr ".reu" 4; setAttr ".r" 180;
        createNode shadingEngine -n group; createNode lambert -n unused;
        connectAttr "shape.iog" "group.dsm" -na; connectAttr "paint.oc" "group.ss";
        connectAttr "image.oa" "paint.itr"; connectAttr "placement.o" "image.uv";"#,
    );
    assert_eq!(scene.sorted_names(), ["group", "image", "object", "paint", "placement", "shape"]);
    assert_eq!(scene.value("paint", "color"), &Attribute::Numbers(vec![1.0, 0.25, 0.0]));
    assert_eq!(scene.value("paint", "cosinePower"), &Attribute::Number(7.0));
    assert_eq!(scene.named("paint").inputs["transparencyR"].attribute, "outAlpha");
    assert_eq!(scene.value("image", "fileTextureName"), &Attribute::Text(r"C:\art\wood.png".into()));
    assert_eq!(scene.value("placement", "repeatUV"), &Attribute::Numbers(vec![4.0, 1.0]));
    assert_eq!(scene.value("placement", "rotateUV"), &Attribute::Number(std::f64::consts::PI));
}

#[test]
fn the_default_shader_is_that_of_the_files_version() {
    let shader = |statements: &str| {
        let scene = object(&format!(r#"{statements} connectAttr "shape.iog" ":initialShadingGroup.dsm" -na;"#));
        scene.nodes[&scene.named("initialShadingGroup").inputs["surfaceShader"].node].node_type.clone()
    };
    assert_eq!(shader(""), "lambert");
    assert_eq!(shader(r#"requires maya "2025ff03";"#), "standardSurface");
    assert_eq!(shader(r#"requires maya "2026";"#), "openPBRSurface");
    assert_eq!(
        shader(r#"requires maya "2026"; select -ne :defaultRenderGlobals; setAttr ".dss" "lambert1";"#),
        "lambert"
    );
    assert_eq!(shader(r#"createNode blinn -n b; connectAttr "b.oc" ":initialShadingGroup.ss";"#), "blinn");
}

#[test]
fn a_display_layer_overrides_the_nodes_own_override() {
    let scene = scene(
        r#"createNode transform -n a; setAttr ".ove" no; createNode displayLayer -n layer; setAttr ".v" no;
        connectAttr "layer.di" "a.do";"#,
    );
    assert_eq!(scene.value("a", "overrideEnabled"), &Attribute::Number(1.0));
    assert_eq!(scene.value("a", "overrideVisibility"), &Attribute::Number(0.0));
}

#[test]
fn settings_are_read_and_scripts_are_only_text() {
    let settings = scene(
        r#"currentUnit -t 120fps; fileInfo "sacbeScale" "100";
        createNode script -n "sceneConfigurationScriptNode";
        setAttr ".b" -type "string" "playbackOptions -min -5 -max 30.5 -ast 1 -aet 200; createNode transform";
        select -ne :defaultColorMgtGlobals; setAttr ".wsn" -type "string" "ACEScg";"#,
    )
    .settings;
    assert_eq!((settings.frames_per_second, settings.scale, settings.playback_range), (120.0, 100.0, [-5.0, 30.5]));
    assert_eq!(settings.rendering_space.as_deref(), Some("ACEScg"));
    assert_eq!(scene(r#"select -ne :defaultColorMgtGlobals; setAttr ".cme" no;"#).settings.rendering_space, None);
}

#[test]
fn a_bad_value_costs_only_its_attribute() {
    for bad in ["1 nan 3", "1 2", "1 2 3 4", "1,5 2 3", "-1.#IND 0 0"] {
        let scene = scene(&format!("createNode transform -n a;\nsetAttr \".t\" {bad};\nsetAttr \".sx\" 2;"));
        assert_mentions(scene.problem("a", Code::BadNode), &["scene.ma, line 4", ".t"]);
        assert_eq!(scene.matrix("a"), glam::DMat4::from_scale([2.0, 1.0, 1.0].into()));
    }
}

#[test]
fn settings_saved_with_full_attribute_names_are_read() {
    let managed = r#"select -noExpand :defaultColorMgtGlobals; setAttr ".workingSpaceName" -type "string" "ACEScg";"#;
    assert_eq!(scene(managed).settings.rendering_space.as_deref(), Some("ACEScg"));
    assert_eq!(scene(&format!(r#"{managed} setAttr ".cmEnabled" no;"#)).settings.rendering_space, None);
    let scene = scene(
        r#"requires maya "2026"; select -noExpand :defaultRenderGlobals;
        setAttr ".defaultSurfaceShader" -type "string" "lambert1";"#,
    );
    assert_eq!(scene.named("initialShadingGroup").inputs["surfaceShader"].node, scene.key("lambert1"));
}

#[test]
fn a_standard_surface_has_the_defaults_of_the_version_that_wrote_it() {
    let cases = [
        ("standardSurface", r#"maya "2020""#, true),
        ("standardSurface", r#"maya "2022ff01""#, false),
        ("aiStandardSurface", r#"-nodeType "aiStandardSurface" "mtoa" "4.1.1""#, true),
        ("aiStandardSurface", r#"-nodeType "aiStandardSurface" "mtoa" "5.1.0""#, false),
    ];
    for (node_type, required, is_older) in cases {
        let scene = scene(&format!(
            r#"requires {required}; createNode {node_type} -n paint; createNode shadingEngine -n group;
            connectAttr "paint.oc" "group.ss";"#
        ));
        let value = |name: &str| scene.named("paint").attributes.get(name).cloned();
        assert_eq!(value("base"), is_older.then_some(Attribute::Number(0.8)), "{required}");
        assert_eq!(value("baseColor"), is_older.then(|| Attribute::Numbers(vec![1.0; 3])), "{required}");
    }
}
