//! Text and the overlay. Only the tests of other scripts need fonts from the machine.

use cueline_engine::World;
use cueline_engine::glam::{UVec2, Vec4};
use cueline_engine::overlay::{Align, Edge, Font, FontFile, Spot, Text};
use cueline_engine::properties::Color;
use cueline_engine::render::Renderer;
use cueline_engine::render::image::RgbaImage;
use cueline_tests::scene;

use crate::support::{SIZE, assert_matches, renderer, share_that_differs};

/// One pixel to an overlay unit.
const FULL: [u32; 2] = [720, 720];

fn blackboard() -> World {
    let mut world = World::new();
    world.overlay_mut().rectangle(Spot::TOP_LEFT, Spot::BOTTOM_RIGHT, Color::BLACK);
    world
}

fn draw(renderer: &mut Renderer, text: Text, size: [u32; 2]) -> RgbaImage {
    let mut world = blackboard();
    world.overlay_mut().text(text.with_edge(Edge::None));
    renderer.capture(&world, size).unwrap()
}

/// The left, top, right and bottom of the pixels that `is_ink` picks.
fn bounds(picture: &RgbaImage, is_ink: impl Fn(UVec2, [u8; 4]) -> bool) -> Option<[u32; 4]> {
    let pixels = picture.enumerate_pixels().map(|(x, y, pixel)| (UVec2::new(x, y), pixel.0));
    let ink = pixels.filter(|&(at, pixel)| is_ink(at, pixel)).map(|(at, _)| (at, at));
    let (low, high) = ink.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
    Some([low.x, low.y, high.x, high.y])
}

fn ink(picture: &RgbaImage) -> [u32; 4] {
    bounds(picture, |_, pixel| pixel[0] > 128).unwrap()
}

/// False, and says so, if the machine has no font for `words`.
pub fn has_font_for(renderer: &mut Renderer, words: &str) -> bool {
    renderer.take_warnings();
    draw(renderer, Text::new(words), SIZE);
    let Some(fault) = renderer.take_warnings().pop() else { return true };
    cueline_tests::skip(fault.message());
    false
}

#[test]
fn text_panels_edges_and_lines_match_their_picture() {
    let Some(mut renderer) = renderer() else { return };
    let mut world = blackboard();
    let overlay = world.overlay_mut();
    overlay.rectangle(Spot::LEFT, Spot::BOTTOM_RIGHT, Color::from_hex(0xe0e0d0));
    overlay.line(Spot::BOTTOM_LEFT, Spot::TOP_RIGHT, 30.0, Color::from_hex(0x20a040));
    let glass = Color::from_srgba(Vec4::new(0.1, 0.2, 0.8, 0.7));
    let wrapped = Text::new("Ворота wrap here")
        .with_width(700.0)
        .with_align(Align::Left)
        .with_edge(Edge::Shadow);
    overlay.text(wrapped.at(Spot::TOP_LEFT.offset(30.0, 30.0)).with_size(110.0).with_panel(glass));
    overlay.text(Text::new("Edge").at(Spot::BOTTOM_LEFT).with_size(180.0));
    overlay.text(Text::new("Cast").at(Spot::BOTTOM_RIGHT).with_size(180.0).with_edge(Edge::Shadow));
    assert_matches(&renderer.capture(&world, SIZE).unwrap(), "text");
}

#[test]
fn twice_the_pixels_give_the_same_lines_with_edges_as_sharp() {
    let Some(mut renderer) = renderer() else { return };
    let text = Text::new("The gate has stood shut for a thousand years").with_size(60.0);
    let [small, large] = [360, 720].map(|side| draw(&mut renderer, text.clone(), [side; 2]));
    for (small, large) in ink(&small).into_iter().zip(ink(&large)) {
        assert!((2 * small).abs_diff(large) <= 3, "{small} against {large}");
    }
    // Sharp edges are a pixel wide, so they double; stretched ones would cover four times as much.
    let grey = |it: &RgbaImage| it.pixels().filter(|pixel| (40..240).contains(&pixel[0])).count();
    assert!(grey(&large) < grey(&small) * 5 / 2, "{} against {}", grey(&large), grey(&small));
}

#[test]
fn text_in_the_world_stands_on_its_entity_and_hides_behind_the_camera() {
    let Some(mut renderer) = renderer() else { return };
    let mut place = |position: &str, active: bool| {
        let entities = format!(
            r##"[{{ "name": "Eye", "camera": {{ "main": true, "fov": 90 }} }},
            {{ "name": "Tag", "active": {active}, "transform": {{ "position": {position} }},
               "text": {{ "content": "H", "anchor": "world", "distance": 4, "size": 80, "panel": "#f0f" }} }}]"##
        );
        let picture = renderer.capture(scene(&entities, &[]).world(), FULL).unwrap();
        let [left, top, right, bottom] = bounds(&picture, |_, pixel| pixel == [255, 0, 255, 255])?;
        Some([(left + right).div_ceil(2), bottom + 1, bottom + 1 - top])
    };
    assert_eq!(place("[2, 0, -4]", true), Some([540, 360, 140]));
    assert_eq!(place("[0, -4, -8]", true), Some([360, 540, 70]));
    assert_eq!([place("[0, 0, 4]", true), place("[2, 0, -4]", false)], [None; 2]);
}

