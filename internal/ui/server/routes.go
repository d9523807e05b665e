package server

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
)

var errBehind = errors.New("the page is behind the explorer")

// need is what must be true of a request before it is answered. Each includes those before it.
type need int

const (
	needsNothing need = iota
	needsPlace        // it names the revision that the session has, and a state
	needsSpec         // the spec has no errors
)

// route is one kind of request. Its answer is written as JSON, unless it is a [file].
type route struct {
	pattern string
	need    need
	reloads bool // the spec is read again first
	answer  func(*Session, request) (any, error)
}

var routes = []route{
	{"GET /{$}", needsNothing, false, (*Session).servePage},
	{"GET /status", needsNothing, true, (*Session).serveStatus},
	{"GET /execution", needsNothing, true, (*Session).serveExecution},
	{"GET /moves", needsPlace, false, (*Session).serveMoves},
	{"GET /watches", needsPlace, false, (*Session).serveWatches},
	{"GET /backup", needsPlace, false, (*Session).serveBackup},
	{"GET /trace.json", needsPlace, false, (*Session).serveTrace},
	{"GET /trace.html", needsPlace, false, (*Session).serveTracePage},
	{"POST /step", needsSpec, true, (*Session).serveStep},
	{"POST /random", needsSpec, true, (*Session).serveRandom},
	{"POST /undo", needsSpec, true, (*Session).serveUndo},
	{"POST /restart", needsNothing, true, (*Session).serveRestart},
	{"POST /open", needsNothing, true, (*Session).serveOpen},
	{"POST /resume", needsNothing, true, (*Session).serveResume},
}

type request struct {
	*http.Request
	query url.Values
	at    int // the state that the user is looking at
}

// number returns a number of the query, or -1.
func (r request) number(name string) int {
	n, err := strconv.Atoi(r.query.Get(name))
	if err != nil {
		return -1
	}
	return n
}

// file is an answer that is written as it is.
type file struct {
	contentType string
	write       func(io.Writer) error
}

const (
	jsonType = "application/json"
	htmlType = "text/html; charset=utf-8"
)

func (s *Session) handler() http.Handler {
	var lock sync.Mutex
	mux := http.NewServeMux()
	for _, route := range routes {
		mux.HandleFunc(route.pattern, func(w http.ResponseWriter, r *http.Request) {
			var body bytes.Buffer
			contentType, err := func() (string, error) {
				lock.Lock()
				defer lock.Unlock()
				return s.respond(&body, route, r)
			}()
			switch {
			case errors.Is(err, errBehind):
				http.Error(w, err.Error(), http.StatusConflict)
			case err != nil:
				http.Error(w, printableLines(err.Error()), http.StatusBadRequest)
			default:
				w.Header().Set("Content-Type", contentType)
				_, _ = body.WriteTo(w) // a browser that has gone needs no answer
			}
		})
	}
	return mux
}

func (s *Session) respond(w io.Writer, route route, plain *http.Request) (contentType string, err error) {
	if route.reloads {
		s.reload(context.WithoutCancel(plain.Context())) // a tab that closes must not leave the spec half read
	}
	r := request{Request: plain, query: plain.URL.Query()}
	r.at = r.number("at")
	if err := s.check(r, route.need); err != nil {
		return "", err
	}
	answer, err := route.answer(s, r)
	if err != nil {
		return "", err
	}
	if f, isFile := answer.(file); isFile {
		return f.contentType, f.write(w)
	}
	return jsonType, json.NewEncoder(w).Encode(answer)
}

func (s *Session) check(r request, needed need) error {
	switch {
	case needed == needsNothing:
		return nil
	case r.query.Get("server") != s.id || r.number("revision") != s.revision:
		return errBehind
	case r.at < 0 || r.at > len(s.now.Steps):
		return errors.New("there is no such state")
	case needed == needsSpec:
		return s.checkSpec()
	}
	return nil
}

func (s *Session) checkSpec() error {
	if s.problem != nil {
		return errors.New("the spec has errors: correct them, and save it")
	}
	return nil
}

// printableLines is [text.Printable] for a text of several lines.
func printableLines(s string) string {
	lines := strings.Split(s, "\n")
	for i, line := range lines {
		lines[i] = text.Printable(line)
	}
	return strings.Join(lines, "\n")
}
