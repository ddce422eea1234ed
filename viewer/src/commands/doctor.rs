use anyhow::Result;
use sacbe_link::DEFAULT_PORT;
use serde_json::json;

use super::print;
use crate::doctor::{Status, examine};

#[derive(clap::Args)]
pub(super) struct DoctorOptions {
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    /// The port that the viewer is to listen on
    #[arg(long, value_name = "N", default_value_t = DEFAULT_PORT, value_parser = clap::value_parser!(u16).range(1..))]
    port: u16,
}

/// Returns whether nothing stops Sacbe from working.
pub(super) fn run(options: &DoctorOptions) -> Result<bool> {
    let mut checks = Vec::new();
    // Each line comes as soon as it is known, so that a driver which hangs or crashes is the one after the last.
    for (check, finding) in examine(options.port) {
        let status = finding.status.word();
        if !options.json {
            let remedy = finding.remedy.as_ref().map(|remedy| format!("{:19}{remedy}.\n", "")).unwrap_or_default();
            print(&format!("{status:10}{check:9}{}\n{remedy}", finding.message))?;
        }
        checks.push(json!({ "check": check, "status": status, "message": finding.message, "remedy": finding.remedy }));
    }
    let is_ok = checks.iter().all(|check| check["status"] != Status::Error.word());
    if options.json {
        print(&format!("{:#}\n", json!({ "ok": is_ok, "checks": checks })))?;
    }
    Ok(is_ok)
}
