"""Hints, prompt, generation, check, repair. Knows no engine, file or wire format."""
