//! The default UI: subtitles, choices, titles, the letterbox and fades, drawn with `bevy_ui`.

mod choices;
mod nodes;

use bevy_app::{App, PostUpdate, Update};
use bevy_asset::Assets;
use bevy_ecs::prelude::*;
use bevy_text::{Font, FontSource};
use bevy_ui::{UiScale, UiSystems};

use crate::{CuelineSystems, engine, frame};

/// The resource that says which parts of the default UI are in use. All are, until a game turns off
/// those that it draws itself from [`Cueline`](crate::Cueline).
///
/// The look of subtitles is the mirror's [`SubtitleStyle`](crate::timeline::SubtitleStyle).
#[derive(Resource, Clone, Debug)]
#[non_exhaustive]
pub struct CuelineUi {
    /// Subtitles, options, titles and `text` components.
    pub text: bool,
    /// The bars of a letterbox.
    pub letterbox: bool,
    /// Fades from and to a colour.
    pub fades: bool,
    /// Whether a digit, or the arrows and Enter, take an option.
    pub choice_keys: bool,
    /// Inter by default, which has Latin, Greek and Cyrillic.
    pub font: FontSource,
}

pub(crate) fn plugin(app: &mut App) {
    let has_ui = app.world().contains_resource::<UiScale>();
    let Some(mut fonts) = app.world_mut().get_resource_mut::<Assets<Font>>().filter(|_| has_ui)
    else {
        return;
    };
    let font = fonts.add(Font::from_bytes(engine::overlay::Font::BUILT_IN.to_vec())).into();
    app.insert_resource(CuelineUi {
        text: true,
        letterbox: true,
        fades: true,
        choice_keys: true,
        font,
    })
    .configure_sets(PostUpdate, CuelineSystems.before(UiSystems::Prepare))
    .add_systems(Update, choices::obey_keys.run_if(|ui: Res<CuelineUi>| ui.choice_keys))
    .add_systems(PostUpdate, nodes::draw.after(frame::step).in_set(CuelineSystems));
}
