"""The sound effects and the music."""

import numpy as np

from kit.maths import Random, ramp
from kit.synth import Sound, Tape, bowed, clock, flute, hiss, pluck


def ignite() -> Sound:
    """A thump, a rush of air, then crackling."""
    random, seconds = Random(1), 4
    t, tape = clock(seconds), Tape(seconds)
    tape.add(
        0,
        np.sin(2 * np.pi * (45 * t - 6 * np.exp(-14 * t))) * ramp(t, 0, 0.02) * np.exp(-6 * t),
        1.6,
    )
    for pan in (-0.5, 0.5):
        tape.add(
            0, hiss(random, seconds, 250, 1800) * ramp(t, 0, 0.12) * np.exp(-3.5 * t), 0.55, pan
        )
        tape.add(0, hiss(random, seconds, 60, 260) * ramp(t, 0, 0.2) * np.exp(-0.9 * t), 0.25, pan)
    for start in 0.15 + 3.4 * random.rand(60) ** 1.5:
        snap = hiss(random, 0.03, 1200, 6000) * np.exp(-260 * clock(0.03))
        tape.add(start, snap, random.uniform(0.08, 0.4), random.uniform(-0.6, 0.6))
    return Sound(tape.echoing(random, 0.9, 0.25))


def shore() -> Sound:
    """Surf and wind. Every swell divides its length, so it loops without a seam."""
    random, seconds = Random(2), 12
    turn, tape = 2 * np.pi * clock(seconds) / seconds, Tape(seconds)
    for pan, lag in [(-0.8, 0), (0.8, 1.1)]:
        breaker, wash = (((1 + np.sin(2 * turn - lag - late)) / 2) ** 3 for late in (0, 0.8))
        tape.add(0, hiss(random, seconds, 45, 380) * (0.4 + breaker), 1, pan)
        tape.add(0, hiss(random, seconds, 700, 3800) * (0.06 + wash), 0.3, pan)
        for pitch, gusts in [(420, 1), (640, 3)]:
            gust = (1 + np.sin(gusts * turn + 3 * lag)) / 2
            tape.add(0, hiss(random, seconds, pitch, pitch * 1.1) * gust**2, 0.22, pan)
    return Sound(tape.samples, peak=0.5)


BAR = 2.4
CHORDS = [
    "D3 A3 D4 F4",
    "Bb2 F3 D4 F4",
    "G2 D3 Bb3 E4",
    "A2 E3 A3 D4",
    "D3 A3 D4 F#4",
    "G2 D3 B3 G4",
    "D3 A3 F#4 A4",
]
MELODY = [
    (2, "A4", 1), (3, "D5", 1), (4, "F5", 2), (6, "E5", 1), (7, "D5", 1),
    (8, "Bb4", 2), (10, "D5", 2), (12, "E5", 3.5),
    (16, "F#5", 2), (18, "A5", 2), (20, "B5", 2), (22, "G5", 1), (23, "E5", 1), (24, "F#5", 4),
]  # fmt: skip
"""The beat that a note starts on, its pitch, and its length in beats."""


def theme() -> Sound:
    """Harp, strings and flute in D minor. It turns major at 9.6 s, as the brazier catches."""
    tape, beat = Tape(20), BAR / 4
    for bar, chord in enumerate(CHORDS):
        notes, start = chord.split(), bar * BAR
        for voice, note in enumerate(notes):
            tape.add(start, bowed(note, BAR + 1.2), 0.16 if bar >= 4 else 0.09, voice / 3 - 0.5)
        last = bar == len(CHORDS) - 1
        for step, voice in enumerate((0, 1, 2, 3) if last else (0, 1, 2, 3, 2, 1, 3, 2)):
            tape.add(start + step * beat / 2, pluck(notes[voice]), 0.22 if step else 0.32, -0.35)
    for step, note in enumerate(["D5", "F#5", "A5", "D6", "F#6", "A6"]):
        tape.add(4 * BAR + step * 0.07, pluck(note), 0.14, 0.5)
    for first, note, beats in MELODY:
        tape.add(first * beat, flute(note, beats * beat + 0.1), 0.15, 0.25)
    return Sound(tape.echoing(Random(3), 2.8, 0.55))
