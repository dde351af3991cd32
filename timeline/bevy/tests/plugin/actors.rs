//! Tracks on the game's own glTF characters.

use bevy_animation::prelude::*;
use bevy_app::App;
use bevy_asset::Assets;
use bevy_camera::Camera3d;
use bevy_camera::visibility::Visibility;
use bevy_ecs::prelude::*;
use bevy_gltf::Gltf;
use bevy_light::PointLight;
use bevy_mesh::morph::MorphWeights;
use bevy_transform::components::{GlobalTransform, Transform};
use bevy_world_serialization::WorldAssetRoot;
use cueline_bevy::engine::animation::Skeleton;
use cueline_bevy::prelude::*;
use cueline_bevy::testing::{bevy_world, headless};
use cueline_bevy::timeline::testing::Laws;
use serde::{Deserialize, Serialize};

use crate::fixtures::*;
use crate::saves;

fn spawn_model(app: &mut App, scene: &'static str) -> Entity {
    let model = WorldAssetRoot(load(app, scene));
    let entity = app.world_mut().spawn(model).id();
    wait(app, |app| app.world().get::<Children>(entity).is_some());
    entity
}

fn joints(app: &App, actor: Entity) -> Vec<Transform> {
    let children = app.world().get::<Children>(actor).into_iter().flatten();
    let own =
        |&it: &Entity| app.world().get::<Transform>(it).copied().into_iter().chain(joints(app, it));
    children.flat_map(own).collect()
}

fn distance(one: &[Transform], other: &[Transform]) -> f32 {
    let apart = |(one, other): (&Transform, &Transform)| {
        (one.rotation.dot(other.rotation).abs() - 1.0).abs()
    };
    one.iter().zip(other).map(apart).sum()
}

#[test]
fn a_clip_blends_from_the_games_animation_player_and_back_to_it() {
    let bow = r#"{ "duration": 2, "tracks": [{ "type": "animation", "clips": [
        { "start": 0, "duration": 2, "clip": "bow", "easeIn": 1, "easeOut": 0.5 }] }] }"#;
    let project = Project::new(&[("bow.timeline.json", bow)]).with_models(&["keeper.glb"]);
    let mut app = project.app();
    let file = load::<Gltf>(&app, "keeper.glb");
    // Loaded first, so that the scene is spawned only once.
    wait(&mut app, |app| app.world().resource::<Assets<Gltf>>().contains(&file));
    let [actor, walker, still] = [(); 3].map(|()| spawn_model(&mut app, "keeper.glb#Scene0"));
    let walk =
        app.world().resource::<Assets<Gltf>>().get(&file).unwrap().named_animations["walk"].clone();
    let (graph, node) = AnimationGraph::from_clip(walk);
    let graph = AnimationGraphHandle(app.world_mut().resource_mut::<Assets<_>>().add(graph));
    let world = app.world_mut();
    for entity in
        Vec::from_iter(world.query_filtered::<Entity, With<AnimationPlayer>>().iter(world))
    {
        if world.query::<&ChildOf>().query(world).root_ancestor(entity) != still {
            world
                .entity_mut(entity)
                .insert(graph.clone())
                .get_mut::<AnimationPlayer>()
                .unwrap()
                .play(node)
                .repeat();
        }
    }
    run(&mut app, 0.375);
    for entity in [actor, still] {
        let director = director(&app, "bow.timeline.json");
        app.world_mut().entity_mut(entity).insert(director);
        wait_for_director(&mut app, entity);
    }

    let gaps =
        |app: &App| [walker, still].map(|other| distance(&joints(app, actor), &joints(app, other)));
    run(&mut app, 0.125);
    assert!(gaps(&app)[0] < 0.1 * gaps(&app)[1], "it sets out from the walk: {:?}", gaps(&app));
    run(&mut app, 1.125);
    assert!(gaps(&app)[1] < 1e-5 && gaps(&app)[0] > 0.01, "it is all bow: {:?}", gaps(&app));
    run(&mut app, 0.625);
    assert!(gaps(&app)[0] < 0.3 * gaps(&app)[1], "it is nearly back: {:?}", gaps(&app));
    run(&mut app, 0.5);
    assert_eq!(joints(&app, actor), joints(&app, walker));
}

