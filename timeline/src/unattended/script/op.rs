//! Reading and giving one command of a script.

use cueline_engine::assets::{Fields, Json, Speed};
use cueline_engine::format::{self, AMOUNT, Codec, Custom, Record, Schema};
use cueline_engine::properties::{VALUE, Value};
use cueline_engine::{Diagnostic, Time, World};

use crate::compile::format::{DESTINATION, PROPERTY};
use crate::{DirectorHandle, Position, Sequencing, Subtitles};

/// A command, of the kind that its `op` names.
#[derive(Record)]
#[record(one_of = (EntityCommand, WorldOp))]
pub(super) struct CommandFormat {
    /// When it runs, in world seconds.
    #[field(format::LENGTH)]
    pub at: Time,
}

/// One command of a script.
#[derive(Clone, Debug)]
pub(super) enum Op {
    World(WorldOp),
    /// On the entity at a path.
    On(String, EntityOp),
}

#[derive(Clone, Debug, Record)]
#[record(tag = "op")]
pub(super) enum WorldOp {
    /// Sets the world's time scale.
    SetTimeScale {
        /// Game seconds for each real second.
        #[field(TIME_SCALE)]
        value: f64,
    },
    /// Sets a world variable.
    SetVariable {
        /// The variable to set.
        #[field(format::VARIABLE)]
        name: String,
        /// Its new value.
        #[field(default)]
        value: serde_json::Value,
    },
    /// Sets the language of lines, voices and options.
    SetLanguage {
        /// A language such as `fr`, or nothing for the words as written.
        value: String,
    },
    /// Takes a snapshot.
    Save {
        /// The path to write it to.
        value: String,
    },
    /// Prints the state.
    Dump,
}

#[derive(Record)]
struct EntityCommand {
    /// A path from the top of the scene.
    #[field(Schema(|_| format::name("entity")))]
    entity: String,
    #[field(flatten)]
    op: EntityOp,
}

#[derive(Clone, Debug, Record)]
#[record(tag = "op")]
pub(super) enum EntityOp {
    /// Plays the entity's director.
    Play,
    /// Pauses it.
    Pause,
    /// Stops it.
    Stop,
    /// Starts it again.
    Restart,
    /// Skips it.
    Skip,
    /// Removes the entity.
    Despawn,
    /// Moves the playhead, and delivers the lasting markers on the way.
    Seek {
        /// Where to.
        #[field(PLACE)]
        value: Destination,
    },
    /// Moves the playhead in silence.
    Scrub {
        /// Where to.
        #[field(PLACE)]
        value: Destination,
    },
    /// Lets go of a hold.
    Release {
        /// The hold. Without it, any.
        name: Option<String>,
        /// What the hold's variable is set to.
        value: Option<serde_json::Value>,
    },
    /// Moves a director on the `manual` clock.
    Advance {
        /// By how many seconds.
        value: Time,
    },
    /// Sets a director's speed.
    SetSpeed {
        /// The speed, which is negative in reverse.
        #[field(format::SPEED)]
        value: f64,
    },
    /// Switches an entity on or off.
    SetActive {
        /// Whether it is active.
        value: bool,
    },
    /// Mutes or unmutes a director's tracks.
    SetMuted {
        /// The `name` or `id` of the tracks.
        name: String,
        /// Whether they are muted.
        value: bool,
    },
    /// Writes a property of an entity.
    Set {
        /// The property to write.
        #[field(PROPERTY)]
        property: String,
        /// Its new value.
        #[field(VALUE)]
        value: serde_json::Value,
    },
}

#[derive(Clone, Debug)]
pub(super) enum Destination {
    Time(Time),
    Word(String),
}

const PLACE: Custom<Destination> = Custom {
    read: |json| match json.as_str() {
        Some(word) => Ok(Destination::Word(word.to_owned())),
        None => json.read().map(Destination::Time),
    },
    schema: DESTINATION.0,
    write: |_| None,
};
const TIME_SCALE: Custom<f64> = Custom {
    read: |json| {
        json.read_if("a time scale that is not negative", |it: &Speed| it.0 >= 0.0).map(|it| it.0)
    },
    schema: |all| Codec::<f64>::schema(&AMOUNT, all),
    ..format::SPEED
};

