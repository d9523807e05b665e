//go:build js && wasm

// Command wasm is the checker that the playground's worker runs. It defines one function for the worker's script:
//
//	arrowcheck(request, onProgress, onAnswer, onError)
//
// The request and the answer are JSON, as [playground.Answer] has them.
package main

import (
	"context"
	"syscall/js"

	"github.com/arrowcheck/arrowcheck/internal/ui/playground"
)

func main() {
	js.Global().Set("arrowcheck", js.FuncOf(func(_ js.Value, args []js.Value) any {
		go answer(args[0].String(), args[1], args[2], args[3]) // a function that JavaScript calls must not block
		return nil
	}))
	select {}
}

func answer(request string, onProgress, onAnswer, onError js.Value) {
	// Nothing cancels a run: the page ends the whole worker.
	reply, err := playground.Answer(context.Background(), []byte(request), func(status string) { onProgress.Invoke(status) })
	if err != nil {
		onError.Invoke(err.Error())
		return
	}
	onAnswer.Invoke(string(reply))
}
