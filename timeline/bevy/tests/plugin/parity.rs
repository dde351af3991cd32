//! The demo's cutscenes play the same in Bevy as in Cueline's own engine.

use bevy_camera::visibility::Visibility;
use bevy_ecs::prelude::*;
use bevy_mesh::morph::MorphWeights;
use bevy_transform::components::GlobalTransform;
use cueline_bevy::engine::animation::Skeleton;
use cueline_bevy::engine::glam::Affine3A;
use cueline_bevy::prelude::*;
use cueline_bevy::testing::{bevy_world, headless};
use cueline_bevy::timeline::testing::Headless;

use crate::fixtures::*;

fn both_hosts(scene: &'static str) -> [Headless; 2] {
    let mut app = app(ASSETS);
    let handle = load(&app, scene);
    app.world_mut().spawn(CuelineScene(handle));
    [Headless::load(format!("{ASSETS}/{scene}")).unwrap(), headless(app).unwrap()]
}

fn journal(game: &mut Headless) -> Vec<String> {
    let entries = game.world_mut().journal_mut().drain();
    entries.map(|it| format!("{:?}", it.to_json()).replace(&format!("{ASSETS}/"), "")).collect()
}

#[track_caller]
fn assert_placed(bevy: &World, entity: Entity, expected: Affine3A, what: &str) {
    let found = bevy.get::<GlobalTransform>(entity).unwrap().affine().to_cols_array();
    let (found, size) = (Affine3A::from_cols_array(&found), expected.translation.length());
    assert!(found.abs_diff_eq(expected, 1e-4 + 1e-5 * size), "{what}: {found} is not {expected}");
}

/// How many transforms, joints and morphs have been compared.
#[derive(Default, Debug)]
struct Compared([usize; 3]);

impl Compared {
    /// Goes down the two hierarchies together. Bevy's side is read from its components alone.
    fn tree(
        &mut self,
        own: &cueline_bevy::engine::World,
        twin: cueline_bevy::engine::Entity,
        bevy: &World,
        entity: Entity,
    ) {
        let (place, path) = (own.world_transform(twin), own.path(twin));
        assert_placed(bevy, entity, place, &path);
        assert_eq!(bevy.get(entity) != Some(&Visibility::Hidden), own.is_active(twin), "{path}");
        self.0[0] += 1;
        let children = bevy.get::<Children>(entity).map_or(&[][..], |it| it);
        let is_model = |child: &Entity| {
            bevy.get::<Name>(*child).is_none_or(|it| it.as_str().starts_with("Scene"))
        };
        let (parts, named): (Vec<Entity>, Vec<Entity>) =
            children.iter().copied().partition(is_model);
        assert_eq!(named.len(), own.children(Some(twin)).len(), "{path}");
        for (&twin, &entity) in own.children(Some(twin)).iter().zip(&named) {
            self.tree(own, twin, bevy, entity);
        }
        let Some(skeleton) = own.get::<Skeleton>(twin) else { return };
        for node in 0..skeleton.model().node_count() {
            let name = skeleton.model().node_name(node).unwrap();
            // A model that was spawned in this very frame has no nodes yet.
            let Some(joint) = parts.iter().find_map(|&it| below(bevy, it, name)) else { continue };
            assert_placed(
                bevy,
                joint,
                place * skeleton.node_matrix(node),
                &format!("{path}/{name}"),
            );
            self.0[1] += 1;
            if let Some(weights) = bevy.get::<MorphWeights>(joint) {
                assert_eq!(weights.weights(), skeleton.morph_weights(node), "{path}/{name}");
                self.0[2] += 1;
            }
        }
    }

    fn all(&mut self, [own, hosted]: &mut [Headless; 2]) {
        assert_eq!(journal(hosted), journal(own));
        assert_eq!(hosted.world().view(), own.world().view());
        let (own, bevy) = (own.world(), bevy_world(hosted));
        let mut tops =
            bevy.query_filtered::<(Entity, &Name), (With<GlobalTransform>, Without<ChildOf>)>();
        assert_eq!(tops.iter(bevy).count(), own.children(None).len());
        for (entity, name) in tops.iter(bevy) {
            self.tree(own, own.find(name).unwrap(), bevy, entity);
        }
    }
}

#[test]
fn the_sample_scene() {
    let (mut games, mut compared) = (both_hosts("scenes/sample.scene.json"), Compared::default());
    for _ in 0..32 {
        games.iter_mut().for_each(|game| game.run_for(seconds(0.25)));
        compared.all(&mut games);
    }
    assert_eq!(games[1].status("Ruin").unwrap().state, DirectorState::Finished);
}

#[test]
fn every_cutscene_of_the_island() {
    let (mut games, mut compared) = (both_hosts("scenes/island.scene.json"), Compared::default());
    let world = games[0].world();
    let paths = world.entities().map(|it| world.path(it));
    let is_cutscene = |path: &String| {
        games[0].status(path).is_ok_and(|it| !it.is_driven && it.state == DirectorState::Paused)
    };
    let cutscenes = Vec::from_iter(paths.filter(is_cutscene));
    assert!(cutscenes.len() >= 8, "{cutscenes:?}");
    for path in cutscenes {
        for game in &mut games {
            game.set_step(seconds(0.31));
            game.director(&path).unwrap().play();
        }
        for _ in 0..200 {
            let status = games[0].status(&path).unwrap();
            if status.state == DirectorState::Finished {
                break;
            }
            for game in &mut games {
                game.director(&path)
                    .unwrap()
                    .release(None, status.options.first().map(|it| it.value.clone()));
                game.run_for(seconds(0.93));
            }
            compared.all(&mut games);
        }
        assert_eq!(games[1].status(&path).unwrap().state, DirectorState::Finished, "{path}");
    }
    println!("{compared:?}");
    assert!(
        compared.0 > [10_000, 0, 0] && compared.0[1] > 10_000 && compared.0[2] > 100,
        "{compared:?}"
    );
}
