package onnx

/*
#include <stdlib.h>
#ifdef __GLIBC__
#include <malloc.h>
static void trim_heap(void) { malloc_trim(0); }
#else
static void trim_heap(void) {}
#endif
*/
import "C"

// trimHeap returns freed C memory to the system, which glibc does not do unasked.
func trimHeap() { C.trim_heap() }
