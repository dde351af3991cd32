//! Code that data can call by name.

mod probe;
mod registry;
mod schema;
mod trace;

use std::sync::Arc;

use hecs::Entity;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub use self::registry::ActionId;
pub(crate) use self::registry::Actions;
use crate::World;
use crate::assets::{Json, LinkedParams, Loader, Loose, Mentions};
use crate::format::{self, Definitions, Record};

/// An entity in an action's params. A marker writes it as it would a track's target, such as
/// `"$hero/Hand"`, and it is looked up when the marker fires.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(
    rename = "$entity",
    expecting = "a target, which cannot be named inside a flattened, tagged or untagged type"
)]
pub struct Target {
    #[serde(rename = "$entity")]
    entity: Entity,
}

impl Target {
    /// The entity that was named.
    pub fn entity(self) -> Entity {
        self.entity
    }
}

impl From<Entity> for Target {
    fn from(entity: Entity) -> Self {
        Self { entity }
    }
}

/// One call of an action.
pub struct Call<'a> {
    /// The whole world, with its clock at the instant of the call.
    pub world: &'a mut World,
    /// The entity that asked, such as a marker's director.
    pub caller: Entity,
    /// The entity aimed at; the caller, if that could not be found.
    pub target: Entity,
    /// The params; null if there are none. Assets and targets in them have been looked up.
    pub params: &'a Value,
    failure: Option<String>,
}

impl Call<'_> {
    /// Says that the action could not do its job. The caller journals it as a warning.
    pub fn fail(&mut self, why: &str) {
        self.failure = Some(why.to_owned());
    }
}

