package server

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"slices"
	"strconv"
	"time"
)

// Listen opens a port that only this computer can reach. Port 0 means any free one.
func Listen(port int) (net.Listener, error) {
	listener, err := net.Listen("tcp4", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if cause, ok := errors.AsType[*os.SyscallError](err); ok {
		return nil, fmt.Errorf("cannot listen on port %d: %w; choose another with --port", port, cause.Err)
	}
	return listener, err
}

// Serve answers requests until the context ends.
func (s *Session) Serve(ctx context.Context, listener net.Listener) error {
	server := &http.Server{Handler: ownPageOnly(listener.Addr(), s.handler()), ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })() // closing fails only if the listener is gone already
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// ownPageOnly keeps out other sites that the user has open. One that names this address in a request gives itself
// away by Origin, and one that points its own name at this address, by Host.
func ownPageOnly(address net.Addr, next http.Handler) http.Handler {
	_, port, _ := net.SplitHostPort(address.String())
	hosts := []string{"127.0.0.1:" + port, "localhost:" + port}
	if port == "80" {
		hosts = append(hosts, "127.0.0.1", "localhost")
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Content-Security-Policy", "frame-ancestors 'none'")
		w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
		origins := r.Header.Values("Origin")
		switch {
		case !slices.Contains(hosts, r.Host):
			http.Error(w, "the explorer answers only at http://"+hosts[0]+"/", http.StatusForbidden)
		case len(origins) > 0 && !slices.Equal(origins, []string{"http://" + r.Host}):
			http.Error(w, "the explorer answers only its own page", http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
		}
	})
}
