//! What a staging is given, besides its script and its set.

use std::collections::HashMap;
use std::path::Path;

use serde_json::Value;

use crate::chance::Chance;
use crate::voices::Voice;

pub struct Brief<'a> {
    pub chance: Chance,
    pub is_previz: bool,
    pub voices: HashMap<String, Voice>,
    /// The screenplay's folder, from which sounds are named.
    pub folder: &'a Path,
    /// The rigs to keep where they still serve, by the ids of their shots.
    pub pins: HashMap<&'a str, &'a Value>,
}
