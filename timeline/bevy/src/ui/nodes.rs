//! The mirror's screen and overlay as UI nodes, made anew whenever they change.

use bevy_color::{Alpha, Color};
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_text::{FontSize, Justify, TextColor, TextFont, TextLayout};
use bevy_ui::prelude::*;
use bevy_ui::widget::TextShadow;

use super::CuelineUi;
use crate::camera::GameCamera;
use crate::convert::Convert;
use crate::engine::glam;
use crate::engine::overlay::{self, Align, Edge, Mark, Spot};
use crate::engine::screen::{Backdrop, Pattern};
use crate::{Cueline, engine};

/// All that is drawn.
#[derive(Default, PartialEq)]
pub(super) struct Picture {
    /// The share of the height that each bar of the letterbox has.
    bar: f32,
    /// A fade's colour, and the share of the width that it has left bare.
    cover: Option<(Color, f32)>,
    marks: Vec<Mark>,
    camera: Option<Entity>,
}

impl Picture {
    fn of(world: &engine::World, ui: &CuelineUi, camera: Option<Entity>) -> Self {
        let screen = world.screen();
        let bars = screen
            .letterbox
            .map(|it| it.amount * (1.0 - world.aspect() / it.aspect).max(0.0) / 2.0);
        let cover = screen.transition.filter(|_| ui.fades).and_then(|it| match it.from {
            Backdrop::Color(color) if it.pattern == Pattern::Wipe => {
                Some((Color::from_engine(color), it.progress))
            }
            Backdrop::Color(color) => {
                Some((Color::from_engine(color).with_alpha(1.0 - it.progress), 0.0))
            }
            _ => None,
        });
        let mut texts = world.ecs().query::<(engine::Entity, &overlay::Text)>();
        let texts = texts.iter().filter(|it| world.is_enabled(it.0)).filter_map(|(twin, text)| {
            Some(Mark::Text(placed(world, text, world.world_transform(twin))?))
        });
        let marks = world.overlay().marks().iter().filter_map(|mark| match mark {
            Mark::Text(text) => placed(world, text, glam::Affine3A::IDENTITY).map(Mark::Text),
            other => Some(other.clone()),
        });
        let marks = texts.chain(marks).take_while(|_| ui.text).collect();
        Self { bar: bars.unwrap_or_default(), cover, marks, camera }
    }
}

/// `text`, with a spot in the world turned into one in the picture. `None` behind the camera.
fn placed(
    world: &engine::World,
    text: &overlay::Text,
    place: glam::Affine3A,
) -> Option<overlay::Text> {
    let mut text = text.clone();
    if let Some(point) = text.spot.world.take() {
        let view = world.view()?;
        let seen = view.rotation.inverse() * (place.transform_point3(point) - view.position);
        let depth = Some(-seen.z).filter(|depth| *depth > 0.0)?;
        let scale = overlay::HEIGHT / 2.0 / (view.fov.to_radians() / 2.0).tan() / depth;
        let size = glam::Vec2::new(world.aspect(), 1.0) * overlay::HEIGHT;
        text.spot.offset +=
            glam::Vec2::new(seen.x, -seen.y) * scale + (0.5 - text.spot.fraction) * size;
        text.size = (text.size * text.distance.map_or(1.0, |it| it / depth)).min(overlay::HEIGHT);
    }
    Some(text)
}

pub(super) fn draw(
    mut commands: Commands,
    (cueline, ui, camera): (Res<Cueline>, Res<CuelineUi>, Res<GameCamera>),
    mut drawn: Local<(Picture, Option<Entity>)>,
) {
    let picture = Picture::of(&cueline.world(), &ui, camera.entity);
    if picture == drawn.0 && !ui.is_changed() {
        return;
    }
    drawn.1.take().into_iter().for_each(|root| commands.entity(root).try_despawn());
    if picture.bar > 0.0 || picture.cover.is_some() || !picture.marks.is_empty() {
        let mut root =
            commands.spawn((Name::new("Cueline's UI"), band(0.0, 0.0), GlobalZIndex(100)));
        picture.camera.into_iter().for_each(|camera| _ = root.insert(UiTargetCamera(camera)));
        drawn.1 = Some(root.with_children(|root| fill(root, &picture, &ui)).id());
    }
    drawn.0 = picture;
}

