"""Drives `cueline mcp` with the official Python client, as a coding agent would.

Usage: mcp_client.py CUELINE SCRATCH_FOLDER [frames]
"""

import asyncio
import base64
import json
import shutil
import struct
import sys
from pathlib import Path

from mcp import ClientSession, StdioServerParameters, stdio_client

TIMELINE = "cuts/door.timeline.json"


class Agent:
    def __init__(self, session):
        self.session = session

    async def call(self, tool, **arguments):
        result = await self.session.call_tool(tool, arguments)
        assert not result.is_error, (tool, result.content)
        return result.content[-1].text

    async def ask(self, tool, **arguments):
        return json.loads(await self.call(tool, **arguments))

    async def is_refused(self, cause, tool, **arguments):
        result = await self.session.call_tool(tool, arguments)
        assert result.is_error and cause in result.content[0].text, (tool, arguments, result.content)


async def builds_checks_and_plays_a_cutscene(agent, project):
    await agent.call("create", path=TIMELINE)
    ruin = {"name": "Ruin", "director": {"timeline": TIMELINE},
            "children": [{"name": "Door", "shape": {}}]}
    await agent.call("create", path="main.scene.json", content={"entities": [ruin]})
    assert await agent.ask("list_files") == [TIMELINE, "main.scene.json"]
    assert "tracks" in (await agent.ask("schema", path=TIMELINE))["properties"]

    rise = {"type": "property", "target": "Dor", "property": "transform.position.y"}
    assert (await agent.ask("add_track", path=TIMELINE, track=rise))["track"] == 0
    await agent.call("add_item", path=TIMELINE, track=0, item={"t": 2, "value": 4})
    first = await agent.ask("add_item", path=TIMELINE, track=0, item={"t": 0, "value": 0})
    assert first["pointer"] == "/tracks/0/keys/0"

    [finding] = (await agent.ask("check"))["findings"]
    assert finding["file"] == TIMELINE and "Door" in finding["help"], finding
    await agent.call("set", path=TIMELINE, pointer="/tracks/0/target", value="Door")
    assert (await agent.ask("check"))["findings"] == []

    await agent.call("move_item", path=TIMELINE, track=0, item=1, to=4)
    trace = await agent.ask("trace", path="main.scene.json", until=1)
    assert trace["journal"][0]["phase"] == "start"
    assert trace["state"]["entities"][1]["position"] == [0, 1, 0], trace


async def undoes_every_kind_of_edit(agent, project):
    path, file = "undo.timeline.json", project / "undo.timeline.json"
    edits = [
        ("create", {}),
        ("add_track", {"track": {"type": "animation"}}),
        ("add_item", {"track": 0, "item": {"start": 0, "duration": 3, "clip": "walk"}}),
        ("trim_item", {"track": 0, "item": 0, "start": 1}),
        ("move_item", {"track": 0, "item": 0, "to": 2}),
        ("set", {"pointer": "/duration", "value": 9}),
        ("remove", {"pointer": "/tracks/0/clips/0/clip"}),
    ]
    held = lambda: file.read_bytes() if file.exists() else None
    history = [held()]
    for tool, arguments in edits:
        await agent.call(tool, path=path, **arguments)
        history.append(held())
    assert len(set(history)) == len(history)
    clip = await agent.ask("read", path=path, pointer="/tracks/0/clips/0")
    assert clip == {"start": 2, "duration": 2, "clipIn": 1}
    for before in reversed(history[:-1]):
        await agent.call("undo", path=path)
        assert held() == before
    for after in history[1:]:
        await agent.call("redo", path=path)
        assert held() == after


async def leaves_alone_a_file_that_changed_meanwhile(agent, project):
    theirs = '{ "duration": 7 } // mine\n'
    (project / TIMELINE).write_text(theirs)
    await agent.is_refused("changed on disk", "set", path=TIMELINE, pointer="/duration", value=1)
    await agent.is_refused("changed on disk", "undo", path=TIMELINE)
    await agent.is_refused("there already", "create", path=TIMELINE)
    assert await agent.call("read", path=TIMELINE) == theirs
    await agent.call("set", path=TIMELINE, pointer="/duration", value=1)
    assert (project / TIMELINE).read_text() == theirs.replace("7", "1")


