//! What feeds one attribute of a shader: a constant, or a file texture with its placement.

use glam::{DVec2, DVec3};
use sacbe_level::components::{Texture, Wrap};
use sacbe_level::{Code, Diagnostic};

use super::images::{Encoding, Layout, Map, Pick};
use crate::poly_mesh::PolyMesh;
use crate::translate::color::{Gamut, simplified, single};
use crate::translate::files::Files;
use crate::translate::reading::{Reading, View};

/// A factor, times a map if there is one. A single number is three equal ones.
pub(super) struct Input {
    pub(super) factor: DVec3,
    pub(super) map: Option<Map>,
}

impl Input {
    pub(super) fn constant(factor: DVec3) -> Self {
        Self { factor, map: None }
    }

    fn mapped(map: Map) -> Self {
        Self { factor: DVec3::ONE, map: Some(map) }
    }

    fn with_map(self, change: impl FnOnce(Map) -> Map) -> Self {
        Self { map: self.map.map(change), ..self }
    }

    pub(super) fn times(self, factor: f64) -> Self {
        Self { factor: self.factor * factor, ..self }
    }

    /// One minus this, where the factor of a map is still 1.
    pub(super) fn inverted(self) -> Self {
        match self.map {
            None => Self::constant(1.0 - self.factor),
            Some(_) => self.with_map(|map| Map { gain: -map.gain, offset: 1.0 - map.offset, ..map }),
        }
    }

    pub(super) fn red(self) -> Self {
        self.with_map(|map| Map { pick: Pick::Channel(0), ..map })
    }

    pub(super) fn alpha(&self) -> Self {
        Self { factor: DVec3::ONE, map: self.map.clone() }.with_map(|map| Map { pick: Pick::Alpha, ..map })
    }

    /// The image's own numbers, whatever colour space and gain its node claims.
    pub(super) fn raw(self) -> Self {
        self.with_map(|map| Map {
            pick: Pick::Color,
            encoding: Encoding::RAW,
            gain: DVec3::ONE,
            offset: DVec3::ZERO,
            ..map
        })
    }

    /// Moves what it can from the map into the factor, so that the image can travel as it is.
    pub(super) fn folded(self) -> Self {
        match &self.map {
            Some(map) if map.pick == Pick::Alpha && !map.image.has_alpha => {
                Self::constant(self.factor * (map.gain + map.offset))
            }
            Some(map) if map.offset == DVec3::ZERO && map.gain.clamp(DVec3::ZERO, DVec3::ONE) == map.gain => {
                Self { factor: self.factor * map.gain, ..self }.with_map(|map| Map { gain: DVec3::ONE, ..map })
            }
            _ => self,
        }
    }
}

/// A shader node, as one mesh uses it.
pub(super) struct Shader<'r, 'a> {
    pub(super) reading: &'r mut Reading<'a>,
    pub(super) files: &'r mut Files,
    pub(super) node: View<'a>,
    pub(super) shape: View<'a>,
    pub(super) mesh: &'r PolyMesh,
}

