"""Evidence → Article, in pure Python and numpy. `run.build_article` runs the stages."""
