//! The server's lines, as a client sends and reads them.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};

use crate::Project;

/// Only a test that has already failed waits this long.
const PATIENCE: Duration = Duration::from_secs(120);

struct Client {
    server: Child,
    replies: Receiver<String>,
    project: Project,
}

impl Client {
    /// In a project whose scene journals nothing after its start, and takes hours to play.
    fn connect(version: &str) -> Self {
        let director =
            |it| json!({ "name": format!("D{it}"), "director": { "timeline": "a.timeline.json" } });
        let keys = json!([{ "t": 0, "value": 0 }, { "t": 3600, "value": 1 }]);
        let track = json!({ "type": "property", "property": "transform.position.x", "keys": keys });
        let scene = json!({ "entities": Vec::from_iter((0..1000).map(director)) });
        let timeline = json!({ "duration": 3600, "tracks": vec![track; 50] });
        let project = Project::new()
            .with("a.scene.json", scene.to_string())
            .with("a.timeline.json", timeline.to_string());
        let mut command = project.command("mcp");
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(server.stdout.take().unwrap()).lines();
        let (sender, replies) = channel();
        std::thread::spawn(move || lines.map_while(Result::ok).all(|it| sender.send(it).is_ok()));
        let mut client = Self { server, replies, project };
        let hello = json!({ "protocolVersion": version, "capabilities": {},
            "clientInfo": { "name": "test", "version": "1" } });
        let agreed = client.ask(request(0, "initialize", hello));
        assert_eq!(agreed["result"]["protocolVersion"], version);
        client
    }

    fn send(&mut self, line: impl ToString) {
        self.send_bytes(line.to_string().as_bytes());
    }

    fn send_bytes(&mut self, line: &[u8]) {
        self.server.stdin.as_mut().unwrap().write_all(&[line, b"\n"].concat()).unwrap();
    }

    #[track_caller]
    fn reply(&self) -> Value {
        self.replies.recv_timeout(PATIENCE).unwrap().parse().unwrap()
    }

    #[track_caller]
    fn ask(&mut self, line: impl ToString) -> Value {
        self.send(line);
        self.reply()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.server.kill().and(self.server.wait()).ok();
    }
}

fn request(id: u32, method: &str, params: Value) -> Value {
    json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params })
}

fn ping(id: u32) -> Value {
    request(id, "ping", json!({}))
}

fn call(id: u32, tool: &str, arguments: Value) -> Value {
    request(id, "tools/call", json!({ "name": tool, "arguments": arguments }))
}

fn long_trace(id: u32) -> Value {
    call(id, "trace", json!({ "path": "a.scene.json", "until": 3600 }))
}

fn cancel(id: u32) -> Value {
    json!({ "jsonrpc": "2.0", "method": "notifications/cancelled", "params": { "requestId": id } })
}

/// The id and the error's code.
fn outcome(answer: &Value) -> Value {
    json!([answer.get("id").unwrap(), answer["error"]["code"]])
}

#[test]
fn a_ping_is_answered_while_a_tool_runs_and_a_cancelled_tool_stops() {
    let mut client = Client::connect("2025-11-25");
    let frame = call(2, "render_frame", json!({ "path": "a.scene.json", "at": 3600 }));
    let can_draw =
        client.project.run("render fire --at 0 --size 8x8 --out a.png").status == Some(0);
    for long in [long_trace(2)].into_iter().chain(can_draw.then_some(frame)) {
        // Tools take turns, so the long one begins as this is answered.
        client.send(call(1, "list_files", json!({})));
        assert_eq!(client.ask(long)["id"], 1);
        client.send(call(3, "create", json!({ "path": "never.timeline.json" })));
        assert_eq!(outcome(&client.ask(ping(4))), json!([4, null]));
        assert_eq!(outcome(&client.ask(ping(2))), json!([2, -32600]));
        client.send(cancel(3));
        client.send(cancel(2));
        assert_eq!(outcome(&client.ask(call(5, "list_files", json!({})))), json!([5, null]));
        assert!(!client.project.path("never.timeline.json").exists());
    }
}

#[test]
fn calls_run_in_order_and_are_all_answered_after_the_input_ends() {
    let mut client = Client::connect("2025-11-25");
    client.send(call(1, "create", json!({ "path": "list.json", "content": { "ids": [] } })));
    for id in 2..30 {
        client.send(call(
            id,
            "set",
            json!({ "path": "list.json", "pointer": "/ids/-", "value": id }),
        ));
    }
    client.server.stdin = None;
    (1..30).for_each(|_| assert_eq!(client.reply()["result"]["isError"], false));
    assert!(client.server.wait().unwrap().success());
    let list = std::fs::read_to_string(client.project.path("list.json")).unwrap();
    assert_eq!(list.parse::<Value>().unwrap()["ids"], Value::from_iter(2..30));
}

