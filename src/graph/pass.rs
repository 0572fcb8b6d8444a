//! One pass: a shader, the resources that it names, and where it runs.

use std::mem::offset_of;

use glam::UVec2;

use super::pipelines::Recipe;
use super::{Graph, History, WorkList};
use crate::error::{Error, Result};
use crate::gpu::shared::{FEATURE_RAYS, WorkHeader};
use crate::gpu::{
    Access, Attachments, Binding, BindingKind, Blend, Bound, Commands, Draw, Members, PipelineKind, Resource, Shader,
    ShaderStruct, StructLayout, Tracker, work,
};

/// Resources that many passes take together, such as the scene's tables. A shader uses those that it needs.
pub trait Bundle {
    fn bind<'a>(&'a self, pass: Pass<'a>) -> Pass<'a>;
}

struct Input<'a> {
    name: &'static str,
    resource: Resource<'a>,
    may_write: bool,
}

#[must_use = "a pass does nothing until it is dispatched or drawn"]
pub struct Pass<'a> {
    graph: &'a mut Graph,
    label: &'static str,
    shader: &'static Shader,
    inputs: Vec<Input<'a>>,
    by_address: Vec<(&'a Tracker, bool)>,
    constants: (Vec<u8>, Members),
    features: u32,
}

impl<'a> Pass<'a> {
    pub(super) fn new(graph: &'a mut Graph, label: &'static str, shader: &'static Shader) -> Self {
        let (inputs, by_address, constants) = Default::default();
        Self { features: graph.features, graph, label, shader, inputs, by_address, constants }
    }

    pub fn with(self, bundle: &'a impl Bundle) -> Self {
        bundle.bind(self)
    }

    pub fn read(mut self, name: &'static str, resource: impl Into<Resource<'a>>) -> Self {
        self.inputs.push(Input { name, resource: resource.into(), may_write: false });
        self
    }

    /// The shader may read it too.
    pub fn write(mut self, name: &'static str, resource: impl Into<Resource<'a>>) -> Self {
        self.inputs.push(Input { name, resource: resource.into(), may_write: true });
        self
    }

    /// Writes this frame's image of a history, and reads the last frame's.
    pub fn history(self, name: &'static str, previous_name: &'static str, history: &'a History) -> Self {
        self.write(name, &history.current).read(previous_name, &history.previous)
    }

    /// Declares memory that the shader reads through a device address, which reflection cannot see.
    pub fn read_by_address(mut self, memory: &'a Tracker) -> Self {
        self.by_address.push((memory, false));
        self
    }

    pub fn write_by_address(mut self, memory: &'a Tracker) -> Self {
        self.by_address.push((memory, true));
        self
    }

    pub fn constants<T: ShaderStruct>(mut self, constants: T) -> Self {
        self.constants = (bytemuck::bytes_of(&constants).to_vec(), T::MEMBERS);
        self
    }

    /// For a caller's shader, whose constants have no mirror to be checked against.
    pub fn constant_bytes(mut self, bytes: &[u8]) -> Self {
        self.constants.0 = bytes.to_vec();
        self
    }

    /// Replaces the frame's `FEATURE_` bits for this pass.
    pub fn features(self, features: u32) -> Self {
        Self { features, ..self }
    }

    pub fn has_feature(&self, feature: u32) -> bool {
        self.features & feature != 0
    }

    /// Runs the shader once for each element of `extent`.
    pub fn dispatch(self, extent: UVec2) -> Result<()> {
        let (kind, cost, unit) = (self.kind(), self.cost(), self.unit());
        self.run(
            kind,
            || format!("dispatches=1 {unit}={}", extent.as_u64vec2().element_product()),
            |commands, bound| commands.dispatch(bound, extent, cost),
        )
    }

    /// Runs the shader once for each item of a list, which it reads as `work`.
    pub fn dispatch_over(self, list: &'a WorkList) -> Result<()> {
        let (kind, cost) = (self.kind(), self.cost());
        if puffin::are_scopes_on() && self.graph.rehearsal.is_none() {
            let unit = self.unit();
            self.graph.profiler.next_tally = self.graph.commands.tally(&list.buffer).map(|index| (unit, index));
        }
        // An indirect dispatch cannot be split for a watchdog's sake, so a slow GPU runs over all of a long list's room.
        let is_split =
            kind == PipelineKind::Compute && u64::from(list.capacity) > self.graph.gpu().most_in_a_submission(cost);
        let offset = match kind {
            PipelineKind::RayTracing => offset_of!(WorkHeader, threads),
            _ => offset_of!(WorkHeader, groups),
        };
        if self.graph.rehearsal.is_none() {
            self.graph.commands.use_buffer(&list.buffer, Access::DISPATCH_SIZE);
        }
        self.read("work", list).run(
            kind,
            || "dispatches=1".into(),
            |commands, bound| match is_split {
                true => commands.dispatch(bound, list.extent_when_full(), cost),
                false => {
                    commands.dispatch_indirect(bound, &list.buffer, offset as u64, u64::from(list.capacity) * cost)
                }
            },
        )
    }

