"""The lines of `lines.json`, spoken in English by Piper and in French by Kokoro."""

import json
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from kit.maths import Array, Random, ramp
from kit.synth import RATE, Sound, Tape

Sentences = Iterator[tuple[Array, int]]
"""The samples of each, and their rate."""

KOKORO = "onnx-community/Kokoro-82M-v1.0-ONNX"
LOUDNESS = 0.1
"""The RMS of every line, leaving out its pauses."""


@dataclass(frozen=True)
class Speaker:
    voice: str
    french: dict[str, float]
    """A blend of Kokoro's voices. Its one French voice lends the others her accent."""
    drawl: float
    """Multiplies the length of each syllable."""
    pitch: float = 1
    """Multiplies the speed of the tape, so a lower voice is a slower one too."""
    echo: float = 0
    """Seconds."""


SPEAKERS = {
    "Keeper": Speaker("john", {"bm_george": 0.75, "ff_siwis": 0.25}, drawl=1.08),
    "Traveller": Speaker("ljspeech", {"ff_siwis": 1}, drawl=1.05),
    "Guardian": Speaker(
        "john", {"am_michael": 0.75, "ff_siwis": 0.25}, drawl=1.05, pitch=0.72, echo=1.4
    ),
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


def english(who: Speaker, text: str) -> Sentences:
    voice = model(who.voice)
    from piper import SynthesisConfig

    for sentence in voice.synthesize(text, SynthesisConfig(length_scale=who.drawl)):
        yield sentence.audio_float_array, sentence.sample_rate


@cache
def kokoro() -> tuple[Any, dict[str, int]]:
    from huggingface_hub import hf_hub_download
    from onnxruntime import InferenceSession

    tokenizer = json.loads(Path(hf_hub_download(KOKORO, "tokenizer.json")).read_bytes())
    return InferenceSession(hf_hub_download(KOKORO, "onnx/model.onnx")), tokenizer["model"]["vocab"]


def styles(name: str) -> Array:
    """A row for each length of sentence. `KOKORO_VOICES` may name a folder that has the files."""
    from huggingface_hub import hf_hub_download

    folder = os.environ.get("KOKORO_VOICES")
    file = f"{folder}/{name}.bin" if folder else hf_hub_download(KOKORO, f"voices/{name}.bin")
    return np.fromfile(file, np.float32).reshape(-1, 1, 256)


def french(who: Speaker, text: str) -> Sentences:
    from piper.phonemize_espeak import EspeakPhonemizer

    session, tokens = kokoro()
    style = sum(share * styles(name) for name, share in who.french.items())
    for phones in EspeakPhonemizer().phonemize("fr", text):
        ids = [tokens[phone] for phone in phones if phone in tokens]
        speed = np.float32([1 / who.drawl])
        inputs = {"input_ids": [[0, *ids, 0]], "style": style[len(ids)], "speed": speed}
        yield session.run(None, inputs)[0].ravel(), 24_000


def spoken(who: Speaker, say: Callable[[Speaker, str], Sentences], text: str) -> Sound:
    parts = []
    for raw, rate in say(who, text):
        count = round(len(raw) * RATE / (rate * who.pitch))
        parts += [trimmed(np.fft.irfft(np.fft.rfft(raw), count)), np.zeros(RATE // 3)]
    signal = np.concatenate(parts)
    if who.echo:
        tape = Tape(len(signal) / RATE + who.echo)
        tape.add(0, signal)
        signal = tape.echoing(Random(20), who.echo, 0.18)[:, 0]
    return levelled(trimmed(signal))


LINES = json.loads(Path(__file__).with_name("lines.json").read_text(encoding="utf-8"))
RECIPES = {
    f"{folder}/{name}.ogg": partial(spoken, SPEAKERS[line["speaker"]], say, line[language])
    for name, line in LINES.items()
    for language, folder, say in [("en", "voices", english), ("fr", "voices/fr", french)]
}
