// Package traces keeps executions of a spec: counterexamples, witnesses and clean runs.
//
// A [Trace] stands alone, since it holds the text of its spec. [Read] opens a saved one and runs it again, so that a
// trace that was edited is refused. [Trace.Render] writes it as text or as a diagram, [Trace.Save] stores it, and
// [Replay] runs it against a spec that has changed since.
//
// No search is trusted: before a counterexample becomes a Trace, it is run from its first state by the plain
// evaluator and judged by the plain meaning of its property.
package traces