fn fill(
    root: &mut ChildSpawnerCommands,
    Picture { bar, cover, marks, .. }: &Picture,
    ui: &CuelineUi,
) {
    if let Some((color, bare)) = *cover {
        root.spawn((
            Node { left: percent(100.0 * bare), ..band(0.0, 0.0) },
            BackgroundColor(color),
        ));
    }
    for band in [band(0.0, 1.0 - bar), band(1.0 - bar, 0.0)].into_iter().filter(|_| ui.letterbox) {
        root.spawn((band, BackgroundColor(Color::BLACK)));
    }
    for mark in marks {
        match mark {
            Mark::Text(text) => hang(root, text.spot, 0.0, &[(0.0, text.clone())], ui),
            Mark::Column(column) => hang(root, column.spot(), *bar, column.rows(), ui),
            _ => {}
        }
    }
}

/// The whole width of the picture, less these shares of its height.
fn band(top: f32, bottom: f32) -> Node {
    let (top, bottom) = (percent(100.0 * top), percent(100.0 * bottom));
    Node {
        position_type: PositionType::Absolute,
        left: px(0),
        right: px(0),
        top,
        bottom,
        ..Node::default()
    }
}

/// A length in overlay units.
fn units(length: f32) -> Val {
    vh(100.0 * length / overlay::HEIGHT)
}

/// Hangs rows of text at a spot of what the bars leave.
fn hang(
    root: &mut ChildSpawnerCommands,
    spot: Spot,
    bar: f32,
    rows: &[(f32, overlay::Text)],
    ui: &CuelineUi,
) {
    // The rows are centred, and then moved by a share of the picture less that share of themselves.
    let shift = 100.0 * (spot.fraction - 0.5);
    let moved = |x, y| UiTransform::from_translation(Val2::new(x, y));
    let (justify_content, align_items) = (JustifyContent::Center, AlignItems::Center);
    let frame = Node { justify_content, align_items, ..band(bar, bar) };
    let (left, top) = (units(spot.offset.x), units(spot.offset.y));
    let column =
        Node { flex_direction: FlexDirection::Column, align_items, left, top, ..Node::default() };
    root.spawn((frame, moved(percent(shift.x), percent(shift.y)))).with_children(|frame| {
        frame.spawn((column, moved(percent(-shift.x), percent(-shift.y)))).with_children(
            |column| {
                rows.iter().for_each(|(gap, text)| row(column, *gap, text, ui));
            },
        );
    });
}

fn row(column: &mut ChildSpawnerCommands, gap: f32, text: &overlay::Text, ui: &CuelineUi) {
    let faded = |color| {
        let color = Color::from_engine(color);
        color.with_alpha(color.alpha() * text.opacity)
    };
    let padding = if text.panel.is_some() { text.size } else { 0.0 };
    let panel = Node {
        margin: UiRect::top(units(gap)),
        padding: UiRect::axes(units(0.45 * padding), units(0.15 * padding)),
        border_radius: BorderRadius::all(units(0.25 * padding)),
        max_width: text.width.map_or(Val::Auto, units),
        ..Node::default()
    };
    let justify = match text.align {
        Align::Start => Justify::Start,
        Align::Left => Justify::Left,
        Align::Right => Justify::Right,
        _ => Justify::Center,
    };
    let font_size = FontSize::Vh(100.0 * text.size / overlay::HEIGHT);
    let font = TextFont { font: ui.font.clone(), font_size, ..TextFont::default() };
    let color = if text.edge == Edge::None { Color::NONE } else { faded(text.edge_color) };
    column.spawn((panel, BackgroundColor(text.panel.map_or(Color::NONE, faded)))).with_child((
        (Text::new(&*text.content), font, TextColor(faded(text.color))),
        (TextLayout::justify(justify), TextShadow { offset: Vec2::splat(1.5), color }),
    ));
}
