// Is included before a kernel's file, and holds the number of the mutant to run.
#pragma once

#ifdef __CUDACC__
__constant__ unsigned mutant;

void choose_mutant(unsigned number) { cudaMemcpyToSymbol(mutant, &number, sizeof number); }
#endif
