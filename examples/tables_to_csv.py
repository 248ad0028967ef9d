"""Save each table through pandas: `python examples/tables_to_csv.py examples/orchard.pdf out`."""

import sys
from pathlib import Path

import pandas

import afpdf
from afpdf.model.article import Table, walk


def main(path, folder):
    Path(folder).mkdir(parents=True, exist_ok=True)
    tables = [block for block in walk(afpdf.extract(path).article.blocks) if isinstance(block, Table)]
    for number, table in enumerate(tables, 1):
        frame = pandas.DataFrame(**table.frame_data())
        frame.to_csv(Path(folder, f"table-{number}.csv"), index=False)
        print(f"Table {number}, from page {table.pages[0]}\n{frame}\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
