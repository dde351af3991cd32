//! `cueline mcp`.

mod directing;
mod exchange;
mod params;
mod playing;
mod project;
mod server;
mod transport;

use std::path::PathBuf;

use clap::Args;
use cueline_engine::Diagnostic;
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;

use self::project::Project;
use self::server::Server;
use self::transport::Stdio;
use crate::report::Failure;

/// In bytes. A thread's usual stack is too small for messages and files at the limit of nesting.
const STACK_SIZE: usize = 16 << 20;

/// Serves a project to a coding agent, by the Model Context Protocol.
#[derive(Args)]
#[command(after_help = "It talks on standard input and output.\n\n\
    Example, as the command of a server in your agent's settings:\n  \
    cueline mcp assets")]
pub struct Options {
    /// The project folder. Nothing outside it is written
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
}

pub fn run(options: &Options) -> Result<(), Failure> {
    let server = Server::new(Project::open(&options.folder)?);
    let transport = Stdio::open()?;
    // With one thread for tools, they run in the order in which they were called.
    let runtime = tokio::runtime::Builder::new_current_thread()
        .max_blocking_threads(1)
        .thread_stack_size(STACK_SIZE)
        .enable_time()
        .build()?;
    let thread = std::thread::Builder::new().stack_size(STACK_SIZE);
    let serving = thread.spawn(move || {
        let outcome = runtime.block_on(serve(server, transport));
        // A tool that still runs has nobody to answer.
        runtime.shutdown_background();
        outcome
    })?;
    Ok(serving.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?)
}

async fn serve(server: Server, transport: Stdio) -> Result<(), Diagnostic> {
    let broken = |why: String| Diagnostic::error(format!("the MCP connection failed: {why}"));
    match server.serve(transport).await {
        Ok(running) => running.waiting().await.map(drop).map_err(|why| broken(why.to_string())),
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(why) => Err(broken(why.to_string())),
    }
}
