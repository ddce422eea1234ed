//! Paths to attributes within arrays and compounds, such as `iog[0].og[2].gcl`, under short or long names.

use std::ops::RangeInclusive;

/// The attributes that the reader finds by path. Maya writes short names, but long ones in reference edits and in a
/// scene saved with full attribute names. One that is missing here silently reads as its default.
fn short_name(name: &str) -> &str {
    match name {
        "instObjGroups" => "iog",
        "objectGroups" => "og",
        "objectGrpCompList" => "gcl",
        "objectGroupId" => "gid",
        "displaySmoothMesh" => "dsm",
        "placeHolderList" => "phl",
        "inMesh" => "i",
        "outMesh" | "output" => "o",
        "worldMesh" => "w",
        "vrts" => "vt",
        "edge" | "edits" => "ed",
        "face" => "fc",
        "normals" => "n",
        "pnts" => "pt",
        "pntx" => "px",
        "pnty" => "py",
        "pntz" => "pz",
        "tweak" => "tk",
        "uvTweak" => "uvtk",
        "uvSet" => "uvst",
        "uvSets" => "uvs",
        "uvSetName" => "uvsn",
        "uvSetPoints" => "uvsp",
        "colorSet" => "clst",
        "colorName" => "clsn",
        "colorSetPoints" => "clsp",
        "representation" => "rprt",
        "currentColorSet" => "ccls",
        "vertexNormalMethod" => "vnm",
        "newUV" => "nuv",
        "inputPolymesh" | "input" => "ip",
        "inputGeometry" => "ig",
        "outputGeometry" => "og",
        "inputComponents" => "ic",
        "inputRemoveComponent" => "irc",
        "groupId" => "gi",
        "nodeState" => "nds",
        "matrix" => "m",
        "worldMatrix" => "wm",
        "offsetParentMatrix" => "opm",
        "drawOverride" => "do",
        "keyTimeValue" => "ktv",
        "tangentType" => "tan",
        "weightedTangents" => "wgt",
        "keyTanInType" => "kit",
        "keyTanOutType" => "kot",
        "keyTanInX" => "kix",
        "keyTanInY" => "kiy",
        "keyTanOutX" => "kox",
        "keyTanOutY" => "koy",
        "preInfinity" => "pre",
        "postInfinity" => "pst",
        "conversionFactor" => "cf",
        "rotationInterpolation" => "roti",
        "cachedInMesh" => "ci",
        "transform" => "txf",
        "invertTransform" => "itf",
        "freezeNormals" => "fn",
        "reverseNormals" => "rn",
        "angle" => "a",
        "normalMode" => "nm",
        "transferPositions" => "pos",
        "cmEnabled" => "cme",
        "workingSpaceName" => "wsn",
        "defaultSurfaceShader" => "dss",
        "before" => "b",
        other => other,
    }
}

/// One part of a path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Step<'a> {
    pub name: &'a str,
    /// `0..=0` where no index is written. A malformed index gives `u64::MAX..=u64::MAX`, which no array has.
    pub range: RangeInclusive<u64>,
}

impl Step<'_> {
    pub(super) fn index(&self) -> u64 {
        *self.range.start()
    }
}

fn step(part: &str) -> Step<'_> {
    let Some((name, index)) = part.split_once('[') else {
        return Step { name: short_name(part), range: 0..=0 };
    };
    Step { name: short_name(name), range: index_range(index).unwrap_or(u64::MAX..=u64::MAX) }
}

/// The meaning of `3]`, `3:5]` or `*]`.
pub(super) fn index_range(text: &str) -> Option<RangeInclusive<u64>> {
    let text = text.strip_suffix(']')?;
    if text == "*" {
        return Some(0..=u64::MAX);
    }
    let (first, last) = text.split_once(':').unwrap_or((text, text));
    Some(first.parse().ok()?..=last.parse().ok()?).filter(|range| !range.is_empty())
}

pub(super) fn steps(path: &str) -> impl Iterator<Item = Step<'_>> {
    path.split('.').map(step)
}

/// The short name of the outermost attribute in `path`.
pub(super) fn root(path: &str) -> &str {
    short_name(&path[..path.bytes().position(|byte| byte == b'[' || byte == b'.').unwrap_or(path.len())])
}

/// The steps of `path`, if they have exactly these short names.
pub(super) fn matching<'a, const N: usize>(path: &'a str, names: [&str; N]) -> Option<[Step<'a>; N]> {
    if root(path) != names[0] {
        return None;
    }
    let mut steps = steps(path);
    let found = names.map(|_| steps.next().unwrap_or(Step { name: "", range: 0..=0 }));
    (steps.next().is_none() && found.iter().map(|step| step.name).eq(names)).then_some(found)
}

/// The long name of an output that shading networks and links use.
pub(super) fn long_output(node_type: &str, path: &str) -> String {
    if let Some([set, _]) = matching(path, ["uvst", "uvsn"]) {
        return format!("uvSet[{}].uvSetName", set.index());
    }
    let long = match (node_type, path) {
        (_, "msg") => "message",
        (_, "oc") => "outColor",
        (_, "ocr") => "outColorR",
        (_, "ocg") => "outColorG",
        (_, "ocb") => "outColorB",
        (_, "oa") => "outAlpha",
        (_, "ot") => "outTransparency",
        (_, "otr") => "outTransparencyR",
        (_, "otg") => "outTransparencyG",
        (_, "otb") => "outTransparencyB",
        ("displayLayer", "di") => "drawInfo",
        ("place2dTexture", "o") => "outUV",
        ("bump2d", "o") => "outNormal",
        ("uvChooser", "ouv") => "outUv",
        (_, other) => other,
    };
    long.into()
}
