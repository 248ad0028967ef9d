"""Plain data shared by every stage: geometry, evidence, article, options, diagnostics and errors."""
