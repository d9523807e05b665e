package main

import (
	"cmp"
	"context"

	"github.com/spf13/pflag"

	"github.com/arrowcheck/arrowcheck/internal/base/memory"
)

const maxMemoryFlag = "max-memory"

// withinMemory holds the process to the memory budget of a command that has one.
func (c *console) withinMemory(ctx context.Context, flags *pflag.FlagSet) (context.Context, func()) {
	flag := flags.Lookup(maxMemoryFlag)
	if flag == nil || !c.ownsProcess {
		return ctx, func() {}
	}
	limit, _ := parseBytes(flag.Value.String()) // it is 0 if the flag was not given
	return memory.Watch(ctx, cmp.Or(limit, memory.Default()))
}
