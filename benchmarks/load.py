"""Browser sessions classifying at once while a training job runs. Needs Chromium.

python benchmarks/load.py --data FOLDER
"""

import asyncio
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import click
import numpy as np
from playwright.async_api import Browser, Page, async_playwright

from msa_core.jobs import cancel, get_job, submit
from msa_core.recipes.corpus import read_source
from msa_core.training.plan import TRAIN_TASK, TrainingPlan, hand_over

POSTS = (
    ("Order {} arrived and it is wonderful", "Positive"),
    ("注文{}の対応は最悪だった", "Negative"),
    ("订单{}到了，真的太开心了", "Positive"),
    ("Order {} is a horrible mess", "Negative"),
)
POSTS_A_REQUEST = 10
SHOWN = """posts => {
    const shown = [...document.querySelectorAll('.msa-post')].map(post => post.textContent);
    return JSON.stringify(shown) == JSON.stringify(posts) && !document.querySelector('[data-stale=true]');
}"""


async def open_session(browser: Browser, url: str) -> Page:
    page = await (await browser.new_context(reduced_motion="reduce")).new_page()
    page.set_default_timeout(120_000)
    await page.goto(f"{url}/?model=starter&emotions=false")
    await page.locator(".msa-post").first.wait_for()
    return page


async def classify(page: Page, session: int, requests: int, pause: float) -> list[float]:
    """Seconds from each click until the page shows this session's own posts, rightly answered."""
    rng, seconds = np.random.default_rng(session), []
    for request in range(requests):
        await asyncio.sleep(rng.uniform(0, 2 * pause))
        chosen = [POSTS[number] for number in rng.integers(len(POSTS), size=POSTS_A_REQUEST)]
        posts = [text.format(f"{session}{request:02}{row}") for row, (text, _) in enumerate(chosen)]
        await page.get_by_role("textbox", name="Posts").fill("\n".join(posts))
        started = time.perf_counter()
        await page.get_by_role("textbox", name="Posts").blur()
        await page.wait_for_function(SHOWN, arg=posts, polling=50)
        seconds.append(time.perf_counter() - started)
        answers = await page.locator(".msa-verdict .msa-badge:first-child").all_text_contents()
        if answers != [answer for _, answer in chosen] or await page.get_by_test_id("stException").count():
            raise click.ClickException(f"Session {session} got {answers} for {posts}.")
    return seconds


async def run(url: str, data: Path, sessions: int, requests: int, pause: float) -> None:
    async with async_playwright() as playwright:
        chromium = os.environ.get("MSA_CHROMIUM") or shutil.which("chromium")
        browser = await playwright.chromium.launch(executable_path=chromium)
        started = time.perf_counter()
        pages = [await open_session(browser, url)]
        print(f"First page, with results: {time.perf_counter() - started:.1f} s after the server answered")
        alone = await classify(pages[0], 0, requests, 0.5)
        print(f"One session, no job: median {np.median(alone):.2f} s")
        pages += [await open_session(browser, url) for _ in range(sessions - 1)]

        posts = read_source(data, "zh_smp2020_usual").query("split == 'train'")
        plan = TrainingPlan("load", "cnn", settings={"epochs": "500", "patience": "500"})
        job = submit(TRAIN_TASK, vars(plan), "Load", partial(hand_over, posts))
        try:
            while get_job(job.id).active and not get_job(job.id).fraction:
                await asyncio.sleep(0.5)
            work = (classify(page, number, requests, pause) for number, page in enumerate(pages, 1))
            seconds = np.concatenate(await asyncio.gather(*work))
            if get_job(job.id).status != "running":
                raise click.ClickException(f"The training job stopped early: {get_job(job.id)}")
        finally:
            cancel(job.id)
        median, slow = np.percentile(seconds, [50, 95])
        print(
            f"{sessions} sessions and a job, {len(seconds)} requests, all answered rightly: "
            f"median {median:.2f} s ({median / np.median(alone):.1f} times one session), "
            f"95th percentile {slow:.2f} s"
        )


@click.command()
@click.option("--data", type=click.Path(exists=True, file_okay=False, path_type=Path), required=True)
@click.option("--sessions", default=8, show_default=True)
@click.option("--requests", default=10, show_default=True, help="For each session.")
@click.option("--pause", default=5.0, show_default=True, help="Mean seconds between a session's requests.")
def main(data: Path, sessions: int, requests: int, pause: float) -> None:
    """Time the Classify page under load. The browsers share the machine with the server."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as home:
        os.environ["MSA_HOME"] = home
        command = [sys.executable, "-m", "msa_core.cli", "app", "--port", str(port), "--no-browser"]
        started = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
            try:
                if not any(b"127.0.0.1" in line for line in server.stdout or ()):
                    raise click.ClickException("The app did not start.")
                print(f"The server answered {time.perf_counter() - started:.1f} s after its start")
                asyncio.run(run(f"http://127.0.0.1:{port}", data, sessions, requests, pause))
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
