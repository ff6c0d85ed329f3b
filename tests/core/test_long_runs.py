"""A long run shows its progress and can be stopped."""

import _thread
import itertools
import threading

import numpy as np
import pytest

from gdcore import Adaline, train, training


def test_a_short_run_prints_nothing(capsys):
    train(Adaline(), [1, 2], [1, 2])
    assert capsys.readouterr() == ("", "")


def test_a_slow_run_shows_a_progress_bar_and_skips_no_epoch(monkeypatch, capsys):
    half_seconds = itertools.count(step=0.5)
    monkeypatch.setattr(training, "perf_counter", lambda: next(half_seconds))
    monkeypatch.setattr(training, "ROWS_PER_CHUNK", 1)
    run = train(Adaline(bias=False), [1], [1], epochs=10)
    assert "Training" in capsys.readouterr().err
    assert run.path.ravel() == pytest.approx(1 - 0.8 ** np.arange(11))


def test_the_stop_button_ends_a_run_before_its_last_epoch(monkeypatch):
    epochs, begun = 50_000, []
    stop_button = threading.Timer(0.05, _thread.interrupt_main)
    loop_for = training.loop_for

    def watched_loop_for(*parts):
        loop = loop_for(*parts)
        stop_button.start()  # only now, so that it does not land in the compiler

        def watched(X, y, order, draws, rates, *rest):
            begun.append(len(rates))
            loop(X, y, order, draws, rates, *rest)

        return watched

    monkeypatch.setattr(training, "loop_for", watched_loop_for)
    ones = np.ones(20_000)
    try:
        with pytest.raises(KeyboardInterrupt):
            train(Adaline(), ones, ones, epochs=epochs, batch_size=1, shuffle=False)
    finally:
        stop_button.cancel()
    assert sum(begun) < epochs
