// Package page shows an execution as a web page that needs no other file and no network.
//
// The Go code turns an execution into a [Document], and the scripts in assets draw it. They are plain JavaScript
// modules with no build step. A browser will not load modules from beside a file on disk, so the page carries each
// as a data: address in an import map, under its path in assets.
package page

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"io/fs"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/traced"
	"github.com/arrowcheck/arrowcheck/traces"
)

//go:embed assets
var assets embed.FS

// styleSheets are in the order in which they apply.
var styleSheets = []string{
	"theme.css", "controls.css", "page.css", "state.css", "stage.css", "story.css", "explorer.css", "narrow.css",
}

// variant is what the offline page and the explorer's page differ in.
type variant struct {
	entry   string   // the module that starts the page
	folders []string // of modules
	panel   string   // HTML that stands before the state
	connect string   // where the page may send requests, in the words of a content security policy
}

var (
	offline  = variant{entry: "viewer/offline.js", folders: []string{"viewer"}, connect: "'none'"}
	explorer = variant{
		entry:   "explorer/main.js",
		folders: []string{"viewer", "explorer"},
		panel:   asset("explorer.html"),
		connect: "'self'",
	}
)

// Write writes the page of a trace.
func Write(w io.Writer, t *traces.Trace) error {
	e, property, err := traced.Run(t)
	if err != nil {
		return err
	}
	ending, err := EndingOf(t.Kind, e, property)
	if err != nil {
		return err
	}
	return offline.write(w, NewFilm(e).Show(e, ending))
}

// WriteExplorer writes the page that takes its steps from the server that it came from.
func WriteExplorer(w io.Writer) error {
	return explorer.write(w, &Document{Title: "arrowcheck explore"})
}

// write fills in page.html. It does without html/template, which would add a quarter to the playground's download.
// Users' text goes to two places only: the title, which is escaped, and the document, in whose JSON no < is left.
func (v variant) write(w io.Writer, document *Document) error {
	data, err := json.Marshal(document)
	if err != nil {
		return err
	}
	modules, err := json.Marshal(map[string]any{"imports": v.modules()})
	if err != nil {
		return err
	}
	nonce := nonceOf(data)
	const policy = "default-src 'none'; script-src 'nonce-%[1]s'; style-src 'nonce-%[1]s'; connect-src %s; img-src data:; base-uri 'none'"
	_, err = strings.NewReplacer(
		"{{title}}", html.EscapeString(document.Title),
		"{{document}}", string(data),
		"{{policy}}", fmt.Sprintf(policy, nonce, v.connect),
		"{{nonce}}", nonce,
		"{{style}}", styles(),
		"{{explorer}}", v.panel,
		"{{modules}}", string(modules),
		"{{entry}}", v.entry,
	).WriteString(w, asset("page.html"))
	return err
}

// nonceOf gives the word that the page's own scripts carry, and without which the browser runs none. It is a digest
// of all the text that comes from users, so none of that text can hold it, and one trace always gives the same page.
func nonceOf(document []byte) string {
	digest := sha256.Sum256(document)
	return hex.EncodeToString(digest[:])
}

// modules maps the name of each module to an address that holds its text.
func (v variant) modules() map[string]string {
	addresses := map[string]string{}
	for _, folder := range v.folders {
		paths, _ := fs.Glob(assets, "assets/"+folder+"/*.js") // it fails only for a malformed pattern
		for _, path := range paths {
			name := strings.TrimPrefix(path, "assets/")
			script := asset(name) + "//# sourceURL=" + name // which a browser's debugger shows in place of the address
			addresses[name] = "data:text/javascript;base64," + base64.StdEncoding.EncodeToString([]byte(script))
		}
	}
	return addresses
}

func styles() string {
	var all strings.Builder
	for _, name := range styleSheets {
		all.WriteString(asset("styles/" + name))
	}
	return all.String()
}

func asset(name string) string {
	content, err := assets.ReadFile("assets/" + name)
	if err != nil {
		panic(err)
	}
	return string(content)
}
