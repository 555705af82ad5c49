package setup

import (
	"cmp"
	"encoding/json"
	"os"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// ServeArgs are the arguments that start the server.
func (o Options) ServeArgs() []string {
	args := []string{"serve"}
	if o.Display != "" {
		args = append(args, "--display", o.Display)
	}
	if o.Session != "" {
		args = append(args, "--session", o.Session)
	}
	if o.Home != "" {
		args = append(args, "--home", o.Home)
	}
	return append(args, o.otherArgs...)
}

// keeping fills in what o leaves open from the server's present arguments. Otherwise a plain
// second run would move an agent from its virtual desktop to the owner's, or away from its rules.
func (o Options) keeping(args []string) Options {
	serve := slices.Index(args, "serve")
	for i := serve + 1; serve >= 0 && i < len(args); i++ {
		flag, value, joined := strings.Cut(args[i], "=")
		option := map[string]*string{"--display": &o.Display, "--home": &o.Home, "--session": &o.Session}[flag]
		if option == nil {
			o.otherArgs = append(o.otherArgs, args[i])
			continue
		}
		if !joined && i+1 < len(args) {
			i++
			value = args[i]
		}
		*option = cmp.Or(*option, value)
	}
	return o
}

// jsonArgs gives the server's arguments in a host's JSON file.
func jsonArgs(path, section string) []string {
	return peekJSON[map[string]map[string]struct{ Args []string }](path)[section][serverName].Args
}

// peekJSON gives as much of a file as fits T.
func peekJSON[T any](path string) T { return decodeJSON[T](peek(path)) }

func decodeJSON[T any](text string) (value T) {
	if plain, err := hujson.Standardize([]byte(text + "\n")); err == nil {
		_ = json.Unmarshal(plain, &value)
	}
	return value
}

// peek gives a file's text, or nothing. What is wrong with the file is for its edit to report.
func peek(path string) string {
	text, _ := os.ReadFile(path)
	return strings.TrimPrefix(string(text), "\ufeff")
}
