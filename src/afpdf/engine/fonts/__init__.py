"""What a font is like, and what its codes stand for."""