#[test]
fn hebrew_wraps_from_the_right() {
    let Some(mut renderer) = renderer() else { return };
    if has_font_for(&mut renderer, "השער סגור כן") {
        let text = Text::new("השערהשער סגורסגור כן").with_size(40.0).with_align(Align::Start);
        let one_line = ink(&draw(&mut renderer, text.clone(), FULL));
        let width = (one_line[2] - one_line[0]) as f32 - 10.0;
        let picture = draw(&mut renderer, text.with_width(width), FULL);
        let [left, _, right, _] = ink(&picture);
        assert!((left + right).abs_diff(720) < 10, "the box is not centred: {left} to {right}");
        let last = bounds(&picture, |at, pixel| at.y > 365 && pixel[0] > 128).unwrap();
        assert!(last[0] > 400 && last[2].abs_diff(right) < 6, "{last:?}");
    }
}

#[test]
fn arabic_letters_join() {
    let Some(mut renderer) = renderer() else { return };
    if has_font_for(&mut renderer, "ببب") {
        let mut gaps = |words: &str| {
            let picture = draw(&mut renderer, Text::new(words).with_size(120.0), FULL);
            let [left, top, right, bottom] = ink(&picture);
            (left..right).filter(|&x| (top..=bottom).all(|y| picture[(x, y)][0] < 64)).count()
        };
        assert_eq!(gaps("ببب"), 0);
        assert!(gaps("ب\u{200c}ب\u{200c}ب") > 0);
    }
}

#[test]
fn chinese_wraps_without_spaces_and_starts_no_line_with_a_stop() {
    let Some(mut renderer) = renderer() else { return };
    if has_font_for(&mut renderer, "国。") {
        let text =
            Text::new("国国国国。").with_size(50.0).with_width(210.0).with_align(Align::Left);
        let picture = draw(&mut renderer, text, FULL);
        let first = bounds(&picture, |at, pixel| at.y < 360 && pixel[0] > 128).unwrap();
        assert_eq!((first[2] - first[0]).div_ceil(50), 3, "{first:?}");
    }
}

#[test]
fn a_font_file_is_used_and_a_broken_one_is_reported() {
    let Some(mut renderer) = renderer() else { return };
    // The built-in font with twice as many units to the em, so that it draws at half the size.
    let mut halved = include_bytes!("../../../engine/src/overlay/Inter-Regular.ttf").to_vec();
    let record = halved.windows(4).position(|tag| tag == b"head").unwrap();
    let head = u32::from_be_bytes(halved[record + 8..record + 12].try_into().unwrap()) as usize;
    let units = u16::from_be_bytes([halved[head + 18], halved[head + 19]]);
    halved[head + 18..head + 20].copy_from_slice(&(2 * units).to_be_bytes());
    let mut width = |name: &str, bytes: &[u8]| {
        let mut world = blackboard();
        world.assets_mut().add_file(name, bytes.to_vec());
        let file = world.load::<FontFile>(name).unwrap();
        world.set_fonts([Font::file(&file)]);
        world.overlay_mut().text(Text::new("HHHH").with_size(100.0));
        renderer.take_warnings();
        let [left, _, right, _] = ink(&renderer.capture(&world, FULL).unwrap());
        (right - left, renderer.take_warnings().len())
    };
    let (own, broken) = (width("half.ttf", &halved), width("cut.ttf", &halved[..40]));
    assert!((2 * own.0).abs_diff(broken.0) <= 3, "{own:?} against {broken:?}");
    assert_eq!((own.1, broken.1), (0, 1));
    halved[head + 18..head + 20].fill(0);
    assert_eq!(width("no-em.ttf", &halved), broken);
}

#[test]
fn more_glyphs_than_the_atlas_holds_are_all_drawn() {
    let Some(mut renderer) = renderer() else { return };
    let letters = |index: u8| Text::new("ABCDEFGH").with_size(120.0 - f32::from(index));
    let alone = draw(&mut renderer, letters(0), FULL);
    let mut world = World::new();
    for index in (0..60).rev() {
        world.overlay_mut().rectangle(Spot::TOP_LEFT, Spot::BOTTOM_RIGHT, Color::BLACK);
        world.overlay_mut().text(letters(index).with_edge(Edge::None));
    }
    world.overlay_mut().text(Text::new("H").at(Spot::TOP).with_size(99.5));
    let crowded = renderer.capture(&world, FULL).unwrap();
    assert!(ink(&crowded)[1] < 60, "the last letter is missing");
    let lower = |it: &RgbaImage| RgbaImage::from_fn(720, 500, |x, y| it[(x, y + 200)]);
    assert_eq!(share_that_differs(&lower(&crowded), &lower(&alone)), 0.0);
}
