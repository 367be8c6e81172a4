"""Measures the simulator on pipelined kernels of CUTLASS and FlashInfer, and on their mutants."""
