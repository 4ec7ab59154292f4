import os
import socket
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from PIL import Image

import demur
from demur.cluster import connection
from demur_dsl.errors import InputError
from tests.cluster.conftest import loopback
from tests.detection import scenery
from tests.study.samples import blobs

pytestmark = pytest.mark.filterwarnings("ignore::demur.DemurWarning")

TABLES = """data table "rows.csv"
classes A, B, C
unknown D
evidence svm
policy sentence = reject by bel then argmax betP over D^Θ with specificity 2..6, r=0.7
policy sweep = reject by betP below each [0.5, 0.7, 0.9] then argmax betP
policy open = reject by novelty with rate=5% then conformal with coverage=80%
policy tuned = trisect by betP with α=auto then when boundary (argmax pl over 2^Θ with r=0.5)
tune tuned to maximise u65
study folds 3 with repeats=2
"""
IMAGES = """data images "photos"
features plain = moments with cost=1
features words = hsv_words with words=8, cost=5
evidence first = logistic using plain
evidence second = logistic using plain + words
policy staged = trisect by betP using first with α=0.9 then argmax betP using second
study folds 2
"""
TILES = """data images "photos" then tiles 8
features glcm
policy sets = argmax pl over 2^Θ with r=0.3
study folds 2
"""
LAUSANNE = """data images "photos" with labels="people.csv"
features pixels then pca 4
evidence cosine
policy balanced = threshold at eer
study lausanne II with shots=1, repeats=2
"""
TRIALS = """data trials "trials.csv"
policy balanced = threshold at eer
study folds 2
"""


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DEMUR_CACHE", str(tmp_path / "cache"))
    blobs(400, "ABCD").with_columns(x0=pl.when(pl.int_range(400) != 7).then("x0")).write_csv("rows.csv")
    random = np.random.default_rng(0)
    for label, spread in {"calm": 20, "rough": 30}.items():
        Path("photos", label).mkdir(parents=True)
        for number in range(12):
            pixels = random.normal(128, spread + number, (24, 24, 3)).clip(0, 255).astype(np.uint8)
            Image.fromarray(pixels).save(f"photos/{label}/{number}.png")
    Path("photos/calm/broken.png").write_bytes(b"no image")
    names = [f"{label}/{number}.png" for label in ("calm", "rough") for number in range(12)]
    pl.DataFrame({"file": names, "subject": np.arange(24) // 3}).write_csv("people.csv")
    claimed, true = random.integers(12, size=(2, 3000))
    trials = {"claimed": claimed, "true": true, "score": random.normal(2.0 * (claimed == true))}
    pl.DataFrame(trials).write_csv("trials.csv")


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


@pytest.mark.parametrize("text", [TABLES, IMAGES, TILES, TRIALS, LAUSANNE], ids=range(5))
def test_a_study_writes_the_same_bytes_as_locally(cluster, text):
    before = cluster.tasks_done()
    demur.run(text, out="there", scheduler=cluster.address)
    demur.run(text, out="here")
    assert contents("there") == contents("here")
    assert sum(cluster.tasks_done().values()) >= sum(before.values()) + 3


def test_the_command_takes_an_address(cluster, cli):
    Path("study.policy").write_text(TRIALS, encoding="utf-8")
    assert cli("run", "study.policy", "--scheduler", cluster.address).stdout == cli("run", "study.policy").stdout


def test_a_fault_on_a_worker_reads_as_it_does_locally(cluster):
    text = 'data table "rows.csv"\nevidence svm with kernel=chi2\npolicy plain = argmax betP'
    with pytest.raises(demur.DemurError, match="negative") as here:
        demur.run(text)
    with pytest.raises(type(here.value)) as there:
        demur.run(text, scheduler=cluster.address)
    assert str(there.value) == str(here.value)


def test_a_study_outlives_a_worker(bare_cluster):
    workers, text = bare_cluster.add_workers(2), TABLES.replace("repeats=2", "repeats=4")
    at_the_kill = {}

    def kill_the_busiest(done, total):
        if done == 2:
            at_the_kill.update(bare_cluster.tasks_done())
            workers[max(at_the_kill, key=at_the_kill.get)].kill()

    demur.run(text, out="there", scheduler=bare_cluster.address, progress=kill_the_busiest)
    demur.run(text, out="here")
    assert contents("there") == contents("here")
    [(survivor, at_the_end)] = bare_cluster.tasks_done().items()
    assert at_the_end > at_the_kill[survivor]


def test_every_worker_has_a_share_without_stealing_it(tmp_path, monkeypatch):
    monkeypatch.setenv("DASK_DISTRIBUTED__SCHEDULER__WORK_STEALING", "False")
    with loopback(tmp_path) as running:
        workers = running.add_workers(2)
        with connection.connect(running.address) as cluster:
            assert set(cluster.map(lambda _: os.getpid(), range(2))) == {each.pid for each in workers.values()}


def test_a_scheduler_without_workers_is_named(bare_cluster, monkeypatch):
    monkeypatch.setattr(connection, "_PATIENCE", 3)
    with pytest.raises(InputError, match="has no worker; start one with `dask worker tcp"):
        demur.run(TRIALS, scheduler=bare_cluster.address)


def test_an_address_that_does_not_answer_is_named(monkeypatch):
    monkeypatch.setattr(connection, "_PATIENCE", 0.5)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="no Dask scheduler answers"):
            demur.run(TRIALS, scheduler=f"tcp://127.0.0.1:{ours.getsockname()[1]}")


def test_a_worker_with_another_version_is_refused(cluster, monkeypatch):
    monkeypatch.setattr(connection, "version", lambda name: "0.0")
    with pytest.raises(InputError, match=r"has demur .*; install demur 0\.0 there too"):
        demur.run(TRIALS, scheduler=cluster.address)


def applied(cli, cluster, *arguments):
    """What the command prints, which must be the same with and without the cluster."""
    before = sum(cluster.tasks_done().values())
    here, there = (cli("apply", "model.demur", *arguments, *more) for more in ((), ("--scheduler", cluster.address)))
    assert (there.stdout, there.stderr) == (here.stdout, here.stderr)
    assert sum(cluster.tasks_done().values()) >= before + 3
    return there


def test_tables_are_applied_a_file_to_a_worker(cluster, cli):
    demur.fit(TABLES, "sentence").save("model.demur")
    pl.read_csv("rows.csv").with_row_index("id").write_parquet("named.parquet")
    done = applied(cli, cluster, "rows.csv", "named.parquet", "rows.csv")
    assert done.stdout.splitlines()[-1].startswith("1199,,")
    assert "rows.csv:9" in done.stderr
    assert "no worker can open" in cli("apply", "model.demur", "-", "--scheduler", cluster.address, status=2).stderr


def test_images_are_applied_on_workers(cluster, cli):
    demur.fit(IMAGES).save("model.demur")
    assert "calm/broken.png,invalid" in applied(cli, cluster, "photos").stdout


def test_workers_draw_the_same_maps(cluster, cli):
    demur.fit(TILES).save("model.demur")
    here = cli("apply", "model.demur", "photos", "--map", "here").stdout
    assert cli("apply", "model.demur", "photos", "--map", "there", "--scheduler", cluster.address).stdout == here
    assert contents("there") == contents("here")
    assert len(contents("here")) == 3 * 24


def test_a_detector_is_tested_and_applied_on_workers(cluster, cli, tmp_path):
    scenery.write(tmp_path)
    scan = 'scan pyramid for face with window=19, smallest=20 then scenes "scenes" with boxes="boxes.csv"'
    text = f'data images "patches.npz"\nstudy holdout\n{scenery.CASCADE}{scan}'
    assert demur.run(text, scheduler=cluster.address).to_json() == demur.run(text).to_json()
    demur.fit(text).save("model.demur")
    assert "decided,face" in applied(cli, cluster, "scenes").stdout
