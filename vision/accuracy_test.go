//go:build full && linux

package vision_test

import (
	"cmp"
	"fmt"
	"image"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"deskhand/internal/config"
	"deskhand/platform"
	"deskhand/platform/linux/atspi"
	"deskhand/platform/linux/x11"
	"deskhand/test/desk"
	"deskhand/vision"
)

// scene is a window of a real application.
type scene struct {
	name string
	argv []string
	env  []string
	// oneTheme is set for what does not follow GTK's theme.
	oneTheme bool
	// heldOut marks the scenes that the reader was not tuned on.
	heldOut bool
	// unseen are names in the tree that are not drawn as text: of icons, mostly.
	unseen []string
}

func scenes(t *testing.T) []scene {
	chinese := []string{"LANGUAGE=zh_CN"}
	page, err := filepath.Abs("testdata/mixed.html")
	if err != nil {
		t.Fatal(err)
	}
	titleButtons := []string{"Minimize", "Maximize", "Close", "Menu"}
	return []scene{
		{name: "question", argv: []string{"zenity", "--question", "--no-wrap", "--text=Delete 3 files for good?", "--ok-label=Delete", "--cancel-label=Keep them"}},
		{name: "chinese-form", argv: []string{"zenity", "--forms", "--text=新建联系人", "--add-entry=姓名", "--add-entry=电子邮件地址", "--add-entry=所在城市", "--add-password=登录密码", "--ok-label=保存", "--cancel-label=取消"}},
		{name: "galculator", argv: []string{"galculator"}},
		{name: "mousepad-preferences", argv: []string{"mousepad", "--preferences"}},
		{name: "mousepad-chinese", argv: []string{"mousepad", "--preferences"}, env: chinese},
		{name: "gtk3-widget-factory", argv: []string{"gtk3-widget-factory"}, unseen: titleButtons},
		{name: "featherpad", argv: []string{"featherpad", "--standalone"}, oneTheme: true,
			unseen: []string{"Next (F3)", "Previous (F4)", "Match Case (F5)", "Whole Word (F6)", "Regular Expression (F7)"}},
		{name: "chromium", oneTheme: true, unseen: titleButtons, argv: slices.Concat([]string{"chromium"}, desk.ChromiumArgs(t),
			[]string{"--force-renderer-accessibility", "--test-type", "--window-size=900,620", "--app=file://" + page})},
		{name: "libreoffice-start", argv: []string{"libreoffice", "--nologo"}, env: []string{"SAL_USE_VCLPLUGIN=gtk3"}},

		{name: "file-chooser", heldOut: true, argv: []string{"zenity", "--file-selection", "--filename=/usr/share/themes/"},
			unseen: []string{"File System Root", "Up Path", "Down Path"}},
		{name: "galculator-chinese", heldOut: true, argv: []string{"galculator"}, env: chinese},
		{name: "gtk3-demo", heldOut: true, argv: []string{"gtk3-demo"}, unseen: titleButtons},
		{name: "gtk4-widget-factory", heldOut: true, argv: []string{"gtk4-widget-factory"},
			unseen: append([]string{"GtkImage", "GtkMenuButton"}, titleButtons...)},
	}
}

type label struct {
	Text string
	Box  image.Rectangle
}

// look starts a scene, and gives its pixels and the labels in its tree once both hold still.
func look(t *testing.T, s scene, theme string) (*image.RGBA, []label) {
	desktop := desk.Start(t, desk.Options{Size: image.Pt(1920, 1080), Env: append([]string{
		"GTK_THEME=" + theme, "QT_LINUX_ACCESSIBILITY_ALWAYS_ON=1", "ACCESSIBILITY_ENABLED=1",
	}, s.env...)})
	display, err := x11.Open(t.Context(), desktop.Env)
	if err != nil {
		t.Fatal(err)
	}
	tree := atspi.New(atspi.Options{Env: desktop.Env, BusAddress: display.AccessibilityBus})
	backend := display.Backend(tree, nil)
	defer tree.Close()
	defer func() { _ = backend.Close() }()
	desktop.Output(t, "xdotool", "mousemove", "0", "0")
	desktop.Run(t, s.argv...)

	var img *image.RGBA
	var labels []label
	since := time.Now()
	desk.Eventually(t, "a window whose labels hold still", func() bool {
		windows, _ := backend.Screen.Windows(t.Context())
		if len(windows) == 0 {
			return false
		}
		reading, _ := tree.Elements(t.Context(), windows[0])
		if now := labelsOf(reading.Elements, s); len(now) == 0 || !reflect.DeepEqual(now, labels) {
			labels, since = now, time.Now()
		}
		if time.Since(since) < 1500*time.Millisecond {
			return false
		}
		img, err = backend.Screen.Capture(t.Context(), windows[0])
		return err == nil
	})
	return img, labels
}

