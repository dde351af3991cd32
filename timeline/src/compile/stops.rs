//! The edges at which a forward seek or skip has something to do.

use cueline_engine::actions::ActionId;
use rustc_hash::FxHashMap;

use super::{Edge, EdgeKind, Point};

/// Rising indices of forward edges. A point that is not lasting is in no list, nor is a drive.
#[derive(Default)]
pub(crate) struct Stops {
    always: Vec<u32>,
    /// The markers that leave it to their action, which may be registered at any time.
    by_action: FxHashMap<ActionId, Vec<u32>>,
}

impl Stops {
    pub fn new(edges: &[Edge], points: &[Point]) -> Self {
        let mut stops = Self::default();
        for (at, edge) in (0..).zip(edges).filter(|(_, edge)| !edge.is_of_drive()) {
            let point = (edge.kind == EdgeKind::Fire).then(|| &points[edge.index as usize]);
            match point.map(|point| (point.lasting, point.action)) {
                None | Some((Some(true), _)) => stops.always.push(at),
                Some((None, Some(action))) => stops.by_action.entry(action).or_default().push(at),
                Some(_) => {}
            }
        }
        stops
    }

    /// The first from `cursor` on.
    pub fn next(&self, cursor: u32, may_last: impl Fn(ActionId) -> bool) -> Option<u32> {
        let first = |list: &Vec<u32>| list.get(list.partition_point(|&at| at < cursor)).copied();
        let lasting = self.by_action.iter().filter(|(action, _)| may_last(**action));
        lasting.map(|(_, list)| list).chain([&self.always]).filter_map(first).min()
    }
}
