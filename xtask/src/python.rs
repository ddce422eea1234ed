//! The virtual environment, and the extension built into it.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use crate::shell::{Run, command, folder, program, target};

const MAYA_TABLES: [(&str, &str); 2] = [("pymel", "1.5.0"), ("maya_mock_completion", "0.2.0")];

pub(crate) struct Python {
    venv: PathBuf,
}

impl Python {
    /// The environment, with `tools` at the versions in `xtask/python-tools.txt`.
    pub(crate) fn with(tools: &[&str]) -> Result<Self> {
        let python = Self { venv: folder("SACBE_VENV", target().join("venv")) };
        if !python.module("pip").arg("--version").works() {
            let is_recent = ["-c", "import sys; sys.exit(sys.version_info < (3, 9))"];
            let system = ["python3", "python", "py -3"].into_iter().find(|name| command(name).args(is_recent).works());
            let system = system.context("found no Python 3.9 or later on the PATH")?;
            command(system).args(["-m", "venv"]).arg(&python.venv).run()?;
        }
        let mut pip = python.module("pip");
        pip.args("install --quiet --disable-pip-version-check --constraint xtask/python-tools.txt".split(' '));
        pip.args(tools).run().context("cannot install Python's tools; those for tests and lints need Python 3.11")?;
        Ok(python)
    }

    pub(crate) fn command(&self) -> Command {
        let mut python = program(self.programs().join("python"));
        // As activating it would: maturin looks for the environment, and for its own program.
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let path = std::env::join_paths([self.programs()].into_iter().chain(std::env::split_paths(&inherited)));
        python.env("PATH", path.unwrap_or(inherited)).env("VIRTUAL_ENV", &self.venv).env_remove("CONDA_PREFIX");
        python
    }

    pub(crate) fn module(&self, name: &str) -> Command {
        let mut python = self.command();
        python.args(["-m", name]);
        python
    }

    /// Maturin builds in a folder of its own. It sets variables that pyo3's build watches, so in the workspace's
    /// folder it and Cargo would undo each other's work on every run.
    pub(crate) fn maturin(&self, verb: &str) -> Command {
        let mut maturin = self.module("maturin");
        maturin.arg(verb).current_dir("python").env("CARGO_TARGET_DIR", target().join("extension"));
        maturin
    }

    /// Makes `import sacbe` give this checkout's package, with a fresh debug build of its native half.
    pub(crate) fn develop_extension(&self) -> Result<()> {
        self.maturin("develop").run()
    }

    /// The folder with the packages whose descriptions of Maya the tests read. They stay out of the environment,
    /// where their own `maya` package would hide the stand-in.
    pub(crate) fn maya_tables(&self) -> Result<PathBuf> {
        let tables = folder("SACBE_MAYA_TABLES", target().join("maya-tables"));
        let is_there = |(name, version)| tables.join(format!("{name}-{version}.dist-info/RECORD")).is_file();
        if !MAYA_TABLES.into_iter().all(is_there) {
            let mut pip = self.module("pip");
            pip.args("install --quiet --disable-pip-version-check --no-deps --no-compile --upgrade".split(' '));
            pip.args(MAYA_TABLES.map(|(name, version)| format!("{name}=={version}")));
            pip.arg("--target").arg(&tables).run()?;
        }
        Ok(tables)
    }

    fn programs(&self) -> PathBuf {
        self.venv.join(if cfg!(windows) { "Scripts" } else { "bin" })
    }
}