async def writes_nothing_outside_the_project(agent, project):
    outside = project.parent / "outside"
    outside.mkdir()
    (outside / "theirs.json").write_text("{}")
    (project / "folder").symlink_to(outside)
    (project / "file.json").symlink_to(outside / "theirs.json")
    (project / "dangling.json").symlink_to(outside / "new.json")
    for path in ["../outside/a.json", str(outside / "a.json"), "folder/a.json", "folder/b/a.json",
                 "dangling.json", "none/../../outside/a.json", "..\\outside\\a.json"]:
        await agent.is_refused("outside the project", "create", path=path)
    for path in ["file.json", "folder/theirs.json"]:
        await agent.is_refused("outside the project", "set", path=path, pointer="/a", value=1)
    for path in ["build.rs", ".vscode/tasks.json"]:
        await agent.is_refused("only *.json", "create", path=path)
    save = [{"at": 0, "op": "Save", "value": str(outside / "a.json")}]
    await agent.is_refused("may not `save`", "trace", path="main.scene.json", script=save)
    assert [(it.name, it.read_text()) for it in outside.iterdir()] == [("theirs.json", "{}")]


async def renders_a_frame(agent, project):
    arguments = {"path": "main.scene.json", "at": 0.5, "size": "160x90"}
    result = await agent.session.call_tool("render_frame", arguments)
    png = base64.b64decode(result.content[0].data)
    assert png[1:4] == b"PNG" and struct.unpack(">II", png[16:24]) == (160, 90)


async def stages_a_screenplay_and_makes_room_in_it(agent, project):
    models = Path(__file__).parents[3] / "screenplay/stand-ins"
    for name in ["a.glb", "moves.glb"]:
        shutil.copy(models / name, project)
    assert (await agent.ask("rig", path="a.glb"))["roles"]["head"] == "head"
    cast = [{"name": name, "model": "a.glb", "animator": {"clipsFrom": ["moves.glb"]}} for name in "AB"]
    talk = {"name": "Talk", "director": {"timeline": "talk.timeline.json"}, "children": cast}
    await agent.call("create", path="talk.scene.json", content={"entities": [talk]})
    (project / "talk.fountain").write_text("A\nWho goes there?\n\nC\nA friend.\n")
    await agent.is_refused("talk.fountain:4:1", "stage", path="talk.fountain", scene="talk.scene.json")
    (project / "talk.fountain").write_text("A\nWho goes there?\n\nB\nA friend.\n")
    staged = await agent.ask("stage", path="talk.fountain", scene="talk.scene.json")
    assert "talk.timeline.json" in staged["written"]

    async def duration():
        return await agent.ask("read", path="talk.timeline.json", pointer="/duration")

    before = await duration()
    await agent.call("insert_time", path="talk.timeline.json", at=1, length=3)
    await agent.call("remove_time", path="talk.timeline.json", at=1, length=1)
    assert abs(await duration() - before - 2) < 1e-6
    await agent.call("undo", path="talk.timeline.json")
    assert abs(await duration() - before - 3) < 1e-6


async def draws_a_storyboard(agent, project):
    result = await agent.session.call_tool("storyboard", {"path": "talk.scene.json", "size": "64x36"})
    png = base64.b64decode(result.content[0].data)
    assert png[1:4] == b"PNG" and struct.unpack(">I", png[16:20])[0] >= 2 * 64


async def main(cueline, scratch, *extras):
    project = Path(scratch) / "project"
    project.mkdir()
    server = StdioServerParameters(command=cueline, args=["mcp", str(project)])
    async with stdio_client(server) as streams, ClientSession(*streams) as session:
        await session.initialize()
        assert all(tool.description for tool in (await session.list_tools()).tools)
        steps = [builds_checks_and_plays_a_cutscene, undoes_every_kind_of_edit,
                 leaves_alone_a_file_that_changed_meanwhile, writes_nothing_outside_the_project,
                 stages_a_screenplay_and_makes_room_in_it]
        for step in steps + [renders_a_frame, draws_a_storyboard] * ("frames" in extras):
            await step(Agent(session), project)


asyncio.run(main(*sys.argv[1:]))
