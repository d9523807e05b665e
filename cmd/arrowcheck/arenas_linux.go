package main

// Package net links the C library wherever there is a C compiler. Its allocator reserves 64 MiB of address space for
// each thread, which under "ulimit -v" leaves no room to start one.

/*
#include <malloc.h>

__attribute__((constructor)) static void use_one_arena(void) {
#ifdef M_ARENA_MAX
	mallopt(M_ARENA_MAX, 1);
#endif
}
*/
import "C"
