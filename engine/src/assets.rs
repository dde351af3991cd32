//! Files: finding them, reading them as people save them, sharing them, and saying what is wrong.
//!
//! [`World::load`](crate::World::load) loads a file and everything it reaches. A fault that spoils
//! the whole file is returned; any other is kept in [`World::diagnostics`](crate::World::diagnostics)
//! while the rest of the file is used.

mod batch;
mod diagnostic;
mod fields;
mod files;
mod folders;
mod from_json;
mod handle;
mod ids;
mod inputs;
mod json;
mod links;
mod loader;
mod loading;
mod loose;
mod memory;
mod on_demand;
#[cfg(feature = "render")]
mod picture;
mod reference;
mod reload;
mod source;
mod store;
mod suggest;
mod version;
mod write;

pub(crate) use batch::digest;
pub use diagnostic::{Diagnostic, Diagnostics, Severity};
pub use fields::Fields;
pub use files::read_file;
pub(crate) use files::tidy;
pub use from_json::{FromJson, Length, Speed};
pub(crate) use handle::ASSET;
pub use handle::Handle;
pub use inputs::find_same_file;
pub use json::{Json, SyntaxError, parse_json, parse_tree, parse_value};
pub use links::LinkedParams;
pub(crate) use links::{ENTITY, Mentions, Wanted, check_linked};
pub use loader::Loader;
pub(crate) use loose::{Loose, as_whole};
pub(crate) use memory::check_room;
#[cfg(feature = "render")]
pub(crate) use picture::decode_picture;
pub use reference::{PACK_MARK, Reference, Route};
pub use source::{Encoding, Place, Printable, Source};
pub use store::{Asset, Assets};
pub use suggest::closest;
pub(crate) use suggest::{first_few, slips};
pub use version::check_version;
pub use write::{Draft, FolderDraft, destination, write_file, write_files};
