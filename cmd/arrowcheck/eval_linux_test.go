package main

import (
	"bufio"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/term"
)

// conversation is eval on a terminal of its own.
type conversation struct {
	*testing.T
	command  *exec.Cmd
	keyboard *os.File
	screen   *bufio.Reader
}

func newConversation(t *testing.T, terminalType string) (*conversation, *os.File) {
	keyboard, terminal, err := pty.Open()
	require.NoError(t, err)
	command := exec.CommandContext(t.Context(), "arrowcheck", "eval", "arrow", "--trace", "../../examples/arrow-concurrent.json")
	command.Env = append(os.Environ(), "TERM="+terminalType)
	command.Stdin, command.Stdout, command.Stderr = terminal, terminal, terminal
	hangUp := func() {
		_ = terminal.Close()
		_ = keyboard.Close()
	}
	t.Cleanup(hangUp)
	giveUp := time.AfterFunc(time.Minute, func() {
		_ = command.Process.Kill()
		hangUp()
	})
	t.Cleanup(func() { giveUp.Stop() })
	return &conversation{t, command, keyboard, bufio.NewReader(keyboard)}, terminal
}

// say types some keys, and returns all that is shown up to the next prompt.
func (c *conversation) say(keys string) string {
	_, err := c.keyboard.WriteString(keys)
	require.NoError(c, err)
	var shown string
	for !strings.HasSuffix(shown, "\n"+prompt) {
		more, err := c.screen.ReadString(' ')
		require.NoError(c, err, shown)
		shown += more
	}
	return shown
}

func TestEvalAnswersEachTypedLineAtOnce(t *testing.T) {
	for _, terminalType := range []string{"xterm", "dumb"} {
		c, _ := newConversation(t, terminalType)
		require.NoError(t, c.command.Start())
		assert.Contains(t, c.say(""), "Ctrl-D to leave")
		assert.Equal(t, "N\r\n6\r\n> ", c.say("N\r"))
		assert.Contains(t, c.say(":step 7\r"), "after step 7 of 19")
		assert.Contains(t, c.say("nonsense\r"), "unknown name")
		assert.Contains(t, c.say("∃v ∈ nodes: v.waiting\r"), "true")
		assert.Contains(t, c.say("1"+strings.Repeat(" ", 4100)+"+ 1\r"), "too long")
		_, err := c.keyboard.WriteString("\x04")
		require.NoError(t, err)
		assert.NoError(t, c.command.Wait())
	}
}

func TestEvalLeavesTheTerminalAsItWasAfterASignal(t *testing.T) {
	c, terminal := newConversation(t, "xterm")
	before, err := term.GetState(int(terminal.Fd()))
	require.NoError(t, err)
	require.NoError(t, c.command.Start())
	c.say("")
	require.NoError(t, c.command.Process.Signal(syscall.SIGTERM))
	require.EqualError(t, c.command.Wait(), "exit status 3")
	after, err := term.GetState(int(terminal.Fd()))
	require.NoError(t, err)
	assert.Equal(t, before, after)
}
