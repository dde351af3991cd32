//! Scripts: commands to give a scene as it plays.

use schemars::JsonSchema;

use super::values::*;

words! {
    PlainOp = Play | Pause | Stop | Restart | Skip | Despawn;
    MoveOp = Seek | Scrub;
}

/// Commands to give a scene as it plays.
#[derive(JsonSchema)]
pub(super) struct ScriptFile(Vec<Command>);

/// A command, of the kind that its `op` names.
#[derive(JsonSchema)]
#[schemars(untagged)]
enum Command {
    Plain(PlainCommand),
    Move(MoveCommand),
    Release(ReleaseCommand),
    Advance(AdvanceCommand),
    SetSpeed(SetSpeedCommand),
    SetActive(SetActiveCommand),
    SetMuted(SetMutedCommand),
    Set(SetCommand),
    SetTimeScale(SetTimeScaleCommand),
    SetVariable(SetVariableCommand),
    SetLanguage(SetLanguageCommand),
    Save(SaveCommand),
    Dump(DumpCommand),
}

#[derive(JsonSchema)]
struct When {
    /// When it runs, in world seconds.
    at: Length,
}

#[derive(JsonSchema)]
struct WhenAndWho {
    #[schemars(flatten)]
    when: When,
    /// A path from the top of the scene.
    entity: EntityPath,
}

/// Commands an entity's director, or removes the entity.
#[derive(JsonSchema)]
struct PlainCommand {
    #[schemars(flatten)]
    common: WhenAndWho,
    op: PlainOp,
}

/// Moves a director's playhead.
#[derive(JsonSchema)]
struct MoveCommand {
    #[schemars(flatten)]
    common: WhenAndWho,
    op: MoveOp,
    /// Where to.
    value: Destination,
}

/// Lets go of a hold.
#[derive(JsonSchema)]
struct ReleaseCommand {
    #[schemars(flatten)]
    common: WhenAndWho,
    #[schemars(extend("const" = "release"))]
    op: String,
    /// The hold. Without it, any.
    name: Option<String>,
    /// What the hold's variable is set to.
    value: Option<Any>,
}

/// Moves a director on the `manual` clock.
#[derive(JsonSchema)]
struct AdvanceCommand {
    #[schemars(flatten)]
    common: WhenAndWho,
    #[schemars(extend("const" = "advance"))]
    op: String,
    /// By how many seconds.
    value: Time,
}

/// Sets a director's speed.
#[derive(JsonSchema)]
struct SetSpeedCommand {
    #[schemars(flatten)]
    common: WhenAndWho,
    #[schemars(extend("const" = "setSpeed"))]
    op: String,
    /// The speed, which is negative in reverse.
    value: Speed,
}

/// Switches an entity on or off.
#[derive(JsonSchema)]
struct SetActiveCommand {
    #[schemars(flatten)]
    common: WhenAndWho,
    #[schemars(extend("const" = "setActive"))]
    op: String,
    /// Whether it is active.
    value: bool,
}

/// Mutes or unmutes a director's tracks.
#[derive(JsonSchema)]
struct SetMutedCommand {
    #[schemars(flatten)]
    common: WhenAndWho,
    #[schemars(extend("const" = "setMuted"))]
    op: String,
    /// The `name` or `id` of the tracks.
    name: String,
    /// Whether they are muted.
    value: bool,
}

/// Writes a property of an entity.
#[derive(JsonSchema)]
struct SetCommand {
    #[schemars(flatten)]
    common: WhenAndWho,
    #[schemars(extend("const" = "set"))]
    op: String,
    /// The property to write.
    property: PropertyName,
    /// Its new value.
    value: PropertyValue,
}

/// Sets the world's time scale.
#[derive(JsonSchema)]
struct SetTimeScaleCommand {
    #[schemars(flatten)]
    common: When,
    #[schemars(extend("const" = "setTimeScale"))]
    op: String,
    /// Game seconds for each real second.
    value: Amount,
}

/// Sets a world variable.
#[derive(JsonSchema)]
struct SetVariableCommand {
    #[schemars(flatten)]
    common: When,
    #[schemars(extend("const" = "setVariable"))]
    op: String,
    /// The variable to set.
    name: VariableName,
    /// Its new value.
    value: Option<Any>,
}

/// Sets the language of lines, voices and options.
#[derive(JsonSchema)]
struct SetLanguageCommand {
    #[schemars(flatten)]
    common: When,
    #[schemars(extend("const" = "setLanguage"))]
    op: String,
    /// A language such as `fr`, or nothing for the words as written.
    value: String,
}

/// Takes a snapshot.
#[derive(JsonSchema)]
struct SaveCommand {
    #[schemars(flatten)]
    common: When,
    #[schemars(extend("const" = "save"))]
    op: String,
    /// The path to write it to.
    value: String,
}

/// Prints the state.
#[derive(JsonSchema)]
struct DumpCommand {
    #[schemars(flatten)]
    common: When,
    #[schemars(extend("const" = "dump"))]
    op: String,
}
