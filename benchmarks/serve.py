"""500 students each send one answer to `quizgen serve`, at random moments within two seconds, on loopback."""

import asyncio
import json
import random
import sys
import tempfile
import time
from pathlib import Path
from statistics import median, quantiles
from urllib.parse import urlsplit

import psutil
from timing import compile_bytecode

import quizgen

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))
from serving import links_of, running
from support import THREE, key_of

STUDENTS, SECONDS, TARGET_MS = 500, 2, 200


async def submit(link: str, answer: str, due: float) -> tuple[bool, float]:
    """Timed from when it was due, so that a late start counts too. Each student has a new connection."""
    await asyncio.sleep(due - time.perf_counter())
    address, body = urlsplit(link), json.dumps({"part": "1a", "answer": answer, "edited": 1})
    try:
        reader, writer = await asyncio.open_connection(address.hostname, address.port)
        head = f"POST {address.path}/answer HTTP/1.1\r\nHost: {address.netloc}\r\n"
        writer.write(f"{head}Content-Length: {len(body)}\r\n\r\n{body}".encode())
        reply = await reader.read()
        writer.close()
    except OSError:
        reply = b""
    return reply.startswith(b"HTTP/1.1 200") and b"Correct" in reply, 1000 * (time.perf_counter() - due)


async def rush(out: Path) -> list[tuple[bool, float]]:
    key, links, moments = key_of(out), links_of(out), random.Random(1)
    start = time.perf_counter() + 0.2
    return await asyncio.gather(
        *[submit(link, key[student]["1a"], start + moments.uniform(0, SECONDS)) for student, link in links.items()]
    )


def main() -> None:
    compile_bytecode()
    with tempfile.TemporaryDirectory() as scratch:
        out = quizgen.generate(THREE, students=STUDENTS, out=Path(scratch, "set"), formats=["md"]).directory
        with running(out) as (process, _):
            server = psutil.Process(process.pid)
            before = sum(server.cpu_times()[:2])
            results = asyncio.run(rush(out))
            cpu_ms = 1000 * (sum(server.cpu_times()[:2]) - before) / STUDENTS
        graded = len(quizgen.grade(out).sheets)
    errors, times = sum(not is_right for is_right, _ in results), [ms for _, ms in results]
    p95 = quantiles(times, n=20)[-1]
    print(f"{STUDENTS} answers in {SECONDS} s: {errors} errors, {graded} graded after the server was killed")
    print(f"the server's CPU time is {cpu_ms:.1f} ms an answer")
    print(f"median {median(times):.1f} ms, 95th percentile {p95:.1f} ms, slowest {max(times):.1f} ms")
    if errors or graded < STUDENTS or p95 >= TARGET_MS:
        sys.exit(f"The target is no errors, and a 95th percentile under {TARGET_MS} ms.")


if __name__ == "__main__":
    main()
