package format

import (
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/lang/syntax"
)

// item is a declaration or a statement. Its further lines keep the steps in which their author indented them.
type item struct {
	depth   int
	columns []int // the author's indentation of each step so far, ascending
}

// depthOf gives the depth of a further line that the author indented so far.
func (it *item) depthOf(column int) int {
	step, _ := slices.BinarySearch(it.columns, column)
	it.columns = append(it.columns[:step], column)
	return it.depth + step + 1
}

// bracket is one that is still open.
type bracket struct {
	isBlock bool  // the braces of statements, of a role, an enum or a record, and not those of a set
	owner   *item // the item that it is part of
	depth   int   // of a line that starts with its closer
}

// layout goes through the tokens of a file in order.
type layout struct {
	open     []bracket
	item     *item
	previous syntax.Token
	closed   bracket // by the last closer
}

func isOpener(spelling string) bool { return spelling == "(" || spelling == "[" || spelling == "{" }
func isCloser(spelling string) bool { return spelling == ")" || spelling == "]" || spelling == "}" }

func opensBlock(token syntax.Token) bool { return token.Text() == "{" && !token.StartsOperand }

// layOut gives each line its code. A comment on a line of its own is indented as the code below it.
// It gives up as soon as the code alone is too large for a spec.
func layOut(lines []*line) (fits bool) {
	markHeads(lines)
	l := &layout{item: &item{}}
	var comments []*line
	size := 0
	for _, current := range lines {
		if current.isBlank() {
			continue
		}
		if len(current.tokens) == 0 {
			comments = append(comments, current)
			continue
		}
		current.depth = l.depthOf(current)
		commentDepth := current.depth
		if isCloser(current.tokens[0].Text()) {
			commentDepth++
		}
		indent := strings.Repeat(indentUnit, commentDepth)
		for _, comment := range comments {
			comment.code = indent
		}
		current.code = l.write(current)
		size += len(comments)*len(indent) + len(current.code)
		if size > syntax.MaxFileSize {
			return false
		}
		comments = nil
	}
	return true
}

func markHeads(lines []*line) {
	blockAhead := false
	for _, current := range slices.Backward(lines) {
		for _, token := range slices.Backward(current.tokens) {
			blockAhead = opensBlock(token) || blockAhead && !token.StartsItem
		}
		current.inHead = blockAhead
	}
}

// itemDepth is the depth of an item that starts here.
func (l *layout) itemDepth() int {
	if len(l.open) == 0 {
		return 0
	}
	return l.open[len(l.open)-1].depth + 1
}

func (l *layout) depthOf(current *line) int {
	first := current.tokens[0]
	afterBlock := l.previous.Text() == "}" && l.closed.isBlock
	switch {
	case first.StartsItem:
		return l.itemDepth()
	case isCloser(first.Text()):
		return l.open[len(l.open)-1].depth
	case opensBlock(first), afterBlock && first.Text() == "else":
		return l.item.depth
	case current.inHead:
		return l.item.depthOf(current.column) + 1 // to stand apart from the block
	}
	return l.item.depthOf(current.column)
}

func (l *layout) write(current *line) string {
	var code strings.Builder
	code.WriteString(strings.Repeat(indentUnit, current.depth))
	for i, token := range current.tokens {
		if i > 0 {
			code.WriteString(l.gapBefore(token))
		}
		code.WriteString(token.Text())
		l.pass(token, current.depth)
	}
	return code.String()
}

func (l *layout) pass(token syntax.Token, lineDepth int) {
	if token.StartsItem {
		l.item = &item{depth: l.itemDepth()}
	}
	switch {
	case opensBlock(token):
		l.item.columns = nil
		l.open = append(l.open, bracket{isBlock: true, owner: l.item, depth: l.item.depth})
	case isOpener(token.Text()):
		l.open = append(l.open, bracket{owner: l.item, depth: lineDepth})
	case isCloser(token.Text()):
		l.closed = l.open[len(l.open)-1]
		l.open = l.open[:len(l.open)-1]
		l.item = l.closed.owner
	}
	l.previous = token
}

var (
	tightBefore = []string{",", ":", ";", ".", "..", "?"}
	tightAfter  = []string{".", "..", "¬", "∀", "∃", "□", "◻", "◇", "◊", "⋄", "♢"}
	minusSigns  = []string{"-", "−"}
)

// gapBefore gives the blanks between a token and the one before it on its line.
func (l *layout) gapBefore(token syntax.Token) string {
	before, spelling := l.previous.Text(), token.Text()
	switch {
	case isCloser(spelling) && l.open[len(l.open)-1].isBlock, opensBlock(l.previous):
		return " "
	case token.StartsItem && before != ";" && before != "else":
		return "  " // so that a reader sees where one statement ends
	case isCloser(spelling), isOpener(before), slices.Contains(tightBefore, spelling), slices.Contains(tightAfter, before):
		return ""
	case slices.Contains(minusSigns, before) && l.previous.StartsOperand:
		return ""
	case (spelling == "(" || spelling == "[") && !token.StartsOperand:
		return ""
	}
	return " "
}