    fn traces(&self) -> bool {
        self.has_feature(FEATURE_RAYS) && self.shader.modules.iter().any(|(kind, _)| *kind == "rays")
    }

    fn unit(&self) -> &'static str {
        if self.traces() { "tracing-threads" } else { "threads" }
    }

    fn cost(&self) -> u64 {
        if self.traces() { work::TRACING_THREAD } else { work::THREAD }
    }

    fn kind(&self) -> PipelineKind {
        if self.traces() && self.graph.gpu().traces_rays() { PipelineKind::RayTracing } else { PipelineKind::Compute }
    }

    pub fn draw(self, target: &Attachments, blend: Blend, draws: &[Draw]) -> Result<()> {
        let kind = PipelineKind::Raster { color: target.color.format(), has_depth: target.depth.is_some(), blend };
        let counts = || format!("draws={} triangles={}", draws.len(), draws.iter().map(Draw::triangles).sum::<u64>());
        self.run(kind, counts, |commands, bound| commands.draw(bound, target, draws))
    }

    fn run(
        self,
        kind: PipelineKind,
        detail: impl FnOnce() -> String,
        launch: impl FnOnce(&mut Commands, &Bound) -> Result<()>,
    ) -> Result<()> {
        let Self { graph, label, shader, inputs, by_address, constants: (constants, members), features } = self;
        let recipe = Recipe { shader, kind, features };
        if let Some(rehearsal) = &mut graph.rehearsal {
            rehearsal.push(recipe);
            return Ok(());
        }
        let pipeline = graph.pipelines.get(&mut graph.commands, recipe)?;
        let refuse = |cause| Error::Shader { shader: shader.name.into(), cause };
        let resources: Result<Vec<_>, _> =
            pipeline.interface.bindings.iter().map(|binding| find(binding, &inputs)).collect();
        let resources = resources.map_err(refuse)?;
        if let Some(layout) =
            pipeline.interface.constants.as_ref().filter(|_| shader.is_built_in || constants.is_empty())
        {
            check_layout("constants", layout, members).map_err(refuse)?;
        }
        graph.detailed_scope(label, detail, |graph| {
            for (memory, writes) in by_address {
                graph.commands.use_memory(memory, Access::shader(kind, writes));
            }
            let bound = graph.commands.bind(&pipeline, &resources, &constants)?;
            launch(&mut graph.commands, &bound)
        })
    }
}

/// The last input of a binding's name, so that a pass may replace one of a bundle's.
fn find<'a>(binding: &Binding, inputs: &[Input<'a>]) -> Result<Resource<'a>, String> {
    let name = &binding.name;
    let input = inputs.iter().rfind(|input| input.name == name).ok_or_else(|| format!("its pass gives no `{name}`"))?;
    if binding.is_written && !input.may_write {
        return Err(format!("it writes `{name}`, which its pass only reads"));
    }
    match (binding.kind, input.resource) {
        (BindingKind::StorageImage(format), Resource::Image(image)) if image.format() != format => {
            Err(format!("it declares `{name}` as {format:?}, but the image is {:?}", image.format()))
        }
        (BindingKind::UniformBuffer | BindingKind::StorageBuffer, Resource::Buffer(_))
        | (BindingKind::StorageImage(_) | BindingKind::SampledImage | BindingKind::FilteredImage, Resource::Image(_))
        | (BindingKind::AccelerationStructure, Resource::Structure(_)) => Ok(input.resource),
        (kind, _) => Err(format!("`{name}` must be a {kind:?}")),
    }
}

pub(super) fn check_layout(name: &str, shader: &StructLayout, rust: Members) -> Result<(), String> {
    match shader.iter().map(|(member, offset)| (member.as_str(), *offset)).eq(rust.iter().copied()) {
        true => Ok(()),
        false => Err(format!("`{name}` is laid out as {shader:?}, but in Rust as {rust:?}")),
    }
}
