package server

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/trace"
	"github.com/arrowcheck/arrowcheck/internal/ui/page"
	"github.com/arrowcheck/arrowcheck/traces"
)

const maxUpload = 128 << 20

// status is what a page asks for again and again. The page's connection.js describes its fields, and a snapshot's.
type status struct {
	Server   string `json:"server"`
	Revision int    `json:"revision"`
	Problem  string `json:"problem"`
}

// snapshot is the whole session as the page needs it.
type snapshot struct {
	status
	Document *page.Document `json:"doc"`
	At       int            `json:"at"`
	CanUndo  bool           `json:"canUndo"`
	Reloaded bool           `json:"reloaded"`
	Notice   string         `json:"notice"`
	Choices  []choice       `json:"choices"`
}

func (s *Session) status() status {
	current := status{Server: s.id, Revision: s.revision}
	if s.problem != nil {
		current.Problem = printableLines(s.problem.Error())
	}
	return current
}

func (s *Session) snapshot(at int) snapshot {
	notice := s.now.notice
	if s.now.foreign {
		const warning = "You are exploring the spec that the trace holds, because %[1]s cannot take its steps. Restart goes back to %[1]s."
		notice = lines(fmt.Sprintf(warning, s.spec.Files[0].Name), notice)
	}
	return snapshot{
		status:   s.status(),
		Document: s.now.film.Show(s.now.Execution, s.now.ending),
		At:       at,
		CanUndo:  len(s.undos) > 0,
		Reloaded: s.reloaded,
		Notice:   printableLines(notice),
		Choices:  s.now.choices(),
	}
}

func (s *Session) servePage(request) (any, error) { return file{htmlType, page.WriteExplorer}, nil }

func (s *Session) serveStatus(request) (any, error) { return s.status(), nil }

// serveExecution shows a trace from its start, and the user's own steps at their end.
func (s *Session) serveExecution(request) (any, error) {
	if s.now.script != nil && s.now.script.File {
		return s.snapshot(0), nil
	}
	return s.snapshot(len(s.now.Steps)), nil
}

func (s *Session) serveMoves(r request) (any, error) {
	wanted := search{words: strings.Fields(strings.ToLower(r.query.Get("find"))), from: max(0, r.number("from"))}
	if r.query.Has("flight") {
		message, found := s.now.film.Show(s.now.Execution, s.now.ending).Message(r.number("flight"))
		if !found {
			return nil, errors.New("there is no such message")
		}
		wanted.message = execution.Key(message)
	}
	return s.now.list(r.at, wanted), nil
}

func (s *Session) serveBackup(request) (any, error) { return s.now.asScript(), nil }

func (s *Session) serveTrace(request) (any, error) {
	t, err := s.now.asTrace()
	return file{jsonType, func(w io.Writer) error { return t.Render(w, "json", traces.RenderOptions{}) }}, err
}

func (s *Session) serveTracePage(request) (any, error) {
	t, err := s.now.asTrace()
	return file{htmlType, func(w io.Writer) error { return page.Write(w, t) }}, err
}

func (s *Session) serveStep(r request) (any, error) {
	if err := s.take(r.at, r.number("move")); err != nil {
		return nil, err
	}
	return s.snapshot(r.at + 1), nil
}

func (s *Session) serveRandom(r request) (any, error) {
	if err := s.takeAny(r.at); err != nil {
		return nil, err
	}
	return s.snapshot(r.at + 1), nil
}

func (s *Session) serveUndo(r request) (any, error) {
	at, err := s.undo(r.Context())
	if err != nil {
		return nil, err
	}
	return s.snapshot(at), nil
}

// serveRestart begins anew or, if the query has picks, in the first state that they choose.
func (s *Session) serveRestart(r request) (any, error) {
	if !r.query.Has("picks") {
		return s.startOver(r, s.begin)
	}
	if err := s.check(r, needsPlace); err != nil {
		return nil, err
	}
	var picks []int
	if err := json.Unmarshal([]byte("["+r.query.Get("picks")+"]"), &picks); err != nil {
		return nil, errors.New("there is no such first state")
	}
	return s.startOver(r, func() (draft, error) { return s.beginAt(picks) })
}

func (s *Session) serveOpen(r request) (any, error) {
	data, err := readBody(r)
	if err != nil {
		return nil, err
	}
	t, err := trace.Parse(data)
	if err != nil {
		return nil, err
	}
	return s.startOver(r, func() (draft, error) { return s.fit(r.Context(), scriptOfFile(t)) })
}

// startOver replaces the whole execution, which it can do for a page that is behind too.
func (s *Session) startOver(r request, create func() (draft, error)) (any, error) {
	if err := s.checkSpec(); err != nil {
		return nil, err
	}
	next, err := create()
	if err != nil {
		return nil, err
	}
	s.replace(next, max(0, r.at))
	return s.snapshot(0), nil
}

// serveResume takes the backup of a tab that has outlived another server, unless the user has moved on here already.
func (s *Session) serveResume(r request) (any, error) {
	if len(s.undos) > 0 {
		return s.serveExecution(r)
	}
	data, err := readBody(r)
	if err != nil {
		return nil, err
	}
	var backup script
	if err := json.Unmarshal(data, &backup); err != nil || backup.Trace == nil {
		return nil, errors.New("the backup is damaged")
	}
	if len(backup.Trace.Steps) == 0 && (s.subject.Trace != nil || !s.hasNodesOf(backup.Trace)) {
		return s.serveExecution(r)
	}
	next, err := s.fit(r.Context(), &backup)
	if err != nil {
		return nil, err
	}
	next.notice = lines("The explorer was started again, and has taken over this tab's steps.", next.notice)
	s.replace(next, 0)
	return s.serveExecution(r)
}

func readBody(r request) ([]byte, error) {
	if r.ContentLength > maxUpload {
		return nil, fmt.Errorf("%w; name it with --trace", text.TooLarge("the file", maxUpload))
	}
	return io.ReadAll(http.MaxBytesReader(nil, r.Body, maxUpload))
}
