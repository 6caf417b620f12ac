"""One module for each command. They import the reasoner only when they run."""
