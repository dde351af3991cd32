"""Two of the encodings of glTF's `EXT_meshopt_compression`."""

import numpy as np

from .maths import Array

GROUP = 16


def attributes(rows: Array) -> bytes:
    """Mode `ATTRIBUTES`: each byte of a row as its change from the row before."""
    data = np.ascontiguousarray(rows).view(np.uint8).reshape(len(rows), -1)
    stride = data.shape[1]
    changes = np.diff(data, axis=0, prepend=data[:1]).view(np.int8).astype(int)
    zigzag = (changes << 1) ^ (changes >> 7)
    size = min(8192 // stride // GROUP * GROUP, 256)
    out = bytearray([0xA0])
    for start in range(0, len(data), size):
        for lane in zigzag[start : start + size].T:
            padded = np.pad(lane, (0, -len(lane) % GROUP)).reshape(-1, GROUP)
            groups = [_group(values) for values in padded.tolist()]
            for first in range(0, len(groups), 4):
                out.append(sum(g[0] << 2 * i for i, g in enumerate(groups[first : first + 4])))
            out += b"".join(body for _, body in groups)
    return bytes(out) + data[0].tobytes().rjust(32, b"\0")


def _group(values: list[int]) -> tuple[int, bytes]:
    """The shortest of four forms: 0, 2, 4 or 8 bits each, with what does not fit following."""
    if not any(values):
        return 0, b""
    forms = [(3, bytes(values))]
    for form, bits in [(1, 2), (2, 4)]:
        most, packed = (1 << bits) - 1, 0
        for value in values:
            packed = packed << bits | min(value, most)
        spill = bytes(value for value in values if value >= most)
        forms.append((form, packed.to_bytes(2 * bits, "big") + spill))
    return min(forms, key=lambda form: len(form[1]))


def indices(values: Array) -> bytes:
    """Mode `INDICES`: each as its change from the nearer of two that came before."""
    out, last = bytearray([0xD1]), [0, 0]
    for value in values.tolist():
        gaps = [abs(value - base) for base in last]
        # Starting a far jump from the lower base lets the two follow a grid's two rows.
        which = gaps.index(min(gaps)) if min(gaps) < 30 else last.index(min(last))
        change, last[which] = value - last[which], value
        code = ((change << 1) ^ (change >> 31)) << 1 | which
        while code > 127:
            out.append(code & 127 | 128)
            code >>= 7
        out.append(code)
    return bytes(out) + bytes(4)
