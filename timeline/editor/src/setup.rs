use std::path::{Path, PathBuf};
use std::sync::Arc;

use cueline_engine::{App, Diagnostic};
use cueline_timeline::schema::FileKind;
use cueline_timeline::{Sequencing, effects, manifest};

/// How the editor makes the worlds in which it shows and checks a scene. It never touches the
/// game's own.
#[derive(Clone, Default)]
pub struct Setup {
    make_app: Option<Arc<dyn Fn() -> App + Send + Sync>>,
    project_folder: Option<PathBuf>,
}

impl Setup {
    /// The sequencer alone, with stand-ins for what the project folder's `actions.json` lists.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses the game's own actions, components and kinds of track. `make` gives an app that has
    /// them and the sequencer installed, with no scene and none of the game's logic.
    #[must_use]
    pub fn with_app(mut self, make: impl Fn() -> App + Send + Sync + 'static) -> Self {
        self.make_app = Some(Arc::new(make));
        self
    }

    /// Sets where asset ids are looked up, and where the pickers look. The scene's folder by default.
    #[must_use]
    pub fn with_project_folder(mut self, folder: impl AsRef<Path>) -> Self {
        let folder = folder.as_ref();
        self.project_folder = Some(folder.canonicalize().unwrap_or_else(|_| folder.into()));
        self
    }

    pub(crate) fn project_folder<'a>(&'a self, scene: &'a Path) -> &'a Path {
        self.project_folder.as_deref().or(scene.parent()).unwrap_or(scene)
    }

    /// Spawns `scene`, with `texts` in place of the files on disk.
    pub(crate) fn spawn(
        &self,
        scene: &Path,
        texts: Vec<(PathBuf, String)>,
    ) -> Result<App, Diagnostic> {
        let folder = self.project_folder(scene);
        let mut app = self.make_app.as_ref().map_or_else(App::new, |make| make());
        if self.make_app.is_none() {
            cueline_timeline::install(&mut app);
            manifest::read(app.world_mut(), folder)?;
        }
        let world = app.world_mut();
        world.assets_mut().set_project_folder(folder);
        world.assets_mut().note_references();
        for (path, text) in texts {
            world.assets_mut().add_file(path, text.into_bytes());
        }
        let scene = match FileKind::of(scene) {
            Some(FileKind::Effect) => effects::add_preview_scene(world, scene)?,
            _ => scene.into(),
        };
        world.spawn_scene(scene)?;
        world.settle_directors();
        Ok(app)
    }
}
