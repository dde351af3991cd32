//! Finding the setups that can see a scene's actors, by looking through each.

use std::collections::HashMap;
use std::rc::Rc;

use cueline_engine::glam::Vec3;
use cueline_engine::scene::View;
use cueline_timeline::Framed;
use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use super::setup::Dodge;
use super::{Moment, Setup, Want};
use crate::brief::Brief;
use crate::direction::Size;
use crate::set::{Set, Stance};

/// The flaw of a view that `check` would call blocked.
const BLOCKED: f64 = 10.0;
/// A view with less of a flaw than this is taken as it is.
const SLIGHT: f64 = 0.15;

pub struct Scout<'a> {
    set: &'a mut Set,
    pub company: &'a IndexSet<usize>,
    layouts: &'a [Vec<Stance>],
    brief: &'a Brief<'a>,
    /// The layout that the set is in.
    placed: Option<usize>,
    /// Each with its rig, and that as text. Elsewhere they go by their indices.
    setups: IndexMap<Setup, (Value, String)>,
    /// By layout and setup.
    seen: HashMap<(usize, usize), Rc<Seen>>,
    /// The way that the scene's first shot looks.
    axis: Vec3,
    /// The shot of everyone, by layout.
    masters: HashMap<usize, usize>,
}

pub struct Seen {
    pub framed: Option<Framed>,
    /// What each second of it costs, for what is in the way or turned away.
    pub flaw: f64,
}

impl<'a> Scout<'a> {
    pub fn new(
        set: &'a mut Set,
        company: &'a IndexSet<usize>,
        layouts: &'a [Vec<Stance>],
        brief: &'a Brief<'a>,
    ) -> Self {
        let (placed, setups, seen, axis, masters) = Default::default();
        Self { set, company, layouts, brief, placed, setups, seen, axis, masters }
    }

    pub fn setup(&self, setup: usize) -> &Setup {
        self.setups.get_index(setup).map(|it| it.0).expect("setups are never removed")
    }

    pub fn rig(&self, setup: usize) -> &Value {
        &self.setups[setup].0
    }

    pub fn name(&self, setup: usize) -> &str {
        &self.setups[setup].1
    }

    /// Chooses the side of the scene that the camera keeps to.
    pub fn take_side(&mut self, is_left: bool) {
        (self.axis, self.masters) = Default::default();
        let first = self.best_master(0, &[is_left]);
        self.axis = self.view(0, first).map_or(Vec3::NEG_Z, |it| it.forward());
        self.masters.insert(0, first);
    }

