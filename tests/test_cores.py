import os
import threading

import pytest

from eigendash import cores

V1 = "4:memory:/docker/abc\n3:cpu,cpuacct:/docker/abc\n"


@pytest.mark.parametrize(
    ("host_cores", "groups", "files", "expected"),
    [
        (4, None, {}, 4),
        (64, None, {}, cores.MAX_WORKERS),
        (64, "0::/\n", {"cpu.max": "200000 100000\n"}, 2),
        (64, "0::/\n", {"cpu.max": "50000 100000\n"}, 1),
        (2, "0::/\n", {"cpu.max": "600000 100000\n"}, 2),
        (6, "0::/\n", {"cpu.max": "max 100000\n"}, 6),
        (64, "0::/a/b\n", {"a/cpu.max": "250000 100000", "a/b/cpu.max": "max 100000"}, 3),
        (64, V1, {"cpu/cpu.cfs_quota_us": "200000\n", "cpu/cpu.cfs_period_us": "100000\n"}, 2),
        (6, V1, {"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, 6),
    ],
)
def test_workers_follow_the_quota_and_are_bounded(
    tmp_path, monkeypatch, host_cores, groups, files, expected
):
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: range(host_cores), raising=False)
    texts = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (texts | ({"proc/self/cgroup": groups} if groups else {})).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert cores.worker_count(tmp_path) == expected


@pytest.mark.parametrize("count", [0, 8, 9, 257, 1000])
def test_parts_cover_every_item_once_in_order_and_are_small(count):
    parts = cores.in_parts(lambda part: range(count)[part], count, most=50)
    assert [item for part in parts for item in part] == list(range(count))
    assert max(map(len, parts)) <= 50


def test_a_worker_runs_its_own_parts_itself():
    def threads_used(_):
        return {threading.get_ident(), *cores.in_parts(lambda _: threading.get_ident(), 100, 10)}

    assert {len(used) for used in cores.in_parts(threads_used, 20)} == {1}
