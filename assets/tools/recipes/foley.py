"""The sounds of feet, iron, stone and magic."""

import numpy as np

from kit.maths import Array, Random, ramp
from kit.synth import Sound, Tape, bell, bowed, clock, drum, hiss, pluck


def tap(random: Random, low: float, high: float, seconds: float) -> Array:
    """A burst of noise that dies away."""
    t = clock(seconds)
    return hiss(random, seconds, low, high) * ramp(t, 0, 0.002) * np.exp(-7 * t / seconds)


def clink(random: Random, pitch: float, seconds: float) -> Array:
    """Struck iron, whose partials are not harmonics."""
    t = clock(seconds)
    tone = sum(np.sin(2 * np.pi * pitch * n * t) / n for n in (1, 1.59, 2.76, 4.07))
    return tone * np.exp(-7 * t / seconds) + 0.4 * tap(random, 1500, 6000, seconds) * np.exp(
        -80 * t
    )


def pebbles(tape: Tape, random: Random, start: float, end: float, count: int, gain: float) -> None:
    for when in start + (end - start) * random.rand(count) ** 1.4:
        pitch = random.uniform(500, 2400)
        fall = tap(random, pitch, pitch * 1.5, 0.07)
        tape.add(when, fall, gain * random.uniform(0.3, 1), random.uniform(-0.7, 0.7))


def step() -> Sound:
    """A heel, then a scuff of grit."""
    random, tape = Random(10), Tape(0.25)
    tape.add(0, tap(random, 70, 320, 0.14))
    tape.add(0.005, tap(random, 700, 2600, 0.08), 0.25)
    tape.add(0.06, tap(random, 1200, 4200, 0.16), 0.12)
    return Sound(tape.samples, peak=0.35)


def lever() -> Sound:
    """A ratchet, and a clunk at 0.5 s."""
    random, tape = Random(11), Tape(1.4)
    for tooth in range(6):
        tape.add(0.45 * (tooth / 6) ** 0.8, clink(random, 900 + 50 * tooth, 0.09), 0.3)
    tape.add(0.5, drum(random, 95, 0.4))
    tape.add(0.5, clink(random, 310, 0.6), 0.5)
    return Sound(tape.echoing(random, 0.7, 0.2))


def chain() -> Sound:
    """Links run over a wooden drum."""
    random, tape, t = Random(12), Tape(3), clock(3)
    running = ramp(t, 0, 0.2) * ramp(t, 3, 2.6)
    tape.add(0, hiss(random, 3, 70, 260) * running * (1 + 0.5 * np.sin(2 * np.pi * 6 * t)), 0.1)
    for when in np.arange(0, 2.75, 1 / 6):
        tape.add(when, clink(random, random.uniform(420, 520), 0.2), 0.4)
    for when in random.uniform(0, 2.75, 80):
        link = clink(random, random.uniform(1100, 2600), 0.14)
        tape.add(when, link, random.uniform(0.06, 0.22), random.uniform(-0.5, 0.5))
    return Sound(tape.echoing(random, 0.8, 0.25), peak=0.55)


def stomp() -> Sound:
    random, tape = Random(13), Tape(1.6)
    tape.add(0, drum(random, 44))
    tape.add(0, tap(random, 90, 600, 0.5), 0.35)
    pebbles(tape, random, 0.04, 0.8, 18, 0.07)
    return Sound(tape.echoing(random, 1.2, 0.3), peak=0.85)


def rumble() -> Sound:
    random, tape, t = Random(14), Tape(4), clock(4)
    swell = ramp(t, 0, 1) * ramp(t, 4, 2.4)
    for pan in (-0.6, 0.6):
        shudder = 1 + 0.35 * hiss(random, 4, 3, 9)
        ground = hiss(random, 4, 30, 110) + 0.3 * hiss(random, 4, 120, 420)
        tape.add(0, ground * swell * shudder, 1, pan)
    pebbles(tape, random, 0.6, 3.4, 45, 0.45)
    return Sound(tape.echoing(random, 1, 0.2), peak=0.8)


def roar() -> Sound:
    """A ragged low voice on the vowel "ah", for 1.6 s, and its echo."""
    random, tape, t = Random(15), Tape(3), clock(2)
    force = ramp(t, 0, 0.12) * ramp(t, 1.9, 1.1)
    for base, pan in [(46, 0), (69, -0.4), (94, 0.4)]:
        pitch = base * (0.75 + 0.5 * force + 0.05 * hiss(random, 2, 8, 45))
        phase, throat = 2 * np.pi * np.cumsum(pitch) * t[1], np.zeros_like(t)
        for n in range(1, 45):
            vowel = sum(1 / (1 + ((pitch * n - at) / 110) ** 2) for at in (110, 520, 950, 2100))
            throat += np.sin(n * phase + n * n) * vowel / n**0.5
        breath = hiss(random, 2, 300, 1600) * (1 + np.sin(phase / 2))
        tape.add(0, np.tanh(throat + 0.2 * breath) * force, 1, pan)
    return Sound(tape.echoing(random, 1.6, 0.4), peak=0.85)


def gate() -> Sound:
    """Stone sticks and slips on stone, and stops with a thud at 2.3 s."""
    random, tape, t = Random(16), Tape(3), clock(3)
    moving = ramp(t, 0, 0.25) * ramp(t, 2.45, 2.2)
    for pan in (-0.4, 0.4):
        slip = np.abs(hiss(random, 3, 12, 40))
        grind = hiss(random, 3, 160, 700) + 0.3 * hiss(random, 3, 900, 2600)
        tape.add(0, (0.6 * grind * slip + hiss(random, 3, 40, 130)) * moving, 0.2, pan)
    pebbles(tape, random, 0.2, 2.6, 30, 0.15)
    tape.add(2.3, drum(random, 52, 0.7), 1.3)
    return Sound(tape.echoing(random, 1, 0.3), peak=0.8)


def chime() -> Sound:
    tape = Tape(2)
    for i, note in enumerate(["D6", "A6", "D7"]):
        tape.add(0.07 * i, bell(note, 1.6), 1 - 0.2 * i, 0.3 * (i - 1))
    return Sound(tape.echoing(Random(17), 1.4, 0.4), peak=0.45)


def fail() -> Sound:
    """A flame puffs out, and four notes fall."""
    random, tape = Random(18), Tape(2.2)
    tape.add(0, tap(random, 200, 1500, 0.7), 0.25)
    for i, note in enumerate(["A4", "F4", "Eb4", "D3"]):
        tape.add(0.18 * i, pluck(note, 1.5))
    return Sound(tape.echoing(random, 1.4, 0.35), peak=0.55)


def lantern() -> Sound:
    """Air and bells rise into a major chord at 2 s."""
    random, tape, t = Random(19), Tape(4), clock(4)
    swell = ramp(t, 0, 2) ** 2 * ramp(t, 3.8, 2)
    for voice, note in enumerate(["D3", "A3", "D4", "F#4", "A4"]):
        tape.add(0, bowed(note, 4) * swell, 0.3, voice / 4 - 0.5)
    for pan in (-0.6, 0.6):
        tape.add(0, hiss(random, 4, 400, 3000) * swell**3, 0.07, pan)
    for i, note in enumerate(["D4", "A4", "D5", "E5", "F#5", "A5", "D6", "F#6", "A6"]):
        tape.add(2 * (i / 8) ** 0.7, bell(note, 2), 0.05 + 0.015 * i, 0.5 * (-1) ** i)
    tape.add(2, drum(random, 55), 0.5)
    return Sound(tape.echoing(random, 2, 0.5))
