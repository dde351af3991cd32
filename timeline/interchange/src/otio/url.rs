//! Media references are URLs.

use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b':').remove(b'-').remove(b'_').remove(b'.').remove(b'~');

/// A `file:` URL for `path`.
pub(super) fn from_path(path: &Path) -> String {
    let whole = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let whole = whole.to_string_lossy().replace('\\', "/");
    // On Windows a canonical path starts with `\\?\`.
    match whole.strip_prefix("//?/UNC/") {
        Some(share) => format!("file://{}", utf8_percent_encode(share, ESCAPED)),
        None => format!(
            "file:///{}",
            utf8_percent_encode(whole.trim_start_matches(['/', '?']), ESCAPED)
        ),
    }
}

/// The paths that `url` may mean, the likeliest first. There is always one.
///
/// OpenTimelineIO's library reads a URL with or without a scheme, drops its query and fragment, and
/// decodes it twice. But it writes one with nothing escaped, so `%`, `?` and `#` may be in a name.
pub(super) fn to_paths(url: &str) -> Vec<String> {
    let url = url.trim_start().replace('\\', "/");
    let (scheme, whole) =
        url.split_once(':').filter(|(scheme, _)| is_scheme(scheme)).unwrap_or(("", &url));
    let mut bare = whole.split(['?', '#']).next().unwrap_or(whole);
    if !scheme.eq_ignore_ascii_case("file") {
        let name = bare.rfind('/').unwrap_or(0);
        bare = bare[name..].find(';').map_or(bare, |parameters| &bare[..name + parameters]);
    }
    // A cut that takes the suffix with it was made inside the name.
    let forms = if Path::new(bare).extension().is_some() { [bare, whole] } else { [whole, bare] };
    let decode = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let readings = forms.map(|form| [decode(form), decode(&decode(form)), form.to_owned()]);
    readings.as_flattened().iter().map(|reading| locate(reading)).collect()
}

/// One letter is a drive.
fn is_scheme(text: &str) -> bool {
    text.len() > 1
        && text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
}

/// The path that follows a scheme: on a drive, on this machine, or on a host's share.
fn locate(rest: &str) -> String {
    let has_drive = |path: &str| matches!(path.as_bytes(), [b'A'..=b'Z' | b'a'..=b'z', b':', ..]);
    let (host, path) = match rest.strip_prefix("//") {
        Some(both) if has_drive(both) => ("", both),
        Some(both) => both.split_at(both.find('/').unwrap_or(both.len())),
        None => ("", rest),
    };
    match path.strip_prefix('/').filter(|path| has_drive(path)) {
        Some(on_drive) => on_drive,
        None if host.is_empty() || host.eq_ignore_ascii_case("localhost") => path,
        None => rest,
    }
    .to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_of_any_system_goes_out_and_comes_back() {
        for (path, url, back) in [
            ("/far away/é#1.wav", "file:///far%20away/%C3%A9%231.wav", "/far away/é#1.wav"),
            (r"\\?\Q:\takes\a.wav", "file:///Q:/takes/a.wav", "Q:/takes/a.wav"),
            (r"\\?\UNC\host\share\a.wav", "file://host/share/a.wav", "//host/share/a.wav"),
        ] {
            assert_eq!((&*from_path(Path::new(path)), &*to_paths(url)[0]), (url, back));
        }
    }

    #[test]
    fn drives_and_shares_are_read_as_opentimelineio_reads_them() {
        for (url, path) in [
            ("file://C:/a/b%20c.wav", "C:/a/b c.wav"),
            ("file:///C%3A/a.wav", "C:/a.wav"),
            ("file://localhost/D%3a/a.wav", "D:/a.wav"),
            ("file://host/C:/a.wav", "C:/a.wav"),
            ("file:////host/share/a.wav", "//host/share/a.wav"),
            ("file://localhostile/a.wav", "//localhostile/a.wav"),
            ("file://localhost/100%.wav", "/100%.wav"),
            (r"C:\a\b.wav", "C:/a/b.wav"),
        ] {
            assert_eq!(to_paths(url)[0], path);
        }
    }
}
