//! `nim-arena serve`.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::output::{Output, note};
use super::signals::catch_signals;
use crate::web;
use games::error::{Error, Result, bad_input};
use games::parallel::Stop;

#[derive(Args)]
pub(super) struct ServeCommand {
    /// The port to listen on; 0 takes any free one
    #[arg(long, value_name = "N", default_value_t = 8357)]
    port: u16,
    /// The address to listen on. There is no login, so anyone who can reach it can use it
    #[arg(long, value_name = "IP", default_value_t = Ipv4Addr::LOCALHOST.into())]
    host: IpAddr,
    /// The folder whose brains are listed, and where new runs go
    #[arg(long, value_name = "DIR", default_value = ".")]
    dir: PathBuf,
}

impl ServeCommand {
    pub fn run(self, output: &Output, stop: &Stop) -> Result<()> {
        std::env::set_current_dir(&self.dir)
            .map_err(|cause| bad_input!("cannot serve {}: {cause}; check --dir", self.dir.display()))?;
        let listener = web::listen(SocketAddr::new(self.host, self.port))?;
        let mut address =
            listener.local_addr().map_err(|cause| Error::Failed(format!("cannot find the port: {cause}")))?;
        if !self.host.is_loopback() {
            note("warning: other machines can reach the arena, and it has no login");
        }
        if self.host.is_unspecified() {
            address.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        catch_signals(stop)?;
        let url = format!("http://{address}/");
        output.finish(&json!({ "url": url }), || format!("The arena is at {url} until you press Ctrl-C."))?;
        web::serve(listener, stop)
    }
}
