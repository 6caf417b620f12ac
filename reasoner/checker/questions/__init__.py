"""One module for each command whose answers carry a certificate."""
