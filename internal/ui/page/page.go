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
	"html/template"
	"io"
	"io/fs"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/traced"
	"github.com/arrowcheck/arrowcheck/traces"
)

//go:embed assets
var assets embed.FS

var frame = template.Must(template.ParseFS(assets, "assets/page.html"))

// styleSheets are in the order in which they apply.
var styleSheets = []string{"theme.css", "page.css", "state.css", "stage.css", "story.css", "explorer.css", "narrow.css"}

// variant is what the offline page and the explorer's page differ in.
type variant struct {
	Live    bool
	Entry   string   // the module that starts the page
	folders []string // of modules
	connect string   // where the page may send requests, in the words of a content security policy
}

var (
	offline  = variant{Entry: "viewer/offline.js", folders: []string{"viewer"}, connect: "'none'"}
	explorer = variant{Live: true, Entry: "explorer/main.js", folders: []string{"viewer", "explorer"}, connect: "'self'"}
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

func (v variant) write(w io.Writer, document *Document) error {
	nonce, err := nonceOf(document)
	if err != nil {
		return err
	}
	modules, err := json.Marshal(map[string]any{"imports": v.modules()})
	if err != nil {
		return err
	}
	const policy = "default-src 'none'; script-src 'nonce-%[1]s'; style-src 'nonce-%[1]s'; connect-src %s; img-src data:; base-uri 'none'"
	return frame.Execute(w, map[string]any{
		"Document": document,
		"Live":     v.Live,
		"Entry":    v.Entry,
		"Modules":  template.HTML(modules),
		"Style":    template.CSS(styles()),
		"Nonce":    nonce,
		"Policy":   fmt.Sprintf(policy, nonce, v.connect),
	})
}

// nonceOf gives the word that the page's own scripts carry, and without which the browser runs none. It is a digest
// of all the text that comes from users, so none of that text can hold it, and one trace always gives the same page.
func nonceOf(document *Document) (string, error) {
	digest := sha256.New()
	err := json.NewEncoder(digest).Encode(document)
	return hex.EncodeToString(digest.Sum(nil)), err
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
