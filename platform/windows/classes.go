package windows

import (
	"strings"
	"unicode"

	"deskhand/platform"
	"deskhand/platform/windows/win32"
)

// baseClass gives the standard class behind a name such as WindowsForms10.EDIT.app.0.141b42a.
func baseClass(class string) string {
	class = strings.ToLower(class)
	if rest, ok := strings.CutPrefix(class, "windowsforms10."); ok {
		class, _, _ = strings.Cut(rest, ".")
	}
	return class
}

func isEditClass(class string) bool {
	class = baseClass(class)
	return class == "edit" || class == "tedit" || class == "tmemo" || strings.HasPrefix(class, "richedit")
}

// standardRole tells a standard control from its class and style. It is empty for any other
// window, which only MSAA can describe.
func standardRole(class string, style uint32) (platform.Role, platform.State) {
	if isEditClass(class) {
		state := when(style&win32.ES_READONLY == 0, platform.Editable) | when(style&win32.ES_MULTILINE != 0, platform.Multiline)
		if style&win32.ES_PASSWORD != 0 {
			return platform.Password, state
		}
		return platform.Text, state
	}
	switch baseClass(class) {
	case "button":
		return buttonRole(style & win32.BS_TYPEMASK)
	case "static":
		if kind := style & win32.SS_TYPEMASK; kind == win32.SS_ICON || kind == win32.SS_BITMAP {
			return platform.Image, 0
		}
		return platform.Label, 0
	case "msctls_trackbar32":
		return platform.Slider, 0
	case "combobox":
		return platform.Combobox, 0
	case "listbox", "combolbox":
		return platform.List, 0
	}
	return "", 0
}

func buttonRole(kind uint32) (platform.Role, platform.State) {
	switch kind {
	case win32.BS_CHECKBOX, win32.BS_AUTOCHECKBOX, win32.BS_3STATE, win32.BS_AUTO3STATE:
		return platform.Checkbox, 0
	case win32.BS_RADIOBUTTON, win32.BS_AUTORADIOBUTTON:
		return platform.Radio, 0
	case win32.BS_GROUPBOX:
		return platform.Group, 0
	case win32.BS_DEFPUSHBUTTON, win32.BS_DEFSPLITBUTTON, win32.BS_DEFCOMMANDLINK:
		return platform.Button, platform.Default
	}
	return platform.Button, 0
}

// caption reads a control's text, in which & marks the mnemonic and && is an ampersand.
func caption(text string) (name string, keys []platform.Chord) {
	var plain strings.Builder
	marked := false
	for _, r := range text {
		if r == '&' && !marked {
			marked = true
			continue
		}
		if marked && r != '&' && keys == nil {
			keys = []platform.Chord{{Modifiers: platform.Alt, Key: platform.Key(unicode.ToLower(r))}}
		}
		marked = false
		plain.WriteRune(r)
	}
	return unixLines(plain.String()), keys
}