#[test]
fn an_actor_plays_clips_from_another_file() {
    let bow = r#"{ "duration": 2, "tracks": [{ "type": "animation", "clips": [{ "start": 0, "clip": "heave" }] }] }"#;
    let project =
        Project::new(&[("heave.timeline.json", bow)]).with_models(&["keeper.glb", "guardian.glb"]);
    let mut app = project.app();
    let keeper = spawn_model(&mut app, "keeper.glb#Scene0");
    let rest = joints(&app, keeper);
    let actor = Actor::new(load(&app, "keeper.glb")).with_clips_from(load(&app, "guardian.glb"));
    let director = director(&app, "heave.timeline.json");
    app.world_mut().entity_mut(keeper).insert((actor, director));
    wait_for_director(&mut app, keeper);
    run(&mut app, 1.5);
    assert!(distance(&joints(&app, keeper), &rest) > 0.1);
}

#[derive(Resource, Default, Serialize, Deserialize)]
struct Embers(u32);

#[derive(Deserialize)]
struct Give {
    embers: u32,
}

/// The cast of the example game.
fn meeting() -> App {
    let mut app = app(ASSETS);
    app.init_resource::<Embers>()
        .save_with_cutscenes::<Embers>("embers")
        .add_lasting_marker::<Give>("give")
        .add_observer(|it: On<Marker<Give>>, mut embers: ResMut<Embers>| {
            embers.0 += it.params.embers
        });
    let [hero, keeper] = ["models/traveller.glb#Scene0", "models/keeper.glb#Scene0"]
        .map(|it| WorldAssetRoot(load(&app, it)));
    let director = director(&app, "bevy/meeting.timeline.json");
    let world = app.world_mut();
    world.spawn((Camera3d::default(), Transform::from_xyz(0.0, 2.0, 8.0)));
    let hero = world.spawn((Name::new("Hero"), hero, Transform::from_xyz(1.0, 0.0, 3.0))).id();
    world.spawn((
        (
            Name::new("Meeting"),
            Transform::IDENTITY,
            Visibility::default(),
            director.with_binding("hero", hero),
        ),
        children![
            (Name::new("Keeper"), keeper),
            (Name::new("Ember"), PointLight::default(), Visibility::Hidden)
        ],
    ));
    app
}

#[test]
fn the_hero_walks_up_the_keeper_speaks_and_the_ember_changes_hands() {
    let mut game = headless(meeting()).unwrap();
    assert!(game.world().diagnostics().is_empty(), "{:?}", game.world().diagnostics());
    let hero = game.world().find("Hero").unwrap();
    let model = game.world().get::<Skeleton>(hero).unwrap().model().clone();
    let hand = model.node_name(model.node_named("leftHand").unwrap()).unwrap();
    let [hero, keeper, ember] = ["Hero", "Keeper", "Ember"].map(|name| {
        let bevy = bevy_world(&mut game);
        bevy.query::<(Entity, &Name)>().iter(bevy).find(|it| it.1.as_str() == name).unwrap().0
    });
    let place = |bevy: &World, entity| bevy.get::<GlobalTransform>(entity).unwrap().translation();

    game.set_step(seconds(0.1));
    let mouths = (0..60).map(|_| {
        game.run_for(seconds(0.1));
        let bevy = bevy_world(&mut game);
        let face = below(bevy, keeper, "keeper").and_then(|it| bevy.get::<MorphWeights>(it));
        face.unwrap().weights().iter().sum::<f32>()
    });
    let mouths = Vec::from_iter(mouths);
    assert!(mouths[20..].iter().filter(|it| **it > 0.2).count() > 10, "{mouths:?}");
    let gap = place(bevy_world(&mut game), hero).length();
    assert!((gap - 1.6).abs() < 1e-3, "{gap}");

    game.run_until_held("Meeting", seconds(20.0)).unwrap();
    game.director("Meeting").unwrap().release(None, Some("sail".into()));
    game.run_for(seconds(12.0));
    let bevy = bevy_world(&mut game);
    let gap = place(bevy, ember).distance(place(bevy, below(bevy, hero, hand).unwrap()));
    assert!((gap - 0.1).abs() < 1e-3, "{gap}");
    assert_eq!(bevy.get::<PointLight>(ember).unwrap().intensity, 3000.0);
    assert_eq!((bevy.get(ember), bevy.resource::<Embers>().0), (Some(&Visibility::Inherited), 1));
}

#[test]
fn the_example_game_keeps_the_laws() {
    Laws::of(|| headless(meeting())).check().unwrap().assert_kept();
}

const WALK: &str = r#"{ "duration": 4, "tracks": [{ "type": "animation", "clips": [
    { "start": 0, "duration": 4, "clip": "walk" }] }] }"#;

