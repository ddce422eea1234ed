use std::collections::HashMap;
use std::num::NonZeroU32;

use crate::Gpu;
use crate::assets::Vertex;
use crate::layouts::Layouts;
use crate::scene::Shading;

pub(crate) const SAMPLES: u32 = 4;
pub(crate) const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

const SHADER: [&str; 5] = [
    include_str!("shaders/frame.wgsl"),
    include_str!("shaders/lighting.wgsl"),
    include_str!("shaders/tone_mapping.wgsl"),
    include_str!("shaders/surface.wgsl"),
    include_str!("shaders/sky.wgsl"),
];

const PLACEMENT_LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
    array_stride: size_of::<u32>() as u64,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![4 => Uint32],
};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum PipelineKey {
    Sky,
    Surface { shading: Shading, mirrored: bool, cull: Option<wgpu::Face> },
}

/// The pipelines for one kind of target, each made when first needed.
pub(crate) struct Pipelines {
    gpu: Gpu,
    layouts: Layouts,
    shader: wgpu::ShaderModule,
    format: wgpu::TextureFormat,
    pub(crate) multiview_mask: Option<NonZeroU32>,
    made: HashMap<PipelineKey, wgpu::RenderPipeline>,
}

impl Pipelines {
    pub(crate) fn new(gpu: &Gpu, format: wgpu::TextureFormat, multiview: bool) -> Self {
        let eyes = if multiview { include_str!("shaders/two_eyes.wgsl") } else { include_str!("shaders/one_eye.wgsl") };
        let source = wgpu::ShaderSource::Wgsl((SHADER.concat() + eyes).into());
        Self {
            gpu: gpu.clone(),
            layouts: Layouts::new(gpu),
            shader: gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
            format,
            multiview_mask: NonZeroU32::new(0b11).filter(|_| multiview),
            made: HashMap::new(),
        }
    }

    pub(crate) fn get(&mut self, key: PipelineKey) -> &wgpu::RenderPipeline {
        if !self.made.contains_key(&key) {
            self.made.insert(key, self.make(key));
        }
        &self.made[&key]
    }

    fn make(&self, key: PipelineKey) -> wgpu::RenderPipeline {
        let Layouts { frame, material, mesh } = &self.layouts;
        let recipe = match key {
            PipelineKey::Sky => {
                Recipe { entry_points: ["sky_vertex", "sky_fragment"], groups: &[Some(frame)], ..Recipe::default() }
            }
            PipelineKey::Surface { shading, mirrored, cull } => Recipe {
                entry_points: ["surface_vertex", "surface_fragment"],
                groups: &[Some(frame), Some(material), Some(mesh)],
                buffers: &[Some(Vertex::LAYOUT), Some(PLACEMENT_LAYOUT)],
                constants: &[("BLENDED", shading.blended), ("MASKED", shading.masked), ("TEXTURED", shading.textured)]
                    .map(|(name, on)| (name, f64::from(on))),
                primitive: wgpu::PrimitiveState {
                    front_face: if mirrored { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw },
                    cull_mode: cull,
                    ..Default::default()
                },
                blend: shading.blended.then_some(wgpu::BlendState::ALPHA_BLENDING),
                writes_depth: !shading.blended,
            },
        };
        self.compile(&recipe)
    }

    fn compile(&self, recipe: &Recipe<'_>) -> wgpu::RenderPipeline {
        let (device, module) = (&self.gpu.device, &self.shader);
        let layout = wgpu::PipelineLayoutDescriptor { bind_group_layouts: recipe.groups, ..Default::default() };
        let options = wgpu::PipelineCompilationOptions { constants: recipe.constants, ..Default::default() };
        let [vertex, fragment] = recipe.entry_points.map(Some);
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: fragment,
            layout: Some(&device.create_pipeline_layout(&layout)),
            vertex: wgpu::VertexState {
                module,
                entry_point: vertex,
                compilation_options: options.clone(),
                buffers: recipe.buffers,
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: fragment,
                compilation_options: options,
                targets: &[Some(wgpu::ColorTargetState { blend: recipe.blend, ..self.format.into() })],
            }),
            primitive: recipe.primitive,
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(recipe.writes_depth),
                depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: SAMPLES, ..Default::default() },
            multiview_mask: self.multiview_mask,
            cache: None,
        })
    }
}

/// What differs between pipelines.
#[derive(Default)]
struct Recipe<'a> {
    entry_points: [&'a str; 2],
    groups: &'a [Option<&'a wgpu::BindGroupLayout>],
    buffers: &'a [Option<wgpu::VertexBufferLayout<'a>>],
    constants: &'a [(&'a str, f64)],
    primitive: wgpu::PrimitiveState,
    blend: Option<wgpu::BlendState>,
    writes_depth: bool,
}
