//! `attach` tracks: one entity passing from holder to holder.

pub(super) mod format;

use std::sync::Arc;

use cueline_engine::animation::{Constraint, ConstraintLayer, Constraints};
use cueline_engine::assets::{Fields, Loader};
use cueline_engine::format::{Definitions, Record};
use cueline_engine::glam::{Quat, Vec3};
use cueline_engine::properties::Value;
use cueline_engine::{Diagnostic, Time, Transform};

use self::format::{AttachKeyFormat, AttachTrackFormat};
use super::fade::{ramp, smooth};
use super::goal::{BoundSpot, Spot};
use super::{BuiltIn, Check, Driver, Drives, Sampling, Schedule, Track};
use crate::compile::Item;

pub(super) const KIND: BuiltIn = BuiltIn::new::<AttachTrack>("attach");

/// Each key is an item from its time on, over those before it.
pub(super) struct AttachTrack(Vec<(AttachKeyFormat, Option<Spot>)>);

impl Track for AttachTrack {
    fn read(
        track: &mut Fields<'_>,
        schedule: &mut Schedule,
        _: &mut Loader<'_>,
    ) -> Result<Self, Diagnostic> {
        let mut keys = AttachTrackFormat::from_fields(track)?.keys.read(|key, fields| {
            let to = key.to.clone().map(|to| Spot {
                targets: vec![to],
                offset: Vec3::ZERO,
                place: fields.at("to").place(),
            });
            Ok((key, to))
        });
        keys.sort_by_key(|(key, _)| key.t);
        for (item, (key, _)) in keys.iter().enumerate() {
            match key.to.is_none() || key.keep_offset {
                true => schedule.drive_from(key.t, item, key.to.clone()),
                false => schedule.drive(key.t..Time::FOREVER, item),
            }
        }
        Ok(Self(keys))
    }

    fn describe(definitions: &mut Definitions) -> serde_json::Value {
        AttachTrackFormat::describe(definitions)
    }

    fn items(&self) -> Option<Vec<Item>> {
        Some(
            self.0
                .iter()
                .map(|(key, _)| Item::instant(key.t, key.to.as_deref().unwrap_or("let go")))
                .collect(),
        )
    }

    fn check(&self, check: &mut Check<'_>) {
        for (item, (key, to)) in self.0.iter().enumerate() {
            to.iter().for_each(|to| to.check(check));
            to.iter().for_each(|_| check.review(key.t..key.t, item));
        }
    }

    fn review(&self, item: usize, drives: &mut Drives<'_>) {
        let (world, target) = (drives.world(), drives.target());
        if let Some(to) = self.0[item]
            .1
            .as_ref()
            .filter(|_| world.get::<Constraints>(target).is_some_and(|it| it.is_in_circle()))
        {
            let message = format!(
                "`{}` is attached in a circle, since `{}` follows it",
                world.path(target),
                to.label()
            );
            let fault =
                Diagnostic::warning(message).with_code("attachment-circle").at(to.place.clone());
            drives.report(
                fault
                    .with_outcome("it stays where it is")
                    .with_help("let one of them go first, with `\"to\": null`"),
            );
        }
    }

    fn drive(&self, item: usize, drives: &mut Drives<'_>) {
        let ((key, to), target, samples) = (&self.0[item], drives.target(), drives.samples());
        if drives.world().is_socket(target) {
            let fault = Diagnostic::warning(format!(
                "`{}` is a joint, which cannot be attached",
                drives.world().path(target)
            ));
            return drives
                .report(fault.with_help("use a `reach` track to bring a hand to something"));
        }
        if drives.is_left_out(key.t..key.t) {
            return;
        }
        let mut offset = (key.offset, key.rotation);
        if let Some((own, holder)) =
            samples.and_then(|it| Some((it.target, (*it.others.first()?)?)))
        {
            let [own, holder] = [own, holder].map(Transform::from_affine);
            offset = (
                holder.rotation.inverse() * (own.position - holder.position),
                holder.rotation.inverse() * own.rotation,
            );
        }
        let to = to.as_ref().map(|to| to.bind(drives));
        let recipe = (std::ptr::from_ref(key), to.as_ref().map(BoundSpot::key));
        let mut claims = vec![(
            drives.world().constraint_property(ConstraintLayer::Attachments),
            Arc::new(AttachDriver { start: key.t, blend: key.blend, to, offset })
                as Arc<dyn Driver>,
        )];
        let dropped =
            samples.filter(|_| key.to.is_none()).map(|it| it.parent.inverse() * it.target);
        if let Some(Transform { position, rotation, .. }) =
            dropped.filter(|it| it.is_finite()).map(Transform::from_affine)
        {
            for (name, value) in [
                ("transform.position", Value::Vec3(position)),
                ("transform.rotation", Value::Rotation(rotation)),
            ] {
                claims.extend(
                    drives
                        .world
                        .property(name)
                        .ok()
                        .map(|property| (property, Arc::new(value) as _)),
                );
            }
        }
        for (property, driver) in claims {
            drives.add(target, &property, driver).since(key.t).made_from(&recipe);
        }
    }
}

struct AttachDriver {
    start: Time,
    blend: Time,
    to: Option<BoundSpot>,
    offset: (Vec3, Quat),
}

impl Driver for AttachDriver {
    fn apply(&self, at: &Sampling<'_>, value: &mut Value) {
        let Value::Constraints(list) = value else { return };
        let share = smooth(ramp((at.time - self.start).max(Time::ZERO), self.blend));
        if share == 1.0 || self.to.is_none() {
            list.clear();
        }
        let attach = |to: &BoundSpot| Constraint::Attach {
            to: to.goal,
            offset: self.offset,
            weight: share * to.presence(self.start, at.time),
        };
        list.extend(self.to.as_ref().map(attach));
    }
}
