//! A world's actions by name, and running one.

use std::sync::Arc;

use hecs::Entity;
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::{Action, Call};
use crate::World;
use crate::profile::Source;

/// An action's name as a number, so that a step compares no strings. It holds for one world.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ActionId(u32);

#[derive(Default)]
pub(crate) struct Actions {
    ids: FxHashMap<Arc<str>, ActionId>,
    registered: Vec<Option<Action>>,
    are_suspended: bool,
}

impl World {
    /// Registers an action, replacing one of its name.
    pub fn add_action(&mut self, action: Action) {
        let id = self.action_id(&action.name);
        self.actions.registered[id.0 as usize] = Some(action);
    }

    /// The registered actions.
    pub fn actions(&self) -> impl Iterator<Item = &Action> {
        self.actions.registered.iter().flatten()
    }
}

#[doc(hidden)]
impl World {
    /// The id for a name, whether or not an action has been registered under it yet.
    pub fn action_id(&mut self, name: &str) -> ActionId {
        let actions = &mut self.actions;
        actions.ids.get(name).copied().unwrap_or_else(|| {
            let id = ActionId(actions.registered.len() as u32);
            actions.registered.push(None);
            actions.ids.insert(name.into(), id);
            id
        })
    }

    /// While they are suspended no action runs, as a preview wants. Markers are still journaled.
    pub fn suspend_actions(&mut self, suspended: bool) {
        self.actions.are_suspended = suspended;
    }

    /// The action registered under an id.
    #[inline]
    pub fn action(&self, id: ActionId) -> Option<&Action> {
        self.actions.registered.get(id.0 as usize)?.as_ref()
    }

    /// Runs an action. Nothing happens if none is registered, or if it is already running.
    ///
    /// The error says why the params did not fit, or what the action itself refused.
    #[inline]
    pub fn run_action(
        &mut self,
        id: ActionId,
        caller: Entity,
        target: Option<Entity>,
        params: &Value,
    ) -> Result<(), String> {
        let index = id.0 as usize;
        let Some(Some(action)) = self.actions.registered.get_mut(index) else { return Ok(()) };
        if self.actions.are_suspended || action.needs_target && target.is_none() {
            return Ok(());
        }
        let Some(mut handler) = action.handler.take() else { return Ok(()) };
        self.begin_zone("act", |world| {
            let name = world.action(id).map_or("", Action::name);
            [Source::new("action", name).of(world.path(caller))]
        });
        let mut call =
            Call { world: self, caller, target: target.unwrap_or(caller), params, failure: None };
        handler(&mut call);
        let outcome = call.failure.map_or(Ok(()), Err);
        self.end_zone();
        let Some(action) = &mut self.actions.registered[index] else { return outcome };
        action.handler.get_or_insert(handler);
        outcome.map_err(|why| format!("action `{}`: {why}", action.name))
    }
}
