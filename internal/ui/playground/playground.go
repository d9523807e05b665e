// Package playground is the checker's side of the playground, a static web page in which a spec is written and checked.
//
// The page's scripts are in web. They run the program in wasm inside a worker, and it passes each of their requests to
// [Answer]. Nothing here knows of a browser, so it is tested as ordinary Go. tools/build-playground.js builds the folder.
package playground

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"

	"github.com/arrowcheck/arrowcheck/internal/ui/page"
	"github.com/arrowcheck/arrowcheck/specs"
	"github.com/arrowcheck/arrowcheck/traces"
)

// request is one task. web/checker.js describes its fields, and those of each answer.
type request struct {
	Task    string  `json:"task"`
	Text    string  `json:"text"` // a spec, or for the task "page" a trace file
	Options options `json:"options"`
}

// Answer takes a request and gives its answer, both in JSON. A long task says now and then how far it has come.
func Answer(ctx context.Context, question []byte, progress func(status string)) ([]byte, error) {
	var r request
	if err := json.Unmarshal(question, &r); err != nil {
		return nil, err
	}
	answer, err := r.answer(ctx, progress)
	if err != nil {
		return nil, err
	}
	return json.Marshal(answer)
}

func (r request) answer(ctx context.Context, progress func(string)) (any, error) {
	switch r.Task {
	case "specs":
		return bundled(), nil
	case "diagnose":
		return diagnose(r.Text), nil
	case "check", "prove":
		return r.run(ctx, progress)
	case "page":
		return pageOf(r.Text)
	}
	return nil, fmt.Errorf("there is no task %q", r.Task)
}

type bundledSpec struct {
	Name    string `json:"name"`
	Subject string `json:"subject"`
	Text    string `json:"text"`
}

// bundled lists the specs subject by subject.
func bundled() (list []bundledSpec) {
	for _, subject := range append(specs.Subjects(), "") {
		for _, name := range specs.Names() {
			if specs.Subject(name) == subject {
				source, _ := specs.Source(name)
				list = append(list, bundledSpec{Name: name, Subject: subject, Text: source})
			}
		}
	}
	return list
}

func pageOf(file string) (string, error) {
	trace, err := traces.Parse([]byte(file))
	if err != nil {
		return "", err
	}
	var html bytes.Buffer
	err = page.Write(&html, trace)
	return html.String(), err
}
