use cueline_engine::render::image::{self, RgbaImage};

use crate::{Project, Run, skip};

/// A blue bar that crosses the picture in 2 s, with a hold at 1 s.
fn project() -> Project {
    let scene = r##"{ "entities": [{ "name": "Card", "director": { "timeline": "a.timeline.json" },
        "text": { "content": "|", "size": 720, "color": "#0000ff", "edge": "none" } }] }"##;
    let timeline = r##"{ "duration": 2, "tracks": [
        { "type": "property", "property": "text.offset.x", "keys": [{ "t": 0, "value": -360 }, { "t": 2, "value": 360 }] },
        { "type": "flow", "items": [{ "t": 1, "hold": "wait" }] }] }"##;
    Project::new().with("a.scene.json", scene).with("a.timeline.json", timeline)
}

impl Project {
    /// `None` if there is no GPU.
    fn render(&self, arguments: &str) -> Option<Run> {
        let run = self.run(&format!("render a.scene.json --size 128x72 {arguments}"));
        if run.stderr.contains("there is no GPU") {
            skip("there is no GPU");
            return None;
        }
        Some(run)
    }

    fn picture(&self, name: &str) -> RgbaImage {
        image::open(self.0.path().join(name)).unwrap().into_rgba8()
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let entries = self.0.path().join(folder).read_dir().unwrap();
        let mut names: Vec<_> =
            entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}

/// The playhead that a frame shows, to a quarter of a second.
fn playhead(picture: &RgbaImage, [left, top]: [u32; 2]) -> f32 {
    let bar: Vec<_> =
        (0..128).filter(|x| picture[(left + x, top + 36)].0 == [0, 0, 255, 255]).collect();
    let middle = (bar[0] + bar[bar.len() - 1] + 1) as f32 / 2.0;
    ((middle - 28.0) / 9.0).round() / 4.0
}

#[test]
fn a_range_has_the_same_frames_as_the_whole_and_a_hold_lasts_a_second() {
    let project = project();
    let Some(run) = project.render("--out all --fps 2") else { return };
    assert_eq!((run.status, &*run.stdout), (Some(0), "wrote 6 frames to all\n"), "{}", run.stderr);
    let shown = |name: &String| playhead(&project.picture(&format!("all/{name}")), [0, 0]);
    assert_eq!(
        Vec::from_iter(project.list("all").iter().map(shown)),
        [0.0, 0.5, 1.0, 1.0, 1.0, 1.5]
    );

    project.render("--out part --fps 2 --from 1.8 --until 2.6");
    assert_eq!(project.list("part"), ["frame-00004.png", "frame-00005.png"]);
    project.render("--out one.png --fps 2 --at 2.5");
    let whole = project.picture("all/frame-00005.png");
    assert!(
        whole == project.picture("part/frame-00005.png") && whole == project.picture("one.png")
    );
}

#[test]
fn older_frames_after_the_end_are_removed_and_those_of_another_range_stay() {
    let project = project();
    let Some(_) = project.render("--out all --fps 2") else { return };
    let project =
        project.with("all/frame-7.png", "mine").with("a.timeline.json", r#"{ "duration": 1 }"#);
    let run = project.render("--out all --fps 2 --until 0.5").unwrap();
    let said = "also has 5 older frames, from `frame-00001.png` to `frame-00005.png`";
    assert!(run.stderr.contains(said) && project.list("all").len() == 7, "{}", run.stderr);

    let run = project.render("--out all --fps 2").unwrap();
    assert!(run.stderr.contains("had 4 older frames"), "{}", run.stderr);
    assert_eq!(project.list("all"), ["frame-00000.png", "frame-00001.png", "frame-7.png"]);
    assert!(!project.render("--out all --fps 2").unwrap().stderr.contains("warning"));
}

#[test]
fn a_frame_shows_a_command_given_at_its_instant() {
    let script = r#"[{ "at": 0.3, "op": "scrub", "entity": "Card", "value": 1.75 }]"#;
    let project = project().with("script.json", script);
    let Some(_) = project.render("--out one.png --fps 2 --at 0.3 --script script.json") else {
        return;
    };
    assert_eq!(playhead(&project.picture("one.png"), [0, 0]), 1.75);
}

#[test]
fn a_sheet_runs_from_the_first_frame_to_the_last() {
    let project = project();
    let Some(_) = project.render("--out new/sheet.PNG") else { return };
    let sheet = project.picture("new/sheet.PNG");
    assert_eq!(sheet.dimensions(), (4 * 132 + 4, 3 * 76 + 4));
    assert_eq!([playhead(&sheet, [4, 4]), playhead(&sheet, [400, 156])], [0.0, 2.0]);
    assert_eq!(project.list("new"), ["sheet.PNG"]);
}

#[test]
fn what_cannot_be_written_is_refused_and_leaves_nothing() {
    let project = project().with("file", "mine");
    for (arguments, cause) in [
        ("--out a.gif", "cannot write a `.gif` file"),
        ("--out frames --at 1", "`--at` writes one frame"),
        ("--out frames --from 9", "is after the end"),
        ("--out file", "a file is in the way"),
        ("--out a.png --at 1 --until 2", "cannot be used with"),
    ] {
        let Some(run) = project.render(arguments) else { return };
        assert!(run.status == Some(2) && run.stderr.contains(cause), "{arguments}: {}", run.stderr);
    }
    assert_eq!(project.list("."), ["a.scene.json", "a.timeline.json", "file"]);
}
