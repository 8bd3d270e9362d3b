//! Last work before the process ends: at TERM, INT or HUP, and on Windows at Ctrl-C or a closed console.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, PoisonError, Weak};

type Work = dyn Fn() + Send + Sync;

/// `None` until the system has been asked to tell us.
static HOOKS: Mutex<Option<Vec<Weak<Work>>>> = Mutex::new(None);
static IS_TERMINATING: AtomicBool = AtomicBool::new(false);

/// The work is done only while this lives.
pub struct Hook {
    _work: Arc<Work>,
}

/// Has `work` done on another thread, after which the process ends as it would have at once.
pub fn before_termination(work: impl Fn() + Send + Sync + 'static) -> io::Result<Hook> {
    let work: Arc<Work> = Arc::new(work);
    let mut hooks = HOOKS.lock().unwrap_or_else(PoisonError::into_inner);
    if hooks.is_none() {
        listen()?;
    }
    let hooks = hooks.get_or_insert_default();
    hooks.retain(|hook| hook.strong_count() > 0);
    hooks.push(Arc::downgrade(&work));
    Ok(Hook { _work: work })
}

/// Never returns once the last work has begun, so that nothing is changed after it.
pub fn wait_if_terminating() {
    while IS_TERMINATING.load(SeqCst) {
        std::thread::park();
    }
}

#[cfg(any(unix, windows))]
fn run_hooks() {
    IS_TERMINATING.store(true, SeqCst);
    let hooks = HOOKS.lock().unwrap_or_else(PoisonError::into_inner);
    hooks.iter().flatten().filter_map(Weak::upgrade).for_each(|work| work());
}

/// A second signal does not cut the work short, since a terminal that closes sends two.
#[cfg(unix)]
fn listen() -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    // `nohup` has the signal ignored, and so it must stay.
    let hangup = (!is_ignored(SIGHUP)).then_some(SIGHUP);
    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM].into_iter().chain(hangup))?;
    let watch = move || {
        if let Some(signal) = signals.forever().next() {
            run_hooks();
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    };
    std::thread::Builder::new().name("signals".into()).spawn(watch).map(drop)
}

#[cfg(unix)]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only writes the present one to it.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &raw mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

/// Windows ends the process when the handler for a closed console returns, so the work is done in the handler.
#[cfg(windows)]
fn listen() -> io::Result<()> {
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn SetConsoleCtrlHandler(handler: extern "system" fn(u32) -> i32, add: i32) -> i32;
    }

    /// It runs on a thread of its own. 0 hands the event on to the default handler, which ends the process.
    extern "system" fn handle(_event: u32) -> i32 {
        run_hooks();
        0
    }

    // SAFETY: the handler has the signature that the system calls, and lasts as long as the process.
    if unsafe { SetConsoleCtrlHandler(handle, 1) } == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// A page has no signals.
#[cfg(not(any(unix, windows)))]
fn listen() -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
