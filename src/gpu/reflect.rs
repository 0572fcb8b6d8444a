//! What a SPIR-V module asks of its pass, read with rspirv.

use std::collections::{HashMap, HashSet};

use rspirv::dr::{Instruction, Module, Operand};
use rspirv::spirv::{Decoration, ExecutionMode, ImageFormat, Op, StorageClass, Word};

use super::Format;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BindingKind {
    UniformBuffer,
    StorageBuffer,
    StorageImage(Format),
    SampledImage,
    /// GLSL's `sampler2D`. It filters linearly and clamps.
    FilteredImage,
    AccelerationStructure,
}

/// A resource of descriptor set 0.
#[derive(Clone, Debug)]
pub struct Binding {
    pub name: String,
    pub kind: BindingKind,
    pub is_written: bool,
    pub(super) index: u32,
}

/// Each member's name and byte offset.
pub type StructLayout = Vec<(String, usize)>;

/// The needs of all the modules of one pipeline.
#[derive(Default)]
pub struct Interface {
    pub bindings: Vec<Binding>,
    pub constants: Option<StructLayout>,
    /// Every struct with an explicit layout, by name.
    pub structs: Vec<(String, StructLayout)>,
    /// Whether it has a specialization constant.
    pub is_specialized: bool,
    pub(super) workgroup: [u32; 3],
}

