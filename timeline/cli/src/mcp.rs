//! `cueline mcp`.

mod params;
mod playing;
mod project;
mod server;

use std::path::PathBuf;

use clap::Args;
use cueline_engine::Diagnostic;
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;

use self::project::Project;
use self::server::Server;
use crate::report::Failure;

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
    let broken = |why: String| Diagnostic::error(format!("the MCP connection failed: {why}"));
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let outcome = runtime.block_on(async {
        match server.serve(rmcp::transport::stdio()).await {
            Ok(running) => running.waiting().await.map(drop).map_err(|why| broken(why.to_string())),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(why) => Err(broken(why.to_string())),
        }
    });
    // Otherwise it would wait for a read of standard input that may never end.
    runtime.shutdown_background();
    Ok(outcome?)
}
