//! The demo's command line, with no window.

use std::path::Path;
use std::process::Command;

/// The game in a folder of its own, with no display and no GPU: its exit code, journal and notes.
fn run(folder: &Path, arguments: &str) -> (Option<i32>, String, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_cueline-demo"))
        .args(arguments.split(' '))
        .current_dir(folder)
        .env_clear()
        .env("VK_ICD_FILENAMES", folder.join("no-driver.json"))
        .output()
        .unwrap();
    let [journal, notes] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    (output.status.code(), journal, notes)
}

// Elsewhere the environment cannot take the display and the GPU away.
#[cfg(target_os = "linux")]
#[test]
fn with_no_display_and_no_gpu_it_says_so_in_a_line_and_prints_the_journal() {
    let folder = tempfile::tempdir().unwrap();
    let (code, journal, notes) = run(folder.path(), "--carried --vow sail --fps 5");
    assert_eq!(code, Some(0), "{notes}");
    assert!(notes.starts_with("Printing the journal only: "), "{notes}");
    assert_eq!(notes.lines().count(), 1, "{notes}");
    assert!(
        journal.contains("start Opening\n") && journal.contains("end Ending: sail\n"),
        "{journal}"
    );
}

#[test]
fn a_recording_starts_at_its_chapter_in_its_language_and_takes_the_vow_given() {
    let folder = tempfile::tempdir().unwrap();
    let subtitles = |options: &str| {
        let arguments = format!("--record out.srt --chapter keeper --until 45 --fps 10 {options}");
        let (code, _, notes) = run(folder.path(), &arguments);
        assert_eq!((code, &*notes), (Some(0), "Recorded 45.0 s to out.srt\n"));
        std::fs::read_to_string(folder.path().join("out.srt")).unwrap()
    };
    let english = subtitles("--vow sail --lang en");
    assert!(english.contains("light your way") && !english.contains("old hands"), "{english}");
    let french = subtitles("--lang fr");
    assert!(french.contains("Gardien") && !french.contains("Keeper"), "{french}");
}

#[test]
fn a_bad_option_is_refused_with_what_would_do() {
    let folder = tempfile::tempdir().unwrap();
    for (arguments, help) in [
        ("--chapter brige", "bridge"),
        ("--record out.srt --lang xx", "fr"),
        ("--record out.gif", ".mp4"),
        ("--size 0x0", "1280x720"),
        ("--fps 1", "from 5"),
        ("--until -1", "above 0"),
    ] {
        let (code, _, notes) = run(folder.path(), arguments);
        assert!(code == Some(2) && notes.contains(help), "{arguments}: {notes}");
    }
}
