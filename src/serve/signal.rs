//! Being told to stop.

use std::{io, sync::mpsc, thread};

/// Gives a message for each SIGTERM or Ctrl-C, which from now on do not end the process.
pub fn stop_requests() -> io::Result<mpsc::Receiver<()>> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let (mut first, mut second) = {
        let _within = runtime.enter();
        signals()?
    };
    let (requests, received) = mpsc::channel();
    thread::Builder::new().name("hindbrain-signals".to_owned()).spawn(move || {
        runtime.block_on(async {
            loop {
                tokio::select! {
                    _ = first.recv() => {}
                    _ = second.recv() => {}
                }
                let _ = requests.send(());
            }
        })
    })?;
    Ok(received)
}

pub fn wait_until_stopped() -> anyhow::Result<()> {
    Ok(stop_requests()?.recv()?)
}

#[cfg(unix)]
fn signals() -> io::Result<(tokio::signal::unix::Signal, tokio::signal::unix::Signal)> {
    use tokio::signal::unix::{SignalKind, signal};
    Ok((signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?))
}

#[cfg(windows)]
fn signals() -> io::Result<(tokio::signal::windows::CtrlC, tokio::signal::windows::CtrlShutdown)> {
    Ok((tokio::signal::windows::ctrl_c()?, tokio::signal::windows::ctrl_shutdown()?))
}
