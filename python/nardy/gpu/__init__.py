"""The CUDA path: the kernels of cpp/cuda, with PyTorch for memory and matrix products. Imported only when asked for."""
