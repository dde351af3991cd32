//! `render` to sound, subtitles and video.

use crate::Project;
use crate::tools::wav;

/// A click and a tenth of a second of orange, both at 0.5 s, in a second of black and silence.
fn project() -> Project {
    let scene = r##"{ "entities": [{ "name": "Stage", "director": { "timeline": "a.timeline.json" },
        "environment": { "sky": "#000", "horizon": "#000", "ground": "#000", "bloom": 0 }, "children": [
        { "name": "Camera", "camera": {}, "transform": { "position": [0, 0, 4] } },
        { "name": "Flash", "shape": "box", "transform": { "scale": [40, 40, 1] },
          "material": { "color": "#c86414", "unlit": true } }] }] }"##;
    let timeline = r#"{ "duration": 1, "tracks": [
        { "type": "activation", "target": "Flash", "spans": [{ "start": 0.5, "end": 0.6 }] },
        { "type": "audio", "cues": [{ "t": 0.5, "clip": "click.wav" }] }] }"#;
    let project = Project::new().with("a.scene.json", scene).with("a.timeline.json", timeline);
    project.with("click.wav", wav(48_000, (0..2400).map(|n| ((n as f32 / 7.0).cos() * 2e4) as i16)))
}

impl Project {
    /// Renders a WAV, and gives its samples, left then right.
    fn mix(&self, arguments: &str) -> Vec<i16> {
        let run = self.run(format!("render a.scene.json --out a.wav {arguments}").trim_end());
        assert_eq!(run.status, Some(0), "{}", run.stderr);
        let wav = hound::WavReader::open(self.path("a.wav")).unwrap();
        assert_eq!((wav.spec().sample_rate, wav.spec().channels), (48_000, 2));
        wav.into_samples().map(Result::unwrap).collect()
    }

    fn drafts(&self) -> usize {
        let names = self.0.path().read_dir().unwrap().map(|entry| entry.unwrap().file_name());
        names.filter(|name| name.to_string_lossy().starts_with('.')).count()
    }
}

#[test]
fn a_wav_is_as_long_as_its_range_and_has_the_samples_of_the_whole() {
    let project = project();
    let whole = project.mix("");
    assert_eq!(whole.len(), 2 * 48_000);
    assert_eq!(whole.iter().position(|&sample| sample != 0), Some(2 * 24_000));
    assert!(project.mix("--from 0.51 --until 0.5405") == whole[2 * 24_480..2 * 25_944]);
    assert!(project.mix("--fps 0.4 --until 1") == whole);
    assert_eq!(project.mix("--from 1 --until 1").len(), 0);

    let run = project.run("render a.scene.json --out b.wav --until 30000");
    assert!(run.status == Some(2) && run.stderr.contains("6.2 hours"), "{}", run.stderr);
    assert_eq!(project.drafts(), 0);
}

#[test]
fn the_last_sound_rings_out_but_an_endless_one_is_not_waited_for() {
    let scene = |director: &str| {
        format!(
            r#"{{ "entities": [{{ "director": {{ "timeline": "a.timeline.json" {director} }} }}] }}"#
        )
    };
    let cue = |t| format!(r#"{{ "type": "audio", "cues": [{{ "t": {t}, "clip": "bell.wav" }}] }}"#);
    let music = |more: &str| {
        format!(
            r#"{{ "type": "signal", "markers": [
                {{ "t": 0, "action": "audio.play", "params": {{ "clip": "bell.wav", "loop": true }} }} {more}] }}"#
        )
    };
    let fade = r#", { "t": 1, "action": "audio.stop", "params": { "fade": 0.5 } }"#;
    for (director, track, tenths) in [
        ("", cue(0.5), 13),
        ("", cue(1.0), 18),
        (r#", "loop": true"#, cue(0.0), 10),
        ("", music(""), 10),
        ("", music(fade), 15),
    ] {
        let project = project()
            .with("bell.wav", wav(8000, [9000; 6400]))
            .with("a.scene.json", scene(director))
            .with("a.timeline.json", format!(r#"{{ "duration": 1, "tracks": [{track}] }}"#));
        assert_eq!(project.mix("--fps 10").len(), 2 * 4800 * tenths, "{director} {track}");
        let run = project.run("render a.scene.json --out a.srt");
        assert!(run.stdout.contains("of 1.000 s"), "{}", run.stdout);
    }
}

/// The cues of two lines that overlap at a hold and of one shorter than a frame, each on one line.
fn cues(arguments: &str) -> Vec<String> {
    let timeline = r#"{ "duration": 3, "strings": "a.strings.json", "tracks": [
        { "type": "dialogue", "lines": [
            { "id": "hi", "start": 0.25, "end": 1.5, "speaker": "Ann", "text": "Hello" },
            { "start": 2.011, "end": 2.02, "text": "Oh" }] },
        { "type": "dialogue", "lines": [{ "start": 0.75, "end": 2, "text": "Hush" }] },
        { "type": "flow", "items": [{ "t": 1, "hold": "wait" }] }] }"#;
    let script = r#"[{ "at": 0.51, "op": "setLanguage", "value": "fr" },
        { "at": 0.9, "op": "seek", "entity": "Stage", "value": 1.75 }]"#;
    let project = project()
        .with("a.timeline.json", timeline)
        .with("a.strings.json", r#"{ "languages": { "fr": { "hi": { "text": "Salut" } } } }"#)
        .with("script.json", script);
    let run = project.run(&format!("render a.scene.json --out a.srt {arguments}"));
    assert_eq!(run.status, Some(0), "{}", run.stderr);
    let file = std::fs::read_to_string(project.path("a.srt")).unwrap().replace("00:00:0", "");
    file.split_terminator("\n\n").map(|cue| cue.replace('\n', " ")).collect()
}

