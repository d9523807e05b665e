// Package progress keeps one line of a terminal up to date during a long search.
package progress

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/invariants"
)

const (
	interval     = 200 * time.Millisecond
	defaultWidth = 80
	eraseLine    = "\r\x1b[K"
)

// Line is the progress line. It is safe for concurrent use, and a nil Line shows nothing.
type Line struct {
	terminal io.Writer
	width    func() int
	now      func() time.Time

	mu      sync.Mutex
	visible bool
	drawnAt time.Time
	work    int64 // done when the line was last drawn
}

// New returns a line that first appears after a moment, so that a quick run shows none.
func New(terminal io.Writer, width func() int) *Line {
	return &Line{terminal: terminal, width: width, now: time.Now, drawnAt: time.Now()}
}

// Update shows how far a search has come, unless the line was drawn a moment ago.
func (l *Line) Update(p invariants.Progress) {
	l.redraw(func(elapsed time.Duration) string {
		rate := float64(max(p.RunStates-l.work, 0)) / elapsed.Seconds()
		l.work = p.RunStates
		status := fmt.Sprintf("[%d/%d] %s: %s, %s/s, depth %d", p.Instance, p.Instances, text.Count(p.Nodes, "node"),
			text.Count(p.States, "state"), humanize.Comma(int64(rate)), p.Depth)
		if p.Memory > 0 {
			status += ", " + humanize.IBytes(uint64(p.Memory))
		}
		return status + "  " + p.Spec + " " + p.Tree
	})
}

// Show is Update for a command that has its own words for its progress.
func (l *Line) Show(status string) { l.redraw(func(time.Duration) string { return status }) }

// redraw asks for the status, under the lock, only if it is time to draw.
func (l *Line) redraw(status func(elapsed time.Duration) string) {
	if l == nil {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	now := l.now()
	elapsed := now.Sub(l.drawnAt)
	if elapsed < interval {
		return
	}
	l.drawnAt = now
	l.visible = true
	l.draw(text.Printable(status(elapsed)))
}

// draw cuts the status to the terminal's width, since a line that wraps cannot be erased.
func (l *Line) draw(status string) {
	width := l.width()
	if width <= 0 {
		width = defaultWidth
	}
	_, _ = fmt.Fprintf(l.terminal, "%s%.*s", eraseLine, width-1, status) // a run goes on without its progress line
}

// Clear erases the line, so that other output can take its place.
func (l *Line) Clear() {
	if l == nil {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.visible {
		l.draw("")
		l.visible = false
	}
}
