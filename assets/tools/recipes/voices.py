"""The lines of `lines.json`, spoken by Piper. No two takes are alike."""

import json
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from kit.maths import Array, Random, ramp
from kit.synth import RATE, Sound, Tape

LOUDNESS = 0.1
"""The RMS of every line, leaving out its pauses."""


@dataclass(frozen=True)
class Speaker:
    voice: str
    drawl: float
    """Multiplies the length of each syllable."""
    pitch: float = 1
    """Multiplies the speed of the tape, so a lower voice is a slower one too."""
    echo: float = 0
    """Seconds."""


SPEAKERS = {
    "Keeper": Speaker("john", drawl=1.08),
    "Traveller": Speaker("ljspeech", drawl=1.05),
    "Guardian": Speaker("john", drawl=1.05, pitch=0.72, echo=1.4),
}


@cache
def model(voice: str) -> Any:
    try:
        from huggingface_hub import hf_hub_download
        from piper import PiperVoice
    except ImportError:
        raise SystemExit("to make voices, run: pip install piper-tts huggingface_hub") from None
    file = f"en/en_US/{voice}/medium/en_US-{voice}-medium.onnx"
    paths = [hf_hub_download("rhasspy/piper-voices", name) for name in (file, f"{file}.json")]
    return PiperVoice.load(*paths)


def envelope(signal: Array) -> Array:
    """The RMS around each sample, over 20 ms."""
    width = RATE // 50
    return np.sqrt(np.convolve(signal**2, np.ones(width) / width, "same"))


def trimmed(signal: Array) -> Array:
    level, margin = envelope(signal), RATE // 40
    heard = np.flatnonzero(level > 0.01 * level.max())
    kept = signal[max(heard[0] - margin, 0) : heard[-1] + margin]
    i = np.arange(len(kept))
    return kept * ramp(i, 0, 200) * ramp(i, len(kept), len(kept) - margin)


def levelled(signal: Array) -> Sound:
    level = envelope(signal)
    signal = signal * LOUDNESS / signal[level > 0.1 * level.max()].std()
    return Sound(signal, peak=min(np.abs(signal).max(), 0.9))


def spoken(speaker: str, text: str) -> Sound:
    who = SPEAKERS[speaker]
    voice = model(who.voice)
    from piper import SynthesisConfig

    parts = []
    for sentence in voice.synthesize(text, SynthesisConfig(length_scale=who.drawl)):
        raw = sentence.audio_float_array
        count = round(len(raw) * RATE / (sentence.sample_rate * who.pitch))
        parts += [trimmed(np.fft.irfft(np.fft.rfft(raw), count)), np.zeros(RATE // 3)]
    signal = np.concatenate(parts)
    if who.echo:
        tape = Tape(len(signal) / RATE + who.echo)
        tape.add(0, signal)
        signal = tape.echoing(Random(20), who.echo, 0.18)[:, 0]
    return levelled(trimmed(signal))


LINES = json.loads(Path(__file__).with_name("lines.json").read_text(encoding="utf-8"))
RECIPES = {f"voices/{name}.ogg": partial(spoken, **line) for name, line in LINES.items()}
