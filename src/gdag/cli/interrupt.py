"""Let Ctrl-C end the process at once, whatever library is running.

Nothing needs tidying: files are replaced in one step, and child processes follow their parent.
"""

import signal
import sys
import threading


def end_on_interrupt() -> None:
    """Take over Ctrl-C. Call this before any other thread starts."""
    if signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        return
    # Python cannot raise KeyboardInterrupt inside the grounder.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.platform != "win32":
        # Importing polars installs a handler that would swallow the signal, so none may see it.
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        threading.Thread(target=_watch, daemon=True).start()


def _watch() -> None:
    signal.sigwait([signal.SIGINT])
    import ctypes

    # Dying of the signal also stops a shell's loop. `signal.signal` is for the main thread only.
    ctypes.pythonapi.PyOS_setsig(signal.SIGINT, None)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
    signal.raise_signal(signal.SIGINT)
