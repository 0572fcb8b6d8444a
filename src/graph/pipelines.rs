//! Pipelines, made at first use, and made again when a developer's shaders change.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use super::pass::check_layout;
use crate::error::{Error, Result};
use crate::gpu::shared::LAYOUTS;
use crate::gpu::{Commands, Pipeline, PipelineKind, Shader};

pub(super) struct Pipelines {
    /// By the shader's address, since callers' names may clash, and by the features if it reads them.
    made: HashMap<(usize, PipelineKind, Option<u32>), Arc<Pipeline>>,
    /// A folder whose SPIR-V replaces the embedded one, and when it last changed.
    development: Option<(PathBuf, Option<SystemTime>)>,
}

impl Pipelines {
    pub fn new() -> Self {
        let development = std::env::var_os("ALIZARIN_SPIRV_DIR").map(|folder| (folder.into(), None));
        let mut pipelines = Self { made: HashMap::new(), development };
        pipelines.reload_if_changed();
        pipelines
    }

    pub fn get(
        &mut self,
        commands: &mut Commands,
        shader: &'static Shader,
        kind: PipelineKind,
        features: u32,
    ) -> Result<Arc<Pipeline>> {
        let key = |features| (std::ptr::from_ref(shader).addr(), kind, features);
        if let Some(pipeline) = self.made.get(&key(Some(features))).or_else(|| self.made.get(&key(None))) {
            return Ok(pipeline.clone());
        }
        // The GPU need not wait for the compiler.
        commands.submit_part()?;
        puffin::profile_scope!("make pipeline", shader.name);
        let refuse = |cause| Error::Shader { shader: shader.name.into(), cause };
        let modules: Result<Vec<_>, _> = kind.modules().iter().map(|module| self.load(shader, module)).collect();
        let pipeline = Arc::new(Pipeline::new(commands.gpu(), shader.name, kind, &modules.map_err(refuse)?, features)?);
        for (name, layout) in pipeline.interface.structs.iter().filter(|_| shader.is_built_in) {
            if let Some((_, members)) = LAYOUTS.iter().find(|(shared, _)| shared == name) {
                check_layout(name, layout, members).map_err(refuse)?;
            }
        }
        self.made.insert(key(pipeline.interface.is_specialized.then_some(features)), pipeline.clone());
        Ok(pipeline)
    }

    /// The build tool renames each file into place, which changes the folder's own time.
    pub fn reload_if_changed(&mut self) {
        if let Some((folder, loaded)) = &mut self.development {
            let changed = folder.metadata().and_then(|metadata| metadata.modified()).ok();
            if std::mem::replace(loaded, changed) != changed {
                self.made.clear();
            }
        }
    }

    fn load(&self, shader: &Shader, module: &str) -> Result<Vec<u32>, String> {
        if let Some((folder, _)) = self.development.as_ref().filter(|_| shader.is_built_in) {
            let path = folder.join(format!("{}.{module}.spv", shader.name));
            let code = std::fs::read(&path).map_err(|cause| format!("{}: {cause}", path.display()))?;
            return Ok(bytemuck::pod_collect_to_vec(&code));
        }
        let embedded = shader.modules.iter().find(|(kind, _)| *kind == module);
        embedded
            .map(|(_, code)| bytemuck::pod_collect_to_vec(code))
            .ok_or_else(|| format!("it has no `{module}` module"))
    }
}
