from afpdf.cli import run

run()