#[test]
fn subtitles_follow_overlaps_holds_and_ranges() {
    let whole = ["1 0,250 --> 2,500 Ann: Hello", "2 0,750 --> 3,000 Hush", "3 3,011 --> 3,020 Oh"];
    assert_eq!(cues("--fps 30"), whole);
    assert_eq!(cues("--fps 0.5"), whole);
    let part = ["1 0,000 --> 0,500 Ann: Salut", "2 0,000 --> 0,810 Hush"];
    assert_eq!(cues("--from 2 --until 2.81 --lang fr"), part);
}

#[test]
fn subtitles_follow_a_seek_and_a_change_of_language_in_mid_line() {
    let wanted = [
        "1 0,250 --> 0,510 Ann: Hello",
        "2 0,510 --> 0,900 Ann: Salut",
        "3 0,750 --> 1,150 Hush",
        "4 1,161 --> 1,170 Oh",
    ];
    assert_eq!(cues("--script script.json"), wanted);
}

#[test]
fn the_frame_rate_is_by_default_the_timelines() {
    let project = project().with("a.timeline.json", r#"{ "duration": 0.3, "frameRate": 4 }"#);
    assert_eq!(project.mix("").len(), 2 * 24_000);
}

#[cfg(unix)]
#[test]
fn an_interrupted_export_leaves_the_old_file_and_nothing_else() {
    use std::os::unix::process::ExitStatusExt;
    use std::process::{Command, Stdio};

    for (name, number) in [("INT", 2), ("TERM", 15)] {
        let project = project().with("a.wav", "old");
        let mut command =
            project.command("render a.scene.json --out a.wav --from 1e6 --until 1000001");
        let mut child = command.stderr(Stdio::null()).spawn().unwrap();
        while project.drafts() == 0 {
            assert_eq!(child.try_wait().unwrap(), None);
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        Command::new("sh").args(["-c", &format!("kill -{name} {}", child.id())]).status().unwrap();
        assert_eq!(child.wait().unwrap().signal(), Some(number));
        assert_eq!(
            (std::fs::read(project.path("a.wav")).unwrap(), project.drafts()),
            (b"old".into(), 0)
        );
    }
}

#[cfg(feature = "window")]
mod video {
    use std::process::Command;

    use super::*;
    use crate::{Run, skip};

    impl Project {
        /// `None` if there is no ffmpeg or no GPU.
        fn film(&self, arguments: &str) -> Option<Run> {
            let run = self.run(&format!("render a.scene.json --fps 20 {arguments}"));
            if run.stderr.contains("there is no GPU") || run.stderr.contains("was not found") {
                skip(run.stderr.trim());
                return None;
            }
            assert_eq!(run.status, Some(0), "{}", run.stderr);
            Some(run)
        }

        fn read_with(&self, program: &str, name: &str, options: &str) -> Vec<u8> {
            let mut command = Command::new(program);
            command.args(["-v", "error", "-i"]).arg(self.path(name)).args(options.split(' '));
            let output = command.output().unwrap();
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
            output.stdout
        }
    }

    #[test]
    fn a_flash_and_a_click_stay_together() {
        let project = project();
        for (name, from, size) in [("a.mp4", 0.0, "64,36"), ("-b:c%d.webm", 0.2, "63,35")] {
            let arguments = format!("--out {name} --from {from} --size 63x35");
            let Some(run) = project.film(&arguments) else { return };
            assert_eq!(run.stderr.contains("even sides"), name == "a.mp4");

            let pixels = "-vf crop=2:2 -pix_fmt rgb24 -f rawvideo -";
            let pixels = project.read_with("ffmpeg", name, pixels);
            let frames: Vec<_> = pixels.chunks(12).collect();
            assert_eq!(frames.len() as f64, 20.0 - 20.0 * from, "{name}");
            let flash = frames.iter().position(|frame| frame[0] > 100).unwrap();
            let is_orange =
                frames[flash].iter().zip([200, 100, 20]).all(|(a, b)| a.abs_diff(b) < 6);
            assert!(is_orange, "{name}: {:?}", frames[flash]);

            let sound = "-af aresample=48000:first_pts=0 -ac 1 -f s8 -";
            let sound = project.read_with("ffmpeg", name, sound);
            let click = sound.iter().position(|&level| (level as i8).unsigned_abs() > 30).unwrap();
            let (flash, click) = (flash as f64 / 20.0, click as f64 / 48_000.0);
            assert!((flash + from - 0.5).abs() < 1e-9, "{name}: {flash}");
            assert!((flash - click).abs() < 0.01, "{name}: {flash} and {click}");

            let tags = "-select_streams v -of csv=p=0 -show_entries \
                stream=width,height,pix_fmt,color_range,color_space,color_transfer,color_primaries";
            let tags = String::from_utf8(project.read_with("ffprobe", name, tags)).unwrap();
            assert_eq!(tags.trim(), format!("{size},yuv420p,tv,bt709,iec61966-2-1,bt709"));
        }
        assert_eq!(project.drafts(), 0);
    }

    #[cfg(unix)]
    #[test]
    fn an_ffmpeg_with_no_setparams_filter_is_not_asked_for_it() {
        use std::os::unix::fs::PermissionsExt;

        let old = "#!/bin/sh\ncase \"$*\" in *setparams*) exit 1;; esac\nexec ffmpeg \"$@\"\n";
        let project = project().with("old", old);
        std::fs::set_permissions(project.path("old"), PermissionsExt::from_mode(0o755)).unwrap();
        let Some(_) = project.film("--out a.mp4 --size 16x16 --until 0.1") else { return };
        let mut command =
            project.command("render a.scene.json --out b.mp4 --size 16x16 --until 0.1");
        command.env("CUELINE_FFMPEG", project.path("old"));
        let run = Run::of(command);
        assert_eq!(run.status, Some(0), "{}", run.stderr);
        let count = "-select_streams v -of csv=p=0 -show_entries stream=nb_frames";
        assert_eq!(project.read_with("ffprobe", "b.mp4", count).trim_ascii(), b"3");
    }

    #[cfg(unix)]
    #[test]
    fn an_ffmpeg_that_is_missing_or_fails_is_explained_and_leaves_the_old_file() {
        use std::os::unix::fs::PermissionsExt;

        // It says more than a pipe holds, and reads none of its input.
        let failing = "#!/bin/sh\ncase \"$*\" in *-encoders) printf ' V libx264\\n A aac\\n';;\n\
            *) yes 'no room' | head -n 50000 >&2; exit 3;; esac\n";
        let project = project().with("a.mp4", "old").with("failing", failing);
        std::fs::set_permissions(project.path("failing"), PermissionsExt::from_mode(0o755))
            .unwrap();
        for (program, name, cause) in [
            ("absent", "a.mp4", "absent` was not found"),
            ("failing", "a.webm", "lacks the encoder `libvpx-vp9`"),
            ("failing", "a.mp4", "(exit status: 3): no room"),
        ] {
            let output = Command::new(env!("CARGO_BIN_EXE_cueline"))
                .args(["render", "a.scene.json", "--size", "160x120", "--out", name])
                .env("CUELINE_FFMPEG", project.path(program))
                .current_dir(&project.0)
                .output()
                .unwrap();
            let stderr = String::from_utf8(output.stderr).unwrap();
            if stderr.contains("there is no GPU") {
                return skip("there is no GPU");
            }
            assert!(output.status.code() == Some(2) && stderr.contains(cause), "{stderr}");
        }
        assert_eq!(std::fs::read(project.path("a.mp4")).unwrap(), b"old");
        assert_eq!(project.drafts(), 0);
    }
}
