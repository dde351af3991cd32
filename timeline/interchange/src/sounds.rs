//! Finding the sounds that a foreign file names, and bringing them along.

use std::path::PathBuf;

use cueline_engine::assets::Json;

use crate::Import;

const SOUND_SUFFIXES: [&str; 4] = ["ogg", "wav", "mp3", "flac"];

impl Import {
    /// The reference to the sound that the source calls `written`: a path from its folder, with or
    /// without the suffix. A sound that is not there is reported `at` that place, and keeps its name.
    pub(crate) fn sound(&mut self, written: &str, at: Json<'_>) -> String {
        self.carry_sound(self.find_sound(written, at), written, at)
    }

    /// The file that [`sound`](Self::sound) would bring along.
    pub(crate) fn find_sound(&self, written: &str, at: Json<'_>) -> Option<PathBuf> {
        let mut folders =
            [at.place().path().with_file_name("")].into_iter().chain(self.assets.clone());
        folders.find_map(|folder| complete(folder.join(written.replace('\\', "/"))))
    }

    /// As [`sound`](Self::sound), for one whose file has been looked up.
    pub(crate) fn sound_at(&mut self, path: PathBuf, written: &str, at: Json<'_>) -> String {
        self.carry_sound(complete(path), written, at)
    }

    fn carry_sound(&mut self, found: Option<PathBuf>, written: &str, at: Json<'_>) -> String {
        let outcome = match found {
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

/// The sound file at `path`, which may lack its suffix.
fn complete(path: PathBuf) -> Option<PathBuf> {
    let completed = SOUND_SUFFIXES.map(|suffix| path.with_added_extension(suffix));
    [path].into_iter().chain(completed).find(|path| {
        let suffix = path.extension().unwrap_or_default();
        SOUND_SUFFIXES.iter().any(|known| suffix.eq_ignore_ascii_case(known)) && path.is_file()
    })
}
