//! What a file says about the scene as a whole.

use sacbe_level::{Code, Diagnostic};

use super::attribute::Attr;
use super::graph::{Graph, Node, Origin};
use super::units::Measure;
use super::words::Words;
use crate::scene::Settings;

/// Maya's rendering space before 2022, which files of that time leave unwritten.
const LEGACY_RENDERING_SPACE: &str = "scene-linear Rec 709/sRGB";

pub(super) fn read(graph: &Graph<'_>, problems: &mut Vec<Diagnostic>) -> Settings {
    let usual = Settings::default();
    let scale = graph.file_info.get("sacbeScale").and_then(|text| {
        let scale = text.trim().parse().ok().filter(|scale: &f64| scale.is_finite() && *scale > 0.0);
        if scale.is_none() {
            let message = format!("the scene's scale is `{text}`, not a positive number");
            problems.push(Diagnostic::new(Code::BadValue, message).on_field("sacbeScale"));
        }
        scale
    });
    Settings {
        z_up: graph.file_info.get("sacbeUpAxis").map_or_else(|| cameras_show_z_up(graph), |axis| axis == "z"),
        scale: scale.unwrap_or(usual.scale),
        rendering_space: rendering_space(graph),
        frames_per_second: graph.files.files[0].units.frames_per_second,
        playback_range: playback_range(graph).unwrap_or(usual.playback_range),
        ..usual
    }
}

/// The orthographic startup cameras vote, since an artist can tumble one of them.
fn cameras_show_z_up(graph: &Graph<'_>) -> bool {
    let rotate = Attr::triple("rotate", "r", Measure::Angle, 0.0);
    let vote = |(name, y_up_degrees, z_up_degrees): (&str, f64, f64)| {
        let is_camera = |node: &&_| matches!(node, Node { origin: Origin::Shared, scope: 0, .. });
        let camera = graph.named(name).map(|id| &graph[id]).filter(is_camera).filter(|node| !node.sets.is_empty())?;
        let degrees = rotate.stored(camera).ok()?.unwrap_or_default()[0].to_degrees();
        let is_near = |expected: f64| i32::from((degrees - expected).abs() < 1.0);
        Some(is_near(z_up_degrees) - is_near(y_up_degrees))
    };
    [("top", -90.0, 0.0), ("front", 0.0, 90.0), ("side", 0.0, 90.0)].into_iter().filter_map(vote).sum::<i32>() > 0
}

fn rendering_space(graph: &Graph<'_>) -> Option<String> {
    let globals = &graph[graph.named("defaultColorMgtGlobals")?];
    let written = globals.text("wsn");
    let is_managed_by_default = written.is_some() || graph.maya_year.is_some_and(|year| year >= 2016);
    let is_managed = globals.number("cme").map_or(is_managed_by_default, |enabled| enabled != 0.0);
    is_managed.then(|| written.as_deref().unwrap_or(LEGACY_RENDERING_SPACE).into())
}

/// Maya keeps the range only as the text of a `playbackOptions` command.
fn playback_range(graph: &Graph<'_>) -> Option<[f64; 2]> {
    let is_configuration = |name: &str| name.starts_with("sceneConfigurationScriptNode");
    let node = graph.nodes.iter().find(|node| node.scope == 0 && is_configuration(&node.name))?;
    let script = node.text("b")?;
    let arguments = script.split_once("playbackOptions")?.1.split(';').next()?;
    let value = |names: [&str; 2]| {
        let mut words = Words::new(arguments);
        words.find(|word| names.contains(&word.raw))?;
        words.double().filter(|frame| frame.is_finite())
    };
    let (first, last) = (value(["-min", "-minTime"])?, value(["-max", "-maxTime"])?);
    Some([first, last.max(first)])
}
