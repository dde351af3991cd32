//! The keys and the mouse's buttons.

/// Lists each key once, with winit's name for it where that differs.
macro_rules! keys {
    (@code $key:ident) => { winit::keyboard::KeyCode::$key };
    (@code $key:ident $code:ident) => { winit::keyboard::KeyCode::$code };
    ($($key:ident $(: $code:ident)?,)*) => {
        /// A key, named for what is at its place on a US keyboard: `W`, `A`, `S` and `D` keep their
        /// shape in every layout.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Key {
            $(#[doc = concat!("The `", stringify!($key), "` key.")] $key,)*
        }

        const _: () = assert!([$(Key::$key),*].len() <= FIRST_BUTTON as usize);

        #[cfg(feature = "window")]
        impl Key {
            /// The key that winit calls `code`.
            #[doc(hidden)]
            pub fn from_code(code: winit::keyboard::KeyCode) -> Option<Self> {
                match code {
                    $(keys!(@code $key $($code)?) => Some(Self::$key),)*
                    _ => None,
                }
            }
        }
    };
}

keys! {
    A: KeyA, B: KeyB, C: KeyC, D: KeyD, E: KeyE, F: KeyF, G: KeyG, H: KeyH, I: KeyI, J: KeyJ,
    K: KeyK, L: KeyL, M: KeyM, N: KeyN, O: KeyO, P: KeyP, Q: KeyQ, R: KeyR, S: KeyS, T: KeyT,
    U: KeyU, V: KeyV, W: KeyW, X: KeyX, Y: KeyY, Z: KeyZ, Digit0, Digit1, Digit2, Digit3, Digit4,
    Digit5, Digit6, Digit7, Digit8, Digit9, F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12,
    Left: ArrowLeft, Right: ArrowRight, Up: ArrowUp, Down: ArrowDown, Space, Enter, Escape, Tab,
    Backspace, Insert, Delete, Home, End, PageUp, PageDown, ShiftLeft, ShiftRight, ControlLeft,
    ControlRight, AltLeft, AltRight, SuperLeft, SuperRight, Minus, Equal, BracketLeft,
    BracketRight, Backslash, Semicolon, Quote, Backquote, Comma, Period, Slash, Numpad0, Numpad1,
    Numpad2, Numpad3, Numpad4, Numpad5, Numpad6, Numpad7, Numpad8, Numpad9, NumpadEnter,
    NumpadAdd, NumpadSubtract,
}

/// A button of the mouse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Button {
    /// The primary button.
    Left,
    /// The secondary button.
    Right,
    /// The wheel, pressed.
    Middle,
    /// The rear thumb button.
    Back,
    /// The front thumb button.
    Forward,
}

const FIRST_BUTTON: u8 = 120;

/// A [`Key`] or a [`Button`], so that a game can bind an action to either.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Switch(u8);

impl Switch {
    pub(super) fn bit(self) -> u128 {
        1 << self.0
    }
}

impl From<Key> for Switch {
    fn from(key: Key) -> Self {
        Self(key as u8)
    }
}

impl From<Button> for Switch {
    fn from(button: Button) -> Self {
        Self(FIRST_BUTTON + button as u8)
    }
}
