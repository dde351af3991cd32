//! The scene that a command is given to play.

use std::path::{Path, PathBuf};

use clap::Args;
use cueline_engine::Diagnostic;
use cueline_interchange::{Format, Import};
use cueline_timeline::effects::{add_preview_scene, preset_names};
use cueline_timeline::schema::FileKind;
use cueline_timeline::testing::Headless;
use cueline_timeline::{Subtitles, manifest};

use crate::arguments::assets_folder;
use crate::foreign::{self, is_missing_sound};
use crate::paths::{flattened, folder_of};
use crate::report;

/// A scene, and where its assets are.
#[derive(Args)]
pub struct SceneFiles {
    /// A *.scene.json or *.effect.json, the name of a preset, or a file that `import` reads
    pub scene: PathBuf,
    /// The folder of actions.json and of asset ids [default: the scene's]
    #[arg(long, value_name = "DIR")]
    pub assets: Option<PathBuf>,
    /// The language of dialogue, such as fr or pt-BR [default: as written]
    #[arg(long, value_name = "LANGUAGE")]
    pub lang: Option<String>,
}

impl SceneFiles {
    /// A scene in the language that it is written in.
    pub fn of(scene: PathBuf, assets: Option<PathBuf>) -> Self {
        Self { scene, assets, lang: None }
    }

    /// The same scene in another copy of the project. `copy` stands for any folder above the scene,
    /// or is the scene's file there.
    pub fn as_in(&self, copy: &Path) -> Result<Self, Diagnostic> {
        let own = flattened(&self.scene);
        let tails = own.ancestors().skip(1).filter_map(|above| own.strip_prefix(above).ok());
        let found = tails
            .map(|tail| copy.join(tail))
            .chain([copy.to_owned()])
            .filter(|it| it.is_file())
            .last();
        let scene = found.ok_or_else(|| {
            let name = own.file_name().unwrap_or_default().display();
            Diagnostic::error(format!("`{}` has no `{name}` in the same place", copy.display()))
                .with_help(
                    "give the old copy of a folder that holds the scene, or the old scene itself",
                )
        })?;
        let assets = self
            .assets
            .as_deref()
            .and_then(|it| pathdiff::diff_paths(flattened(it), folder_of(&own)));
        Ok(Self {
            assets: assets.map(|it| folder_of(&scene).join(it)),
            scene,
            lang: self.lang.clone(),
        })
    }

    /// Spawns the scene in a new world, and prints its warnings.
    pub fn load(&self) -> Result<Headless, Diagnostic> {
        self.load_with(report::print)
    }

    /// Switches to the language of `--lang`, if that was given.
    pub fn set_language(&self, game: &mut Headless) {
        self.lang.iter().for_each(|language| game.world_mut().set_language(language));
    }

    pub fn load_with(&self, warn: impl FnMut(&Diagnostic)) -> Result<Headless, Diagnostic> {
        self.load_into(Headless::new(), warn)
    }

    pub fn load_into(
        &self,
        mut game: Headless,
        mut warn: impl FnMut(&Diagnostic),
    ) -> Result<Headless, Diagnostic> {
        if let Some(folder) = assets_folder(self.assets.as_deref())? {
            game.world_mut().assets_mut().set_project_folder(folder);
        }
        let folder = self.assets.as_deref().unwrap_or(folder_of(&self.scene));
        let import = self.import()?;
        import.iter().flat_map(Import::losses).for_each(&mut warn);
        let outcome = manifest::read(game.world_mut(), folder).and_then(|_| match &import {
            Some(import) => self.spawn_imported(import, &mut game),
            None => self.spawn(&mut game),
        });
        self.set_language(&mut game);
        if let (Ok(()), Err(fault)) = (&outcome, game.world().check_language()) {
            game.world_mut().diagnostics_mut().report(fault);
        }
        let faults = game.world_mut().diagnostics_mut().take();
        let is_told = |fault: &Diagnostic| import.is_some() && is_missing_sound(fault);
        faults.iter().filter(|fault| !fault.is_error() && !is_told(fault)).for_each(warn);
        outcome.map(|()| game)
    }

    /// Another system's file is converted in memory. So is a lone timeline or clip, for its stage.
    fn import(&self) -> Result<Option<Import>, Diagnostic> {
        let is_ours = matches!(FileKind::of(&self.scene), Some(FileKind::Scene | FileKind::Effect));
        let format =
            if is_ours { Format::of_foreign(&self.scene) } else { Format::of(&self.scene) };
        format.map(|_| foreign::read(&self.scene, self.assets.as_deref())).transpose()
    }

    /// Its files lie in a folder that is not on disk, so that they hide none of the user's.
    fn spawn_imported(&self, import: &Import, game: &mut Headless) -> Result<(), Diagnostic> {
        let folder = self.scene.with_file_name("(imported)");
        let assets = game.world_mut().assets_mut();
        assets.set_project_folder(&folder);
        let scene = import.mount(assets, folder);
        game.spawn_scene(scene)
    }

    fn spawn(&self, game: &mut Headless) -> Result<(), Diagnostic> {
        let is_preset =
            preset_names().any(|it| self.scene == Path::new(it)) && !self.scene.is_file();
        if !is_preset && FileKind::of(&self.scene) != Some(FileKind::Effect) {
            return game.spawn_scene(&self.scene);
        }
        let scene = add_preview_scene(game.world_mut(), &self.scene)?;
        game.spawn_scene(scene)
    }
}
