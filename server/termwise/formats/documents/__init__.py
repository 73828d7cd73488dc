"""One module a document format: it yields slots, takes targets back, and keeps all else."""
