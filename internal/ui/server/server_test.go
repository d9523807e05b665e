package server_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/plan"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/testkit/executiontest"
	"github.com/arrowcheck/arrowcheck/internal/testkit/tooltest"
	"github.com/arrowcheck/arrowcheck/internal/testkit/tracetest"
	"github.com/arrowcheck/arrowcheck/internal/ui/server"
	"github.com/arrowcheck/arrowcheck/model"
	"github.com/arrowcheck/arrowcheck/traces"
)

// client talks to a server that its test has started.
type client struct {
	t       *testing.T
	address string
}

func serve(t *testing.T, spec *model.Spec, scope model.Scope) client {
	return serveSubject(t, server.Subject{Load: func() (*ir.Spec, error) { return ir.Unseal(spec), nil }}, scope)
}

func serveSubject(t *testing.T, subject server.Subject, scope model.Scope) client {
	subject.Instance = func(spec *ir.Spec) (machine.Config, error) {
		configs, _, err := plan.Instances(scope, spec, spec.Properties)
		if err != nil {
			return machine.Config{}, err
		}
		return configs[0], nil
	}
	session, err := server.New(t.Context(), subject)
	require.NoError(t, err)
	listener, err := server.Listen(0)
	require.NoError(t, err)
	ctx, stop := context.WithCancel(context.Background())
	done := make(chan error)
	go func() { done <- session.Serve(ctx, listener) }()
	t.Cleanup(func() {
		stop()
		assert.NoError(t, <-done)
	})
	return client{t, listener.Addr().String()}
}

func serveArrow(t *testing.T, name string) client {
	return serve(t, tracetest.Load(t, name), model.Scope{MinNodes: 3, Tree: "path"})
}

