//! The library's only clock. The standard one traps in a browser, and tests need one that they can move.

#[cfg(any(test, feature = "testing"))]
pub use fake::{FakeClock, Instant};
#[cfg(not(any(test, feature = "testing")))]
pub use web_time::Instant;

#[cfg(any(test, feature = "testing"))]
mod fake {
    use std::cell::Cell;
    use std::ops::Add;
    use std::time::{self, Duration};

    thread_local! {
        static FAKE_NOW: Cell<Option<time::Instant>> = const { Cell::new(None) };
    }

    /// Real time, unless this thread holds a [`FakeClock`].
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
    pub struct Instant(time::Instant);

    impl Instant {
        pub fn now() -> Self {
            Self(FAKE_NOW.get().unwrap_or_else(time::Instant::now))
        }

        pub fn elapsed(self) -> Duration {
            Self::now().0.saturating_duration_since(self.0)
        }
    }

    impl Add<Duration> for Instant {
        type Output = Self;

        fn add(self, time: Duration) -> Self {
            Self(self.0 + time)
        }
    }

    /// While it lives, this thread's time passes only by [`FakeClock::advance`].
    pub struct FakeClock(());

    impl FakeClock {
        pub fn start() -> Self {
            FAKE_NOW.set(Some(time::Instant::now()));
            Self(())
        }

        pub fn advance(&self, time: Duration) {
            FAKE_NOW.set(FAKE_NOW.get().map(|now| now + time));
        }
    }

    impl Drop for FakeClock {
        fn drop(&mut self) {
            FAKE_NOW.set(None);
        }
    }
}

#[test]
fn a_fake_clock_moves_only_when_told() {
    let clock = FakeClock::start();
    let time = std::time::Duration::from_secs(5);
    let started = Instant::now();
    clock.advance(time);
    assert_eq!(started.elapsed(), time);
    assert_eq!(Instant::now(), started + time);
}
