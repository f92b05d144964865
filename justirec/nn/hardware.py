"""Which device and precision to compute in."""

import platform

import torch

from justirec.config import Workers

# Below this width a model waits on memory, not on arithmetic, so bf16 would cost accuracy and gain little.
_NARROWEST_FOR_BF16 = 256
HAS_ONEDNN = torch.backends.mkldnn.is_available() and platform.machine() in ("x86_64", "AMD64")


def best_device() -> torch.device:
    # Asks torch, not Ray: a node can offer a logical GPU and have none.
    # cuDNN's attention plans anew for each shape, and packed batches have dozens of shapes.
    torch.backends.cuda.enable_cudnn_sdp(False)
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def best_dtype(device: torch.device, width: int) -> torch.dtype:
    """bf16 where the hardware multiplies it natively; emulated, it is slower than fp32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        features = torch.cpu.get_capabilities()
        native = any(features.get(name) for name in ("amx_bf16", "avx512_bf16"))
    return torch.bfloat16 if native and width >= _NARROWEST_FOR_BF16 else torch.float32


def scoring_dtype(device: torch.device, width: int, has_int8_form: bool) -> torch.dtype:
    """For a model that has finished learning: int8 on a processor with AVX2, and otherwise as `best_dtype`."""
    has_int8 = device.type == "cpu" and HAS_ONEDNN and torch.cpu.get_capabilities().get("avx2")
    return torch.int8 if has_int8 and has_int8_form else best_dtype(device, width)


def match_threads(workers: Workers) -> None:
    """Keep this process to the CPUs that Ray reserved for it."""
    torch.set_num_threads(max(1, int(workers.cpus)))
