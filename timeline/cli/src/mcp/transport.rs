//! Standard input and output, a line at a time. rmcp's own transport ignores bad JSON and has no
//! batches.

use std::io::{self, BufRead, Read, Write};

use rmcp::RoleServer;
use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use super::exchange::{Exchange, LONGEST_LINE};

pub struct Stdio {
    lines: UnboundedReceiver<Vec<u8>>,
    exchange: Exchange,
}

impl Stdio {
    pub fn open() -> io::Result<Self> {
        let (sender, lines) = unbounded_channel();
        // Never joined, since a read of standard input may never end.
        std::thread::Builder::new().spawn(move || {
            let mut input = io::stdin().lock();
            std::iter::from_fn(|| read_line(&mut input)).all(|line| sender.send(line).is_ok())
        })?;
        Ok(Self { lines, exchange: Exchange::default() })
    }

    fn write_replies(&mut self) -> io::Result<()> {
        let mut output = io::stdout().lock();
        for reply in self.exchange.take_replies() {
            output.write_all(format!("{reply}\n").as_bytes())?;
        }
        output.flush()
    }
}

/// Of a line that is too long, only enough is kept to show that.
fn read_line(input: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut line = Vec::new();
    input.take(LONGEST_LINE as u64 + 1).read_until(b'\n', &mut line).ok().filter(|&it| it > 0)?;
    if line.pop_if(|last| *last == b'\n').is_none() && line.len() > LONGEST_LINE {
        input.skip_until(b'\n').ok()?;
    }
    Some(line)
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        self.exchange.answer(&message);
        std::future::ready(self.write_replies())
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            if let Some(message) = self.exchange.next_message() {
                return Some(message);
            }
            match self.lines.recv().await {
                Some(line) => self.exchange.read(&line),
                None if self.exchange.is_idle() => return None,
                // Once told that the input has ended, rmcp gives answers only five seconds more.
                // It calls this anew after each one that it sends.
                None => std::future::pending().await,
            }
            self.write_replies().ok()?;
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}
