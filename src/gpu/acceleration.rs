//! Acceleration structures: building, refitting and compacting.

use std::sync::Arc;

use ash::vk::{self, AccelerationStructureTypeKHR as Level, BuildAccelerationStructureFlagsKHR as BuildFlags};

use super::buffer::ALIGNMENT;
use super::{Access, Buffer, Commands, Gpu, Making, Memory, work};
use crate::error::Result;

/// Indexed triangles in device memory. The caller declares that memory's use as [`Access::BUILD_INPUT`].
#[derive(Clone, Copy)]
pub struct Triangles {
    /// Each vertex starts with its position.
    pub vertices: u64,
    pub vertex_stride: u64,
    pub vertex_count: u32,
    pub indices: u64,
    pub triangle_count: u32,
}

/// `VkAccelerationStructureInstanceKHR`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct TopLevelInstance {
    rows: [[f32; 4]; 3],
    index_and_mask: u32,
    offset_and_flags: u32,
    structure: u64,
}

impl TopLevelInstance {
    pub fn new(structure: &AccelerationStructure, rows: [[f32; 4]; 3], index: u32, mask: u8) -> Self {
        Self { rows, index_and_mask: index | u32::from(mask) << 24, offset_and_flags: 0, structure: structure.address }
    }

    /// No any-hit shader runs on an opaque one.
    pub fn opaque(self, is_opaque: bool) -> Self {
        self.flagged(vk::GeometryInstanceFlagsKHR::FORCE_OPAQUE, is_opaque)
    }

    /// No ray skips the back faces of a two-sided one.
    pub fn two_sided(self, is_two_sided: bool) -> Self {
        self.flagged(vk::GeometryInstanceFlagsKHR::TRIANGLE_FACING_CULL_DISABLE, is_two_sided)
    }

    fn flagged(self, flag: vk::GeometryInstanceFlagsKHR, is_set: bool) -> Self {
        Self { offset_and_flags: self.offset_and_flags | if is_set { flag.as_raw() << 24 } else { 0 }, ..self }
    }
}

pub struct AccelerationStructure {
    gpu: Arc<Gpu>,
    pub(super) raw: vk::AccelerationStructureKHR,
    address: u64,
    storage: Buffer,
    /// Kept by a structure that is built again and again.
    scratch: Option<Buffer>,
}

impl AccelerationStructure {
    fn new(gpu: &Arc<Gpu>, level: Level, size: u64) -> Result<Self> {
        const WHAT: &str = "an acceleration structure";
        let storage = Buffer::new(gpu, WHAT, size, Memory::Device)?;
        let info = vk::AccelerationStructureCreateInfoKHR::default().ty(level).buffer(storage.raw).size(size);
        let structures = &gpu.ray_tracing().structures;
        // SAFETY: the buffer is large enough, and lives as long as the structure.
        unsafe {
            let raw = structures.create_acceleration_structure(&info, None).making(WHAT)?;
            let info = vk::AccelerationStructureDeviceAddressInfoKHR::default().acceleration_structure(raw);
            let address = structures.get_acceleration_structure_device_address(&info);
            Ok(Self { gpu: gpu.clone(), raw, address, storage, scratch: None })
        }
    }
}

impl Drop for AccelerationStructure {
    fn drop(&mut self) {
        let raw = self.raw;
        // SAFETY: retired, so no longer in use. Its buffer is retired after it.
        self.gpu.retire(move |gpu| unsafe { gpu.ray_tracing().structures.destroy_acceleration_structure(raw, None) });
    }
}

/// The question of how small a structure can be made, which the GPU answers a frame or two later.
pub struct PendingCompaction {
    gpu: Arc<Gpu>,
    query: vk::QueryPool,
    submission: u64,
}

impl Drop for PendingCompaction {
    fn drop(&mut self) {
        let query = self.query;
        // SAFETY: retired, so no longer in use.
        self.gpu.retire(move |gpu| unsafe { gpu.device.destroy_query_pool(query, None) });
    }
}

