//! The text of subtitle files.

use super::Kind;

/// Takes no room, and keeps a SubRip player from seeing markup. The format has no escapes.
const WORD_JOINER: char = '\u{2060}';

/// A subtitle, timed in milliseconds.
pub(super) struct Cue<'a> {
    pub start: i64,
    pub end: i64,
    pub speaker: &'a str,
    pub text: &'a str,
}

/// A WebVTT or SubRip file of the `cues` that last a while and have something to read.
pub(super) fn print<'a>(kind: Kind, cues: impl Iterator<Item = Cue<'a>>) -> String {
    let is_vtt = kind == Kind::Vtt;
    let cues = cues.filter(|cue| cue.start < cue.end && lines(cue.text).next().is_some());
    let blocks = cues.zip(1..).map(|(cue, number): (_, u64)| {
        let speaker = Vec::from_iter(lines(cue.speaker)).join(" ");
        let text = Vec::from_iter(lines(cue.text)).join("\n");
        let body = match (is_vtt, speaker.is_empty()) {
            (true, true) => vtt_text(&text),
            (true, false) => format!("<v {}>{}", vtt_text(&speaker), vtt_text(&text)),
            (false, true) => srt_text(&text),
            (false, false) => srt_text(&format!("{speaker}: {text}")),
        };
        let [start, end] = [cue.start, cue.end].map(|ms| stamp(ms, if is_vtt { '.' } else { ',' }));
        format!("{number}\n{start} --> {end}\n{body}\n\n")
    });
    is_vtt.then(|| "WEBVTT\n\n".to_owned()).into_iter().chain(blocks).collect()
}

fn stamp(ms: i64, point: char) -> String {
    let (hours, minutes, seconds) = (ms / 3_600_000, ms / 60_000 % 60, ms / 1000 % 60);
    format!("{hours:02}:{minutes:02}:{seconds:02}{point}{:03}", ms % 1000)
}

/// The lines that are not blank, since a blank one ends a cue, without control characters.
fn lines(text: &str) -> impl Iterator<Item = String> {
    let breaks = ['\n', '\r', '\u{b}', '\u{c}', '\u{85}', '\u{2028}', '\u{2029}'];
    let plain =
        |line: &str| line.replace('\t', " ").replace(char::is_control, "").trim().to_owned();
    text.split(breaks).map(plain).filter(|line| !line.is_empty())
}

fn vtt_text(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

fn srt_text(text: &str) -> String {
    let mut safe = String::new();
    for (at, letter) in text.char_indices() {
        safe.push(letter);
        let rest = &text[at + letter.len_utf8()..];
        let is_markup = match letter {
            '<' => rest.contains('>'),
            '{' => rest.contains('}'),
            '&' => rest.starts_with(|next: char| next == '#' || next.is_ascii_alphabetic()),
            '\\' => rest.starts_with(['N', 'n', 'h']),
            '-' => rest.starts_with("->"),
            _ => false,
        };
        safe.extend(is_markup.then_some(WORD_JOINER));
    }
    safe
}

#[cfg(test)]
mod tests {
    use super::*;

    fn printed(kind: Kind) -> String {
        let text = "<i>a</i> & b &lt;\r\n \n2\n0:01 --> 0:02\u{0}\u{1b}\t{\\an8} 1 < 2";
        let cues = [
            Cue { start: 0, end: 0, speaker: "", text: "never shown" },
            Cue { start: 0, end: 9, speaker: "Mute", text: " \n" },
            Cue { start: 500, end: 3_723_004, speaker: "A>\nB", text },
        ];
        print(kind, cues.into_iter())
    }

    #[test]
    fn webvtt_keeps_text_as_text() {
        let wanted = "WEBVTT\n\n1\n00:00:00.500 --> 01:02:03.004\n\
            <v A&gt; B>&lt;i&gt;a&lt;/i&gt; &amp; b &amp;lt;\n2\n0:01 --&gt; 0:02 {\\an8} 1 &lt; 2\n\n";
        assert_eq!(printed(Kind::Vtt), wanted);
    }

    #[test]
    fn subrip_keeps_text_as_text() {
        let wanted = "1\n00:00:00,500 --> 01:02:03,004\n\
            A> B: <|i>a<|/i> & b &|lt;\n2\n0:01 -|-> 0:02 {|\\an8} 1 < 2\n\n";
        assert_eq!(printed(Kind::Srt).replace(WORD_JOINER, "|"), wanted);
    }
}
