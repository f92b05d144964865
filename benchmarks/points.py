"""Whether one item's points take time in line with its reviews.

    python benchmarks/points.py RUN [--reviews 10000 100000]

It takes that many of a labelled run's reviews for those of one item.
"""

import argparse
import gc
import time
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from justirec.points.grouping import points_of
from justirec.points.votes import Statement


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("run")
    parser.add_argument("--reviews", type=int, nargs="+", default=[10_000, 100_000])
    args = parser.parse_args()
    # As labelling does.
    gc.disable()
    rows = pq.read_table(Path(args.run, "statements"), columns=list(Statement._fields))
    rows = rows.set_column(rows.column_names.index("time"), "time", rows["time"].cast(pa.int64()).fill_null(0))
    for reviews in args.reviews:
        voices = pc.unique(rows["voice"])[:reviews]
        statements = list(
            map(Statement, *rows.filter(pc.field("voice").isin(voices)).to_pydict().values(), strict=True)
        )
        began = time.process_time()
        item, _ = points_of(statements)
        print(f"{len(voices):,} reviews: {len(item.points)} points in {time.process_time() - began:.1f} s")


if __name__ == "__main__":
    main()
