//go:build linux

package apps

import (
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"deskhand/platform"
)

// word is one argument of an Exec line, with its field codes still in it.
type word struct {
	text   string
	quoted bool
}

func texts(words []word) []string {
	all := make([]string, len(words))
	for i, w := range words {
		all[i] = w.text
	}
	return all
}

// splitExec splits an Exec line. Single quotes are not in the specification, but every
// desktop accepts them, so entries use them.
func splitExec(line string) ([]word, error) {
	var (
		words   []word
		quote   rune
		escaped bool
		between = true
	)
	for _, r := range line {
		if quote == 0 && !escaped && strings.ContainsRune(" \t\n", r) {
			between = true
			continue
		}
		if between {
			words, between = append(words, word{}), false
		}
		w := &words[len(words)-1]
		switch {
		case escaped:
			if quote != 0 && !strings.ContainsRune("\"`$\\", r) {
				w.text += `\`
			}
			w.text, escaped = w.text+string(r), false
		case r == '\\' && quote != '\'':
			escaped, w.quoted = true, true
		case quote == 0 && (r == '"' || r == '\''):
			quote, w.quoted = r, true
		case quote != 0 && r == quote:
			quote = 0
		default:
			w.text += string(r)
		}
	}
	if quote != 0 || escaped {
		return nil, errors.New("its Exec line ends inside a quote")
	}
	if len(words) == 0 || words[0].text == "" || strings.Contains(words[0].text, "%") {
		return nil, errors.New("its Exec line names no program")
	}
	return words, nil
}

// target is the thing to open. Whichever form an application takes, it starts with a slash
// or a scheme, so it cannot be read as an option.
type target struct {
	text string // as given
	path string // empty unless it is on this machine
}

// parseTarget admits the schemes that only show something, and those that the application
// declares. Others may be commands, as LibreOffice's macro: is.
func parseTarget(open string, mimeTypes []string) (target, error) {
	if strings.ContainsFunc(open, unicode.IsControl) {
		return target{}, fmt.Errorf("cannot open %q: it has a control character in it", open)
	}
	if open == "" || filepath.IsAbs(open) {
		return target{text: open, path: open}, nil
	}
	scheme, _, hasScheme := strings.Cut(strings.ToLower(open), ":")
	harmless := slices.Contains([]string{"http", "https", "file", "about", "data"}, scheme)
	declared := scheme != "" && unicode.IsLetter(rune(scheme[0])) && slices.Contains(mimeTypes, "x-scheme-handler/"+scheme)
	if !hasScheme || !harmless && !declared {
		return target{}, fmt.Errorf("cannot open %q: give an absolute path, an http, https or file URL, or a kind of URL that the application declares", open)
	}
	t := target{text: open}
	if u, err := url.Parse(open); err == nil && u.Scheme == "file" && (u.Host == "" || u.Host == "localhost") &&
		filepath.IsAbs(u.Path) && !strings.ContainsFunc(u.Path, unicode.IsControl) {
		t.path = u.Path
	}
	return t, nil
}

// argv expands the entry's field codes. What they expand to is never split or expanded again.
func (e entry) argv(open target) ([]string, error) {
	var argv []string
	opened := open.text == ""
	for _, w := range e.command {
		if w.text == "%i" && e.icon != "" {
			argv = append(argv, "--icon", e.icon)
			continue
		}
		var arg strings.Builder
		for rest := w.text; rest != ""; {
			literal, after, _ := strings.Cut(rest, "%")
			arg.WriteString(literal)
			code := after[:min(1, len(after))]
			rest = after[len(code):]
			switch code {
			case "%":
				arg.WriteString("%")
			case "c":
				arg.WriteString(e.names[0])
			case "k":
				arg.WriteString(e.path)
			case "f", "F", "u", "U":
				if opened {
					continue
				}
				value, err := e.fill(w, code, open)
				if err != nil {
					return nil, err
				}
				arg.WriteString(value)
				opened = true
			}
		}
		if arg.Len() > 0 || w.text == "" {
			argv = append(argv, arg.String())
		}
	}
	if !opened {
		return nil, fmt.Errorf("%w: %s takes no file or URL; launch it without one", platform.ErrUnsupported, e.names[0])
	}
	return argv, nil
}

// fill gives what a file or URL code in w stands for.
func (e entry) fill(w word, code string, open target) (string, error) {
	if w.quoted && w.text != "%"+code {
		// As in sh -c "editor %f", where a file's name would be run as part of a script.
		return "", fmt.Errorf("%w: %s would get the name inside a longer command; launch it without one, and open it from there", platform.ErrUnsupported, e.names[0])
	}
	if strings.EqualFold(code, "u") {
		return open.text, nil
	}
	if open.path == "" {
		return "", fmt.Errorf("%w: %s opens only files on this machine; give an absolute path", platform.ErrUnsupported, e.names[0])
	}
	return open.path, nil
}

// programAt finds the real program behind env and flatpak.
func programAt(argv []string) int {
	if !slices.Contains([]string{"env", "flatpak", "snap"}, filepath.Base(argv[0])) {
		return 0
	}
	for i := 1; i < len(argv); i++ {
		arg := argv[i]
		if arg != "run" && argv[i-1] != "-u" && !strings.HasPrefix(arg, "-") && !strings.Contains(arg, "=") {
			return i + programAt(argv[i:])
		}
	}
	return 0
}
