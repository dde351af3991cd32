//! A [`Graph`] drawn as a tree, from one file.

use std::collections::HashSet;
use std::path::Path;

use crate::graph::{Graph, Link};
use crate::paths::identity;
use crate::report::shown;

/// Deeper files are not indented further, so that a long chain of `next` stays readable.
const MAX_INDENT: usize = 32;

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Uses,
    Users,
}

/// A link, and how many links lie between it and the root.
pub struct Branch<'a> {
    pub link: &'a Link,
    depth: usize,
    /// Whether what lies beyond it has been listed already.
    is_repeat: bool,
}

impl Direction {
    fn links<'a>(self, graph: &'a Graph, path: &Path) -> Vec<&'a Link> {
        match self {
            Self::Uses => graph.uses(path),
            Self::Users => graph.users(path),
        }
    }

    fn far_end(self, link: &Link) -> &Path {
        match self {
            Self::Uses => &link.path,
            Self::Users => link.source(),
        }
    }

    /// Every link that can be followed from `root`, depth first.
    pub fn walk<'a>(self, graph: &'a Graph, root: &Path) -> Vec<Branch<'a>> {
        let below = |path: &Path, depth: usize| {
            self.links(graph, path).into_iter().rev().map(move |link| (link, depth))
        };
        let (mut pending, mut seen): (Vec<_>, _) =
            (below(root, 0).collect(), HashSet::from([identity(root)]));
        let mut branches = Vec::new();
        while let Some((link, depth)) = pending.pop() {
            let end = self.far_end(link);
            let (is_new, beyond) = (seen.insert(identity(end)), below(end, depth + 1));
            branches.push(Branch { link, depth, is_repeat: !is_new && beyond.len() > 0 });
            if is_new {
                pending.extend(beyond);
            }
        }
        branches
    }

    pub fn draw(self, root: &Path, branches: &[Branch<'_>]) -> Vec<String> {
        let mut lines = vec![shown(root)];
        let mut pairs = HashSet::new();
        for Branch { link, depth, is_repeat } in branches {
            let text = match self {
                // A sound of twenty cues is listed once, but each use of it is worth finding.
                Self::Uses if !pairs.insert((link.source(), &link.path)) => continue,
                Self::Uses if link.is_missing => format!("{} (missing)", shown(&link.path)),
                Self::Uses => shown(&link.path),
                Self::Users => link.place.to_string(),
            };
            let indent = "  ".repeat(MAX_INDENT.min(depth + 1));
            lines.push(format!("{indent}{text}{}", if *is_repeat { " (see above)" } else { "" }));
        }
        lines
    }
}