impl<'a> Shader<'_, 'a> {
    pub(super) fn not_carried(&mut self, attribute: &str, message: impl Into<String>) {
        self.reading.report(Code::NotCarried, self.node, attribute, message);
    }

    /// Whether a weight is mapped or above zero.
    pub(super) fn is_used(&mut self, attribute: &str) -> bool {
        self.reading.source(self.node, attribute).is_some() || self.node.number(attribute) > 0.0
    }

    /// An attribute that the engine has no map for.
    pub(super) fn number(&mut self, attribute: &str) -> f64 {
        let Some((from, _)) = self.reading.source(self.node, attribute) else { return self.node.number(attribute) };
        self.not_carried(attribute, format!("its input, {}, is left out", from.node.name));
        self.node.default_numbers::<1>(attribute)[0]
    }

    pub(super) fn color(&mut self, attribute: &str) -> Input {
        let input = self.input(attribute);
        Input { factor: self.gamut().to_rec709(input.factor), ..input }
    }

    /// A connected attribute's own value is whatever Maya last computed, so a map that fails leaves the default.
    pub(super) fn input(&mut self, attribute: &str) -> Input {
        let whole = self.reading.source(self.node, attribute);
        let parts = ["R", "G", "B"].map(|child| self.reading.source(self.node, &format!("{attribute}{child}")));
        let Some((from, first_output)) = whole.or(parts.into_iter().flatten().next()) else {
            return Input::constant(self.node.numbers(attribute).into());
        };
        let output = match parts.map(|part| part.filter(|(node, _)| node.key == from.key).map(|(_, output)| output)) {
            _ if whole.is_some() => Some(first_output),
            [Some("outColorR"), Some("outColorG"), Some("outColorB")] => Some("outColor"),
            [Some(red), Some(green), Some(blue)] if red == green && green == blue => Some(red),
            _ => None,
        };
        if output.is_none() {
            self.not_carried(attribute, "different inputs to red, green and blue are left out");
        }
        let map = output.and_then(|output| self.map(attribute, from, output));
        map.map_or_else(|| Input::constant(self.node.default_numbers(attribute).into()), Input::mapped)
    }

    /// Stingray samples the file itself: colours as sRGB, all else as it is, and without the file node's gains.
    pub(super) fn stingray_map(&mut self, name: &str) -> Option<Input> {
        let attribute = format!("TEX_{name}_map");
        let (file, _) = self.reading.source(self.node, &attribute)?;
        let input = Input::mapped(self.map(&attribute, file, "outColor")?).raw();
        let is_srgb = |map: &Map| matches!(name, "color" | "emissive") && !map.image.is_float;
        Some(input.with_map(|map| if is_srgb(&map) { Map { encoding: Encoding::Srgb, ..map } } else { map }))
    }

    pub(super) fn normal_map(&mut self) -> Input {
        let flat = Input::constant(DVec3::ONE);
        let Some((from, _)) = self.reading.source(self.node, "normalCamera") else { return flat };
        let (plug, strength) = match from.node.node_type.as_str() {
            "aiNormalMap" => ("input", "strength"),
            "bump2d" if from.number("bumpInterp") == 1.0 => ("bumpValue", "bumpDepth"),
            _ => {
                self.not_carried(
                    "normalCamera",
                    format!("{} is left out: only tangent-space normal maps are carried", from.node.name),
                );
                return flat;
            }
        };
        let map = self.reading.source(from, plug).and_then(|(file, _)| self.map("normalCamera", file, "outColor"));
        map.map_or(flat, |map| Input::mapped(map).raw().times(from.number(strength)))
    }

    fn gamut(&self) -> Gamut {
        Gamut::of(&self.reading.graph.scene.settings)
    }

    fn map(&mut self, attribute: &str, node: View<'a>, output: &str) -> Option<Map> {
        let alpha = if node.flag("alphaIsLuminance") { Pick::Luminance } else { Pick::Alpha };
        let pick = match (node.node.node_type.as_str(), output) {
            ("file", "outColor") => Pick::Color,
            ("file", "outColorR") => Pick::Channel(0),
            ("file", "outColorG") => Pick::Channel(1),
            ("file", "outColorB") => Pick::Channel(2),
            ("file", _) if output == "outAlpha" || output.starts_with("outTransparency") => alpha,
            (other, _) => {
                self.not_carried(
                    attribute,
                    format!("its input, {} ({other}), is left out: only file textures are carried", node.node.name),
                );
                return None;
            }
        };
        let written = node.text("fileTextureName");
        if written.is_empty() {
            self.reading.report(Code::NotCarried, node, "fileTextureName", "the texture names no image");
            return None;
        }
        if node.flag("uvTilingMode") {
            self.reading.report(Code::NotCarried, node, "uvTilingMode", "a texture in UV tiles is left out");
            return None;
        }
        if node.flag("useFrameExtension") {
            self.reading.report(
                Code::NotCarried,
                node,
                "useFrameExtension",
                "an image sequence is carried as one image",
            );
        }
        if node.flag("exposure") {
            self.reading.report(
                Code::NotCarried,
                node,
                "exposure",
                "the image is carried as it is, at an exposure of 0",
            );
        }
        let file = self.reading.file(self.files, written);
        let image = file.and_then(|file| self.files.images.open(file).map_err(|cause| bad_image(written, &cause)));
        let image = image.map_err(|problem| self.reading.add(node, problem.on_field("fileTextureName"))).ok()?;

        let color = |name| self.gamut().to_rec709(node.numbers(name).into());
        let (mut gain, mut offset) = match pick {
            Pick::Color | Pick::Channel(_) => (color("colorGain"), color("colorOffset")),
            Pick::Alpha | Pick::Luminance => {
                (DVec3::splat(node.number("alphaGain")), DVec3::splat(node.number("alphaOffset")))
            }
        };
        if let Pick::Channel(channel) = pick {
            (gain, offset) = (DVec3::splat(gain[channel]), DVec3::splat(offset[channel]));
        }
        if node.flag("invert") {
            (gain, offset) = (-gain, gain + offset);
        }
        if output.starts_with("outTransparency") {
            (gain, offset) = (-gain, 1.0 - offset);
        }
        let encoding = self.encoding(node, image.is_float, pick);
        Some(Map { image, pick, encoding, gain, offset, placement: self.placement(node)? })
    }

    fn encoding(&mut self, file: View<'a>, is_float: bool, pick: Pick) -> Encoding {
        let is_managed = self.reading.graph.scene.settings.rendering_space.is_some();
        let name = file.text("colorSpace");
        match (simplified(name).as_str(), Gamut::named(name)) {
            (_, Some(gamut)) => Encoding::Linear(gamut),
            // Without colour management Maya computes with the stored numbers, and shows them as they are.
            _ if !is_managed => {
                if is_float || pick != Pick::Color {
                    Encoding::RAW
                } else {
                    Encoding::Srgb
                }
            }
            (simple, _) if simple.ends_with("raw") => Encoding::RAW,
            ("", _) if is_float => Encoding::RAW,
            (simple, _) => {
                if !simple.is_empty() && !simple.contains("srgb") {
                    self.reading.report(Code::NotCarried, file, "colorSpace", format!("{name:?} is taken as sRGB"));
                }
                Encoding::Srgb
            }
        }
    }

    /// A texture without its image. `None` if the mesh lacks the UVs for it.
    fn placement(&mut self, file: View<'a>) -> Option<Texture> {
        let mut texture = Texture::default();
        let mut uvs_from = self.reading.source(file, "uvCoord").map(|(node, _)| node);
        if let Some(place) = uvs_from.filter(|node| node.node.node_type == "place2dTexture") {
            for unusual in ["coverage", "translateFrame", "rotateFrame", "stagger"] {
                if place.numbers::<2>(unusual) != place.default_numbers(unusual) {
                    self.reading.report(Code::NotCarried, place, unusual, "this placement is left out");
                }
            }
            texture = placed(place);
            uvs_from = self.reading.source(place, "uvCoord").map(|(node, _)| node);
        }
        let mut set = 0;
        if let Some(chooser) = uvs_from {
            if chooser.node.node_type != "uvChooser" {
                self.reading.report(Code::NotCarried, file, "uvCoord", format!("{} is left out", chooser.node.name));
            }
            let linked = chooser.node.inputs.values().find(|source| source.node == self.shape.key);
            set = linked.and_then(|source| source.attribute.split(['[', ']']).nth(1)?.parse().ok()).unwrap_or(0);
        }
        let Some(position) = self.mesh.uv_sets.iter().position(|uvs| uvs.index == set) else {
            self.reading.report(
                Code::NotCarried,
                self.shape,
                "",
                format!("it has no UVs for the texture {}", file.node.name),
            );
            return None;
        };
        Some(Texture { uv_set: position as u32, ..texture })
    }

    /// The maps of `layout` as one image.
    pub(super) fn texture(&mut self, layout: Layout<'_>) -> Option<Texture> {
        let first = layout.maps().next()?;
        if layout.maps().any(|map| map.placement != first.placement) {
            self.not_carried(
                "",
                format!("maps that share an image in the engine are all placed as {} is", first.image.file.name),
            );
        }
        let made = self.files.images.make(layout).map_err(|cause| bad_image(&first.image.file.name, &cause));
        let file = made.map_err(|problem| self.reading.add(self.node, *problem)).ok()?;
        Some(Texture { image: self.reading.use_asset(file.name, &file.asset), ..first.placement.clone() })
    }
}

