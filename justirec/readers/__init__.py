"""The files people bring, as Arrow tables."""

from justirec.readers.files import find_files
from justirec.readers.items import read_items
from justirec.readers.labels import read_labels
from justirec.readers.reviews import Chunk, ReviewFile, read_reviews
from justirec.readers.rows import EmptyFile

__all__ = ["Chunk", "EmptyFile", "ReviewFile", "find_files", "read_items", "read_labels", "read_reviews"]
