// Package page shows an execution as a web page that needs no other file and no network.
package page

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"regexp"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/traced"
	"github.com/arrowcheck/arrowcheck/traces"
)

//go:embed assets
var assets embed.FS

var frame = template.Must(template.ParseFS(assets, "assets/page.html"))

// The modules that both pages have, each after those that it imports.
var viewerModules = []string{
	"dom.js", "geometry.js", "layout.js", "layers.js", "stage.js", "messages.js", "timeline.js", "table.js", "panels.js", "viewer.js",
}

// Write writes the page of a trace.
func Write(w io.Writer, t *traces.Trace) error {
	e, property, err := traced.Run(t)
	if err != nil {
		return err
	}
	ending, err := EndingOf(t, e, property)
	if err != nil {
		return err
	}
	return write(w, NewFilm(e).Show(e, ending), false)
}

// WriteExplorer writes the page that takes its steps from the server that it came from.
func WriteExplorer(w io.Writer) error { return write(w, &Document{Title: "arrowcheck explore"}, true) }

func write(w io.Writer, document *Document, live bool) error {
	entry, connect := "offline.js", "'none'"
	if live {
		entry, connect = "explorer.js", "'self'"
	}
	script, style := join(viewerModules...)+join(entry), join("theme.css", "page.css", "diagrams.css")
	policy := fmt.Sprintf("default-src 'none'; script-src %s; style-src %s; connect-src %s; img-src data:; base-uri 'none'",
		digest(script), digest(style), connect)
	return frame.Execute(w, map[string]any{
		"Document": document, "Live": live, "Policy": policy, "Script": template.JS(script), "Style": template.CSS(style),
	})
}

var moduleSyntax = regexp.MustCompile(`(?m)^import .*;$|^export `)

// join puts files in one scope, since a browser will not load modules from beside a file on disk. So the modules'
// top-level names must all differ, and each import must fit on a line.
func join(names ...string) string {
	var joined strings.Builder
	for _, name := range names {
		content, err := assets.ReadFile("assets/" + name)
		if err != nil {
			panic(err)
		}
		// A browser drops carriage returns before it checks the digest.
		joined.WriteString(moduleSyntax.ReplaceAllString(strings.ReplaceAll(string(content), "\r", ""), ""))
	}
	return joined.String()
}

func digest(content string) string {
	sum := sha256.Sum256([]byte(content))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
