//! The `yhat` command.

use std::io::{IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::rc::Rc;

use clap::{CommandFactory, Parser, Subcommand};

use super::streams::Streams;
use super::{Session, check, repl, report};
use crate::eval::args;
use crate::files::decode_text;
use crate::numeric::set_interrupted;
use crate::packages::base::language::CommandLine;
use crate::packages::grdevices::{DefaultDevice, set_default_device};
use crate::packages::utils::help::reference;
use crate::value::{Error, Result, Signal};

/// Room for the deepest recursion that the evaluator allows. Only the part in use takes memory.
const STACK_BYTES: usize = 512 << 20;

/// A fast R interpreter for regression work. With no script it starts the console.
#[derive(Parser)]
#[command(name = "yhat", version, args_conflicts_with_subcommands = true)]
struct Options {
    /// Runs this code; may be repeated
    #[arg(short = 'e', value_name = "CODE", allow_hyphen_values = true)]
    code: Vec<String>,
    /// Calls set.seed(N) first
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<i32>,
    /// Saves each figure in this folder as a numbered PNG, in place of Rplots.pdf
    #[arg(long, value_name = "DIR")]
    plots: Option<PathBuf>,
    /// Accepted as Rscript accepts it: yhat reads no start-up files anyway
    #[arg(long, short_alias = 'q', aliases = ["no-save", "no-restore", "no-environ", "no-site-file", "no-init-file", "quiet", "slave", "no-echo"], action = clap::ArgAction::Count)]
    vanilla: u8,
    /// A .R or .Rmd file (- for standard input), and the words for its commandArgs()
    #[arg(value_name = "FILE [ARGS]", trailing_var_arg = true, value_hint = clap::ValueHint::FilePath)]
    words: Vec<String>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Lists what a script needs that yhat lacks, without running it
    Check {
        #[arg(required = true)]
        files: Vec<PathBuf>,
    },
    /// Runs a .R or .Rmd file and writes one self-contained HTML page
    Report {
        file: PathBuf,
        /// The page to write [default: the file's name with .html]
        #[arg(short, long)]
        output: Option<PathBuf>,
        /// Calls set.seed(N) first
        #[arg(long, value_name = "N")]
        seed: Option<i32>,
    },
    /// Prints the function reference in Markdown
    Reference,
    /// Prints a shell's completion script
    Completions { shell: clap_complete::Shell },
}

pub fn main() -> ExitCode {
    let options = Options::parse();
    // Without the handler, Ctrl-C ends the program as it would any other.
    _ = ctrlc::set_handler(|| set_interrupted(true));
    let thread = std::thread::Builder::new().name("yhat".into()).stack_size(STACK_BYTES).spawn(|| options.run());
    thread.map(|thread| thread.join().unwrap_or(ExitCode::FAILURE)).unwrap_or_else(|error| {
        eprintln!("Error: cannot start the interpreter: {error}");
        ExitCode::FAILURE
    })
}

impl Options {
    fn run(self) -> ExitCode {
        if let Some(Command::Report { file, output, seed }) = &self.command {
            return report::write(file, output.as_deref(), *seed);
        }
        let has_work = self.command.is_some() || !self.code.is_empty() || !self.words.is_empty();
        let terminal = (!has_work && std::io::stdin().is_terminal()).then(|| Rc::new(repl::Terminal::new()));
        let session =
            Session::new(terminal.clone().map_or_else(|| Rc::new(Streams::new()) as _, |terminal| terminal as _));
        let outcome = self.prepare(&session, terminal.is_some()).and_then(|()| match (&self.command, terminal) {
            (Some(command), _) => command.run(&session),
            (_, Some(terminal)) => repl::run(&session, &terminal),
            _ => self.run_script(&session),
        });
        session.finish(outcome)
    }

    fn prepare(&self, session: &Session, is_interactive: bool) -> Result<()> {
        let (script, own) = self.words.split_at(usize::from(self.code.is_empty()).min(self.words.len()));
        let program = ["yhat".to_string()].into_iter().chain(script.iter().map(|path| format!("--file={path}")));
        session.r.state::<CommandLine>().0.replace((program.collect(), own.to_vec()));
        match &self.plots {
            Some(folder) => set_default_device(&session.r, DefaultDevice::Folder(folder.clone())),
            None if is_interactive => set_default_device(&session.r, DefaultDevice::Recording),
            None => {}
        }
        set_seed(session, self.seed)
    }

    fn run_script(&self, session: &Session) -> Result<()> {
        match self.words.first().filter(|path| *path != "-") {
            _ if !self.code.is_empty() => session.run("<command line>", self.code.join("\n")),
            Some(path) => session.run(path, read_code(Path::new(path))?),
            None => {
                let mut bytes = Vec::new();
                std::io::stdin().read_to_end(&mut bytes)?;
                session.run("<input>", decode_text(&bytes))
            }
        }
    }
}

impl Command {
    fn run(&self, session: &Session) -> Result<()> {
        match self {
            Command::Check { files } => {
                let findings = files.iter().map(|file| check::check(&session.r, file)).sum::<Result<usize>>()?;
                return if findings == 0 { Ok(()) } else { Err(Signal::Quit(1).into()) };
            }
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(*shell, &mut Options::command(), "yhat", &mut script);
                session.r.write(String::from_utf8_lossy(&script));
            }
            Command::Reference | Command::Report { .. } => session.r.write(reference(&session.r)),
        }
        Ok(())
    }
}

pub(super) fn set_seed(session: &Session, seed: Option<i32>) -> Result<()> {
    seed.map_or(Ok(()), |seed| session.r.call("set.seed", args![seed]).map(drop))
}

pub(super) fn read_file(path: &Path) -> Result<String> {
    let bytes =
        std::fs::read(path).map_err(|error| Error::new(format!("cannot open '{}': {error}", path.display())))?;
    Ok(decode_text(&bytes))
}

/// The R code in a script, or in an .Rmd file's chunks, each line in its own place.
pub(super) fn read_code(path: &Path) -> Result<String> {
    read_file(path).map(|text| if report::is_markdown(path) { report::code_of(&text) } else { text })
}
