//! Reading and giving one command of a script.

use cueline_engine::assets::{Fields, Json, Speed};
use cueline_engine::properties::Value;
use cueline_engine::{Diagnostic, Time, World};

use crate::{DirectorHandle, Position, Sequencing, Subtitles};

/// One command of a script.
#[derive(Clone, Debug)]
pub(super) enum Op {
    Dump,
    Save(String),
    SetTimeScale(f64),
    SetLanguage(String),
    SetVariable(String, serde_json::Value),
    /// On the entity at a path.
    On(String, EntityOp),
}

#[derive(Clone, Debug)]
pub(super) enum EntityOp {
    Despawn,
    SetActive(bool),
    Set(String, serde_json::Value),
    Plain(fn(&mut DirectorHandle<'_>)),
    /// A scrub if true, else a seek.
    Move(bool, Destination),
    Release(Option<String>, Option<serde_json::Value>),
    SetSpeed(f64),
    Advance(Time),
    SetMuted(String, bool),
}

#[derive(Clone, Debug)]
pub(super) enum Destination {
    Time(Time),
    Word(String),
}

type Read = fn(&mut Fields<'_>) -> Result<Op, Diagnostic>;

fn on(command: &mut Fields<'_>, op: EntityOp) -> Result<Op, Diagnostic> {
    Ok(Op::On(command.need("entity")?, op))
}

fn read_move(command: &mut Fields<'_>, is_scrub: bool) -> Result<Op, Diagnostic> {
    let value: Json<'_> = command.need("value")?;
    let to = value.as_str().map_or_else(
        || value.read().map(Destination::Time),
        |word| Ok(Destination::Word(word.to_owned())),
    )?;
    on(command, EntityOp::Move(is_scrub, to))
}

const OPS: [(&str, Read); 19] = [
    ("play", |command| on(command, EntityOp::Plain(|director| _ = director.play()))),
    ("pause", |command| on(command, EntityOp::Plain(|director| _ = director.pause()))),
    ("stop", |command| on(command, EntityOp::Plain(|director| _ = director.stop()))),
    ("restart", |command| on(command, EntityOp::Plain(|director| _ = director.restart()))),
    ("skip", |command| on(command, EntityOp::Plain(|director| _ = director.skip()))),
    ("despawn", |command| on(command, EntityOp::Despawn)),
    ("seek", |command| read_move(command, false)),
    ("scrub", |command| read_move(command, true)),
    ("release", |command| {
        let op = EntityOp::Release(command.get("name")?, command.get("value")?);
        on(command, op)
    }),
    ("advance", |command| command.need("value").and_then(|dt| on(command, EntityOp::Advance(dt)))),
    ("setSpeed", |command| {
        command.need("value").and_then(|Speed(speed)| on(command, EntityOp::SetSpeed(speed)))
    }),
    ("setActive", |command| {
        command.need("value").and_then(|flag| on(command, EntityOp::SetActive(flag)))
    }),
    ("setMuted", |command| {
        let op = EntityOp::SetMuted(command.need("name")?, command.need("value")?);
        on(command, op)
    }),
    ("set", |command| {
        let op = EntityOp::Set(command.need("property")?, command.need("value")?);
        on(command, op)
    }),
    ("setTimeScale", |command| {
        let value: Json<'_> = command.need("value")?;
        let Speed(scale) = value.read()?;
        if scale < 0.0 {
            Err(value.expected("a time scale that is not negative"))
        } else {
            Ok(Op::SetTimeScale(scale))
        }
    }),
    ("setVariable", |command| {
        Ok(Op::SetVariable(command.need("name")?, command.get("value")?.unwrap_or_default()))
    }),
    ("setLanguage", |command| command.need("value").map(Op::SetLanguage)),
    ("save", |command| command.need("value").map(Op::Save)),
    ("dump", |_| Ok(Op::Dump)),
];

impl Op {
    pub fn read(command: &mut Fields<'_>) -> Result<Self, Diagnostic> {
        command.need::<Json<'_>>("op")?.word(&OPS)?(command)
    }

    pub fn run(&self, world: &mut World) -> Result<(), Diagnostic> {
        match self {
            Self::Dump => {}
            Self::Save(path) => {
                world.assets().check_output(path)?;
                world.snapshot()?.save(path)?;
            }
            Self::SetTimeScale(scale) => world.set_time_scale(*scale),
            Self::SetLanguage(language) => {
                world.set_language(language);
                world.check_language()?;
            }
            Self::SetVariable(name, value) => world.set_variable(name, value.clone()),
            Self::On(path, op) => op.run(world, path)?,
        }
        world.settle_directors();
        Ok(())
    }
}

impl EntityOp {
    fn run(&self, world: &mut World, path: &str) -> Result<(), Diagnostic> {
        let entity = world.find(path)?;
        match self {
            Self::Despawn => world.despawn(entity),
            Self::SetActive(active) => world.set_active(entity, *active),
            Self::Set(name, written) => {
                let property = world.property(name)?;
                let held = property
                    .get(world, entity)
                    .ok_or_else(|| Diagnostic::warning(format!("`{path}` has no `{name}`")))?;
                let kind = property.kind().or(held.kind());
                let value =
                    kind.map_or_else(|| Value::guess(written), |kind| Value::parse(kind, written));
                let wanted = kind.map_or(Value::ANY, |kind| kind.describe());
                property.set(
                    world,
                    entity,
                    &value
                        .ok_or_else(|| Diagnostic::warning(format!("`{name}` takes {wanted}")))?,
                );
            }
            _ => self.command(&mut world.director(entity).ok_or_else(|| no_director(path))?)?,
        }
        Ok(())
    }

    fn command(&self, director: &mut DirectorHandle<'_>) -> Result<(), Diagnostic> {
        match self {
            Self::Plain(give) => give(director),
            Self::Move(is_scrub, to) => {
                let status = director.status();
                let to = match to {
                    Destination::Time(time) => Position::Time(*time),
                    Destination::Word(word) => Position::from_word(word, status.as_ref()),
                };
                if let (Position::Label(label), Some(status)) = (&to, status) {
                    status.timeline.label(label)?;
                }
                if *is_scrub {
                    director.scrub(to)
                } else {
                    director.seek(to)
                };
            }
            Self::Release(name, value) => _ = director.release(name.as_deref(), value.clone()),
            Self::SetSpeed(speed) => _ = director.set_speed(*speed),
            Self::Advance(dt) => _ = director.advance(*dt),
            Self::SetMuted(track, muted) => _ = director.set_muted(track, *muted),
            Self::Despawn | Self::SetActive(_) | Self::Set(..) => {}
        }
        Ok(())
    }
}

pub(crate) fn no_director(path: &str) -> Diagnostic {
    Diagnostic::error(format!("`{path}` has no director"))
}