impl Op {
    pub fn read(command: &mut Fields<'_>) -> Result<Self, Diagnostic> {
        let words = EntityOp::TAGS.iter().map(|&it| (it, true));
        let words = Vec::from_iter(words.chain(WorldOp::TAGS.iter().map(|&it| (it, false))));
        match command.need::<Json<'_>>("op")?.word(&words)? {
            true => EntityCommand::from_fields(command).map(|it| Self::On(it.entity, it.op)),
            false => WorldOp::from_fields(command).map(Self::World),
        }
    }

    pub fn is_save(&self) -> bool {
        matches!(self, Self::World(WorldOp::Save { .. }))
    }

    pub fn is_release(&self) -> bool {
        matches!(self, Self::On(_, EntityOp::Release { .. }))
    }

    pub fn is_dump(&self) -> bool {
        matches!(self, Self::World(WorldOp::Dump))
    }

    pub fn run(&self, world: &mut World) -> Result<(), Diagnostic> {
        match self {
            Self::World(WorldOp::Dump) => {}
            Self::World(WorldOp::Save { value: path }) => {
                world.assets().check_output(path)?;
                world.snapshot()?.save(path)?;
            }
            Self::World(WorldOp::SetTimeScale { value }) => world.set_time_scale(*value),
            Self::World(WorldOp::SetLanguage { value }) => {
                world.set_language(value);
                world.check_language()?;
            }
            Self::World(WorldOp::SetVariable { name, value }) => {
                world.set_variable(name, value.clone())
            }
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
            Self::SetActive { value: active } => world.set_active(entity, *active),
            Self::Set { property: name, value: written } => {
                let property = world.property(name)?;
                let missing = || Diagnostic::warning(format!("`{path}` has no `{name}`"));
                let current = property.get(world, entity).ok_or_else(missing)?;
                let kind = property.kind().or(current.kind());
                let value =
                    kind.map_or_else(|| Value::guess(written), |kind| Value::parse(kind, written));
                let wanted = kind.map_or(Value::ANY, |kind| kind.describe());
                let unfit = || Diagnostic::warning(format!("`{name}` takes {wanted}"));
                property.set(world, entity, &value.ok_or_else(unfit)?);
            }
            _ => self.command(&mut world.director(entity).ok_or_else(|| no_director(path))?)?,
        }
        Ok(())
    }

    fn command(&self, director: &mut DirectorHandle<'_>) -> Result<(), Diagnostic> {
        match self {
            Self::Play => _ = director.play(),
            Self::Pause => _ = director.pause(),
            Self::Stop => _ = director.stop(),
            Self::Restart => _ = director.restart(),
            Self::Skip => _ = director.skip(),
            Self::Seek { value: to } | Self::Scrub { value: to } => {
                let status = director.status();
                let to = match to {
                    Destination::Time(time) => Position::Time(*time),
                    Destination::Word(word) => Position::from_word(word, status.as_ref()),
                };
                if let (Position::Label(label), Some(status)) = (&to, status) {
                    status.timeline.label(label)?;
                }
                match self {
                    Self::Scrub { .. } => director.scrub(to),
                    _ => director.seek(to),
                };
            }
            Self::Release { name, value } => _ = director.release(name.as_deref(), value.clone()),
            Self::SetSpeed { value: speed } => _ = director.set_speed(*speed),
            Self::Advance { value: dt } => _ = director.advance(*dt),
            Self::SetMuted { name: track, value: muted } => _ = director.set_muted(track, *muted),
            Self::Despawn | Self::SetActive { .. } | Self::Set { .. } => {}
        }
        Ok(())
    }
}

pub(crate) fn no_director(path: &str) -> Diagnostic {
    Diagnostic::error(format!("`{path}` has no director"))
}
