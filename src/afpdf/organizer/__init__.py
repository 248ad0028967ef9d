"""Evidence → Article, one stage a file. Pure Python and numpy; `article.build_article` runs the stages."""
