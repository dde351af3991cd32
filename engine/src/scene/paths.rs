//! Finding entities by paths of names.

use hecs::Entity;

use crate::{Diagnostic, World};

/// Where a path of names stopped leading anywhere.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MissingEntity<'a> {
    parent: Option<Entity>,
    name: &'a str,
}

impl<'a> MissingEntity<'a> {
    /// The first name of the path that nothing has.
    pub fn name(&self) -> &'a str {
        self.name
    }

    /// Adds to `fault` the name that was likely meant, if one is close.
    pub fn explain(&self, world: &World, fault: Diagnostic) -> Diagnostic {
        // Among many siblings, looking up each slip of the name is quicker than trying them all.
        let (first, rest) = world
            .children(self.parent)
            .split_at_checked(200)
            .unwrap_or((world.children(self.parent), &[]));
        let slips = crate::assets::slips(self.name).take_while(|_| !rest.is_empty());
        let found = slips.filter_map(|slip| world.child_named(self.parent, &slip));
        let names = first.iter().copied().chain(found).map(|child| world.name(child));
        match (crate::assets::closest(self.name, names), self.parent) {
            (Some(meant), Some(parent)) => {
                fault.with_help(format!("`{}` has a child `{meant}`", world.name(parent)))
            }
            (Some(meant), None) => fault.with_help(format!("the top of the scene has `{meant}`")),
            (None, parent) => match parent.and_then(|it| world.likely_node(it, self.name)) {
                Some(meant) => fault.with_help(format!("the model has a node `{meant}`")),
                None => fault,
            },
        }
    }
}

fn pieces(path: &str) -> impl Iterator<Item = &str> {
    path.split(['/', '\\']).filter(|piece| !piece.is_empty())
}

impl World {
    /// The names from the top of the scene down to `entity`, joined by `/`.
    pub fn path(&self, entity: Entity) -> String {
        let mut names: Vec<_> = self.lineage(entity).map(|entity| self.name(entity)).collect();
        names.reverse();
        names.join("/")
    }

    /// The entity at a path of names from the top of the scene. If siblings share a name, the
    /// last is taken.
    pub fn find(&self, path: &str) -> Result<Entity, Diagnostic> {
        let fault = || Diagnostic::error(format!("no entity `{path}` in the scene"));
        let step = |parent, name| {
            self.child_named(parent, name).map(Some).ok_or(MissingEntity { parent, name })
        };
        let found = pieces(path).try_fold(None, step);
        found.map_err(|missing| missing.explain(self, fault()))?.ok_or_else(fault)
    }

    /// Counts a path as [resolved](Self::resolve) in a restored tree, without giving any node an entity.
    #[doc(hidden)]
    pub fn seek(&mut self, path: &str) {
        pieces(path).for_each(|name| self.hierarchy.seek(None, name));
    }

    /// Counts an entity as one that a resolved path has led to, whatever its name.
    #[doc(hidden)]
    pub fn seek_entity(&mut self, entity: Entity) {
        self.hierarchy.node_mut(entity).into_iter().for_each(|node| node.is_sought = true);
    }

    /// Whether a resolved path may have led to an entity.
    #[doc(hidden)]
    pub fn is_sought(&self, entity: Entity) -> bool {
        self.hierarchy.is_sought(entity)
    }

    /// The entity at a path of names below `from`, or below the top of the scene.
    ///
    /// Empty pieces and `.` are skipped, and `..` goes up. A name that no child has may be that of
    /// a node of a model: the node then gets an entity that follows it.
    #[doc(hidden)]
    pub fn resolve<'a>(
        &mut self,
        from: Option<Entity>,
        path: &'a str,
    ) -> Result<Entity, MissingEntity<'a>> {
        let mut at = from;
        for name in pieces(path) {
            self.hierarchy.seek(at, name);
            let missing = MissingEntity { parent: at, name };
            at = match name {
                "." => at,
                ".." => self.parent(at.ok_or(missing)?).inspect(|&it| self.seek_entity(it)),
                _ => Some(
                    self.child_named(at, name).or_else(|| self.socket(at?, name)).ok_or(missing)?,
                ),
            };
        }
        at.filter(|&entity| self.ecs.contains(entity))
            .ok_or(MissingEntity { parent: at, name: path })
    }
}