impl Interface {
    pub(super) fn add_module(&mut self, words: &[u32]) -> Result<(), String> {
        let module = rspirv::dr::load_words(words).map_err(|cause| format!("it is not valid SPIR-V: {cause}"))?;
        let index = Index::new(&module);
        for mode in &module.execution_modes {
            if let [_, Operand::ExecutionMode(ExecutionMode::LocalSize), x, y, z] = &mode.operands[..] {
                self.workgroup = [x, y, z].map(|side| literal(side).unwrap_or(1));
            }
        }
        let is_constant = |operand: &Operand| *operand == Operand::Decoration(Decoration::SpecId);
        self.is_specialized |= module.annotations.iter().any(|annotation| annotation.operands.iter().any(is_constant));
        for (&id, instruction) in &index.globals {
            match (instruction.class.opcode, instruction.operands.first()) {
                (Op::TypeStruct, _) => {
                    self.structs.extend(index.layout(id).map(|layout| (index.name(id).into(), layout)))
                }
                (Op::Variable, Some(Operand::StorageClass(StorageClass::PushConstant))) => {
                    self.constants = index.pointee(instruction).and_then(|block| index.constants(block));
                }
                (Op::Variable, _) if index.decoration(id, Decoration::DescriptorSet) == Some(0) => {
                    let binding = index.binding(id, instruction)?;
                    match self.bindings.iter().find(|known| known.index == binding.index) {
                        None => self.bindings.push(binding),
                        Some(known) if known.name == binding.name => {}
                        Some(known) => return Err(format!("`{}` and `{}` share a binding", known.name, binding.name)),
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }
}

fn literal(operand: &Operand) -> Option<u32> {
    if let Operand::LiteralBit32(value) = operand { Some(*value) } else { None }
}

fn id_operand(instruction: &Instruction, position: usize) -> Option<Word> {
    instruction.operands.get(position)?.id_ref_any()
}

struct Index<'a> {
    module: &'a Module,
    globals: HashMap<Word, &'a Instruction>,
    written: HashSet<Word>,
}

impl<'a> Index<'a> {
    fn new(module: &'a Module) -> Self {
        let globals =
            module.types_global_values.iter().filter_map(|global| Some((global.result_id?, global))).collect();
        // Follows each pointer and loaded image back to its variable. Both compilers inline every call that has one.
        let mut origins = HashMap::new();
        let mut written = HashSet::new();
        for instruction in module.functions.iter().flat_map(|function| function.all_inst_iter()) {
            let Some(first) = id_operand(instruction, 0) else { continue };
            let origin = *origins.get(&first).unwrap_or(&first);
            let opcode = instruction.class.opcode;
            if matches!(opcode, Op::Load | Op::AccessChain | Op::ImageTexelPointer | Op::CopyObject) {
                origins.extend(instruction.result_id.map(|id| (id, origin)));
            } else if matches!(opcode, Op::Store | Op::ImageWrite) || instruction.class.opname.starts_with("Atomic") {
                written.insert(origin);
            }
        }
        Self { module, globals, written }
    }

    fn name(&self, id: Word) -> &'a str {
        let named = self.module.debug_names.iter().find_map(|name| match &name.operands[..] {
            [Operand::IdRef(target), Operand::LiteralString(name)] if *target == id => Some(name.as_str()),
            _ => None,
        });
        // DXC names a block's type `type.ConstantBuffer.Frame`.
        named.unwrap_or_default().rsplit('.').next().unwrap_or_default()
    }

    fn decoration(&self, id: Word, wanted: Decoration) -> Option<u32> {
        self.module.annotations.iter().find_map(|annotation| match &annotation.operands[..] {
            [Operand::IdRef(target), Operand::Decoration(kind), value] if (*target, *kind) == (id, wanted) => {
                literal(value)
            }
            _ => None,
        })
    }

    fn pointee(&self, variable: &Instruction) -> Option<Word> {
        id_operand(self.globals.get(&variable.result_type?)?, 1)
    }

    fn layout(&self, id: Word) -> Option<StructLayout> {
        let offset_of = |member: &Operand| {
            self.module.annotations.iter().find_map(|annotation| match &annotation.operands[..] {
                [Operand::IdRef(target), index, Operand::Decoration(Decoration::Offset), offset] => {
                    literal(offset).filter(|_| *target == id && index == member)
                }
                _ => None,
            })
        };
        let members = self.module.debug_names.iter().filter_map(|name| match &name.operands[..] {
            [Operand::IdRef(target), member, Operand::LiteralString(name)] if *target == id => Some((member, name)),
            _ => None,
        });
        let layout: StructLayout =
            members.map(|(member, name)| Some((name.clone(), offset_of(member)? as usize))).collect::<Option<_>>()?;
        Some(layout).filter(|layout| !layout.is_empty())
    }

    /// GLSL has to wrap a shared struct in a block of its own.
    fn constants(&self, block: Word) -> Option<StructLayout> {
        let is_struct = |id: &Word| self.globals.get(id).is_some_and(|member| member.class.opcode == Op::TypeStruct);
        let members = self.globals.get(&block)?;
        self.layout(id_operand(members, 0).filter(|id| members.operands.len() == 1 && is_struct(id)).unwrap_or(block))
    }

    fn binding(&self, id: Word, variable: &Instruction) -> Result<Binding, String> {
        let name = self.name(id);
        let unsupported = || format!("`{name}` has a type that passes cannot bind");
        let pointee = self.pointee(variable).and_then(|id| self.globals.get(&id)).ok_or_else(unsupported)?;
        let kind = match (pointee.class.opcode, &variable.operands[0], &pointee.operands[..]) {
            (Op::TypeStruct, Operand::StorageClass(StorageClass::Uniform), _) => BindingKind::UniformBuffer,
            (Op::TypeStruct, ..) => BindingKind::StorageBuffer,
            (Op::TypeSampledImage, ..) => BindingKind::FilteredImage,
            (Op::TypeAccelerationStructureKHR, ..) => BindingKind::AccelerationStructure,
            (Op::TypeImage, _, [.., Operand::LiteralBit32(1), Operand::ImageFormat(_)]) => BindingKind::SampledImage,
            (Op::TypeImage, _, [.., Operand::ImageFormat(format)]) => BindingKind::StorageImage(match format {
                ImageFormat::Rgba8 => Format::Rgba8,
                ImageFormat::Rgba16f => Format::Rgba16Float,
                ImageFormat::Rgba32f => Format::Rgba32Float,
                ImageFormat::R32f => Format::R32Float,
                ImageFormat::R32ui => Format::R32Uint,
                ImageFormat::Rg32ui => Format::Rg32Uint,
                ImageFormat::Rgba32ui => Format::Rgba32Uint,
                _ => return Err(format!("`{name}` has the format {format:?}, which not every device can store")),
            }),
            _ => return Err(unsupported()),
        };
        let index = self.decoration(id, Decoration::Binding).ok_or_else(unsupported)?;
        Ok(Binding { name: name.into(), kind, is_written: self.written.contains(&id), index })
    }
}
