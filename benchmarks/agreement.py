"""How often two labellings of the same reviews, by different classifiers, give an EDU the same label.

python benchmarks/agreement.py RUN RUN
"""

import argparse

from sklearn.metrics import cohen_kappa_score

from justirec.store.run_folder import RunFolder


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("runs", nargs=2)
    runs = [RunFolder.open(run, needs="label") for run in parser.parse_args().runs]
    tables = [(run / "scores").read_table() for run in runs]
    if not tables[0].drop_columns("score").equals(tables[1].drop_columns("score")):
        parser.error("the runs do not hold the same EDUs")
    thresholds = [run.require("label")["settings"]["threshold"] for run in runs]
    first, second = (table["score"].to_numpy() >= least for table, least in zip(tables, thresholds, strict=True))
    print(f"{len(first):,} EDUs; kept {first.mean():.1%} and {second.mean():.1%}")
    print(f"agreement {(first == second).mean():.1%}, Cohen's kappa {cohen_kappa_score(first, second):.2f}")


if __name__ == "__main__":
    main()
