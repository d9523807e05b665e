package syntax

import (
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEditorGrammarKnowsTheSameWords(t *testing.T) {
	content, err := os.ReadFile("../../../editors/vscode/ioa.tmLanguage.json")
	require.NoError(t, err)
	var grammar struct {
		Repository map[string]struct{ Match string }
	}
	require.NoError(t, json.Unmarshal(content, &grammar))
	words := func(rule string) []string {
		alternatives := regexp.MustCompile(`\([a-z|]+\)`).FindString(grammar.Repository[rule].Match)
		return regexp.MustCompile("[a-z]+").FindAllString(alternatives, -1)
	}
	assert.ElementsMatch(t, declarationWords, words("declaration"))
	assert.ElementsMatch(t, slices.Concat(statementWords, hideableStatements), words("statement"))
	assert.ElementsMatch(t, literalWords, words("literal"))
	assert.ElementsMatch(t, reservedWords, slices.Concat(words("reserved"), words("literal")))

	operator := regexp.MustCompile("^(" + grammar.Repository["operator"].Match + ")$")
	for symbol := range mathSymbols {
		assert.Regexp(t, operator, string(symbol))
	}
}
