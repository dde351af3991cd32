"""The score of the game, in the theme's key of D."""

from collections.abc import Callable, Iterator

from kit.maths import Array, Random
from kit.synth import Sound, Tape, bell, bowed, drum, flute, horn, pluck

Instrument = Callable[[str, float], Array]


def bars(chords: str, seconds: float) -> Iterator[tuple[int, float, list[str]]]:
    """The number, start and notes of each of `chords`, which `|` separates."""
    for bar, chord in enumerate(chords.split("|")):
        yield bar, bar * seconds, chord.split()


def strings(tape: Tape, start: float, notes: list[str], seconds: float, gain: float) -> None:
    for voice, note in enumerate(notes):
        tape.add(start, bowed(note, seconds + 1.2), gain, voice / 3 - 0.5)


def tune(
    tape: Tape, start: float, beat: float, instrument: Instrument, gain: float, notes: str
) -> None:
    """`notes` are like `A4:2`, a pitch and its length in beats. The pitch `-` is a rest."""
    for word in notes.split():
        note, beats = word.split(":")
        if note != "-":
            tape.add(start, instrument(note, float(beats) * beat + 0.1), gain, 0.25)
        start += float(beats) * beat


def wander() -> Sound:
    """Harp and a sparing flute: a 32 s loop."""
    tape, beat = Tape(38), 1
    chords = (
        "D3 A3 E4 F4 | Bb2 F3 A3 D4 | F2 C3 A3 F4 | C3 G3 D4 E4 |"
        "G2 D3 Bb3 F4 | D3 A3 D4 F4 | Bb2 F3 D4 F4 | A2 E3 A3 E4"
    )
    for _, start, notes in bars(chords, 4 * beat):
        strings(tape, start, notes, 4 * beat, 0.06)
        for step, voice in enumerate((0, 1, 2, 3, 2, 1, 2)):
            tape.add(start + step * beat / 2, pluck(notes[voice]), 0.18 if step else 0.28, -0.35)
    melody = (
        "-:2 A4:1 D5:1 F5:2 D5:2 C5:1.5 A4:.5 C5:1 F5:1 E5:3 -:1 "
        "D5:1 F5:1 G5:2 F5:1 E5:1 D5:2 -:1 Bb4:1 D5:1 F5:1 E5:3"
    )
    tune(tape, 0, beat, flute, 0.1, melody)
    return Sound(tape.looping(Random(4), 2.8, 0.55, 32), peak=0.55)


def guardian() -> Sound:
    """A heartbeat and low horns that build to a blow at 21 s."""
    random, tape, beat = Random(5), Tape(25), 0.75
    chords = (
        "D2 A2 D3 | D2 A2 Eb3 | D2 A2 F3 D4 | Eb2 Bb2 G3 Eb4 |"
        "G2 D3 Bb3 G4 | Bb2 F3 D4 G#4 | A2 E3 C#4 A4"
    )
    for bar, start, notes in bars(chords, 4 * beat):
        strings(tape, start, notes, 4 * beat, 0.1 + 0.012 * bar)
        for step in (0, 0.5) if bar < 2 else (0, 0.5, 2, 2.5, 3.5):
            tape.add(start + step * beat, drum(random, 70 if step else 52), 0.25 + 0.04 * bar)
        for step in range(8 if bar >= 2 else 0):
            tape.add(start + step * beat / 2, pluck(notes[1 + step % 2], 0.5), 0.2, -0.4)
    melody = "D3:3 F3:1 Eb3:3 G3:1 G3:2 Bb3:2 D4:2 Bb3:2 A3:2 C#4:2"
    tune(tape, 8 * beat, beat, horn, 0.22, melody)
    for step in range(8):
        tape.add(19.5 + step * beat / 4, drum(random, 90), 0.1 + 0.04 * step, 0.3)
    tape.add(21, drum(random, 46), 0.8)
    for note in ("D2", "A2", "D3", "D4"):
        tape.add(21, horn(note, 2.2), 0.15)
    return Sound(tape.echoing(random, 2.4, 0.45))


def chase() -> Sound:
    """Running harp over drums: a 12.8 s loop."""
    random, tape, beat = Random(6), Tape(17), 0.4
    chords = (
        "D3 A3 D4 F4 | D3 A3 D4 F4 | Bb2 F3 D4 F4 | C3 G3 C4 E4 |"
        "D3 A3 D4 F4 | G2 G3 Bb3 D4 | Bb2 F3 D4 F4 | A2 E3 C#4 E4"
    )
    for _, start, notes in bars(chords, 4 * beat):
        for step, voice in enumerate((1, 2, 3, 2) * 4):
            tape.add(start + step * beat / 4, pluck(notes[voice], 0.5), 0.13, -0.4)
        for step in (0, 1.5, 3):
            tape.add(start + step * beat, horn(notes[0], 0.45), 0.18)
            tape.add(start + step * beat, drum(random, 62), 0.3)
        for step in (1, 2, 2.5, 3.5):
            tape.add(start + step * beat, drum(random, 190, 0.25), 0.13, 0.4)
    melody = (
        "D5:1.5 E5:.5 F5:1 A5:1 G5:.5 F5:.5 E5:1 D5:2 F5:1.5 G5:.5 F5:1 D5:1 E5:3 -:1 "
        "D5:1.5 E5:.5 F5:1 A5:1 Bb5:1.5 A5:.5 G5:2 F5:1 G5:1 F5:1 D5:1 E5:2 C#5:2"
    )
    tune(tape, 0, beat, flute, 0.15, melody)
    return Sound(tape.looping(random, 1.3, 0.3, 12.8))


def finale() -> Sound:
    """The theme's tune in the major, coming home at 19.6 s."""
    tape, beat = Tape(25), 0.7
    chords = (
        "D3 A3 D4 F#4 | B2 F#3 D4 F#4 | G2 D3 B3 G4 | A2 E3 C#4 E4 |"
        "F#2 D3 A3 F#4 | G2 D3 B3 G4 | A2 E3 C#4 G4"
    )
    for bar, start, notes in bars(chords, 4 * beat):
        strings(tape, start, notes, 4 * beat, 0.1 + 0.01 * bar)
        for step, voice in enumerate((0, 1, 2, 3, 2, 1, 3, 2)):
            tape.add(start + step * beat / 2, pluck(notes[voice]), 0.2 if step else 0.3, -0.35)
    melody = "-:2 A4:1 D5:1 F#5:2 E5:1 D5:1 B4:2 D5:2 E5:4 F#5:2 A5:2 B5:3 A5:1 G5:2 E5:2 D5:5"
    tune(tape, 0, beat, flute, 0.17, melody)
    tune(tape, 16 * beat, beat, horn, 0.1, "A3:2 D4:2 D4:2 B3:2 C#4:2 E4:2 F#4:4")
    strings(tape, 28 * beat, ["D2", "A3", "D4", "F#4"], 3.2, 0.17)
    for step, note in enumerate(["D4", "A4", "D5", "F#5", "A5", "D6"]):
        tape.add(28 * beat + step * 0.14, bell(note, 3.5), 0.08, step / 5 - 0.5)
    return Sound(tape.echoing(Random(7), 2.8, 0.55))
