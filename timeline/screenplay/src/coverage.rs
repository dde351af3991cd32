//! Choosing a scene's shots: of all ways to cut it, the one that costs least.

mod costs;
mod scout;
mod setup;

use indexmap::IndexSet;
use serde_json::{Value, json};

pub use self::costs::whims;
use self::scout::Scout;
pub use self::setup::Setup;
use crate::brief::Brief;
use crate::set::{Set, Stance};

pub const SHORTEST_SHOT: f64 = 1.5;
/// A shot is followed no further than this many seconds, so that the work grows with the scene's length.
const LONGEST_SHOT: f64 = 20.0;

/// A stretch between two times at which the camera may cut.
pub struct Moment {
    pub id: String,
    pub start: f64,
    pub want: Want,
    /// How everyone stands at its start and at its end.
    pub layouts: [usize; 2],
    pub movers: Vec<usize>,
    /// The shot that the screenplay asks for.
    pub chosen: Option<Setup>,
    pub whims: [f64; 4],
    /// If the camera must cut here: the times whose shots come just before, in play.
    pub opens: Option<Vec<f64>>,
}

/// What there is to see in a moment.
#[derive(Clone, Copy, PartialEq)]
pub enum Want {
    Opening,
    Group,
    Anything,
    /// `spoken` is the seconds for which the speech seems to have gone on.
    Speech {
        speaker: usize,
        listener: Option<usize>,
        spoken: f64,
        is_charged: bool,
    },
    Pair([usize; 2]),
    Face {
        who: usize,
        toward: usize,
    },
    /// A whole body.
    Figure(usize),
}

/// The cheapest way so far to end a shot of some setup at some moment.
#[derive(Clone, Copy)]
struct Shot {
    setup: usize,
    /// Its first moment, and which of the shots that end there comes before it.
    first: usize,
    before: usize,
    cost: f64,
}

/// The shots of a scene, as items of a camera track.
pub fn cover(
    set: &mut Set,
    brief: &Brief<'_>,
    company: &IndexSet<usize>,
    layouts: &[Vec<Stance>],
    moments: &[Moment],
    end: f64,
) -> Vec<Value> {
    let times = Vec::from_iter(moments.iter().map(|it| it.start).chain([end]));
    if company.is_empty() {
        let camera = json!({ "position": [0, 1.7, 7], "lookAt": [0, 1.6, 0], "lens": 28 });
        return vec![
            json!({ "id": moments[0].id, "start": times[0], "end": end, "camera": camera }),
        ];
    }
    let mut scout = Scout::new(set, company, layouts, brief);
    // All of a scene is taken from one side, so each side is cut in full.
    let takes = [true, false].map(|is_left| {
        let (mut shots, mut first) = (Vec::<Shot>::new(), 0);
        scout.take_side(is_left);
        for passage in moments.chunk_by(|_, next| next.opens.is_none()) {
            let shot_at = |time: &f64| {
                shots[..shots.partition_point(|it| times[it.first] < *time)]
                    .last()
                    .map(|it| it.setup)
            };
            let after = Vec::from_iter(passage[0].opens.iter().flatten().filter_map(shot_at));
            let so_far = shots.last().map_or(0.0, |it| it.cost);
            shots.extend(cut(&mut scout, brief, (passage, first), &times, &after, so_far));
            first += passage.len();
        }
        shots
    });
    let cost = |shots: &[Shot]| shots.last().map_or(0.0, |it| it.cost);
    let [left, right] = takes;
    let mut shots = if cost(&left) <= cost(&right) { left } else { right };
    shots.dedup_by(|next, shot| next.setup == shot.setup && moments[next.first].opens.is_none());
    let ends = shots.iter().skip(1).map(|it| it.first).chain([moments.len()]);
    let items = shots.iter().zip(ends).map(|(shot, next)| {
        let is_chosen = moments[shot.first..next].iter().any(|it| it.chosen.is_some());
        json!({
            "id": moments[shot.first].id, "start": times[shot.first], "end": times[next],
            "camera": scout.rig(shot.setup), "deliberate": is_chosen.then_some(true),
        })
    });
    items.collect()
}

/// The shots of one passage, whose moments begin at `offset` of the scene's. It follows any of `after`.
fn cut(
    scout: &mut Scout<'_>,
    brief: &Brief<'_>,
    (moments, offset): (&[Moment], usize),
    times: &[f64],
    after: &[usize],
    so_far: f64,
) -> Vec<Shot> {
    let (scene, times) = (times[0]..times[times.len() - 1], &times[offset..]);
    let mut ending = vec![Vec::<Shot>::new(); moments.len() + 1];
    for (first, moment) in moments.iter().enumerate() {
        let layout = moment.layouts[0];
        for setup in scout.candidates(moment, moments[first..].iter().take(4)) {
            let mut cut_from = |from: usize| costs::cut(scout, layout, from, setup);
            let entries = ending[first].iter().map(|it| it.cost + cut_from(it.setup)).enumerate();
            let best = entries.min_by(|one, other| one.1.total_cmp(&other.1));
            let (before, mut cost) = best
                .unwrap_or_else(|| (0, so_far + after.iter().map(|&it| cut_from(it)).sum::<f64>()));
            cost += costs::taste(brief, &moment.id, scout.rig(setup), scout.name(setup));
            for (last, moment) in moments.iter().enumerate().skip(first) {
                let length = times[last + 1] - times[first];
                cost += (times[last + 1] - times[last])
                    * costs::each_second(scout, moment, &scene, setup);
                let shot = Shot { setup, first, before, cost: cost + costs::length(length) };
                match ending[last + 1].iter_mut().find(|it| it.setup == setup) {
                    Some(known) if known.cost <= shot.cost => {}
                    Some(known) => *known = shot,
                    None => ending[last + 1].push(shot),
                }
                if length > LONGEST_SHOT {
                    break;
                }
            }
        }
    }
    let last =
        ending[moments.len()].iter().copied().min_by(|one, other| one.cost.total_cmp(&other.cost));
    let shots = std::iter::successors(last, |it| ending[it.first].get(it.before).copied());
    let mut shots = Vec::from_iter(shots.map(|it| Shot { first: it.first + offset, ..it }));
    shots.reverse();
    shots
}
