//! Web addresses, against a server of our own on the loopback interface.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};

use crate::support::{outcome, yhat_in};

const TABLE: &str = "dose,gain\n1,2.5\n2,4.25\n";

fn reply(mut client: TcpStream) {
    let mut lines = BufReader::new(client.try_clone().unwrap()).lines().map_while(Result::ok);
    let request = lines.next().unwrap_or_default();
    lines.take_while(|line| !line.is_empty()).for_each(drop);
    let (status, claimed_length, body) = match request.split(' ').nth(1) {
        Some("/trial.csv") => ("200 OK", TABLE.len(), TABLE),
        Some("/moved.csv") => ("302 Found\r\nLocation: /trial.csv", 0, ""),
        Some("/cut.csv") => ("200 OK", TABLE.len() + 100, TABLE),
        // Says nothing until the client gives up.
        Some("/slow.csv") => return drop(client.read_to_end(&mut Vec::new())),
        _ => ("404 Not Found", 0, ""),
    };
    let _ = write!(client, "HTTP/1.1 {status}\r\nContent-Length: {claimed_length}\r\nConnection: close\r\n\r\n{body}");
}

/// What the code prints, with `at(name)` for the server's addresses and `complaint(expr)` to show an error.
fn printed(code: &str) -> String {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = server.local_addr().unwrap();
    std::thread::spawn(move || server.incoming().flatten().for_each(reply));
    let folder = tempfile::tempdir().unwrap();
    let script = format!(
        "at <- function(name) paste0('http://{address}/', name)
        complaint <- function(expr) cat(tryCatch({{ expr; 'no error' }}, error = conditionMessage), '')
        {code}"
    );
    std::fs::write(folder.path().join("script.R"), script).unwrap();
    // A cleared environment names no proxy.
    let run = outcome(yhat_in(folder.path()).env_clear().arg("script.R"));
    assert_eq!(run.status, Some(0), "{}", run.stderr);
    run.stdout
}

#[test]
fn readers_take_addresses_and_follow_redirects() {
    let code = "download.file(at('trial.csv'), 'copy.csv')
        cat(read.csv(at('moved.csv'))$gain, readLines(url(at('trial.csv')))[1], file.size('copy.csv'))";
    assert_eq!(printed(code), format!("2.5 4.25 dose,gain {}", TABLE.len()));
}

#[test]
fn a_missing_page_is_an_error() {
    assert!(printed("complaint(read.csv(at('absent.csv')))").contains("HTTP status was 404"));
}

#[test]
fn a_cut_reply_is_an_error_and_leaves_the_old_file() {
    let code = "writeLines('old', 'copy.csv')
        complaint(download.file(at('cut.csv'), 'copy.csv'))
        cat(readLines('copy.csv'))";
    let output = printed(code);
    assert!(output.ends_with("the reply was cut short old"), "{output}");
}

#[test]
fn a_silent_server_times_out() {
    assert!(printed("options(timeout = 0.3); complaint(read.csv(at('slow.csv')))").contains("timeout of 0.3 seconds"));
}