fn walker(app: &mut App, scene: &'static str) -> Entity {
    let model = WorldAssetRoot(load(app, scene));
    play(app, "walk.timeline.json", (Name::new("Walker"), model))
}

#[test]
fn an_actor_is_recast_in_mid_clip() {
    let project =
        Project::new(&[("walk.timeline.json", WALK)]).with_models(&["keeper.glb", "traveller.glb"]);
    let mut app = project.app();
    let [recast, other] =
        ["keeper.glb#Scene0", "traveller.glb#Scene0"].map(|it| walker(&mut app, it));
    run(&mut app, 1.0);
    let model = WorldAssetRoot(load(&app, "traveller.glb#Scene0"));
    app.world_mut().entity_mut(recast).insert(model);
    run(&mut app, 0.625);
    assert_eq!(joints(&app, recast), joints(&app, other));
}

#[test]
fn an_actor_whose_model_comes_in_mid_clip_is_posed() {
    let project = Project::new(&[("walk.timeline.json", WALK)]).with_models(&["keeper.glb"]);
    let mut app = project.app();
    let early = walker(&mut app, "keeper.glb#Scene0");
    let late = play(&mut app, "walk.timeline.json", Name::new("Late"));
    run(&mut app, 1.0);
    let model = WorldAssetRoot(load(&app, "keeper.glb#Scene0"));
    app.world_mut().entity_mut(late).insert(model);
    wait(&mut app, |app| app.world().get::<Children>(late).is_some());
    run(&mut app, 0.625);
    assert_eq!(joints(&app, late), joints(&app, early));
}

#[test]
fn a_save_poses_an_actor_whose_model_is_still_loading() {
    let project = Project::new(&[("walk.timeline.json", WALK)]).with_models(&["keeper.glb"]);
    let (mut old, _) = saves::game(&project);
    let first = walker(&mut old, "keeper.glb#Scene0");
    run(&mut old, 1.0);
    let saved = saves::save(&mut old);

    let (mut app, _) = saves::game(&project);
    let model = WorldAssetRoot(load(&app, "keeper.glb#Scene0"));
    let second = app.world_mut().spawn((Name::new("Walker"), model)).id();
    saves::restore(&mut app, &saved);
    wait(&mut app, |app| app.world().get::<Children>(second).is_some());
    for seconds in [0.25, 3.0] {
        run(&mut old, seconds);
        run(&mut app, seconds);
        assert_eq!(joints(&app, second), joints(&old, first));
    }
}

#[test]
fn a_rollback_keeps_the_model_that_the_game_has_put_in_since() {
    let project =
        Project::new(&[("walk.timeline.json", WALK)]).with_models(&["keeper.glb", "traveller.glb"]);
    let (mut app, _) = saves::game(&project);
    let [recast, other] =
        ["keeper.glb#Scene0", "traveller.glb#Scene0"].map(|it| walker(&mut app, it));
    run(&mut app, 1.0);
    let saved = saves::save(&mut app);
    let model = load(&app, "traveller.glb#Scene0");
    app.world_mut().get_mut::<WorldAssetRoot>(recast).unwrap().0 = model;
    run(&mut app, 0.625);
    assert_eq!(joints(&app, recast), joints(&app, other));
    saves::restore(&mut app, &saved);
    run(&mut app, 0.25);
    assert_eq!(joints(&app, recast), joints(&app, other));
}

#[test]
fn the_actor_of_a_scene_goes_on_in_a_later_run() {
    let scene = r#"{ "entities": [{ "name": "Yard", "children": [
        { "name": "Walker", "model": "keeper.glb", "director": { "timeline": "walk.timeline.json" } }] }] }"#;
    let project = Project::new(&[("walk.timeline.json", WALK), ("yard.scene.json", scene)])
        .with_models(&["keeper.glb"]);
    let [mut old, mut app] = [0, 1].map(|cameras| {
        let (mut app, _) = saves::game(&project);
        app.world_mut().spawn_batch(vec![Camera3d::default(); cameras]);
        let scene = CuelineScene(load(&app, "yard.scene.json"));
        app.world_mut().spawn(scene);
        wait(&mut app, |app| cueline(app).find("Yard").is_some());
        app
    });
    run(&mut old, 1.0);
    saves::restore(&mut app, &saves::save(&mut old));
    let [before, after] = [&mut old, &mut app].map(|app| {
        run(app, 0.25);
        joints(app, cueline(app).find("Yard").unwrap())
    });
    assert!(before.len() > 10 && before == after);
}
