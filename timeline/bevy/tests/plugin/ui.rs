//! The default UI.

use bevy_app::App;
use bevy_asset::AssetApp;
use bevy_ecs::prelude::*;
use bevy_input::ButtonInput;
use bevy_input::keyboard::KeyCode::{self, *};
use bevy_text::Font;
use bevy_ui::prelude::*;
use cueline_bevy::CuelineUi;

use crate::fixtures::*;

const TOLL: &str = r#"{ "duration": 3, "tracks": [
    { "type": "screen", "scenes": [{ "start": 0, "end": 3, "letterbox": true }] },
    { "type": "dialogue", "lines": [{ "start": 0, "end": 1.5, "text": "Halt!" }] },
    { "type": "flow", "items": [{ "t": 2, "hold": "toll", "variable": "reply", "options": [
        { "text": "Pay", "value": "pay" }, { "text": "Run", "value": "run" }] }] }] }"#;

fn toll(project: &Project) -> App {
    let mut app = app_with(project.path(), |app| {
        app.init_asset::<Font>().init_resource::<UiScale>().init_resource::<ButtonInput<KeyCode>>();
    });
    play(&mut app, "toll.timeline.json", ());
    app
}

fn words(app: &mut App) -> String {
    app.world_mut().query::<&Text>().iter(app.world()).map(|it| it.as_str()).collect()
}

#[test]
fn lines_and_options_are_nodes_that_go_with_them() {
    let project = Project::new(&[("toll.timeline.json", TOLL)]);
    let mut app = toll(&project);
    run(&mut app, 1.0);
    assert_eq!(words(&mut app), "Halt!");
    run(&mut app, 2.0);
    assert!(["Pay", "Run"].iter().all(|it| words(&mut app).contains(it)), "{}", words(&mut app));
    app.world_mut().resource_mut::<CuelineUi>().text = false;
    app.update();
    assert!(words(&mut app).is_empty() && count::<With<Node>>(&mut app) > 0);

    let (director, _) = cueline(&app).choice().unwrap();
    command(&mut app, |it| it.entity(director).despawn());
    run(&mut app, 2.0);
    assert_eq!(count::<With<Node>>(&mut app), 0);
}

#[test]
fn a_digit_or_the_arrows_and_enter_take_an_option() {
    let project = Project::new(&[("toll.timeline.json", TOLL)]);
    for (keys, reply) in [
        (&[Digit2][..], Some("run")),
        (&[Digit3, KeyA], None),
        (&[ArrowUp, Enter], Some("run")),
        (&[ArrowUp, ArrowDown, Enter], Some("pay")),
    ] {
        let mut app = toll(&project);
        run(&mut app, 3.0);
        for &key in keys {
            app.world_mut().resource_mut::<ButtonInput<KeyCode>>().press(key);
            app.update();
            app.world_mut().resource_mut::<ButtonInput<KeyCode>>().reset_all();
        }
        assert_eq!(cueline(&app).variable("reply"), reply.map(Into::into), "{keys:?}");
    }
}
