package config

import (
	"cmp"
	"errors"
	"net"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
)

// Vision governs OCR and the observers that describe images.
type Vision struct {
	// Languages are tesseract's names. None means English and Chinese, as far as they are installed.
	Languages []string `yaml:"languages" json:"languages"`
	// Observers are tried in order. With none, no pixel leaves the machine through deskhand.
	Observers []Observer `yaml:"observers" json:"observers"`
	// TimeoutMs is how long each observer has to answer.
	TimeoutMs int `yaml:"timeoutMs" json:"timeoutMs" min:"100" max:"300000"`
}

// A description takes a few seconds; two observers must both fit in the minute that hosts give a call.
func defaultVision() Vision { return Vision{TimeoutMs: 20000} }

func (v Vision) validate() error {
	name := regexp.MustCompile(`^[A-Za-z][A-Za-z_]*$`)
	for _, language := range v.Languages {
		if !name.MatchString(language) {
			return badValue("languages", language, "languages has %.40q; write a list of tesseract's names, such as [eng, chi_sim]", language)
		}
	}
	return nil
}

// Observer is an OpenAI-compatible endpoint that can see images.
type Observer struct {
	// Provider names a ready-made entry, which fills in the fields that are left empty.
	Provider string `yaml:"provider,omitempty" json:"provider,omitempty" enum:"deepseek,glm,zai"`
	// URL is the API's base, to which /chat/completions is added.
	URL   string `yaml:"url,omitempty" json:"url,omitempty"`
	Model string `yaml:"model,omitempty" json:"model,omitempty"`
	// KeyEnv names a variable that holds the key, and KeyFile a file. With neither, no key is sent.
	KeyEnv  string `yaml:"keyEnv,omitempty" json:"keyEnv,omitempty"`
	KeyFile string `yaml:"keyFile,omitempty" json:"keyFile,omitempty"`
}

// Filled gives the observer with its provider's values in the empty fields.
func (o Observer) Filled() Observer {
	ready := map[string]Observer{
		"deepseek": {URL: "https://api.deepseek.com", Model: "deepseek-flash", KeyEnv: "DEEPSEEK_API_KEY"},
		"glm":      {URL: "https://open.bigmodel.cn/api/paas/v4", Model: "glm-4.6v-flash", KeyEnv: "ZHIPUAI_API_KEY"},
		"zai":      {URL: "https://api.z.ai/api/paas/v4", Model: "glm-4.6v-flash", KeyEnv: "ZAI_API_KEY"},
	}[o.Provider]
	o.URL, o.Model = cmp.Or(o.URL, ready.URL), cmp.Or(o.Model, ready.Model)
	if o.KeyFile == "" {
		o.KeyEnv = cmp.Or(o.KeyEnv, ready.KeyEnv)
	}
	return o
}

// The messages repeat no value, since a key is easily pasted into the wrong field.
func (o Observer) validate() error {
	o = o.Filled()
	if o.URL == "" || o.Model == "" {
		return errors.New("needs a provider (deepseek, glm or zai), or both url and model")
	}
	address, err := url.Parse(o.URL)
	if err != nil || address.Hostname() == "" || address.User != nil || address.Scheme != "https" && address.Scheme != "http" {
		return badValue("url", "", "url must be like https://host/v1, with no name or password in it")
	}
	if ip := net.ParseIP(address.Hostname()); address.Scheme == "http" && address.Hostname() != "localhost" && !ip.IsLoopback() && !ip.IsPrivate() {
		return badValue("url", "", "url would send screenshots in the clear; use https, or http only to localhost or a private address")
	}
	if ok, _ := regexp.MatchString(`^([A-Za-z_]\w*)?$`, o.KeyEnv); !ok {
		return badValue("keyEnv", "", "keyEnv takes the name of a variable, not the key; or put the key in a file and name that in keyFile")
	}
	if o.KeyFile != "" && !filepath.IsAbs(o.KeyFile) && !strings.HasPrefix(o.KeyFile, "~/") {
		return badValue("keyFile", o.KeyFile, "keyFile must be an absolute path, or start with ~/")
	}
	return nil
}
