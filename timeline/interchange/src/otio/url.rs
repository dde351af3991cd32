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
    format!("file:///{}", utf8_percent_encode(whole.trim_start_matches(['/', '?']), ESCAPED))
}

/// The path in a `file:` URL. Any other text is taken for a path as it is.
pub(super) fn to_path(url: &str) -> String {
    let Some(rest) = url.strip_prefix("file://") else { return url.replace('\\', "/") };
    let path = percent_decode_str(rest.trim_start_matches("localhost")).decode_utf8_lossy();
    let has_drive = matches!(path.as_bytes(), [b'/', _, b':', ..]);
    path[usize::from(has_drive)..].to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_of_any_system_goes_out_and_comes_back() {
        for (path, url, back) in [
            ("/far away/é#1.wav", "file:///far%20away/%C3%A9%231.wav", "/far away/é#1.wav"),
            (r"\\?\Q:\takes\a.wav", "file:///Q:/takes/a.wav", "Q:/takes/a.wav"),
        ] {
            assert_eq!((&*from_path(Path::new(path)), &*to_path(url)), (url, back));
        }
        assert_eq!(to_path("file://localhost/100%.wav"), "/100%.wav");
    }
}
