"""Files, models and runs on a real S3 server. Jobs on one are in test_cluster.py."""

import gzip
import io
import zipfile

import pyarrow.parquet as pq
import pytest
from pyarrow import fs
from s3 import s3_server

from justirec import JustirecError, Labeller, read_reviews
from justirec.nn.model_folder import BUNDLED
from justirec.nn.pretrained import load_pretrained
from justirec.store import lease
from justirec.store.storage import Location


@pytest.fixture(scope="module", autouse=True)
def s3(tmp_path_factory):
    with s3_server(tmp_path_factory.mktemp("s3")) as (_, store):
        yield store


def test_each_container_reads_as_on_a_disk(demo):
    content, expected, zipped = (
        (demo / "reviews.jsonl").read_bytes(),
        read_reviews(demo / "reviews.jsonl"),
        io.BytesIO(),
    )
    with zipfile.ZipFile(zipped, "w") as archive:
        archive.writestr("reviews.jsonl", content)
    pq.write_table(expected, parquet := io.BytesIO())
    for name, stored in {"a b.gz": gzip.compress(content), "é.zip": zipped.getvalue(), "c": parquet.getvalue()}.items():
        Location.of(f"s3://bucket/formats/{name}").write_bytes(stored)
        assert read_reviews(f"s3://bucket/formats/{name}").equals(expected)
    assert len(read_reviews("s3://bucket/formats")) == 3 * len(expected)


def test_an_interrupted_write_leaves_the_earlier_file():
    file = Location.of("s3://bucket/interrupted/manifest.json")
    file.write_json({"whole": True})
    with pytest.raises(KeyboardInterrupt), file.create() as stream:
        stream.write(b'{"who')
        raise KeyboardInterrupt
    assert (file.read_json(), file.parent.children(hidden=True)) == ({"whole": True}, [file])


def test_models_load_from_it(s3, labeller):
    fs.copy_files(str(BUNDLED / "classifier"), "bucket/model", destination_filesystem=s3)
    edus = ["The soup is rich.", "We left at two."]
    assert Labeller.load(classifier="s3://bucket/model").score(edus) == labeller.score(edus)
    assert load_pretrained("AutoTokenizer", "s3://bucket/model").tokenize("Rich soup") == ["rich", "soup"]


def test_a_second_writer_is_refused(monkeypatch):
    monkeypatch.setattr(lease, "_SECONDS_A_BEAT", 0.5)
    folder = Location.of("s3://bucket/leased")
    with lease.sole_writer(folder), pytest.raises(JustirecError, match="another justirec"), lease.sole_writer(folder):
        pass
    assert not (folder / ".lock").exists()
