//! Pipelines, made at first use or several at once, and made again when a developer's shaders change.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use rayon::iter::{ParallelBridge, ParallelIterator};

use super::pass::check_layout;
use crate::error::{Error, Result};
use crate::gpu::shared::LAYOUTS;
use crate::gpu::{Commands, Gpu, Pipeline, PipelineKind, Shader};

/// What a pipeline is made from.
#[derive(Clone, Copy)]
pub(super) struct Recipe {
    pub shader: &'static Shader,
    pub kind: PipelineKind,
    pub features: u32,
}

/// The shader's address, since callers' names may clash, and the features if it reads them.
type Key = (usize, PipelineKind, Option<u32>);

impl Recipe {
    fn key(&self, is_specialized: bool) -> Key {
        (std::ptr::from_ref(self.shader).addr(), self.kind, is_specialized.then_some(self.features))
    }
}

pub(super) struct Pipelines {
    made: HashMap<Key, Arc<Pipeline>>,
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

    pub fn get(&mut self, commands: &mut Commands, recipe: Recipe) -> Result<Arc<Pipeline>> {
        if let Some(pipeline) = self.find(&recipe) {
            return Ok(pipeline.clone());
        }
        // The GPU need not wait for the compiler.
        commands.submit_part()?;
        puffin::profile_scope!("make pipeline", recipe.shader.name);
        let (key, pipeline) = self.make(commands.gpu(), recipe)?;
        self.made.insert(key, pipeline.clone());
        Ok(pipeline)
    }

    /// Makes them on every core. One that fails is left for its own pass to report.
    pub fn make_all(&mut self, commands: &mut Commands, recipes: Vec<Recipe>) -> Result<()> {
        let missing = recipes.into_iter().filter(|recipe| self.find(recipe).is_none());
        let missing: HashMap<_, _> = missing.map(|recipe| (recipe.key(true), recipe)).collect();
        if missing.is_empty() {
            return Ok(());
        }
        commands.submit_part()?;
        puffin::profile_scope!("make pipelines");
        let mut missing: Vec<_> = missing.into_values().collect();
        missing.sort_by_key(|recipe| Reverse(recipe.shader.modules[0].1.len()));
        let gpu = commands.gpu();
        let made: Vec<_> = missing.into_iter().par_bridge().filter_map(|recipe| self.make(gpu, recipe).ok()).collect();
        self.made.extend(made);
        Ok(())
    }

    fn find(&self, recipe: &Recipe) -> Option<&Arc<Pipeline>> {
        self.made.get(&recipe.key(true)).or_else(|| self.made.get(&recipe.key(false)))
    }

    fn make(&self, gpu: &Arc<Gpu>, recipe @ Recipe { shader, kind, features }: Recipe) -> Result<(Key, Arc<Pipeline>)> {
        let refuse = |cause| Error::Shader { shader: shader.name.into(), cause };
        let modules: Result<Vec<_>, _> = kind.modules().iter().map(|module| self.load(shader, module)).collect();
        let pipeline = Pipeline::new(gpu, shader.name, kind, &modules.map_err(refuse)?, features)?;
        for (name, layout) in pipeline.interface.structs.iter().filter(|_| shader.is_built_in) {
            if let Some((_, members)) = LAYOUTS.iter().find(|(shared, _)| shared == name) {
                check_layout(name, layout, members).map_err(refuse)?;
            }
        }
        Ok((recipe.key(pipeline.interface.is_specialized), Arc::new(pipeline)))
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