#[test]
fn a_bad_line_gets_its_error_and_the_server_goes_on() {
    let mut client = Client::connect("2025-06-18");
    let deep = "[".repeat(100_000) + &"]".repeat(100_000);
    for line in [&b"{\"id\":1"[..], b"hello", b"{} {}", b"[1,]", b"\"\xff\"", deep.as_bytes()] {
        client.send_bytes(line);
        assert_eq!(outcome(&client.reply()), json!([null, -32700]));
    }
    for (line, id) in [
        (json!(1), json!(null)),
        (json!({ "jsonrpc": "2.0", "method": 1 }), json!(null)),
        (json!({ "jsonrpc": "2.0", "id": null, "method": "ping" }), json!(null)),
        (json!({ "jsonrpc": "2.0", "id": "a" }), json!("a")),
        (json!({ "id": 7, "method": "ping" }), json!(7)),
    ] {
        assert_eq!(outcome(&client.ask(line)), json!([id, -32600]));
    }
    // None of these is answered.
    client.send("");
    client.send(json!({ "jsonrpc": "2.0", "method": "unknown", "params": [] }));
    client
        .send(json!({ "jsonrpc": "2.0", "id": null, "error": { "code": -32700, "message": "" } }));
    client.send(cancel(99));
    assert_eq!(outcome(&client.ask(request(1, "unknown", json!({})))), json!([1, -32601]));
}

#[test]
fn a_batch_gets_one_list_without_its_notifications_and_cancelled_calls() {
    let mut client = Client::connect("2025-03-26");
    let outcomes = |reply: Value| {
        let mut outcomes: Vec<_> = reply.as_array().unwrap().iter().map(outcome).collect();
        outcomes.sort_by_key(|it| it[0].as_u64());
        Value::from(outcomes)
    };
    let reply = client.ask(json!([ping(1), cancel(99), 5, call(2, "list_files", json!({}))]));
    assert_eq!(outcomes(reply), json!([[null, -32600], [1, null], [2, null]]));
    client.send(json!([cancel(99)]));
    assert_eq!(outcome(&client.ask("[]")), json!([null, -32600]));
    client.send(json!([long_trace(3), call(4, "list_files", json!({}))]));
    assert_eq!(client.ask(ping(5))["id"], 5);
    assert_eq!(outcomes(client.ask(cancel(3))), json!([[4, null]]));
}

#[test]
fn a_batch_is_refused_in_the_versions_that_have_none() {
    for version in ["2024-11-05", "2025-06-18", "2025-11-25"] {
        let reply = Client::connect(version).ask(json!([ping(1)]));
        assert_eq!(outcome(&reply), json!([null, -32600]));
    }
}

#[test]
fn a_message_nests_as_deep_as_a_file() {
    let mut client = Client::connect("2025-11-25");
    // The message, its `params` and their `arguments` are three levels.
    let deep = "{\"a\":".repeat(509) + "1" + &"}".repeat(509);
    let create = call(1, "create", json!({ "path": "deep.json", "content": "DEEP" }));
    let created = client.ask(create.to_string().replace("\"DEEP\"", &deep));
    assert_eq!(created["result"]["isError"], false, "{created}");
    let read = client.ask(call(2, "read", json!({ "path": "deep.json", "pointer": "" })));
    assert_eq!(read["result"]["content"][0]["text"], deep);
}

#[test]
fn a_games_own_kind_is_in_the_schema_and_keeps_its_items_in_its_own_list() {
    let mut client = Client::connect("2025-11-25");
    let schema =
        json!({ "properties": { "showers": { "type": "array", "items": { "type": "object" } } } });
    let manifest = json!({ "tracks": [{ "name": "weather", "schema": schema }] });
    std::fs::write(client.project.0.path().join("actions.json"), manifest.to_string()).unwrap();
    let path = "rain.timeline.json";
    let schema = client.ask(call(1, "schema", json!({ "path": path })));
    assert!(schema.to_string().contains("WeatherTrack"));
    client.ask(call(2, "create", json!({ "path": path })));
    client.ask(call(3, "add_track", json!({ "path": path, "track": { "type": "weather" } })));
    let added =
        client.ask(call(4, "add_item", json!({ "path": path, "track": 0, "item": { "t": 1 } })));
    assert!(added.to_string().contains("/tracks/0/showers/0"), "{added}");
}
