//! Finding the sounds that a foreign file names, and bringing them along.

use std::path::PathBuf;

use cueline_engine::assets::Json;

use crate::Import;

const SOUND_SUFFIXES: [&str; 4] = ["ogg", "wav", "mp3", "flac"];

impl Import {
    /// The reference to the sound that the source calls `written`: a path from its folder, with or
    /// without the suffix. A sound that is not there is reported `at` that place, and keeps its name.
    pub(crate) fn sound(&mut self, written: &str, at: Json<'_>) -> String {
        let folders = [at.place().path().with_file_name("")].into_iter().chain(self.assets.clone());
        let paths = folders.map(|folder| folder.join(written.replace('\\', "/")));
        self.first_sound(paths, written, at)
    }

    /// As [`sound`](Self::sound), for one whose file has been looked up.
    pub(crate) fn sound_at(&mut self, path: PathBuf, written: &str, at: Json<'_>) -> String {
        self.first_sound([path].into_iter(), written, at)
    }

    fn first_sound(
        &mut self,
        paths: impl Iterator<Item = PathBuf>,
        written: &str,
        at: Json<'_>,
    ) -> String {
        let is_sound = |path: &PathBuf| {
            let suffix = path.extension().unwrap_or_default();
            SOUND_SUFFIXES.iter().any(|known| suffix.eq_ignore_ascii_case(known)) && path.is_file()
        };
        let mut spellings = paths.flat_map(|path| {
            let completed = SOUND_SUFFIXES.map(|suffix| path.with_added_extension(suffix));
            [path].into_iter().chain(completed)
        });
        let outcome = match spellings.find(is_sound) {
            Some(path) => self.carry(&path).map_err(|fault| at.fault(fault.message())),
            None => Err(at
                .fault(format!("there is no sound file for `{written}`"))
                .with_help("put it beside the file and import again, or map it in `assets.json`")),
        };
        outcome.unwrap_or_else(|fault| {
            at.report(fault.with_outcome("it plays as silence"));
            written.to_owned()
        })
    }
}
