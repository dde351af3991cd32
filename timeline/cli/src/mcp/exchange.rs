//! JSON-RPC: the messages in a line, and the reply that the line gets.

use std::collections::VecDeque;

use cueline_engine::assets::parse_value;
use rmcp::model::{
    ClientJsonRpcMessage, ClientNotification, ErrorData, JsonRpcMessage, ProtocolVersion,
    RequestId, ServerJsonRpcMessage, ServerResult,
};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

/// In bytes, as for a file.
pub const LONGEST_LINE: usize = 256 << 20;

#[derive(Default)]
pub struct Exchange {
    messages: VecDeque<ClientJsonRpcMessage>,
    replies: Vec<Reply>,
    /// Whether the agreed version of the protocol has batches.
    takes_batches: bool,
}

/// What goes back for one line. It is sent once nothing is awaited.
#[derive(Default)]
struct Reply {
    is_batch: bool,
    awaited: Vec<RequestId>,
    answers: Vec<Value>,
}

impl Exchange {
    pub fn read(&mut self, line: &[u8]) {
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
        if line.trim_ascii().is_empty() {
            return;
        }
        let mut reply = Reply::default();
        match parse(line) {
            Err(error) => reply.refuse(&Value::Null, error),
            Ok(Value::Array(_)) if !self.takes_batches => reply.refuse(
                &Value::Null,
                invalid("a batch needs protocol version 2025-03-26; send one message a line"),
            ),
            Ok(Value::Array(batch)) if !batch.is_empty() => {
                reply.is_batch = true;
                batch.iter().for_each(|message| self.accept(message, &mut reply));
            }
            Ok(message) => self.accept(&message, &mut reply),
        }
        self.replies.push(reply);
    }

    /// The next message for the server to handle.
    pub fn next_message(&mut self) -> Option<ClientJsonRpcMessage> {
        self.messages.pop_front()
    }

    /// Takes a message from the server. An answer to a cancelled request is dropped.
    pub fn answer(&mut self, message: &ServerJsonRpcMessage) {
        let id = match message {
            JsonRpcMessage::Response(response) => {
                if let ServerResult::InitializeResult(agreed) = &response.result {
                    // That version added batches, and the next removed them.
                    self.takes_batches = agreed.protocol_version == ProtocolVersion::V_2025_03_26;
                }
                Some(&response.id)
            }
            JsonRpcMessage::Error(error) => error.id.as_ref(),
            _ => None,
        };
        let Some(id) = id else {
            return self.replies.push(Reply { answers: vec![json!(message)], ..Reply::default() });
        };
        if let Some(reply) = self.replies.iter_mut().find(|it| it.awaited.contains(id)) {
            reply.awaited.retain(|it| it != id);
            reply.answers.push(json!(message));
        }
    }

    /// The lines that are ready to be sent.
    pub fn take_replies(&mut self) -> impl Iterator<Item = Value> {
        let whole = self.replies.extract_if(.., |reply| reply.awaited.is_empty());
        whole.filter(|it| !it.answers.is_empty()).map(|mut reply| match reply.is_batch {
            true => reply.answers.into(),
            false => reply.answers.remove(0),
        })
    }

    /// Whether every request has been answered or cancelled.
    pub fn is_idle(&self) -> bool {
        self.replies.is_empty()
    }

    fn accept(&mut self, written: &Value, reply: &mut Reply) {
        let has = |field| written.get(field).is_some();
        // The server asks nothing, so a response is stray. To answer one could start an endless echo.
        if !has("method") && (has("result") || has("error")) {
            return;
        }
        let is_notification =
            written["jsonrpc"] == "2.0" && written["method"].is_string() && !has("id");
        match ClientJsonRpcMessage::deserialize(written) {
            Ok(JsonRpcMessage::Request(request)) => {
                if self.replies.iter().chain([&*reply]).any(|it| it.awaited.contains(&request.id)) {
                    let error = invalid("another request with this `id` is still being answered");
                    return reply.refuse(&written["id"], error);
                }
                reply.awaited.push(request.id.clone());
                self.messages.push_back(JsonRpcMessage::Request(request));
            }
            Ok(JsonRpcMessage::Notification(note)) if is_notification => {
                if let ClientNotification::CancelledNotification(cancelled) = &note.notification {
                    for reply in self.replies.iter_mut().chain([reply]) {
                        reply.awaited.retain(|id| Some(id) != cancelled.params.request_id.as_ref());
                    }
                }
                self.messages.push_back(JsonRpcMessage::Notification(note));
            }
            _ if is_notification => {}
            _ => reply.refuse(
                &written["id"],
                invalid(
                    "a request is an object with `\"jsonrpc\": \"2.0\"`, a `method`, a string or an \
                    integer as `id`, and any `params` as an object",
                ),
            ),
        }
    }
}

impl Reply {
    fn refuse(&mut self, id: &Value, error: ErrorData) {
        let id = Some(id).filter(|id| id.is_string() || id.is_number());
        self.answers.push(json!({ "jsonrpc": "2.0", "id": id, "error": error }));
    }
}

fn invalid(why: &'static str) -> ErrorData {
    ErrorData::invalid_request(why, None)
}

fn parse(line: &[u8]) -> Result<Value, ErrorData> {
    if line.len() > LONGEST_LINE {
        return Err(invalid("the line is longer than the limit of 256 MiB"));
    }
    let broken = |why: String| ErrorData::parse_error(why, None);
    let text = str::from_utf8(line).map_err(|why| broken(format!("broken JSON: {why}")))?;
    // This refuses the comments and trailing commas that a file may have, and has no limit of depth.
    serde_json::from_str::<IgnoredAny>(text)
        .map_err(|why| broken(format!("broken JSON: {why}")))?;
    parse_value(text).map_err(|why| broken(why.message))
}
