package safety

import (
	"runtime"
	"strings"
	"unicode/utf8"
)

// simpleCommand is one command of a script.
type simpleCommand struct {
	words []string
	// outputs are the files that it is redirected to, and input is its here-document.
	outputs []string
	input   string
}

// scriptReader reads just enough of sh and PowerShell to find commands, and never fails.
type scriptReader struct {
	rest     string
	commands []simpleCommand
	command  simpleCommand
	word     strings.Builder
	// operator is ">" or "<<" when the next word belongs to one.
	operator string
	// delimiter ends the here-document that starts on the next line, for the command at index reader.
	delimiter string
	reader    int
}

func splitScript(script string) []simpleCommand {
	s := scriptReader{rest: script + "\n"}
	for s.rest != "" {
		switch r := s.next(); {
		case s.escapes(r):
			s.readEscaped()
		case r == '\'' || r == '"':
			s.readQuoted(r)
		case r == '#' && s.word.Len() == 0:
			_, after, _ := strings.Cut(s.rest, "\n")
			s.rest = "\n" + after
		case r == '>':
			if s.word.String() == "1" || s.word.String() == "2" { // a descriptor, not an argument
				s.word.Reset()
			}
			s.endWord()
			s.operator, s.rest = ">", strings.TrimLeft(s.rest, ">|&")
		case r == '<' && strings.HasPrefix(s.rest, "<"):
			s.endWord()
			s.operator, s.rest = "<<", strings.TrimLeft(s.rest, "<-")
		case strings.ContainsRune(" \t\r<", r):
			s.endWord()
		case strings.ContainsRune("\n;|&()`", r):
			s.endCommand()
			if r == '\n' && s.delimiter != "" {
				s.readHereDocument()
			}
		default:
			s.word.WriteRune(r)
		}
	}
	s.endCommand()
	return s.commands
}

func (s *scriptReader) next() rune {
	r, size := utf8.DecodeRuneInString(s.rest)
	s.rest = s.rest[size:]
	return r
}

func (s *scriptReader) escapes(r rune) bool { return r == '\\' && runtime.GOOS != "windows" }

func (s *scriptReader) readEscaped() {
	if r := s.next(); r != '\n' {
		s.word.WriteRune(r)
	}
}

func (s *scriptReader) readQuoted(quote rune) {
	for s.rest != "" {
		switch r := s.next(); {
		case r == quote:
			return
		case quote == '"' && s.escapes(r):
			s.readEscaped()
		default:
			s.word.WriteRune(r)
		}
	}
}

// readHereDocument takes nothing if the delimiter never comes, as after "1 << 2".
func (s *scriptReader) readHereDocument() {
	length := 0
	for line := range strings.Lines(s.rest) {
		if strings.TrimSpace(line) == s.delimiter {
			s.commands[s.reader].input, s.rest = s.rest[:length], s.rest[length+len(line):]
			break
		}
		length += len(line)
	}
	s.delimiter = ""
}

func (s *scriptReader) endWord() {
	word := s.word.String()
	switch {
	case word == "":
		return
	case s.operator == ">":
		s.command.outputs = append(s.command.outputs, word)
	case s.operator == "<<":
		s.delimiter, s.reader = word, len(s.commands)
	default:
		s.command.words = append(s.command.words, word)
	}
	s.word.Reset()
	s.operator = ""
}

func (s *scriptReader) endCommand() {
	s.endWord()
	s.commands = append(s.commands, s.command)
	s.command, s.operator = simpleCommand{}, ""
}