type Handler = Box<dyn FnMut(&mut Call<'_>) + Send>;
type Check = fn(&Value, &Mentions) -> Result<(), String>;
type LastingRule = fn(params: &Value, aimed_at_caller: bool) -> bool;

/// What an action knows of its params.
enum Params {
    Any,
    Typed { check: Check, schema: fn() -> Value },
    Schema(Arc<Value>),
}

/// A named piece of code, ready for [`World::add_action`].
///
/// ```
/// # use cueline_engine::{World, actions::Action};
/// #[derive(serde::Deserialize)]
/// struct Gift { coins: i64 }
///
/// let mut world = World::new();
/// world.add_action(
///     Action::typed("give", |call, gift: Gift| call.world.set_variable("coins", gift.coins)).lasting(),
/// );
/// ```
#[must_use = "an action does nothing until it is given to `World::add_action`"]
pub struct Action {
    name: Arc<str>,
    /// Taken out while it runs, since it may change the registry.
    handler: Option<Handler>,
    params: Params,
    lasting: Option<LastingRule>,
    needs_target: bool,
    describe: Option<fn(&mut Definitions) -> Value>,
}

impl Action {
    /// An action that reads its params, if any, from [`Call::params`].
    pub fn new(name: &str, run: impl FnMut(&mut Call<'_>) + Send + 'static) -> Self {
        Self {
            name: name.into(),
            handler: Some(Box::new(run)),
            params: Params::Any,
            lasting: None,
            needs_target: false,
            describe: None,
        }
    }

    /// An action whose params are a `P`. Params that do not fit are reported when the file that
    /// holds them is loaded, and the action is then not run.
    ///
    /// A `P` may hold [`Target`]s and [`Handle`](crate::assets::Handle)s, if the action is registered
    /// before that file is loaded.
    pub fn typed<P: DeserializeOwned>(
        name: &str,
        mut run: impl FnMut(&mut Call<'_>, P) + Send + 'static,
    ) -> Self {
        let handler = move |call: &mut Call<'_>| match parse(call.params, None) {
            Ok(params) => run(call, params),
            Err(why) => call.fail(&why),
        };
        let check: Check = |params, mentions| parse::<P>(params, Some(mentions)).map(drop);
        let params = Params::Typed { check, schema: trace::schema_of::<P> };
        Self { params, ..Self::new(name, handler) }
    }

    /// The name that data calls it by.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// A JSON Schema of its params. Any part that cannot be told from their type is `{}`.
    pub fn schema(&self) -> Value {
        match &self.params {
            Params::Any => Value::Object(Map::new()),
            Params::Typed { schema, .. } => schema(),
            Params::Schema(schema) => Value::clone(schema),
        }
    }

    /// Marks it as changing the game, so that a skip still delivers it. It must be safe to run twice.
    pub fn lasting(self) -> Self {
        self.lasting_if(|_, _| true)
    }

    /// Marks it as lasting where `rule` holds of its params, and of whether it is aimed at its caller.
    pub fn lasting_if(self, rule: fn(&Value, bool) -> bool) -> Self {
        Self { lasting: Some(rule), ..self }
    }

    /// Makes it do nothing when its target cannot be found, in place of acting on the caller.
    pub fn needs_target(self) -> Self {
        Self { needs_target: true, ..self }
    }

    fn check_noting(&self, params: &Value, mentions: &Mentions) -> Result<(), String> {
        match &self.params {
            Params::Any => Ok(()),
            Params::Typed { check, .. } => check(params, mentions),
            Params::Schema(schema) => schema::check(schema, params, Some(mentions)),
        }
    }
}

#[doc(hidden)]
impl Action {
    /// As [`typed`](Self::typed), for params that have descriptions and defaults to show.
    pub fn described<P: DeserializeOwned + for<'a> Record<'a>>(
        name: &str,
        run: impl FnMut(&mut Call<'_>, P) + Send + 'static,
    ) -> Self {
        Self { describe: Some(format::schema_of::<P>), ..Self::typed(name, run) }
    }

    /// A reference to the schema of its params, if it is [`described`](Self::described).
    pub fn describe(&self, definitions: &mut Definitions) -> Option<Value> {
        self.describe.map(|describe| describe(definitions))
    }

    /// An action whose code is not here. It only checks its params against a JSON Schema.
    pub fn stand_in(name: &str, schema: Value) -> Self {
        let schema = Arc::new(schema);
        let params = Params::Schema(schema.clone());
        let handler = move |call: &mut Call<'_>| {
            call.failure = schema::check(&schema, call.params, None).err();
        };
        Self { params, ..Self::new(name, handler) }
    }

    /// Whether a call with these params changes the game, and so must survive a skip.
    pub fn is_lasting(&self, params: &Value, aimed_at_caller: bool) -> bool {
        self.lasting.is_some_and(|rule| rule(params, aimed_at_caller))
    }

    /// Whether any call of it can be lasting.
    pub fn may_be_lasting(&self) -> bool {
        self.lasting.is_some()
    }

    /// Says what is wrong with these params, if anything.
    pub fn check(&self, params: &Value) -> Result<(), String> {
        self.check_noting(params, &Mentions::default())
    }
}

impl Loader<'_> {
    /// Reports where `json` does not fit a JSON Schema, and has the assets that it names loaded.
    #[doc(hidden)]
    pub fn link(&mut self, schema: &Value, json: Json<'_>) -> Option<LinkedParams> {
        let (value, mentions) = (json.to_value(), Mentions::default());
        if let Err(why) = schema::check(schema, &value, Some(&mentions)) {
            json.report(json.fault(why).with_code("wrong-type"));
        }
        let mut linked = LinkedParams::new((&value, json), &mentions, self)?;
        linked.report_faults(json);
        Some(linked)
    }

    /// Checks the `params` that this file gives an action, and has the assets that they name loaded.
    /// Faults are reported at `written`: the params themselves, or what lacks them.
    ///
    /// It gives `None` if the params name nothing, and so can be passed as they are.
    #[doc(hidden)]
    pub fn link_params(
        &mut self,
        action: ActionId,
        params: &Value,
        written: Json<'_>,
    ) -> Option<LinkedParams> {
        let (action, mentions) = (self.world().action(action)?, Mentions::default());
        if let Err(why) = action.check_noting(params, &mentions) {
            let name = &action.name;
            let fault = written.fault(format!("the params do not fit the action `{name}`: {why}"));
            written.report(fault.with_code("wrong-params"));
        }
        let mut linked = LinkedParams::new((params, written), &mentions, self)?;
        linked.report_faults(written);
        Some(linked)
    }
}

fn parse<P: DeserializeOwned>(params: &Value, mentions: Option<&Mentions>) -> Result<P, String> {
    // No params at all should fit a struct whose fields are all optional.
    if params.is_null() {
        return P::deserialize(Loose::new(params))
            .or_else(|_| Loose::new(&Value::Object(Map::new())).read());
    }
    Loose::noting(params, mentions).read()
}
