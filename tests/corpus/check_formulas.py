"""Check that KaTeX parses every formula of the corpus, as DocLang and as Markdown hold it.

Usage: NODE_PATH=FOLDER/node_modules python tests/corpus/check_formulas.py SHARED [SET ...]
after: npm install --prefix FOLDER katex
"""

import json
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from lxml import etree

import afpdf
from afpdf.model.article import Formula, Text, walk
from afpdf.model.options import Options
from afpdf.render.doclang.markup import document_xml
from afpdf.render.markdown.inline import safe_latex

SETS = ("formulas", "latex", "preprints", "papers", "pages", "columns", "tabular")
PARSE = """
const katex = require("katex");
console.warn = () => {};  // about letters that its fonts lack
for (const [name, latex, displayMode] of JSON.parse(require("fs").readFileSync(0, "utf8"))) {
  try {
    katex.renderToString(latex, { displayMode, strict: false });
  } catch (error) {
    console.log(`FAILED ${name}: ${error.message}`.replaceAll("\\n", " "));
  }
}
"""


def formulas(path):
    """The name of the document, the LaTeX, and whether it is displayed."""
    article = afpdf.extract_in_process(path, options=Options(workers=1)).article
    found = set()
    for element in etree.fromstring(document_xml(article)).iter("{*}formula"):
        if etree.QName(element.getparent()).localname != "custom":
            found.add(("".join(element.itertext()), element.find("{*}location") is not None))
    for block in walk(article.blocks):
        if isinstance(block, Text):
            found.update((safe_latex(run.latex), False) for run in block.runs if run.latex)
        if isinstance(block, Formula) and block.latex:
            found.add((safe_latex(block.latex), True))
    return [(f"{path.parent.name}/{path.name}", *one) for one in sorted(found)]


def main(shared, *sets):
    paths = sorted(path for name in sets or SETS for path in Path(shared, "corpus", name).glob("*.pdf"))
    with ProcessPoolExecutor() as pool:
        found = [one for own in pool.map(formulas, paths) for one in own]
    run = subprocess.run(["node", "-e", PARSE], input=json.dumps(found), stdout=subprocess.PIPE, text=True, check=True)
    failures = run.stdout.splitlines()
    print(*failures, f"{len(found) - len(failures)} of {len(found)} formulas parse in KaTeX", sep="\n")
    return 1 if failures or not found else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
