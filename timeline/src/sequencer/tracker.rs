//! Noticing what has changed in the world, and which directors that affects.

use std::sync::{Arc, PoisonError};

use cueline_engine::World;
use cueline_engine::scene::SceneChange;
use cueline_engine::time::Clock;
use rustc_hash::FxHashSet;

use crate::director::{Dropped, Registration};
use crate::playback::Id;
use crate::strings::Language;

pub(crate) struct ChangeTracker {
    /// The world's revision at the last sync. `None` forces a sync.
    revision: Option<u64>,
    scales: [f64; 3],
    variables: u64,
    reloads: u64,
    language: Option<Arc<str>>,
    dropped: Dropped,
    scene: Vec<SceneChange>,
    /// Directors that have to be bound again.
    stale: FxHashSet<Id>,
    /// Directors that any change to the tree may affect, and those that any variable may.
    watching_all: FxHashSet<Id>,
    watching_variables: FxHashSet<Id>,
}

/// What has changed since the last sync, apart from the tree.
pub(super) struct Changes {
    pub has_new_scale: bool,
    /// The count of reloads before, if files have been reloaded.
    pub reloaded_since: Option<u64>,
    pub has_new_language: bool,
}

impl ChangeTracker {
    pub fn new(world: &mut World) -> Self {
        let mut scene = Vec::new();
        world.take_scene_changes(&mut scene);
        let (stale, watching_all, watching_variables) = Default::default();
        Self {
            revision: None,
            scales: scales(world.clock()),
            variables: world.variables().version(),
            reloads: world.assets().reloads(),
            language: None,
            dropped: Dropped::default(),
            scene,
            stale,
            watching_all,
            watching_variables,
        }
    }

    #[inline]
    pub fn has_news(&self, world: &World) -> bool {
        self.revision != Some(world.revision())
    }

    pub(super) fn begin_look(&mut self, world: &World) {
        self.revision = Some(world.revision());
    }

    /// A component can be overwritten in place, which the world does not see.
    pub fn look_again(&mut self) {
        self.revision = None;
    }

    /// It also marks as stale the directors that read variables, if any has changed.
    pub(super) fn take_changes(&mut self, world: &World) -> Changes {
        let (variables, reloads) = (world.variables().version(), world.assets().reloads());
        if std::mem::replace(&mut self.variables, variables) != variables {
            self.mark_all(self.watching_variables.clone());
        }
        let scales = scales(world.clock());
        let has_new_language = self.language.as_ref() != Language::of(world);
        if has_new_language {
            self.language = Language::of(world).cloned();
        }
        Changes {
            has_new_scale: std::mem::replace(&mut self.scales, scales) != scales,
            reloaded_since: Some(std::mem::replace(&mut self.reloads, reloads))
                .filter(|&it| it != reloads),
            has_new_language,
        }
    }

    /// Give the list back with [`recycle`](Self::recycle), so that steady play does not allocate.
    pub(super) fn take_scene_changes(&mut self, world: &mut World) -> Vec<SceneChange> {
        let mut scene = std::mem::take(&mut self.scene);
        world.take_scene_changes(&mut scene);
        scene
    }

    pub fn recycle(&mut self, mut scene: Vec<SceneChange>) {
        scene.clear();
        self.scene = scene;
    }

    /// The guard that reports a `Director` component when it is dropped.
    pub(super) fn registration(&self, order: u64, root: Id) -> Registration {
        Registration { dropped: self.dropped.clone(), director: (order, root) }
    }

    /// Oldest first, each after its order.
    pub(super) fn take_dropped(&mut self) -> Vec<(u64, Id)> {
        let mut dropped =
            std::mem::take(&mut *self.dropped.lock().unwrap_or_else(PoisonError::into_inner));
        dropped.sort_unstable();
        dropped
    }

    pub fn mark_stale(&mut self, root: Id) {
        if self.stale.insert(root) {
            self.look_again();
        }
    }

    fn mark_all(&mut self, roots: FxHashSet<Id>) {
        roots.into_iter().for_each(|root| self.mark_stale(root));
    }

    /// Marks as stale the directors that may reach outside their own subtrees.
    pub(super) fn note_change_anywhere(&mut self) {
        self.mark_all(self.watching_all.clone());
    }

    pub(super) fn take_stale(&mut self) -> Vec<Id> {
        std::mem::take(&mut self.stale).into_iter().collect()
    }

    pub(super) fn forget(&mut self, root: Id) {
        self.stale.remove(&root);
    }

    /// The directors that may drive something outside their own subtrees.
    pub(super) fn far_reaching(&self) -> impl Iterator<Item = Id> {
        self.watching_all.iter().copied()
    }

    pub(super) fn watch(&mut self, root: Id, leaves_subtree: bool, reads_variables: bool) {
        for (watchers, watches) in [
            (&mut self.watching_all, leaves_subtree),
            (&mut self.watching_variables, reads_variables),
        ] {
            _ = if watches { watchers.insert(root) } else { watchers.remove(&root) };
        }
    }
}

fn scales(clock: &Clock) -> [f64; 3] {
    [clock.scale(), clock.rate(), clock.audio_rate()]
}