/// One build's description.
struct Build {
    level: Level,
    flags: BuildFlags,
    geometry: vk::AccelerationStructureGeometryKHR<'static>,
    count: u32,
}

impl Build {
    fn bottom_level(mesh: &Triangles, flags: BuildFlags) -> Self {
        let triangles = vk::AccelerationStructureGeometryTrianglesDataKHR::default()
            .vertex_format(vk::Format::R32G32B32_SFLOAT)
            .vertex_data(vk::DeviceOrHostAddressConstKHR { device_address: mesh.vertices })
            .vertex_stride(mesh.vertex_stride)
            .max_vertex(mesh.vertex_count - 1)
            .index_type(vk::IndexType::UINT32)
            .index_data(vk::DeviceOrHostAddressConstKHR { device_address: mesh.indices });
        let geometry = vk::AccelerationStructureGeometryKHR::default()
            .geometry_type(vk::GeometryTypeKHR::TRIANGLES)
            .geometry(vk::AccelerationStructureGeometryDataKHR { triangles })
            // A shadow ray multiplies in each surface that it crosses, so it must meet each once.
            .flags(vk::GeometryFlagsKHR::NO_DUPLICATE_ANY_HIT_INVOCATION);
        Self {
            level: Level::BOTTOM_LEVEL,
            flags: flags | BuildFlags::PREFER_FAST_TRACE,
            geometry,
            count: mesh.triangle_count,
        }
    }

    fn info(&self) -> vk::AccelerationStructureBuildGeometryInfoKHR<'_> {
        let info = vk::AccelerationStructureBuildGeometryInfoKHR::default().ty(self.level).flags(self.flags);
        info.geometries(std::slice::from_ref(&self.geometry))
    }
}

impl Commands {
    /// Builds a structure for triangles that never move.
    pub fn build_static(&mut self, mesh: &Triangles) -> Result<(AccelerationStructure, PendingCompaction)> {
        const KIND: vk::QueryType = vk::QueryType::ACCELERATION_STRUCTURE_COMPACTED_SIZE_KHR;
        let mut structure = self.build(&Build::bottom_level(mesh, BuildFlags::ALLOW_COMPACTION), None)?;
        structure.scratch = None;
        let commands = self.after_earlier_builds();
        let (gpu, info) = (&self.gpu, vk::QueryPoolCreateInfo::default().query_type(KIND).query_count(1));
        // SAFETY: the query is reset before it is written, after the build has finished.
        let query = unsafe {
            let query = gpu.device.create_query_pool(&info, None).making("a compaction query")?;
            gpu.device.cmd_reset_query_pool(commands, query, 0, 1);
            gpu.ray_tracing().structures.cmd_write_acceleration_structures_properties(
                commands,
                &[structure.raw],
                KIND,
                query,
                0,
            );
            query
        };
        Ok((structure, PendingCompaction { gpu: gpu.clone(), query, submission: gpu.next_submission() }))
    }

    /// Returns a smaller copy of the structure, once the GPU has said how small.
    pub fn compact(
        &mut self,
        structure: &AccelerationStructure,
        pending: &PendingCompaction,
    ) -> Result<Option<AccelerationStructure>> {
        if pending.submission > self.finished {
            return Ok(None);
        }
        let (mut size, flags) = ([0u64], vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT);
        // SAFETY: the submission that wrote the query has finished.
        unsafe { self.gpu.device.get_query_pool_results(pending.query, 0, &mut size, flags) }
            .making("a compaction query")?;
        let compact = AccelerationStructure::new(&self.gpu, Level::BOTTOM_LEVEL, size[0])?;
        let mode = vk::CopyAccelerationStructureModeKHR::COMPACT;
        let copy = vk::CopyAccelerationStructureInfoKHR::default().src(structure.raw).dst(compact.raw).mode(mode);
        let commands = self.after_earlier_builds();
        // SAFETY: the source was built to allow this, and the target has the size that the driver asked for.
        unsafe { self.gpu.ray_tracing().structures.cmd_copy_acceleration_structure(commands, &copy) };
        Ok(Some(compact))
    }

