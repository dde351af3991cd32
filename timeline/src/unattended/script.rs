//! Command scripts.

mod op;
mod trace;

use std::path::{Path, PathBuf};

use cueline_engine::assets::{
    Encoding, Fields, Place, Source, check_version, parse_json, read_file,
};
use cueline_engine::format::{self, Definitions, Record};
use cueline_engine::{Diagnostic, Time, World};
use serde_json::Value;

pub(crate) use self::op::no_director;
use self::op::{CommandFormat, EntityOp, Op};
pub use self::trace::{Output, Trace};
use super::choices::Answers;

/// Commands to give at set instants: a JSON list of `{ "at": seconds, "op": …, "entity": …, "value": … }`.
#[derive(Clone, Debug, Default)]
pub struct Script {
    /// In order of `at`, then of the file.
    commands: Vec<Scripted>,
    warnings: Vec<Diagnostic>,
    answers: Answers,
    /// The file that it was read from.
    pub(crate) path: Option<PathBuf>,
}

#[derive(Clone, Debug)]
struct Scripted {
    at: Time,
    op: Op,
    place: Place,
}

impl Script {
    /// Reads a script file. A command that is malformed is left out, and reported in [`warnings`](Self::warnings).
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Diagnostic> {
        let path = path.as_ref();
        let script = Self::read(&Source::decode(path, &read_file(path)?)?)?;
        Ok(Self { path: Some(path.to_owned()), ..script })
    }

    /// As [`load`](Self::load), from text.
    pub fn parse(text: &str) -> Result<Self, Diagnostic> {
        Self::read(&Source::new(Path::new("script"), text.to_owned(), Encoding::Utf8))
    }

    /// Leaves out the commands up to and including `instant`, to go on from a snapshot taken then.
    /// Those written after a `save` at that very instant are kept.
    #[must_use]
    pub fn after(mut self, instant: Time) -> Self {
        let is_the_save = |command: &Scripted| command.at == instant && command.op.is_save();
        let passed = self.commands.partition_point(|command| command.at <= instant);
        let count = self.commands.iter().position(is_the_save).map_or(passed, |save| save + 1);
        self.commands.drain(..count);
        self
    }

    /// Has the hold called `name`, or else each that sets that variable, released after a second
    /// with the option whose value or id is `value`. Fails if no timeline loaded in `world` has them.
    #[doc(hidden)]
    pub fn choosing(mut self, world: &World, name: &str, value: &str) -> Result<Self, Diagnostic> {
        self.answers.add(world, name, value).map(|()| self)
    }

    /// What an export follows if it is given no script: each hold is released after a second, with
    /// its first option.
    #[doc(hidden)]
    pub fn releasing_every_hold() -> Self {
        let mut script = Self::default();
        script.answers.has_default = true;
        script
    }

    /// The same without its dumps and saves, to be run many times.
    pub(crate) fn without_output(mut self) -> Self {
        self.commands.retain(|command| !command.op.is_dump() && !command.op.is_save());
        self
    }

    pub(crate) fn without_releases(mut self) -> Self {
        self.commands.retain(|command| !command.op.is_release());
        self
    }

    pub(crate) fn add_release(&mut self, at: Time, director: String, value: Option<Value>) {
        let op = Op::On(director, EntityOp::Release { name: None, value });
        let index = self.commands.partition_point(|command| command.at <= at);
        self.commands.insert(index, Scripted { at, op, place: Place::file(Path::new("script")) });
    }

    /// Whether it has a `save`, which writes wherever its path says.
    #[doc(hidden)]
    pub fn writes_files(&self) -> bool {
        self.commands.iter().any(|command| command.op.is_save())
    }

    /// What was wrong with it.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    pub(crate) fn describe(definitions: &mut Definitions) -> Value {
        let mut list = format::schema_of::<Vec<CommandFormat>>(definitions);
        list["description"] = "Commands to give a scene as it plays.".into();
        list
    }

    fn read(source: &std::sync::Arc<Source>) -> Result<Self, Diagnostic> {
        let read = |command: &mut Fields<'_>| {
            command.allow(&["op", "entity", "value"]);
            Ok(Scripted {
                at: CommandFormat::from_fields(command)?.at,
                op: Op::read(command)?,
                place: command.whole().place(),
            })
        };
        let mut warnings = Vec::new();
        let mut commands: Vec<_> = parse_json(source, &mut warnings, |root| {
            // A list is version 1. A later version has to be an object, to say which it is.
            let mut versions =
                root.entries().into_iter().flatten().filter(|(key, _)| *key == "version");
            versions.try_for_each(|(_, version)| check_version(version))?;
            let left_out = |fault: Diagnostic| match fault.is_error() {
                true => root.report(fault),
                false => root.report(fault.with_outcome("the command is left out")),
            };
            Ok(root.list()?.filter_map(|it| it.object(read).map_err(left_out).ok()).collect())
        })?;
        commands.sort_by_key(|command: &Scripted| command.at);
        Ok(Self { commands, warnings, ..Self::default() })
    }
}
