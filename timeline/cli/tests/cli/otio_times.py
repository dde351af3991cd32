"""Prints, as JSON, the times at which OpenTimelineIO's own library finds things in each file given."""

import json
import sys

import opentimelineio as otio

# Older releases refuse the newest markers, which differ only in their colour.
def as_older(node):
    if node.get("OTIO_SCHEMA") == "Marker.3":
        node.update(OTIO_SCHEMA="Marker.2", color="RED")
    if "OTIO_SCHEMA" in node and "metadata" in node:
        node["metadata"] = {}
    return node


def read(path):
    try:
        return otio.adapters.read_from_file(path)
    except otio.exceptions.UnsupportedSchemaError:
        return otio.adapters.read_from_string(json.dumps(json.load(open(path), object_hook=as_older)))


def describe(path):
    timeline = read(path)
    clips = []
    for clip in timeline.find_clips():
        used = clip.trimmed_range()
        start = clip.transformed_time(used.start_time, timeline.tracks)
        clips.append({
            "name": clip.name,
            "start": start.to_seconds(),
            "length": used.duration.to_seconds(),
            "in": used.start_time.to_seconds(),
            "url": getattr(clip.media_reference, "target_url", None),
            "audio": getattr(clip.parent(), "kind", None) == "Audio",
        })
    return {
        "duration": timeline.duration().to_seconds(),
        "clips": sorted(clips, key=lambda clip: (clip["audio"], round(clip["start"], 6), clip["name"])),
        "markers": [[it.name, it.marked_range.start_time.to_seconds()] for it in timeline.tracks.markers],
    }


print(json.dumps([describe(path) for path in sys.argv[1:]]))
