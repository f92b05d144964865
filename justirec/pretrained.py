"""Hugging Face models, loaded quietly. transformers takes seconds to import, so only training comes here."""

from typing import Any

from justirec.model_folder import loading


def load_pretrained(auto_class: str, name: str, **options: Any) -> Any:
    """`auto_class` names a class of transformers; `name` is a hub name or a local folder."""
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    with loading(name):
        return getattr(transformers, auto_class).from_pretrained(name, **options)