    /// Builds a structure for triangles that move, or refits the one that this returned for them before.
    pub fn build_or_refit(
        &mut self,
        mesh: &Triangles,
        earlier: Option<AccelerationStructure>,
    ) -> Result<AccelerationStructure> {
        self.build(&Build::bottom_level(mesh, BuildFlags::ALLOW_UPDATE), earlier)
    }

    /// Builds a top level from a buffer of [`TopLevelInstance`], in the memory of an earlier one if that will do.
    pub fn build_top_level(
        &mut self,
        instances: &Buffer,
        count: u32,
        earlier: Option<AccelerationStructure>,
    ) -> Result<AccelerationStructure> {
        self.use_buffer(instances, Access::BUILD_INPUT);
        let instances = vk::AccelerationStructureGeometryInstancesDataKHR::default()
            .data(vk::DeviceOrHostAddressConstKHR { device_address: instances.address() });
        let geometry = vk::AccelerationStructureGeometryKHR::default()
            .geometry_type(vk::GeometryTypeKHR::INSTANCES)
            .geometry(vk::AccelerationStructureGeometryDataKHR { instances });
        self.build(&Build { level: Level::TOP_LEVEL, flags: BuildFlags::PREFER_FAST_TRACE, geometry, count }, earlier)
    }

    fn build(&mut self, build: &Build, earlier: Option<AccelerationStructure>) -> Result<AccelerationStructure> {
        self.make_room(u64::from(build.count) * work::BUILT_PRIMITIVE)?;
        let gpu = self.gpu.clone();
        let structures = &gpu.ray_tracing().structures;
        // A top level has room to grow, so that a crowd's comings and goings allocate nothing.
        let capacity =
            if build.level == Level::TOP_LEVEL { build.count.next_power_of_two().max(1024) } else { build.count };
        let (on_device, mut sizes) = (vk::AccelerationStructureBuildTypeKHR::DEVICE, Default::default());
        // SAFETY: there is one count for the one geometry.
        unsafe { structures.get_acceleration_structure_build_sizes(on_device, &build.info(), &[capacity], &mut sizes) };

        let earlier = earlier.filter(|earlier| earlier.storage.size() >= sizes.acceleration_structure_size);
        let mut info = build.info();
        if let Some(earlier) = earlier.as_ref().filter(|_| build.flags.contains(BuildFlags::ALLOW_UPDATE)) {
            info = info.mode(vk::BuildAccelerationStructureModeKHR::UPDATE).src_acceleration_structure(earlier.raw);
        }
        let mut structure = earlier
            .map_or_else(|| AccelerationStructure::new(&gpu, build.level, sizes.acceleration_structure_size), Ok)?;
        let scratch_size = sizes.build_scratch_size.max(sizes.update_scratch_size) + ALIGNMENT;
        let scratch = structure.scratch.take().filter(|scratch| scratch.size() >= scratch_size);
        let scratch = scratch.map_or_else(|| Buffer::new(&gpu, "build scratch", scratch_size, Memory::Device), Ok)?;
        let device_address = structure.scratch.insert(scratch).address().next_multiple_of(ALIGNMENT);
        let info =
            info.dst_acceleration_structure(structure.raw).scratch_data(vk::DeviceOrHostAddressKHR { device_address });
        let range = [vk::AccelerationStructureBuildRangeInfoKHR::default().primitive_count(build.count)];
        let commands = self.after_earlier_builds();
        // SAFETY: the structure and the scratch space have the sizes that the driver asked for.
        unsafe { structures.cmd_build_acceleration_structures(commands, &[info], &[&range]) };
        Ok(structure)
    }

    fn after_earlier_builds(&mut self) -> vk::CommandBuffer {
        self.barriers.add(&self.structures, Access::BUILD, None);
        self.flush_barriers()
    }
}