    /// What a shot that begins with `moment` may be, to suit that or any of those `ahead`.
    pub fn candidates<'m>(
        &mut self,
        moment: &Moment,
        ahead: impl Iterator<Item = &'m Moment>,
    ) -> IndexSet<usize> {
        // A shot keeps the angle that its subjects' facing gives as it begins.
        let mut all = IndexSet::from([self.master(moment.layouts[0])]);
        for moment in ahead {
            let mut wanted = Vec::from_iter(self.chosen(moment));
            let mut single = |who, other: Option<usize>| {
                wanted.extend(
                    [Size::Medium, Size::Close].map(|size| Setup::single(who, other, size)),
                );
                wanted.extend(
                    other.filter(|it| self.company.contains(it)).map(|it| Setup::over(who, it)),
                );
            };
            match moment.want {
                Want::Speech { speaker, listener, .. } => {
                    single(speaker, listener);
                    listener.into_iter().for_each(|it| single(it, Some(speaker)));
                    wanted.extend(listener.map(|it| Setup::two([speaker, it])));
                }
                Want::Face { who, toward } => single(who, Some(toward)),
                Want::Pair(pair) => wanted.push(Setup::two(pair)),
                Want::Figure(who) => wanted.push(Setup::single(who, None, Size::Full)),
                Want::Group => wanted.push(Setup::single(self.company[0], None, Size::Medium)),
                Want::Opening | Want::Anything => {}
            }
            all.extend(wanted.into_iter().map(|it| self.clear(moment.layouts, it)));
        }
        all
    }

    /// The shot that the screenplay asks for, turned toward whom its subject talks with.
    pub fn chosen(&self, moment: &Moment) -> Option<Setup> {
        let mut setup = moment.chosen.clone()?;
        if setup.frame.is_empty() {
            setup.frame.extend(self.company);
        }
        if let (Want::Speech { speaker, listener, .. }, &[who], None) =
            (moment.want, &setup.frame[..], setup.over)
        {
            setup.toward = if who == speaker {
                listener
            } else {
                Some(speaker).filter(|_| self.company.contains(&who))
            };
        }
        Some(setup)
    }

    /// A setup on the master's side of its line, moved as little as will give it a clear view.
    fn clear(&mut self, [before, layout]: [usize; 2], mut setup: Setup) -> usize {
        let master = self.master(before);
        let own = self.stance(layout, setup.frame[0]);
        let way =
            setup.other().map_or(own.facing, |it| own.toward(self.stance(layout, it).position));
        let camera = self.view(before, master).map_or(own.position + Vec3::Z, |it| it.position);
        setup.is_left = way.cross(Vec3::Y).dot(own.toward(camera) - self.axis) >= 0.0;
        let mut best = (f64::MAX, master);
        for dodge in setup.dodges() {
            let index = self.index(Setup { dodge, ..setup.clone() });
            let flaw = self.see(layout, index).flaw;
            if flaw < best.0 {
                best = (flaw, index);
            }
            if flaw < SLIGHT {
                break;
            }
        }
        best.1
    }

    fn master(&mut self, layout: usize) -> usize {
        let known = self.masters.get(&layout).copied();
        let master = known.unwrap_or_else(|| self.best_master(layout, &[true, false]));
        *self.masters.entry(layout).or_insert(master)
    }

    fn best_master(&mut self, layout: usize, sides: &[bool]) -> usize {
        let angles: &[i16] = if self.company.len() == 2 {
            &[0, 20, -20, 45, -45]
        } else {
            &[0, 20, -20, 45, -45, 90, -90, 135, -135, 180]
        };
        // A first shot should not look along it.
        let line = if self.axis == Vec3::ZERO { self.shortest_line(layout) } else { Vec3::ZERO };
        let mut best = (f64::MAX, 0);
        for (lens, height) in [(35, None), (20, Some(18))] {
            for (&is_left, &angle) in
                sides.iter().flat_map(|side| angles.iter().map(move |it| (side, it)))
            {
                let dodge =
                    Dodge { angle: Some(angle).filter(|&it| it != 0), height, lens: Some(lens) };
                let frame = self.company.iter().copied().collect();
                let index = self.index(Setup {
                    frame,
                    size: Size::Full,
                    is_left,
                    dodge,
                    ..Setup::default()
                });
                let forward = self.view(layout, index).map_or(Vec3::ZERO, |it| it.forward());
                let astray = self.axis.length() - self.axis.dot(forward);
                let cost = self.see(layout, index).flaw
                    + f64::from(3.5 * astray + line.dot(forward) * line.dot(forward))
                    + f64::from(angle.abs()) / 200.0
                    + 0.25 * self.brief.chance.of(&[&angle.to_string()]);
                best = if cost < best.0 { (cost, index) } else { best };
            }
            if best.0 < BLOCKED {
                break;
            }
        }
        best.1
    }

    /// The way between the two who stand closest.
    fn shortest_line(&self, layout: usize) -> Vec3 {
        let stances = &self.layouts[layout];
        let lines = (0..stances.len())
            .flat_map(|at| stances[..at].iter().map(move |it| it.position - stances[at].position));
        let shortest = lines.min_by(|one, other| one.length().total_cmp(&other.length()));
        shortest.unwrap_or_default().normalize_or_zero()
    }

    /// From 0 to 1, how far a setup looks back at where the scene's first shot was taken from.
    pub fn against(&mut self, layout: usize, setup: usize) -> f64 {
        self.view(layout, setup).map_or(0.0, |it| (-self.axis.dot(it.forward())).max(0.0).into())
    }

    fn index(&mut self, setup: Setup) -> usize {
        let entry = self.setups.entry(setup);
        let index = entry.index();
        entry.or_insert_with_key(|it| {
            let rig = it.rig(self.set, self.brief.is_previz);
            let text = rig.to_string();
            (rig, text)
        });
        index
    }

    fn stance(&self, layout: usize, part: usize) -> Stance {
        self.company
            .get_index_of(&part)
            .map_or_else(|| self.set.stance(part), |at| self.layouts[layout][at])
    }

    fn view(&mut self, layout: usize, setup: usize) -> Option<View> {
        self.see(layout, setup).framed.as_ref().map(Framed::view)
    }

    pub fn see(&mut self, layout: usize, setup: usize) -> Rc<Seen> {
        if let Some(seen) = self.seen.get(&(layout, setup)) {
            return seen.clone();
        }
        if self.placed.replace(layout) != Some(layout) {
            self.set.arrange(self.company, &self.layouts[layout]);
        }
        let framed = self.set.viewfinder.look(self.set.game.world_mut(), &self.setups[setup].0);
        let clear = framed.as_ref().filter(|it| !it.is_blocked());
        let flaw = clear.map_or(BLOCKED, |it| self.flaw(layout, self.setup(setup), it.view()));
        self.seen.entry((layout, setup)).or_insert(Rc::new(Seen { framed, flaw })).clone()
    }

    /// What an operator would mind and `check` lets pass: backs, and bodies that get into the picture.
    fn flaw(&self, layout: usize, setup: &Setup, view: View) -> f64 {
        let slope = libm::tanf(view.fov.to_radians() / 2.0) * self.set.world().aspect();
        // How far across the picture, how wide, and how far off. The picture's edges are −1 and 1.
        let placed = self.company.iter().zip(&self.layouts[layout]).map(|(part, stance)| {
            let (own, seen) = (
                &self.set.parts[*part],
                view.rotation.inverse() * (stance.position - view.position),
            );
            let depth = (stance.position - view.position)
                .dot(view.forward().with_y(0.0).normalize_or_zero());
            (part, stance, seen.x / (depth * slope), own.radius / (depth * slope), depth)
        });
        let placed = Vec::from_iter(placed.filter(|it| it.4 > 0.1));
        let is_meant = |part: &usize| setup.frame.contains(part) || setup.over == Some(*part);
        let mut flaw = 0.0;
        for &(_, stance, across, width, depth) in
            placed.iter().filter(|it| setup.frame.contains(it.0))
        {
            let back = stance.facing.dot(-stance.toward(view.position));
            flaw += (back - if setup.frame.len() == 1 { 0.0 } else { 0.35 }).max(0.0) * 3.0;
            for &(other, _, its, its_width, _) in placed.iter().filter(|it| it.4 < depth - 0.2) {
                let covers = 1.0 - (its - across).abs() / (width + its_width);
                flaw += match is_meant(other) {
                    true => 4.0 * (covers - 0.2).max(0.0),
                    // The rig itself leaves this one out, give or take a shoulder.
                    false if setup.toward == Some(*other) => 2.0 * (1.0 - its.abs()).max(0.0),
                    false => {
                        4.0 * (covers + 0.2).max(0.0)
                            + 2.0 * (1.0 + its_width - its.abs()).clamp(0.0, 0.6)
                    }
                };
            }
        }
        flaw /= (setup.frame.len() as f32).sqrt();
        // Someone far behind is only a part of the background.
        let background =
            1.5 * placed.iter().filter(|it| is_meant(it.0)).map(|it| it.4).fold(0.0, f32::max);
        for &(_, _, across, width, _) in
            placed.iter().filter(|it| !is_meant(it.0) && it.4 < background)
        {
            let is_cropped = (across.abs() - 1.0).abs() < 0.7 * width;
            let is_half_hidden = placed
                .iter()
                .any(|it| is_meant(it.0) && (it.2 - across).abs() < 0.7 * (it.3 + width));
            flaw += 0.5 * f32::from(is_cropped) + 0.4 * f32::from(is_half_hidden);
        }
        // There is no room to look past the shoulder of someone who stands very near.
        if let Some(over) = setup.over {
            let [own, near] = [setup.frame[0], over].map(|it| self.stance(layout, it).position);
            flaw += 8.0 * (1.0 - own.distance(near) / (4.0 * self.set.parts[over].radius)).max(0.0);
        }
        (f64::from(flaw) + setup.oddness()).min(BLOCKED / 2.0)
    }
}
