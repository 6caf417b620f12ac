"""The progress bar of long searches."""

from threading import RLock
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tqdm import tqdm as ProgressBar
else:
    from tqdm import tqdm

    class ProgressBar(tqdm):
        """tqdm, less its semaphore for processes, which Python 3.14 reports after Ctrl-C."""

    ProgressBar.set_lock(RLock())

__all__ = ["ProgressBar"]
