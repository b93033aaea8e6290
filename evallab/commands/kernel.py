"""Kernels that run in this Python, whatever else is installed as "python3"."""

from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager

KERNELSPEC = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}


def own_kernel() -> AsyncKernelManager:
    # With no folders to search, Jupyter falls back on the ipykernel of the running interpreter.
    specs = KernelSpecManager(kernel_dirs=[])
    return AsyncKernelManager(kernel_name="python3", kernel_spec_manager=specs)