func labelsOf(elements []platform.Element, s scene) []label {
	var labels []label
	inToolbar := map[platform.Ref]bool{}
	for _, e := range elements {
		if inToolbar[e.Ref] = e.Role == platform.Toolbar || inToolbar[e.Parent]; inToolbar[e.Ref] {
			continue // its buttons show icons
		}
		text := e.Name
		switch e.Role {
		case platform.Button, platform.Toggle, platform.Checkbox, platform.Radio, platform.Link, platform.Tab,
			platform.Menu, platform.MenuItem, platform.Item, platform.Header, platform.Label, platform.Heading:
		case platform.Cell:
			text = cmp.Or(e.Value, e.Name)
		default:
			continue
		}
		if (e.Role == platform.Checkbox || e.Role == platform.Radio) && e.Bounds.Dx() < 2*e.Bounds.Dy() {
			e.Bounds.Max.X += 8 * len(text) // on a web page, the bounds leave out the label
		}
		repeats := func(l label) bool { return l.Text == text && l.Box.Overlaps(e.Bounds) }
		if plain(text) != "" && !e.State.Has(platform.Offscreen) && !slices.Contains(s.unseen, text) && !slices.ContainsFunc(labels, repeats) {
			labels = append(labels, label{text, e.Bounds})
		}
	}
	return labels
}

// plain drops what a person would not count as a different label: case, spaces, and final dots or a colon.
func plain(text string) string {
	// GTK writes times with a ratio sign and a direction mark, and GTK 4 leaves a mnemonic's underscore in the name.
	text = strings.NewReplacer("∶", ":", "\u200e", "", " _", " ").Replace(text)
	text = strings.ToLower(strings.Join(strings.FieldsFunc(norm.NFKC.String(text), unicode.IsSpace), ""))
	return cmp.Or(strings.TrimRight(text, ".:"), text)
}

// grade says whether a label was found, as all or part of one box that lies on it, and whether it was all of it.
func grade(l label, boxes []vision.TextBox) (found, exact bool) {
	for _, b := range boxes {
		if b.Box.Min.Add(b.Box.Max).Div(2).In(l.Box.Inset(-2)) {
			found = found || strings.Contains(plain(b.Text), plain(l.Text))
			exact = exact || plain(b.Text) == plain(l.Text)
		}
	}
	return found, exact
}

// cpuTime counts this process and tesseract. Unlike the clock, it means something on a busy machine.
func cpuTime() time.Duration {
	var total int64
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var usage syscall.Rusage
		_ = syscall.Getrusage(who, &usage) // it fails only on bad arguments
		total += usage.Utime.Nano() + usage.Stime.Nano()
	}
	return time.Duration(total)
}

type tally struct{ labels, found, exact int }

func (s tally) String() string {
	return fmt.Sprintf("%d labels, %d found (%.1f%%), %d exact (%.1f%%)",
		s.labels, s.found, 100*float64(s.found)/float64(s.labels), s.exact, 100*float64(s.exact)/float64(s.labels))
}

// TestOCRAgainstTrees reads real windows from their pixels alone, and takes the truth from
// their own trees. With -v it prints the figures of docs/performance.md.
func TestOCRAgainstTrees(t *testing.T) {
	tallies := map[string]tally{}
	for _, s := range scenes(t) {
		for _, theme := range []string{"light", "dark"} {
			if s.oneTheme && theme == "dark" {
				continue
			}
			t.Run(s.name+"/"+theme, func(t *testing.T) {
				img, labels := look(t, s, "Adwaita:"+theme)
				reader := vision.NewReader()
				read := func() ([]vision.TextBox, string) {
					began, used := time.Now(), cpuTime()
					boxes, err := reader.Read(t.Context(), img, config.Defaults().Vision)
					if err != nil {
						t.Fatal(err)
					}
					return boxes, fmt.Sprintf("%d ms (%d of CPU)", time.Since(began).Milliseconds(), (cpuTime() - used).Milliseconds())
				}
				boxes, first := read()
				_, again := read()
				var missed []string
				for _, l := range labels {
					found, exact := grade(l, boxes)
					if !found {
						missed = append(missed, l.Text)
					}
					for _, group := range []string{"all", theme, fmt.Sprint("held out: ", s.heldOut)} {
						sum := tallies[group]
						sum.labels++
						if found {
							sum.found++
						}
						if exact {
							sum.exact++
						}
						tallies[group] = sum
					}
				}
				t.Logf("%v in %v, unchanged in %v; of %d labels, missed %q", img.Rect.Size(), first, again, len(labels), missed)
			})
		}
	}
	for _, group := range slices.Sorted(maps.Keys(tallies)) {
		t.Logf("%s: %v", group, tallies[group])
	}
	for _, theme := range []string{"light", "dark"} {
		if sum := tallies[theme]; sum.labels < 100 || 10*sum.found < 9*sum.labels {
			t.Errorf("%s themes: %v; want 90%% of at least 100 found", theme, sum)
		}
	}
}
