package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"sync"
)

// network carries messages over loopback TCP, with one connection to each node from each node that sends to it.
type network struct {
	ctx       context.Context
	fail      context.CancelCauseFunc
	listeners []net.Listener
	running   sync.WaitGroup
}

// listen opens a port for each node. The network runs until the context ends, and ends it with its first error.
func listen(ctx context.Context, fail context.CancelCauseFunc, nodes int) (*network, error) {
	nw := &network{ctx: ctx, fail: fail}
	for range nodes {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		context.AfterFunc(ctx, func() { _ = listener.Close() })
		nw.listeners = append(nw.listeners, listener)
	}
	return nw, nil
}

// serve hands each message for a node to receive.
func (nw *network) serve(node int, receive func(message)) {
	nw.running.Go(func() {
		for {
			conn, err := nw.listeners[node].Accept()
			if err != nil {
				nw.fail(err)
				return
			}
			context.AfterFunc(nw.ctx, func() { _ = conn.Close() })
			nw.running.Go(func() { nw.fail(read(conn, receive)) })
		}
	})
}

func read(conn net.Conn, receive func(message)) error {
	for decoder := json.NewDecoder(conn); ; {
		var m message
		if err := decoder.Decode(&m); err != nil {
			return fmt.Errorf("cannot read a message: %w", err)
		}
		receive(m)
	}
}

// sender returns one node's way to send. Its calls must not overlap.
func (nw *network) sender() func(to int, m message) {
	encoders := map[int]*json.Encoder{}
	return func(to int, m message) {
		if encoders[to] == nil {
			conn, err := net.Dial("tcp", nw.listeners[to].Addr().String())
			if err != nil {
				nw.fail(err)
				return
			}
			context.AfterFunc(nw.ctx, func() { _ = conn.Close() })
			encoders[to] = json.NewEncoder(conn)
		}
		if err := encoders[to].Encode(m); err != nil {
			nw.fail(err)
		}
	}
}

var errShutDown = errors.New("the network was shut down")

// shutDown stops the network, and returns the error that had stopped it before, if one had.
func (nw *network) shutDown() error {
	nw.fail(errShutDown)
	nw.running.Wait()
	if err := context.Cause(nw.ctx); !errors.Is(err, errShutDown) {
		return err
	}
	return nil
}
