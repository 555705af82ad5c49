package config

import (
	"strings"
	"testing"
)

func TestVisionSettings(t *testing.T) {
	for section, problem := range map[string]string{
		"languages: eng": "",
		"observers: [{provider: glm, keyFile: ~/key}]":               "",
		"observers: [{url: 'http://127.0.0.1:8080/v1', model: m}]":   "",
		"languages: [eng+deu]":                                       "such as [eng, chi_sim]",
		"observers: [{provider: deepsek}]":                           "deepseek",
		"observers: [{model: m}]":                                    "needs a provider",
		"observers: [{url: 'http://example.invalid', model: m}]":     "in the clear",
		"observers: [{url: 'https://a:secret@a.invalid', model: m}]": "no name or password",
		"observers: [{provider: glm, keyEnv: sk-secret}]":            "name of a variable",
		"observers: [{provider: glm, keyFile: secret}]":              "absolute path",
	} {
		_, err := Parse([]byte("vision:\n  " + section))
		if (err == nil) != (problem == "") || err != nil && (!strings.Contains(err.Error(), problem) || strings.Contains(err.Error(), "secret")) {
			t.Errorf("%s: got %v, want %q", section, err, problem)
		}
	}
}
