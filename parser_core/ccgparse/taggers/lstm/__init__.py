"""The LSTM supertagger: its network, and its CPU and CUDA paths."""