// send takes headers as names and values in turn.
func (c client) send(method, path, body string, headers ...string) (int, string) {
	request, err := http.NewRequestWithContext(c.t.Context(), method, "http://"+c.address+path, strings.NewReader(body))
	require.NoError(c.t, err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Add(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := (&http.Client{Transport: &http.Transport{DisableKeepAlives: true}}).Do(request)
	require.NoError(c.t, err)
	defer func() { _ = response.Body.Close() }()
	answer, err := io.ReadAll(response.Body)
	require.NoError(c.t, err)
	return response.StatusCode, string(answer)
}

func (c client) now(path string) gjson.Result {
	_, answer := c.send("GET", "/execution", "")
	return gjson.Get(answer, path)
}

// at is a path with the query of a page that is up to date and shows state k.
func (c client) at(path string, k int) string {
	return fmt.Sprintf("%s?server=%s&revision=%d&at=%d", path, c.now("server").Str, c.now("revision").Int(), k)
}

func (c client) ok(method, path, body string) string {
	status, answer := c.send(method, path, body)
	require.Equal(c.t, http.StatusOK, status, answer)
	return answer
}

func (c client) refused(path, body, why string) {
	status, answer := c.send("POST", path, body)
	assert.Equal(c.t, http.StatusBadRequest, status)
	assert.Contains(c.t, answer, why)
}

func TestListensOnLoopbackOnly(t *testing.T) {
	listener, err := server.Listen(0)
	require.NoError(t, err)
	defer func() { _ = listener.Close() }()
	address := listener.Addr().(*net.TCPAddr)
	assert.True(t, address.IP.IsLoopback())
	_, err = server.Listen(address.Port)
	assert.ErrorContains(t, err, "choose another with --port")
}

func TestRefusesOtherHostsAndOrigins(t *testing.T) {
	c := serveArrow(t, "arrow")
	_, port, _ := net.SplitHostPort(c.address)
	own := "http://" + c.address
	for _, headers := range [][]string{
		{"Host", "other.invalid"},
		{"Host", "other.invalid:" + port, "Origin", "http://other.invalid:" + port},
		{"Host", "localhost.other.invalid:" + port},
		{"Host", "127.0.0.1"},
		{"Origin", "http://other.invalid"},
		{"Origin", "null"},
		{"Origin", ""},
		{"Origin", own + "0"},
		{"Origin", "https://" + c.address},
		{"Origin", own, "Origin", "http://other.invalid"},
	} {
		for path, method := range map[string]string{"/": "GET", "/execution": "GET", c.at("/random", 0): "POST"} {
			status, _ := c.send(method, path, "", headers...)
			assert.Equal(t, http.StatusForbidden, status, "%s with %q", path, headers)
		}
	}
	status, _ := c.send("GET", c.at("/random", 0), "")
	assert.Equal(t, http.StatusMethodNotAllowed, status, "a link or an image sends no Origin, and must change nothing")
	assert.EqualValues(t, 1, c.now("doc.states.#").Int())

	for _, headers := range [][]string{{"Origin", own}, {"Host", "localhost:" + port, "Origin", "http://localhost:" + port}} {
		status, _ := c.send("POST", c.at("/random", 0), "", headers...)
		assert.Equal(t, http.StatusOK, status, "%q", headers)
	}
}

func TestTouchesNoFileThatARequestNames(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	base, saved := filepath.Join(dir, "base.ioa"), filepath.Join(dir, "saved.json")
	require.NoError(t, os.WriteFile(base, []byte("invariant private: false"), 0o644))
	child, err := model.Parse(filepath.Join(dir, "child.ioa"), []byte(`extends "base.ioa"`))
	require.NoError(t, err)
	trace := tracetest.Scripted(t, child, model.Scope{MinNodes: 1}, "private", "")
	require.NoError(t, os.WriteFile(saved, []byte(tracetest.Render(t, trace, "json")), 0o644))

	c := serveArrow(t, "arrow")
	for _, path := range []string{"/base.ioa", "/saved.json", "/" + filepath.ToSlash(base), "/../" + filepath.Base(dir) + "/base.ioa"} {
		status, _ := c.send("GET", path, "")
		assert.Equal(t, http.StatusNotFound, status, path)
	}
	c.refused(c.at("/open", 0)+"&file="+url.QueryEscape(saved), "", "the file is empty")
	c.refused(c.at("/open", 0), saved, "not JSON")
	c.ok("GET", c.at("/trace.json", 0)+"&file=new.json&output=new.json", "")

	// A trace that lacks the file which its spec extends does not get it from the disk.
	whole := tracetest.Render(t, trace, "json")
	trace.Files = trace.Files[:1]
	c.refused(c.at("/open", 0), tracetest.Render(t, trace, "json"), "the spec in the trace has errors")
	require.NoError(t, os.WriteFile(base, []byte("not a spec"), 0o644))
	c.ok("POST", c.at("/open", 0), whole)

	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Len(t, entries, 2)
}

func TestRefusesAStepThatIsNotOnOffer(t *testing.T) {
	c := serve(t, executiontest.Spec(t, "var n: 0..1 = 0\ninput up { n = n + 1 }\nbound low: root.n == 0"), model.Scope{MinNodes: 2})
	assert.Equal(t, "leaves the bound low", gjson.Get(c.ok("GET", c.at("/moves", 0), ""), "moves.0.obstacle").Str)
	c.refused(c.at("/step", 0)+"&move=0", "", "leaves the bound low")
	for _, move := range []string{"2", "-1", "x", ""} {
		c.refused(c.at("/step", 0)+"&move="+move, "", "no such step")
	}
	c.refused(c.at("/random", 1), "", "no such state")
	c.refused(c.at("/random", -1), "", "no such state")
	c.refused(c.at("/undo", 0), "", "nothing to undo")

	stale := c.at("/random", 0)
	c.ok("POST", stale, "")
	status, _ := c.send("POST", stale, "")
	assert.Equal(t, http.StatusConflict, status)

	c.ok("POST", c.at("/random", 1), "")
	assert.True(t, c.now("doc.states.2.step.faults").Bool())
	c.refused(c.at("/random", 2), "", "no step can be taken")
	_, err := traces.Parse([]byte(c.ok("GET", c.at("/trace.json", 0), "")))
	assert.NoError(t, err)
}

func TestOneSeedGivesOneRandomExecution(t *testing.T) {
	walk := func() string {
		c := serveArrow(t, "arrow")
		for k := range 12 {
			c.ok("POST", c.at("/random", k), "")
		}
		return c.ok("GET", c.at("/trace.json", 0), "")
	}
	first := walk()
	assert.EqualValues(t, 12, gjson.Get(first, "steps.#").Int())
	assert.Equal(t, first, walk())
}

func TestOpensEveryKindOfTrace(t *testing.T) {
	tracetest.Each(t, func(t *testing.T, trace *traces.Trace) {
		other, err := model.Parse("other.ioa", []byte("var other: bool = true"))
		require.NoError(t, err)
		c := serve(t, other, model.Scope{MinNodes: 1})
		content := tracetest.Render(t, trace, "json")
		assert.Contains(t, gjson.Get(c.ok("POST", c.at("/open", 0), content), "notice").Str, "the spec that the trace holds")
		assert.Equal(t, content, c.ok("GET", c.at("/trace.json", 0), ""))
		for k := range len(trace.Steps) {
			moves := c.ok("GET", c.at("/moves", k), "")
			assert.Len(t, gjson.Get(moves, "moves.#(next==true)#").Array(), 1, "the moves from state %d", k)
		}
	})
}

func TestInABrowser(t *testing.T) {
	var command string
	tooltest.EachBrowser(t, "explorer.js", func(browser *testing.T) []string {
		if command == "" {
			command = tooltest.Build(t)
		}
		dir := browser.TempDir()
		safety := tracetest.Render(browser, tracetest.Sample(browser, "safety"), "json")
		for name, content := range map[string]string{
			"safety":    safety,
			"truncated": safety[:len(safety)/2],
			"hostile":   tracetest.Render(browser, tracetest.Sample(browser, "hostile"), "json"),
		} {
			require.NoError(browser, os.WriteFile(filepath.Join(dir, name+".json"), []byte(content), 0o644))
		}
		return []string{command, dir}
	})
}
