"""A small synthesiser. A signal is an array of samples, with a column for each ear if stereo."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .maths import Array, Random, ramp

RATE = 44100


def clock(seconds: float) -> Array:
    """The time of each sample."""
    return np.arange(round(seconds * RATE)) / RATE


def hertz(note: str) -> float:
    """The pitch of a name such as `A4` or `Bb2`."""
    step = "C.D.EF.G.A.B".index(note[0]) + note.count("#") - note.count("b")
    return float(440 * 2 ** (int(note[-1]) - 4 + (step - 9) / 12))


def hiss(random: Random, seconds: float, low: float, high: float) -> Array:
    """Noise between two pitches, with an RMS of 1. It loops without a seam."""
    count = len(clock(seconds))
    pitch = np.maximum(np.fft.rfftfreq(count, 1 / RATE), 1)
    gain = 1 / np.sqrt((1 + (low / pitch) ** 6) * (1 + (pitch / high) ** 4))
    signal = np.fft.irfft(np.fft.rfft(random.normal(size=count)) * gain, count)
    return signal / signal.std()


def pluck(note: str, seconds: float = 3) -> Array:
    """A harp string, whose upper partials die first."""
    t, pitch = clock(seconds), hertz(note)
    partials = [
        np.sin(2 * np.pi * pitch * n * t) * np.exp(-t * (1 + n)) / n**1.7 for n in range(1, 8)
    ]
    return np.sum(partials, axis=0) * ramp(t, 0, 0.004) * ramp(t, seconds, seconds - 0.3)


def bowed(note: str, seconds: float) -> Array:
    """Three soft strings, slightly out of tune with each other."""
    t, pitch = clock(seconds), hertz(note)
    partials = [
        np.sin(2 * np.pi * pitch * detune * n * t + n * detune * 900) / n**2
        for detune in (0.997, 1, 1.004)
        for n in range(1, 6)
    ]
    return np.sum(partials, axis=0) / 3 * ramp(t, 0, 0.9) * ramp(t, seconds, seconds - 1.2)


def flute(note: str, seconds: float) -> Array:
    t = clock(seconds)
    phase = 2 * np.pi * hertz(note) * t + 0.5 * np.sin(2 * np.pi * 5 * t) * ramp(t, 0.2, 0.8)
    tone = np.sin(phase) + 0.22 * np.sin(2 * phase) + 0.07 * np.sin(3 * phase)
    return tone * ramp(t, 0, 0.09) * ramp(t, seconds, seconds - 0.25)


def horn(note: str, seconds: float) -> Array:
    """Brass, which is brighter the louder it is."""
    t, pitch = clock(seconds), hertz(note)
    breath = ramp(t, 0, 0.07) * ramp(t, seconds, seconds - 0.25) * (0.8 + 0.2 * np.exp(-3 * t))
    partials = [np.sin(2 * np.pi * pitch * n * t + n * n) * breath**n / n for n in range(1, 11)]
    return np.sum(partials, axis=0)


def bell(note: str, seconds: float) -> Array:
    t, pitch = clock(seconds), hertz(note)
    partials = [np.sin(2 * np.pi * pitch * n * t) * np.exp(-2 * n * t) / n**2 for n in (1, 2, 2.76)]
    return np.sum(partials, axis=0) * ramp(t, 0, 0.003) * ramp(t, seconds, seconds - 0.3)


def drum(random: Random, pitch: float, seconds: float = 1) -> Array:
    """A skin whose note falls to `pitch` hertz."""
    t = clock(seconds)
    phase = 2 * np.pi * pitch * (t + 0.04 * (1 - np.exp(-25 * t)))
    tone = np.sin(phase) + 0.4 * np.sin(2.3 * phase) * np.exp(-8 * t)
    slap = 0.3 * hiss(random, seconds, 2 * pitch, 14 * pitch) * np.exp(-40 * t)
    return (tone + slap) * ramp(t, 0, 0.003) * np.exp(-7 * t / seconds)


class Tape:
    """A stereo mix of a fixed length."""

    def __init__(self, seconds: float) -> None:
        self.samples = np.zeros((len(clock(seconds)), 2))

    def add(self, start: float, signal: Array, gain: float = 1, pan: float = 0) -> None:
        """`pan` goes from -1, left, to 1."""
        part = self.samples[round(start * RATE) :][: len(signal)]
        angle = (pan + 1) * np.pi / 4
        part += np.outer(signal[: len(part)], [np.cos(angle), np.sin(angle)]) * gain

    def echoing(self, random: Random, seconds: float, wet: float) -> Array:
        """The mix in a hall that rings for `seconds`, faded out at the very end."""
        decay = np.exp(-6.9 * clock(seconds) / seconds)
        hall = np.stack([hiss(random, seconds, 150, 3500) * decay for _ in range(2)], axis=1)
        hall /= np.linalg.norm(hall, axis=0)
        count = len(self.samples)
        size = 1 << (count + len(hall)).bit_length()
        spectrum = np.fft.rfft(self.samples, size, axis=0) * np.fft.rfft(hall, size, axis=0)
        mixed = self.samples + wet * np.fft.irfft(spectrum, size, axis=0)[:count]
        return mixed * ramp(np.arange(count), count, count - RATE / 2)[:, None]

    def looping(self, random: Random, seconds: float, wet: float, length: float) -> Array:
        """As `echoing`, but what rings on after `length` seconds is heard at the start."""
        loop, tail = np.split(self.echoing(random, seconds, wet), [round(length * RATE)])
        loop[: len(tail)] += tail
        return loop


@dataclass(frozen=True)
class Sound:
    samples: Array
    peak: float = 0.7

    def save(self, path: Path) -> None:
        """Encodes Ogg Vorbis. `bitexact` keeps random serial numbers out of the file."""
        samples = self.samples * self.peak / np.abs(self.samples).max()
        source = f"-f f32le -ar {RATE} -ac {samples.ndim} -i -"
        encoding = "-c:a libvorbis -q:a 3 -fflags +bitexact -flags:a +bitexact"
        command = [*f"ffmpeg -v error -y {source} {encoding}".split(), str(path)]
        subprocess.run(command, input=samples.astype("<f4").tobytes(), check=True)
