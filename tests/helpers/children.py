"""Functions for a sandbox to call."""

import os
import time


def sleep(deadline):
    time.sleep(600)


def die(deadline):
    os._exit(3)


def double(number, deadline):
    return 2 * number


def process(_deadline):
    return os.getpid()
