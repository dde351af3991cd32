//! Media references are URLs.

use std::path::Path;

/// A `file:` URL for `path`.
pub(super) fn from_path(path: &Path) -> String {
    let whole = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let whole = whole.to_string_lossy().replace('\\', "/");
    let escape = |byte: u8| match byte {
        b'/' | b':' | b'-' | b'_' | b'.' | b'~' => char::from(byte).to_string(),
        _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    let escaped: String = whole.trim_start_matches(['/', '?']).bytes().map(escape).collect();
    format!("file:///{escaped}")
}

/// The path in a `file:` URL. Any other text is taken for a path as it is.
pub(super) fn to_path(url: &str) -> String {
    let Some(rest) = url.strip_prefix("file://") else { return url.replace('\\', "/") };
    let (mut rest, mut bytes) = (rest.trim_start_matches("localhost").as_bytes(), Vec::new());
    while let [first, after @ ..] = rest {
        let digits =
            after.get(..2).filter(|_| *first == b'%').and_then(|it| str::from_utf8(it).ok());
        let escaped = digits.and_then(|digits| u8::from_str_radix(digits, 16).ok());
        bytes.push(escaped.unwrap_or(*first));
        rest = if escaped.is_some() { &after[2..] } else { after };
    }
    let has_drive = matches!(bytes[..], [b'/', _, b':', ..]);
    String::from_utf8_lossy(&bytes[usize::from(has_drive)..]).into_owned()
}
