//! Transitions and the letterbox.

use cueline_engine::glam::{Quat, Vec3};
use cueline_engine::overlay::{Edge, Spot, Text};
use cueline_engine::properties::Color;
use cueline_engine::render::Renderer;
use cueline_engine::render::image::{RgbaImage, imageops};
use cueline_engine::scene::View;
use cueline_engine::screen::{Backdrop, Letterbox, Pattern, Screen, Transition};
use cueline_timeline::testing::Headless;
use serde_json::json;

use crate::support::{SIZE, assert_matches, assert_near, color_at, renderer, shoot, studio};

const PATTERNS: [Pattern; 5] =
    [Pattern::Fade, Pattern::Wipe, Pattern::Radial, Pattern::Noise, Pattern::Cells];
const BLUE: [u8; 3] = [0, 0, 188];
const GREEN: [u8; 3] = [0, 188, 0];

/// The camera faces a blue wall, and has a green one behind it.
fn walls() -> Headless {
    let wall = |name, color, z| {
        json!({ "name": name, "shape": "box", "material": { "color": color, "unlit": true },
            "transform": { "position": [0, 0, z], "scale": [40, 40, 1] } })
    };
    studio(json!([wall("Ahead", "#0000bc", 0), wall("Behind", "#00bc00", 8)]), &[])
}

fn looking_back() -> View {
    View::new(Vec3::Z * 4.0, Quat::from_rotation_y(std::f32::consts::PI), 53.13)
}

fn framed(game: &mut Headless, change: impl FnOnce(&mut Screen)) -> &Headless {
    let mut screen = Screen::default();
    change(&mut screen);
    game.world_mut().insert_resource(screen);
    game
}

fn turning(game: &mut Headless, pattern: Pattern, progress: f32) -> &Headless {
    let transition = Transition::new(pattern, Backdrop::View(looking_back()), progress);
    framed(game, |screen| screen.transition = Some(transition))
}

/// How much of the blue wall shows, from 0 to 1.
fn share(picture: &RgbaImage) -> f32 {
    let sum: f32 = picture.pixels().map(|pixel| f32::from(pixel[2]) / 188.0).sum();
    sum / picture.pixels().len() as f32
}

#[test]
fn every_pattern_starts_and_ends_on_exactly_its_pictures_with_no_jump() {
    let Some(mut renderer) = renderer() else { return };
    let (renderer, game) = (&mut *renderer, &mut walls());
    let after = shoot(renderer, game);
    let before = shoot(renderer, framed(game, |screen| screen.shot = Some(looking_back())));
    for pattern in PATTERNS {
        let mut at = |progress| shoot(renderer, turning(game, pattern, progress));
        assert!(at(0.0) == before && at(1.0) == after, "{pattern:?}");
        assert!(at(-0.2) == before && at(1.2) == after, "{pattern:?}");
        for (progress, end) in [(0.0005, &before), (0.9995, &after)] {
            let jump = at(progress).iter().zip(end.iter()).map(|(a, b)| a.abs_diff(*b)).max();
            assert!(jump <= Some(4), "{pattern:?} at {progress}: {jump:?}");
        }
        let shares = [0.25, 0.5, 0.75].map(|progress| share(&at(progress)));
        let is_even = shares[0] + 0.1 < shares[1] && shares[1] + 0.1 < shares[2];
        assert!(is_even && (0.25..0.75).contains(&shares[1]), "{pattern:?}: {shares:?}");
    }
}

#[test]
fn each_pattern_has_its_shape() {
    let Some(mut renderer) = renderer() else { return };
    let game = &mut walls();
    let halfway = PATTERNS.map(|pattern| shoot(&mut renderer, turning(game, pattern, 0.5)));
    let [fade, wipe, radial, noise, cells] = &halfway;
    assert_near(color_at(fade, 1.0, 1.0), [0, 99, 99]);
    assert_near(color_at(wipe, -0.4, 1.0), BLUE);
    assert_near(color_at(wipe, 0.4, 1.0), GREEN);
    for (x, y) in [(1.0, 0.0), (0.0, -1.0), (-0.6, 0.8)] {
        assert_near(color_at(radial, 1.5 * x, 1.5 * y), BLUE);
        assert_near(color_at(radial, 1.85 * x, 1.85 * y), GREEN);
    }
    assert_matches(noise, "noise");
    assert_matches(cells, "cells");
}

#[test]
fn a_pattern_is_the_same_at_any_resolution() {
    let Some(mut renderer) = renderer() else { return };
    let game = &mut walls();
    for pattern in PATTERNS {
        let small = shoot(&mut renderer, turning(game, pattern, 0.4));
        let large = renderer.capture(game.world(), SIZE.map(|side| 2 * side)).unwrap();
        let shrunk = imageops::thumbnail(&large, SIZE[0], SIZE[1]);
        let errors = small.iter().zip(shrunk.iter()).map(|(a, b)| f32::from(a.abs_diff(*b)));
        let mean = errors.sum::<f32>() / small.len() as f32;
        assert!(mean < 3.0, "{pattern:?}: {mean}");
    }
}

#[test]
fn a_colour_backdrop_is_exact_and_may_be_see_through() {
    let Some(mut renderer) = renderer() else { return };
    let game = &mut walls();
    let mut from = |color, pattern| {
        let transition =
            Transition::new(pattern, Backdrop::Color(Color::parse(color).unwrap()), 0.);
        shoot(&mut renderer, framed(game, |screen| screen.transition = Some(transition)))
    };
    for pattern in PATTERNS {
        assert!(from("#f08010", pattern).pixels().all(|it| it.0 == [240, 128, 16, 255]));
    }
    assert_near(color_at(&from("#00000080", Pattern::Fade), 0.0, 0.0), [0, 0, 99]);
}

#[test]
fn a_letterbox_crops_to_its_aspect_as_far_as_it_has_slid_in() {
    let Some(mut renderer) = renderer() else { return };
    let game = &mut walls();
    let mut bars = |renderer: &mut Renderer, aspect, amount| {
        let letterbox = Some(Letterbox::new(aspect, amount));
        let picture = shoot(renderer, framed(game, |screen| screen.letterbox = letterbox));
        let is_black = |&y: &u32| picture[(5, y)].0 == [0, 0, 0, 255];
        [(0..120).take_while(is_black).count(), (0..120).rev().take_while(is_black).count()]
    };
    for (aspect, amount, rows) in
        [(2., 1., 20), (2., 0.5, 10), (2., 0., 0), (1., 1., 0), (0., 1., 0), (f32::NAN, 1., 0)]
    {
        assert_eq!(bars(&mut renderer, aspect, amount), [rows; 2], "{aspect} by {amount}");
    }
    assert_eq!(bars(&mut renderer, f32::INFINITY, 1.0), [120; 2]);
}

#[test]
fn text_stays_over_the_transition_and_the_bars() {
    let Some(mut renderer) = renderer() else { return };
    let game = &mut walls();
    framed(game, |screen| {
        screen.transition = Some(Transition::new(Pattern::Fade, Backdrop::Color(Color::BLACK), 0.));
        screen.letterbox = Some(Letterbox::new(4.0, 1.0));
    });
    let title = Text::new("H").at(Spot::TOP_LEFT).with_size(200.0).with_edge(Edge::None);
    game.world_mut().overlay_mut().text(title);
    let picture = shoot(&mut renderer, game);
    assert!(picture.enumerate_pixels().any(|(_, y, pixel)| y < 40 && pixel.0 == [255; 4]));
}
