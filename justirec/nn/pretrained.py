"""Hugging Face models, loaded quietly. transformers takes seconds to import, so only training comes here."""

from contextlib import nullcontext
from typing import Any

from justirec.nn.model_folder import loading
from justirec.store.storage import Location


def load_pretrained(auto_class: str, name: str, **options: Any) -> Any:
    """`auto_class` names a class of transformers; `name` is a hub name, a folder or a URI."""
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    # On a GPU, a model would otherwise download compiled kernels from the hub.
    options |= {"use_kernels": False} if auto_class.startswith("AutoModel") else {}
    with loading(name), Location.of(name).on_disk() if "://" in name else nullcontext(name) as source:
        return getattr(transformers, auto_class).from_pretrained(source, **options)