fn bad_image(name: &str, cause: &str) -> Box<Diagnostic> {
    let problem = Diagnostic::new(Code::BadFile, format!("{name} cannot be read as an image: {cause}"));
    problem.with_remedy("Save it as PNG, JPEG, TGA, TIFF, EXR, BMP or GIF.").into()
}

/// Maya repeats, offsets, then turns about the image's centre, with v upward. The engine's v runs downward.
fn placed(place: View<'_>) -> Texture {
    let (repeat, offset) = (DVec2::from(place.numbers("repeatUV")), DVec2::from(place.numbers("offset")));
    let angle = place.number("rotateUV");
    let top_left = DVec2::from_angle(angle).rotate(DVec2::Y * repeat + offset - 0.5) + 0.5;
    let wrap = |wraps, mirrors| match (place.flag(wraps), place.flag(mirrors)) {
        (false, _) => Wrap::Clamp,
        (true, true) => Wrap::Mirror,
        (true, false) => Wrap::Repeat,
    };
    Texture {
        offset: [top_left.x, 1.0 - top_left.y].map(single).into(),
        rotation_rad: single(angle),
        scale: repeat.to_array().map(single).into(),
        wrap_u: wrap("wrapU", "mirrorU"),
        wrap_v: wrap("wrapV", "mirrorV"),
        ..Texture::default()
    }
}
