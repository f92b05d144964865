"""The run folder on a disk or an object store: its tables, its manifest and its one writer."""
