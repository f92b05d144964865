"""A stand-in for a CUDA device: tensors say that they are on it and are held to its rules, and the CPU computes.

torch's meta and fake tensors have no values, so they cannot follow decoding, packing or a mask, which read some.
"""

from contextlib import contextmanager, nullcontext

import pytest
import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

CUDA = torch.device("cuda", 0)
_RECURRENT = ("gru", "lstm")
# The second argument and the second result of these are lengths, which must be on the CPU.
_PACKING = ("_pack_padded_sequence", "_pad_packed_sequence")


class GpuWouldFail(AssertionError):
    pass


def _tensors(*values):
    return [leaf for leaf in tree_leaves(values) if isinstance(leaf, Tensor)]


def _is_there(tensor):
    # The mark is on the storage, so views and parameters share it.
    return getattr(tensor.untyped_storage(), "on_gpu", False)


def _put(result, there, given):
    """A result that shares memory with an argument from the other side would not do so on a GPU."""
    if not isinstance(result, Tensor):
        for tensor in _tensors(result):
            tensor.untyped_storage().on_gpu = there
        return result
    if any(result.untyped_storage() is one.untyped_storage() and _is_there(one) != there for one in given):
        result = result.clone()
    result.untyped_storage().on_gpu = there
    return result


def _names_cuda(device):
    return torch.device(device).type == "cuda"


class _Placing(TorchFunctionMode):
    def __torch_function__(self, function, types, args=(), kwargs=None):
        kwargs, given = dict(kwargs or {}), _tensors(args, kwargs)
        name = function.__self__.__name__ if function.__name__ == "__get__" else function.__name__
        there = any(map(_is_there, given))
        if name in ("device", "is_cuda", "is_cpu") and there:
            return {"device": CUDA, "is_cuda": True, "is_cpu": False}[name]
        if name in ("numpy", "__array__") and there:
            raise GpuWouldFail("a tensor on the GPU goes to numpy")
        if name in ("device", "_parse_to", "_has_compatible_shallow_copy_type", "__set__", "copy_", "backward"):
            return function(*args, **kwargs)
        if name in ("cpu", "cuda"):
            return _put(args[0], name == "cuda", given)
        if name == "to" and len(args) > 1 and isinstance(args[1], Tensor):
            return _put(function(*args, **kwargs), _is_there(args[1]), given)
        if name == "to" and len(args) > 1 and isinstance(args[1], str | torch.device):
            return _put(function(args[0], "cpu", *args[2:], **kwargs), _names_cuda(args[1]), given)
        if kwargs.get("device") is not None and torch.device(kwargs["device"]).type != "meta":
            return _put(function(*args, **kwargs | {"device": "cpu"}), _names_cuda(kwargs["device"]), given)
        if not there:
            return function(*args, **kwargs)
        self._check(name, args, kwargs)
        result = function(*args, **kwargs)
        return (_put(result[0], True, given), result[1]) if name in _PACKING else _put(result, True, given)

    def _check(self, name, args, kwargs):
        if name in _RECURRENT and torch.is_autocast_enabled("cuda"):
            raise GpuWouldFail("under autocast, cuDNN runs a recurrent layer in fp16")
        if name in _PACKING or (name in _RECURRENT and isinstance(args[1], Tensor) and args[1].dtype == torch.int64):
            if _is_there(args[1]):
                raise GpuWouldFail(f"{name} needs its lengths on the CPU")
            args = args[0], args[2:]
        # Indices may come from the CPU, and so may a single number.
        elif name in ("__getitem__", "__setitem__"):
            args = args[0], args[2:] if _tensors(args[1]) else ()
        if any(tensor.ndim and not _is_there(tensor) for tensor in _tensors(args, kwargs)):
            raise GpuWouldFail(f"{name} is given tensors on both devices")


class _NoCompiler(TorchDispatchMode):
    """At this level the backward pass shows too."""

    def __torch_dispatch__(self, operator, types, args=(), kwargs=None):
        if operator is torch.ops.aten.bmm.default and args[0].shape[2] == 1:
            raise GpuWouldFail("torch gives a bmm of inner size 1 to Triton, which needs a C compiler")
        return operator(*args, **kwargs or {})


@contextmanager
def pretend_gpu():
    """Inside, `best_device` finds a GPU that has bf16. Autocast is on but converts nothing."""
    with pytest.MonkeyPatch.context() as patch, _Placing():
        patch.setattr(torch.cuda, "is_available", lambda: True)
        patch.setattr(torch.cuda, "is_bf16_supported", lambda **_: True)
        # These would call the driver.
        patch.setattr(torch.backends.cudnn, "is_acceptable", lambda _: False)
        patch.setattr(torch.accelerator, "current_accelerator", lambda **_: None)
        yield CUDA


@contextmanager
def no_compiler():
    with _NoCompiler():
        yield


@contextmanager
def any_gpu():
    """The real one if there is one."""
    with nullcontext(CUDA) if torch.cuda.is_available() else pretend_gpu() as gpu, no_compiler():
        yield gpu


@contextmanager
def no_gpu():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(torch.cuda, "is_available", lambda: False)
        yield
