//! The driver's acceleration structures.

use super::{MeshGeometry, TracedInstance, rows};
use crate::error::Result;
use crate::gpu::{AccelerationStructure, Access, Buffer, Commands, PendingCompaction, TopLevelInstance};

#[derive(Default)]
pub struct MeshStructure {
    structure: Option<AccelerationStructure>,
    compaction: Option<PendingCompaction>,
}

impl MeshStructure {
    pub fn fixed(commands: &mut Commands, geometry: &MeshGeometry) -> Result<Self> {
        commands.use_memory(geometry.memory, Access::BUILD_INPUT);
        let (structure, compaction) = commands.build_static(&geometry.triangles)?;
        Ok(Self { structure: Some(structure), compaction: Some(compaction) })
    }

    pub fn refit(&mut self, commands: &mut Commands, geometry: &MeshGeometry) -> Result<()> {
        commands.use_memory(geometry.memory, Access::BUILD_INPUT);
        self.structure = Some(commands.build_or_refit(&geometry.triangles, self.structure.take())?);
        Ok(())
    }

    pub fn awaits_compaction(&self) -> bool {
        self.compaction.is_some()
    }

    pub fn compact(&mut self, commands: &mut Commands) -> Result<bool> {
        let (Some(structure), Some(compaction)) = (&self.structure, &self.compaction) else { return Ok(false) };
        let Some(compact) = commands.compact(structure, compaction)? else { return Ok(false) };
        *self = Self { structure: Some(compact), compaction: None };
        Ok(true)
    }
}

pub struct TopLevel {
    instances: Buffer,
    structure: Option<AccelerationStructure>,
}

impl TopLevel {
    const NAME: &str = "top-level instances";

    pub fn new(commands: &mut Commands) -> Result<Self> {
        Ok(Self { instances: Buffer::array::<TopLevelInstance>(commands.gpu(), Self::NAME, 1024)?, structure: None })
    }

    pub fn build(&mut self, commands: &mut Commands, instances: &[TracedInstance]) -> Result<()> {
        let describe = |instance: &TracedInstance| {
            let super::MeshStructure::Pipeline(mesh) = instance.structure else { return None };
            let (transform, mask) = (rows(&instance.transform), instance.mask as u8);
            let placed = TopLevelInstance::new(mesh.structure.as_ref()?, transform, instance.index, mask);
            Some(placed.opaque(instance.is_opaque).two_sided(instance.is_two_sided))
        };
        let instances: Vec<_> = instances.iter().filter_map(describe).collect();
        commands.upload_growing(&mut self.instances, Self::NAME, &instances)?;
        self.structure =
            Some(commands.build_top_level(&self.instances, instances.len() as u32, self.structure.take())?);
        Ok(())
    }

    pub fn structure(&self) -> Option<&AccelerationStructure> {
        self.structure.as_ref()
    }
}
