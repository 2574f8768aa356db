"""From a folder, in a commit or on disk, to the files that belong in its bundle."""
