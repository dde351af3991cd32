//! Where the assets come from: a folder, or the binary itself.

use std::path::{Path, PathBuf};

use cueline_engine::World;
use include_dir::{Dir, DirEntry, include_dir};

const CHECKOUT: &str = env!("DEMO_ASSETS");

/// Every folder of `assets/` that the game reads.
static CARRIED: &[(&str, Dir<'_>)] = &[
    ("effects", include_dir!("$DEMO_ASSETS/effects")),
    ("models", include_dir!("$DEMO_ASSETS/models")),
    ("prefabs", include_dir!("$DEMO_ASSETS/prefabs")),
    ("scenes", include_dir!("$DEMO_ASSETS/scenes")),
    ("sounds", include_dir!("$DEMO_ASSETS/sounds")),
    ("strings", include_dir!("$DEMO_ASSETS/strings")),
    ("timelines", include_dir!("$DEMO_ASSETS/timelines")),
    ("voices", include_dir!("$DEMO_ASSETS/voices")),
];

/// A source of assets.
#[derive(Clone)]
pub enum Files {
    /// A folder laid out as `assets/` is, whose files can be edited while the game runs.
    Folder(PathBuf),
    /// The copy that was built into the binary.
    Carried,
}

/// The checkout in which the game was built, if that is still there.
impl Default for Files {
    fn default() -> Self {
        let checkout = Path::new(CHECKOUT);
        if checkout.is_dir() { Self::Folder(checkout.into()) } else { Self::Carried }
    }
}

impl Files {
    /// What the paths of assets start with.
    pub fn folder(&self) -> &Path {
        match self {
            Self::Folder(folder) => folder,
            Self::Carried => Path::new("carried"),
        }
    }

    /// The game's one scene.
    pub fn scene(&self) -> PathBuf {
        self.folder().join("scenes/island.scene.json")
    }

    /// A file supplied from memory is found as if it were on disk, so no other code can tell.
    pub(crate) fn supply(&self, world: &mut World) {
        if let Self::Carried = self {
            for (name, contents) in CARRIED {
                add_all(world, &self.folder().join(name), contents);
            }
        }
    }
}

fn add_all(world: &mut World, root: &Path, folder: &Dir<'static>) {
    for entry in folder.entries() {
        match entry {
            DirEntry::Dir(inner) => add_all(world, root, inner),
            DirEntry::File(file) => {
                world.assets_mut().add_file(root.join(file.path()), file.contents());
            }
        }
    }
}
