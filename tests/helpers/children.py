"""Functions for a sandbox to call."""

import os
import sys
import threading
import time


def sleep(deadline):
    time.sleep(600)


def die(deadline):
    os._exit(3)


def double(number, deadline):
    return 2 * number


def process(_deadline):
    return os.getpid()


def other_threads(_deadline):
    frames = sys._current_frames()
    del frames[threading.get_ident()]
    return [frame.f_code.co_name for frame in frames.values() if "asp" in frame.f_code.co_filename]
