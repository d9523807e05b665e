// Package lsp is the language server: it answers an editor's questions about the specs that are open in it.
//
// Messages are handled one at a time, in the order in which they arrive, so an answer is always about the text that
// the editor had when it asked. Only the check of a property runs in the background.
package lsp

import (
	"context"
	"errors"
	"io"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// server is one session with an editor.
type server struct {
	protocol.UnimplementedServer

	client protocol.Client
	ctx    context.Context // ends with the session
	exit   context.CancelFunc

	// mutex guards the rest, which a check that has ended changes too.
	mutex    sync.Mutex
	folders  []string // of the editor's workspace
	open     map[uri.URI]*document
	shutDown bool
	realPaths
}

// Serve speaks the Language Server Protocol on a connection until the editor ends the session, or the context ends.
// It reports whether the editor asked it to shut down first, as the protocol demands.
func Serve(ctx context.Context, connection io.ReadWriteCloser) (orderly bool, _ error) {
	conn := jsonrpc2.NewConn(jsonrpc2.NewStream(connection), jsonrpc2.WithCodec(codec{}))
	s := &server{client: protocol.ClientDispatcher(conn), open: map[uri.URI]*document{}, realPaths: realPaths{}}
	s.ctx, s.exit = context.WithCancel(ctx)
	defer s.exit()
	handle := protocol.ServerHandler(s, jsonrpc2.MethodNotFoundHandler)
	conn.Go(s.ctx, func(ctx context.Context, request *jsonrpc2.Request) (any, error) {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		if s.shutDown && request.IsCall() {
			return nil, jsonrpc2.ErrInvalidRequest
		}
		clear(s.realPaths)
		result, err := handle(ctx, request)
		if !request.IsCall() {
			return nil, nil // a notification has no answer, and an error here would end the session
		}
		return result, err
	})
	var err error
	select {
	case <-s.ctx.Done():
	case <-conn.Done():
		err = conn.Err()
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return s.shutDown, err
}

// codec knows the protocol's union types.
type codec struct{}

func (codec) Marshal(v any) ([]byte, error)      { return protocol.Marshal(v) }
func (codec) Unmarshal(data []byte, v any) error { return protocol.Unmarshal(data, v) }

func (s *server) Initialize(_ context.Context, params *protocol.InitializeParams) (*protocol.InitializeResult, error) {
	folders, _ := params.WorkspaceFolders.Get()
	for _, folder := range folders {
		s.folders = append(s.folders, folder.URI.FsPath())
	}
	yes := protocol.Boolean(true)
	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: "arrowcheck"},
		Capabilities: protocol.ServerCapabilities{
			TextDocumentSync: &protocol.TextDocumentSyncOptions{
				OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindFull), Save: yes,
			},
			HoverProvider:              yes,
			DefinitionProvider:         yes,
			ReferencesProvider:         yes,
			RenameProvider:             yes,
			DocumentSymbolProvider:     yes,
			DocumentFormattingProvider: yes,
			CodeActionProvider:         yes,
			CodeLensProvider:           &protocol.CodeLensOptions{},
			CompletionProvider:         &protocol.CompletionOptions{TriggerCharacters: []string{"."}},
			ExecuteCommandProvider:     protocol.ExecuteCommandOptions{Commands: []string{checkCommand}},
		},
	}, nil
}

func (s *server) Shutdown(context.Context) error {
	s.shutDown = true
	return nil
}

func (s *server) Exit(context.Context) error {
	s.exit()
	return nil
}

func (s *server) DidOpen(_ context.Context, params *protocol.DidOpenTextDocumentParams) error {
	return s.setText(params.TextDocument.URI, params.TextDocument.Text)
}

func (s *server) DidChange(_ context.Context, params *protocol.DidChangeTextDocumentParams) error {
	for _, change := range params.ContentChanges {
		if whole, ok := change.(*protocol.TextDocumentContentChangeWholeDocument); ok {
			if err := s.setText(params.TextDocument.URI, whole.Text); err != nil {
				return err
			}
		}
	}
	return nil
}

// DidSave matters because a file that another one extends may be on disk for the first time.
func (s *server) DidSave(context.Context, *protocol.DidSaveTextDocumentParams) error {
	return s.refresh()
}

func (s *server) DidChangeWatchedFiles(context.Context, *protocol.DidChangeWatchedFilesParams) error {
	return s.refresh()
}

func (s *server) DidClose(_ context.Context, params *protocol.DidCloseTextDocumentParams) error {
	address := params.TextDocument.URI
	if d := s.open[address]; d != nil {
		d.forgetVerdicts()
	}
	delete(s.open, address)
	cleared := &protocol.PublishDiagnosticsParams{URI: address, Diagnostics: []protocol.Diagnostic{}}
	return errors.Join(s.client.PublishDiagnostics(s.ctx, cleared), s.refresh())
}
