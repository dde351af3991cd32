//! What several commands are given.

use std::path::{Path, PathBuf};

use clap::Args;
use cueline_engine::time::FrameRate;
use cueline_engine::{Diagnostic, Time, seconds};
use cueline_interchange::{Format, Import};
use cueline_timeline::effects::{add_preview_scene, preset_names};
use cueline_timeline::testing::{Headless, Script};
use cueline_timeline::{Subtitles, manifest};

use crate::import::is_missing_sound;
use crate::report;

/// A scene, and where its assets are.
#[derive(Args)]
pub struct SceneFiles {
    /// A *.scene.json file, a *.effect.json file, the name of a preset effect, or any file that `import` reads
    pub scene: PathBuf,
    /// The folder in which to look up asset ids [default: the scene's]
    #[arg(long, value_name = "DIR")]
    pub assets: Option<PathBuf>,
    /// The language of lines, voices and options, such as fr or pt-BR [default: as written]
    #[arg(long, value_name = "LANGUAGE")]
    lang: Option<String>,
}

impl SceneFiles {
    /// A scene, as if no option were given.
    pub fn of(scene: PathBuf) -> Self {
        Self { scene, assets: None, lang: None }
    }

    /// Spawns the scene in a new world, and prints its warnings.
    pub fn load(&self) -> Result<Headless, Diagnostic> {
        self.load_with(report::print)
    }

    /// Switches to the language of `--lang`, if that was given.
    pub fn set_language(&self, game: &mut Headless) {
        self.lang.iter().for_each(|language| game.world_mut().set_language(language));
    }

    pub fn load_with(&self, mut warn: impl FnMut(&Diagnostic)) -> Result<Headless, Diagnostic> {
        let mut game = Headless::new();
        if let Some(folder) = &self.assets {
            check_assets(folder)?;
            game.world_mut().assets_mut().set_project_folder(folder);
        }
        let folder = self.assets.as_deref().or(self.scene.parent()).unwrap_or(Path::new(""));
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
        let name = self.scene.to_string_lossy();
        let is_ours = [".scene.json", ".effect.json"].iter().any(|suffix| name.ends_with(suffix));
        let format =
            if is_ours { Format::of_foreign(&self.scene) } else { Format::of(&self.scene) };
        format.map(|_| read_foreign(&self.scene, self.assets.as_deref())).transpose()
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
        let name = self.scene.file_name().unwrap_or_default().to_string_lossy();
        let is_preset =
            preset_names().any(|it| self.scene == Path::new(it)) && !self.scene.is_file();
        if !is_preset && !name.ends_with(".effect.json") {
            return game.spawn_scene(&self.scene);
        }
        let scene = add_preview_scene(game.world_mut(), &self.scene)?;
        game.spawn_scene(scene)
    }
}

/// Converts a file in memory. `assets` is the folder of `--assets`.
pub fn read_foreign(file: &Path, assets: Option<&Path>) -> Result<Import, Diagnostic> {
    let Some(folder) = assets else { return Import::read(file) };
    check_assets(folder)?;
    Import::read_with_assets(file, folder)
}

pub fn check_assets(folder: &Path) -> Result<(), Diagnostic> {
    let message = || format!("`--assets`: there is no folder `{}`", folder.display());
    if folder.is_dir() { Ok(()) } else { Err(Diagnostic::error(message())) }
}

/// Reads the script, if there is one, and prints its warnings.
pub fn load_script(path: Option<&Path>) -> Result<Option<Script>, Diagnostic> {
    let script = path.map(Script::load).transpose()?;
    script.iter().flat_map(Script::warnings).for_each(report::print);
    Ok(script)
}

pub fn parse_rate(text: &str) -> Result<FrameRate, &'static str> {
    text.parse().ok().and_then(FrameRate::from_fps).ok_or("expected a rate from 0.001 to 1,000,000")
}

pub fn parse_time(text: &str) -> Result<Time, &'static str> {
    let time = text.parse().ok().filter(|&time: &f64| time >= 0.0).map(seconds);
    time.filter(|&time| time <= Time::LIMIT)
        .ok_or("expected seconds, from 0 to the limit of 10 years")
}

pub fn parse_size(text: &str) -> Result<[u32; 2], &'static str> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=16_384).contains(side));
    text.split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]))
        .ok_or("expected a width and a height from 1 to 16384, such as 1280x720")
}
