//! Which view is drawn, and what is left out of it.

use cueline_tests::scene;
use serde_json::{Value, json};

use crate::support::{SIZE, assert_near, color_at, renderer, shoot, studio};

fn red_box(name: &str, position: [f32; 3]) -> Value {
    json!({ "name": name, "shape": "box", "transform": { "position": position },
        "material": { "color": "#bc0000", "unlit": true, "shadows": false } })
}

#[test]
fn what_is_out_of_view_is_culled_and_what_is_partly_in_it_is_drawn() {
    let Some(mut renderer) = renderer() else { return };
    let outside = [[5., 0., 0.], [-5., 0., 0.], [0., 4., 0.], [0., -4., 0.], [0., 0., 6.]];
    let places = outside.into_iter().chain([[3., 0., 0.], [0., 0., -5000.]]).enumerate();
    let boxes = places.map(|(n, place)| red_box(&format!("Box{n}"), place));
    let picture = shoot(&mut renderer, &studio(boxes.collect(), &[]));
    let stats = renderer.stats();
    assert_eq!((stats.culled, stats.instances, stats.draw_calls), (5, 2, 1));
    assert_near(color_at(&picture, 2.6, 0.0), [188, 0, 0]);
}

#[test]
fn nothing_below_an_inactive_entity_is_drawn() {
    let Some(mut renderer) = renderer() else { return };
    let mut game = studio(json!([red_box("Box", [0.0; 3])]), &[]);
    assert_near(color_at(&shoot(&mut renderer, &game), 0.0, 0.0), [188, 0, 0]);
    let things = game.world().find("Things").unwrap();
    game.world_mut().set_active(things, false);
    assert_near(color_at(&shoot(&mut renderer, &game), 0.0, 0.0), [0; 3]);
}

#[test]
fn a_scene_with_no_camera_is_shown_whole_at_any_scale_and_shape_of_picture() {
    let Some(mut renderer) = renderer() else { return };
    for (scale, size) in [(0.05, SIZE), (1.0, [60, 160]), (500.0, SIZE)] {
        let children = [red_box("Left", [9.0, 0.0, 0.0]), red_box("Right", [12.0, 1.0, 0.0])];
        let all = json!([{ "name": "All", "transform": { "scale": scale }, "children": children }]);
        let picture = renderer.capture(scene(&all.to_string(), &[]).world(), size).unwrap();
        let red: Vec<_> =
            picture.enumerate_pixels().filter(|(_, _, color)| color[1] < 10).collect();
        let inside = |at: u32, side: u32| (1..side - 1).contains(&at);
        assert!(red.iter().all(|&(x, y, _)| inside(x, size[0]) && inside(y, size[1])), "{scale}");
        assert!(red.iter().any(|&(x, ..)| x < size[0] / 4), "{scale}");
        assert!(red.iter().any(|&(x, ..)| x > size[0] * 3 / 4), "{scale}");
    }
}

#[test]
fn an_impossible_size_is_refused_and_the_smallest_is_drawn() {
    let Some(mut renderer) = renderer() else { return };
    let game = studio(json!([red_box("Box", [0.0; 3])]), &[]);
    for size in [[0, 10], [10, u32::MAX]] {
        let fault = renderer.capture(game.world(), size).unwrap_err();
        assert!(fault.message().contains("each side must be from 1 to"), "{fault}");
    }
    assert_eq!(renderer.capture(game.world(), [1, 1]).unwrap().dimensions(), (1, 1));
}
