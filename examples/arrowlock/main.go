// Arrowlock runs a distributed lock by the Arrow protocol, on a binary tree of nodes that talk over loopback TCP.
// Each node logs its steps with log/slog, in the form that arrowcheck conform reads:
//
//	go run ./examples/arrowlock -nodes 7 > run.jsonl
//	arrowcheck conform arrow run.jsonl --tree binary --nodes 7
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"
)

func main() {
	nodes := flag.Int("nodes", 5, "how many nodes there are, from 1 to 64")
	rounds := flag.Int("rounds", 10, "how often each node takes the lock")
	dir := flag.String("dir", "", "write a log for each node into this folder, and not one log on standard output")
	timeout := flag.Duration("timeout", time.Minute, "give up after this time")
	flag.Parse()
	if *nodes < 1 || *nodes > 64 || flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	ctx, cancel := context.WithTimeout(context.Background(), *timeout)
	logs, err := openLogs(*nodes, *dir)
	if err == nil {
		err = contend(ctx, logs, *rounds)
	}
	cancel()
	if err != nil {
		fmt.Fprintln(os.Stderr, "arrowlock:", err)
		os.Exit(1)
	}
}

// openLogs returns a logger for each node. The files have no buffer, and stay open until the program ends.
func openLogs(nodes int, dir string) ([]*slog.Logger, error) {
	logs := make([]*slog.Logger, nodes)
	shared := slog.New(slog.NewJSONHandler(os.Stdout, nil))
	for id := range logs {
		if dir == "" {
			logs[id] = shared
			continue
		}
		if err := os.MkdirAll(dir, 0o755); err != nil {
			return nil, err
		}
		file, err := os.Create(filepath.Join(dir, fmt.Sprintf("node-%d.jsonl", id)))
		if err != nil {
			return nil, err
		}
		logs[id] = slog.New(slog.NewJSONHandler(file, nil))
	}
	return logs, nil
}

// contend starts a node for each logger, and lets each take the lock that many times.
func contend(ctx context.Context, logs []*slog.Logger, rounds int) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	nw, err := listen(ctx, fail, len(logs))
	if err != nil {
		return err
	}
	var inside atomic.Int32
	var users sync.WaitGroup
	for id, log := range logs {
		node := newNode(id, max(id-1, 0)/2, nw.sender(), log)
		log.Info("listening", "node", id, "address", nw.listeners[id].Addr().String())
		nw.serve(id, node.receive)
		users.Go(func() {
			for range rounds {
				if node.Lock(ctx) != nil {
					return
				}
				if inside.Add(1) > 1 {
					fail(errors.New("two nodes hold the lock"))
				}
				time.Sleep(100 * time.Microsecond) // the work that the lock protects
				inside.Add(-1)
				node.Unlock()
			}
		})
	}
	users.Wait()
	return nw.shutDown()
}
