"""Making the choices that the user left open, and saying which are in doubt."""
