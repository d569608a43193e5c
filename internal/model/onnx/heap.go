package onnx

/*
#include <stdlib.h>
#ifdef __GLIBC__
#include <malloc.h>
static void map_large_blocks(void) { mallopt(M_MMAP_THRESHOLD, 1 << 20); }
static void trim_heap(void) { malloc_trim(0); }
#else
static void map_large_blocks(void) {}
static void trim_heap(void) {}
#endif
*/
import "C"

// mapLargeBlocks fixes glibc's thresholds. Left alone, they rise to the size of
// a model's largest tensor, and every thread then hoards that much freed memory.
func mapLargeBlocks() { C.map_large_blocks() }

// trimHeap returns freed C memory to the system, which glibc does not do unasked.
func trimHeap() { C.trim_heap() }
