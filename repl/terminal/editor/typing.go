package editor

import (
	"strings"
)

func (e *Editor) onLastLine() bool {
	return strings.TrimSpace(e.text[e.lineEnd(e.cursor):]) == ""
}

// typeText inserts text, and outdents a line that it shows to be a closing bracket or a case.
func (e *Editor) typeText(text string) {
	e.insert(text)
	switch strings.TrimLeft(e.lineBeforeCursor(), " \t") {
	case "}", ")", "]", "case ", "default:":
		e.reindent()
	}
}

func (e *Editor) breakLine() {
	if e.Language != nil {
		e.insert("\n")
		e.reindent()
	}
}

// reindent gives the cursor's line the indentation that the language asks for.
func (e *Editor) reindent() {
	if e.Language == nil {
		return
	}
	start, end := e.lineStart(e.cursor), e.lineEnd(e.cursor)
	if indent, ok := e.Language.Indent(e.text[:end]); ok {
		content := end - len(strings.TrimLeft(e.text[start:end], " \t"))
		beyond := max(e.cursor-content, 0)
		e.replace(start, content, indent)
		e.cursor += beyond
	}
}

func (e *Editor) tab() {
	if e.Language == nil || e.text != "" && strings.TrimSpace(e.lineBeforeCursor()) == "" {
		e.insert("\t")
		return
	}
	e.complete()
}

func (e *Editor) paste(text string) {
	if e.Language == nil {
		text = strings.TrimSuffix(text, "\n")
	} else if e.text == "" && strings.HasPrefix(text, e.Prompt) {
		text = e.typedIn(text)
	}
	e.insert(text)
}

// typedIn returns the code in a transcript, without its prompts and output.
func (e *Editor) typedIn(transcript string) string {
	var code strings.Builder
	for line := range strings.Lines(transcript) {
		for _, prompt := range []string{e.Prompt, e.Continuation} {
			if typed, prompted := strings.CutPrefix(line, strings.TrimSpace(prompt)); prompted {
				code.WriteString(strings.TrimPrefix(typed, " "))
			}
		}
	}
	return code.String()
}
