//! Fetching `http` and `https` addresses.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use super::read_file;
use crate::numeric::check_interrupt;
use crate::value::{Error, Result, bail};

const MOST_BYTES: u64 = 1 << 30;

pub fn is_address(name: &str) -> bool {
    ["http://", "https://", "ftp://", "file://"].iter().any(|scheme| name.starts_with(scheme))
}

/// The whole reply, or an error: a part is never passed off as the file.
pub fn fetch(address: &str, timeout: Duration) -> Result<Vec<u8>> {
    if let Some(path) = address.strip_prefix("file://") {
        return read_file(path.as_ref());
    } else if !address.starts_with("http") {
        bail!("cannot open '{address}': only http://, https:// and file:// addresses are supported");
    }
    // The request has its own thread, so that this one can answer an interrupt.
    let (sender, receiver) = mpsc::channel();
    let escaped = address.replace(' ', "%20");
    std::thread::Builder::new().spawn(move || sender.send(request(&escaped, timeout)).is_ok())?;
    let outcome = loop {
        match receiver.recv_timeout(Duration::from_millis(50)) {
            Err(RecvTimeoutError::Timeout) => check_interrupt()?,
            outcome => break outcome.map_err(|error| Error::new(error.to_string()))?,
        }
    };
    outcome.map_err(|error| {
        let cause = match error {
            ureq::Error::StatusCode(code) => format!("HTTP status was {code}"),
            ureq::Error::Timeout(_) => format!("timeout of {} seconds was reached", timeout.as_secs_f64()),
            ureq::Error::Io(error) if error.kind() == std::io::ErrorKind::UnexpectedEof => {
                "the reply was cut short".into()
            }
            other => other.to_string(),
        };
        Error::new(format!("cannot open the connection to '{address}': {cause}"))
    })
}

fn request(address: &str, timeout: Duration) -> Result<Vec<u8>, ureq::Error> {
    let config = ureq::Agent::config_builder()
        .timeout_global(Some(timeout))
        .user_agent(concat!("yhat/", env!("CARGO_PKG_VERSION")))
        .build();
    config.new_agent().get(address).call()?.body_mut().with_config().limit(MOST_BYTES).read_to_vec()
}
