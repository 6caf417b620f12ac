"""Show what a long search is trying, on standard error."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_DELAY, _TICK = 2.0, 0.5


@contextmanager
def progress_bar(wanted: bool, timeout: float) -> Iterator[Callable[[str], None]]:
    """Give a function that names the current step. It is shown once the search has lasted."""
    steps, done = ["the independences"], threading.Event()

    def show() -> None:
        if done.wait(_DELAY):
            return
        from gdag.reasoner.core.progress import ProgressBar

        layout = f"{{desc}}: {{n:.0f}} s of at most {timeout:g}"
        with ProgressBar(
            desc=f"trying {steps[-1]}", initial=_DELAY, bar_format=layout, leave=False
        ) as bar:
            while not done.wait(_TICK):
                bar.set_description_str(f"trying {steps[-1]}", refresh=False)
                bar.update(_TICK)

    watcher = threading.Thread(target=show, daemon=True)
    if wanted:
        watcher.start()
    try:
        yield steps.append
    finally:
        done.set()
        if wanted:
            watcher.join()
