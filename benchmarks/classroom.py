"""Thirty kernels run the same lesson at the same moment."""

import asyncio
import os
import subprocess
from statistics import median
from time import perf_counter

import nbformat
import psutil
from nbclient import NotebookClient

from benchmarks.measuring import duration, table
from tools.lessons import LESSONS

LEARNERS, LESSON = 30, LESSONS[4]
ONE_THREAD = os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}


async def learner(everyone: asyncio.Barrier) -> tuple[float, int]:
    """Seconds for Run All, and the kernel's share of memory once all have finished."""
    client = NotebookClient(
        nbformat.read(LESSON, as_version=4), startup_timeout=600, iopub_timeout=600
    )
    async with client.async_setup_kernel(env=ONE_THREAD, stderr=subprocess.DEVNULL):
        await everyone.wait()
        began = perf_counter()
        for index, cell in enumerate(client.nb.cells):
            await client.async_execute_cell(cell, index)
        elapsed = perf_counter() - began
        await everyone.wait()
        memory = psutil.Process(client.km.provisioner.pid).memory_full_info()  # type: ignore[union-attr]
        await everyone.wait()
    return elapsed, getattr(memory, "pss", memory.rss)


async def lesson_for(learners: int) -> list[str]:
    everyone = asyncio.Barrier(learners)
    times, sizes = zip(
        *await asyncio.gather(*(learner(everyone) for _ in range(learners))), strict=True
    )
    megabytes = [f"{median(sizes) / 1e6:,.0f} MB", f"{sum(sizes) / 1e6:,.0f} MB"]
    return [str(learners), duration(median(times)), duration(max(times)), *megabytes]


def run() -> None:
    header = ["kernels", "Run All, median", "slowest", "memory each", "memory in all"]
    table(f"A class on {LESSON.stem}", header, (asyncio.run(lesson_for(n)) for n in (1, LEARNERS)))
