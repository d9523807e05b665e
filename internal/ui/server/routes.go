package server

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"sync"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/ui/page"
	"github.com/arrowcheck/arrowcheck/traces"
)

const (
	maxUpload = 128 << 20
	jsonType  = "application/json"
	htmlType  = "text/html; charset=utf-8"
)

var errStale = errors.New("the execution was changed in another tab, and this one has now caught up")

// route answers one kind of request. For those that need it, at is the state that the user is looking at.
type route func(w io.Writer, r *http.Request, at int) error

func (s *Session) routes() http.Handler {
	var lock sync.Mutex
	mux := http.NewServeMux()
	handle := func(pattern, contentType string, needsPlace bool, answer route) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			var body bytes.Buffer
			err := func() (err error) {
				lock.Lock()
				defer lock.Unlock()
				at := 0
				if needsPlace {
					if at, err = s.place(r); err != nil {
						return err
					}
				}
				return answer(&body, r, at)
			}()
			switch {
			case errors.Is(err, errStale):
				http.Error(w, err.Error(), http.StatusConflict)
			case err != nil:
				http.Error(w, text.Printable(err.Error()), http.StatusBadRequest)
			default:
				w.Header().Set("Content-Type", contentType)
				_, _ = body.WriteTo(w) // a browser that has gone needs no answer
			}
		})
	}
	handle("GET /{$}", htmlType, false, func(w io.Writer, _ *http.Request, _ int) error { return page.WriteExplorer(w) })
	handle("GET /execution", jsonType, false, s.changing(s.current))
	handle("GET /moves", jsonType, true, s.listMoves)
	handle("GET /trace.json", jsonType, true, s.saving(func(w io.Writer, t *traces.Trace) error {
		return t.Render(w, "json", traces.RenderOptions{})
	}))
	handle("GET /trace.html", htmlType, true, s.saving(page.Write))
	handle("POST /step", jsonType, true, s.changing(s.step))
	handle("POST /random", jsonType, true, s.changing(func(_ *http.Request, at int) (int, error) { return at + 1, s.takeAny(at) }))
	handle("POST /undo", jsonType, true, s.changing(func(*http.Request, int) (int, error) { return s.undo() }))
	handle("POST /restart", jsonType, true, s.changing(s.restart))
	handle("POST /open", jsonType, true, s.changing(s.open))
	return mux
}

func (s *Session) place(r *http.Request) (int, error) {
	query := r.URL.Query()
	if query.Get("revision") != fmt.Sprint(s.revision) {
		return 0, errStale
	}
	at, err := strconv.Atoi(query.Get("at"))
	if err != nil || at < 0 || at > len(s.now.Steps) {
		return 0, errors.New("there is no such state")
	}
	return at, nil
}

// snapshot is the whole session as the page needs it.
type snapshot struct {
	Document *page.Document `json:"doc"`
	Revision uint32         `json:"revision"`
	At       int            `json:"at"`
	CanUndo  bool           `json:"canUndo"`
	Notice   string         `json:"notice"`
}

// changing answers with a snapshot, at the state that the change returns.
func (s *Session) changing(change func(r *http.Request, at int) (int, error)) route {
	return func(w io.Writer, r *http.Request, at int) error {
		at, err := change(r, at)
		if err != nil {
			return err
		}
		document := s.now.film.Show(s.now.Execution, s.now.ending)
		return json.NewEncoder(w).Encode(snapshot{document, s.revision, at, len(s.undos) > 0, text.Printable(s.now.notice)})
	}
}

func (s *Session) current(*http.Request, int) (int, error) {
	if s.now.opened != nil {
		return 0, nil
	}
	return len(s.now.Steps), nil
}

func (s *Session) step(r *http.Request, at int) (int, error) {
	index, err := strconv.Atoi(r.URL.Query().Get("move"))
	if err != nil {
		index = -1
	}
	return at + 1, s.take(at, index)
}

func (s *Session) restart(_ *http.Request, at int) (int, error) {
	next, err := s.begin(s.now.Machine, s.now.Root)
	if err == nil {
		s.replace(next, at)
	}
	return 0, err
}

func (s *Session) open(r *http.Request, at int) (int, error) {
	if r.ContentLength > maxUpload {
		return 0, fmt.Errorf("%w; name it with --trace", text.TooLarge("the file", maxUpload))
	}
	data, err := io.ReadAll(http.MaxBytesReader(nil, r.Body, maxUpload))
	if err != nil {
		return 0, err
	}
	t, err := traces.Parse(data)
	if err != nil {
		return 0, err
	}
	next, err := s.follow(t)
	if err == nil {
		s.replace(next, at)
	}
	return 0, err
}

func (s *Session) saving(write func(io.Writer, *traces.Trace) error) route {
	return func(w io.Writer, _ *http.Request, _ int) error {
		t, err := s.trace()
		if err != nil {
			return err
		}
		return write(w, t)
	}
}

type move struct {
	*page.Step
	Next     bool   `json:"next,omitempty"`
	Obstacle string `json:"obstacle,omitempty"`
}

type moveList struct {
	Moves []move `json:"moves"`
	All   bool   `json:"all"`
}

func (s *Session) listMoves(w io.Writer, _ *http.Request, at int) error {
	s.now.film.Show(s.now.Execution, s.now.ending)
	steps, all := s.enabled(at)
	list := moveList{Moves: []move{}, All: all}
	for _, step := range steps {
		list.Moves = append(list.Moves, move{s.now.film.Describe(at, step), s.isNext(at, step), obstacle(step)})
	}
	return json.NewEncoder(w).Encode(list)
}
