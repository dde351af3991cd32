//! The ground, the light and the cast: ordinary Bevy entities, with names.

use bevy::prelude::*;
use bevy::world_serialization::WorldInstanceReady;

use crate::hero::Hero;
use crate::story::Meeting;

/// The clips that the game itself plays on a character.
#[derive(Component)]
pub struct Clips {
    file: Handle<Gltf>,
    /// The entity with the `AnimationPlayer`, and the nodes for standing and walking.
    pub player: Option<(Entity, [AnimationNodeIndex; 2])>,
}

pub fn plugin(app: &mut App) {
    app.insert_resource(ClearColor(Color::srgb(0.55, 0.62, 0.8)))
        .insert_resource(GlobalAmbientLight { brightness: 500.0, ..default() })
        .add_systems(Startup, spawn)
        .add_observer(start_idling);
}

fn spawn(
    mut commands: Commands,
    assets: Res<AssetServer>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let model = |name| WorldAssetRoot(assets.load(format!("models/{name}.glb#Scene0")));
    let clips = |name| Clips { file: assets.load(format!("models/{name}.glb")), player: None };
    let sun = DirectionalLight { illuminance: 5000.0, shadow_maps_enabled: true, ..default() };
    commands.spawn((sun, Transform::from_xyz(3.0, 4.0, 3.0).looking_at(Vec3::ZERO, Vec3::Y)));
    let grass = MeshMaterial3d(materials.add(Color::srgb(0.35, 0.45, 0.3)));
    commands.spawn((Mesh3d(meshes.add(Plane3d::new(Vec3::Y, Vec2::splat(60.0)))), grass));
    commands.spawn((model("cottage"), Transform::from_xyz(1.0, 0.0, -7.0)));
    commands.spawn((model("windmill"), Transform::from_xyz(-12.0, 0.0, -16.0)));

    let start = Transform::from_xyz(1.0, 0.0, 6.0).looking_to(Vec3::Z, Vec3::Y);
    commands.spawn((Name::new("Hero"), Hero, model("traveller"), clips("traveller"), start));

    let glow = StandardMaterial { emissive: LinearRgba::rgb(8.0, 2.5, 0.4), ..default() };
    let ember = (Mesh3d(meshes.add(Sphere::new(0.05))), MeshMaterial3d(materials.add(glow)));
    let light = PointLight { color: Color::srgb(1.0, 0.6, 0.3), intensity: 0.0, ..default() };
    commands.spawn((
        (Name::new("Meeting"), Meeting, Transform::IDENTITY, Visibility::default()),
        children![
            (Name::new("Keeper"), model("keeper"), clips("keeper")),
            (Name::new("Ember"), ember, light, Visibility::Hidden),
        ],
    ));
}

fn start_idling(
    ready: On<WorldInstanceReady>,
    mut commands: Commands,
    mut characters: Query<&mut Clips>,
    (children, mut players): (Query<&Children>, Query<&mut AnimationPlayer>),
    (files, mut graphs): (Res<Assets<Gltf>>, ResMut<Assets<AnimationGraph>>),
) -> Result {
    let Ok(mut clips) = characters.get_mut(ready.entity) else { return Ok(()) };
    let named = &files.get(&clips.file).ok_or("the model has not loaded")?.named_animations;
    let (graph, nodes) = AnimationGraph::from_clips(["idle", "walk"].map(|it| named[it].clone()));
    let entity = children.iter_descendants(ready.entity).find(|it| players.contains(*it));
    let entity = entity.ok_or("the model has no clips")?;
    let (mut player, mut transitions) = (players.get_mut(entity)?, AnimationTransitions::new());
    transitions.play(&mut player, nodes[0], default()).repeat();
    commands.entity(entity).insert((AnimationGraphHandle(graphs.add(graph)), transitions));
    clips.player = Some((entity, [nodes[0], nodes[1]]));
    Ok(())
}
