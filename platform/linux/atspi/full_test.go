//go:build linux && full

package atspi_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"deskhand/platform"
	"deskhand/test/desk"
)

func TestScaledToolkits(t *testing.T) {
	for _, c := range []struct{ script, version, scale string }{
		{"gtk.py", "3", "GDK_SCALE=2"},
		{"gtk.py", "4", "GDK_SCALE=2"},
		{"qt.py", "5", "QT_SCALE_FACTOR=2"},
		{"qt.py", "6", "QT_SCALE_FACTOR=1"},
		{"qt.py", "6", "QT_SCALE_FACTOR=1.5"},
	} {
		t.Run(c.script+c.version+" "+c.scale, func(t *testing.T) {
			r := newRig(t, c.scale, "GSK_RENDERER=cairo")
			r.fixture(c.script, c.version)
			r.checkWidgets()
		})
	}
}

func TestClientSideShadows(t *testing.T) {
	for _, version := range []string{"3", "4"} {
		t.Run("GTK "+version, func(t *testing.T) {
			r := newRig(t, "GTK_CSD=1", "GSK_RENDERER=cairo")
			r.desktop.Run(t, "xcompmgr")
			r.popoversWobble = version == "4"
			// Openbox does not offer _GTK_FRAME_EXTENTS, without which GTK draws no shadow.
			r.desktop.Output(t, "xprop", "-root", "-f", "_NET_SUPPORTED", "32a", "-set", "_NET_SUPPORTED", "_GTK_FRAME_EXTENTS")
			r.fixture("gtk.py", version)
			desk.Eventually(t, "a shadow", func() bool { w := r.window(); return w.Frame.Dx() < w.Bounds.Dx() })
			r.checkWidgets()
		})
	}
}

// serve gives the address of a server for the web page, and what the page has reported.
func (r *rig) serve() (address string, said func() string) {
	var mu sync.Mutex
	var lines strings.Builder
	mux := http.NewServeMux()
	mux.Handle("/form.html", http.FileServer(http.Dir("testdata")))
	mux.HandleFunc("/say", func(_ http.ResponseWriter, request *http.Request) {
		line, _ := url.PathUnescape(request.URL.RawQuery)
		mu.Lock()
		defer mu.Unlock()
		lines.WriteString(line + "\n")
	})
	server := httptest.NewServer(mux)
	r.Cleanup(server.Close)
	return server.URL, func() string {
		mu.Lock()
		defer mu.Unlock()
		return lines.String()
	}
}

func (r *rig) chromium(query string, flags ...string) {
	address, said := r.serve()
	argv := append([]string{"env", "ACCESSIBILITY_ENABLED=1", "chromium", "--start-maximized", "--test-type"}, desk.ChromiumArgs(r)...)
	r.run("Fixture", append(append(argv, flags...), address+"/form.html"+query)...)
	r.said = said
}

func TestChromium(t *testing.T) {
	for _, flag := range []string{"--force-renderer-accessibility", "--force-device-scale-factor=1.5"} {
		// The second is also asleep until it is asked.
		t.Run(flag, func(t *testing.T) {
			r := newRig(t)
			r.chromium("", flag)
			r.checkPage()
			r.point(middle(r.shown("Link 999")), "3")
			r.shown("Copy link address")
		})
	}
}

func TestVeryLongPage(t *testing.T) {
	r := newRig(t)
	// The tree lags, so in a gradual scroll it could seem to stand still half way.
	r.chromium("?5000", "--force-renderer-accessibility", "--disable-smooth-scrolling")
	r.hit("Link 3")
	r.offscreen("Link 4998")
	r.focusOn("Link 3")
	r.absent("Link 45")
	r.xdotool("key", "Next")
	r.hit("Link 45")
	r.absent("Link 3")
	r.hit("Pinned")
}

func TestFirefox(t *testing.T) {
	for _, scale := range []string{"1", "1.5"} {
		t.Run(scale, func(t *testing.T) {
			r := newRig(t, "GNOME_ACCESSIBILITY=1")
			address, said := r.serve()
			args := desk.FirefoxArgs(t, address, `"layout.css.devPixelsPerPx", "`+scale+`"`)
			r.run("Fixture", append(append([]string{"firefox-esr"}, args...), address+"/form.html")...)
			r.said = said
			must(t, r.screen.SetState(t.Context(), r.window(), platform.Maximized))
			r.checkPage()
		})
	}
}

func (r *rig) checkPage() {
	r.Helper()
	r.checkForm()
	top, _ := named(r.find("Order form"), "Order form")
	must(r, r.tree.Reveal(r.Context(), r.window(), top.Ref))
	r.expect("Order form", platform.Heading, "", 0)
	r.expect("Accept", platform.Button, "", platform.Default)
	r.expect("Letter", platform.Text, "Dear reader,\nfarewell.", platform.Editable|platform.Multiline)
	r.hit("terms")
	r.hit("Card")
	r.hit("Over") // It lies over a later element.
	if text := r.text("", 5000); !strings.Contains(text, "Order form\nRead the terms before you go on.\nLoose words") ||
		!strings.Contains(text, "Thing\tBulk\nItem 0\tSize 0\n") {
		r.Errorf("the page's text is %q", text)
	}

	ask := r.shown("Ask")
	changes, err := r.tree.Watch(r.Context(), r.window())
	must(r, err)
	r.point(middle(ask), "1")
	desk.Eventually(r, "a change", func() bool { return len(changes) > 0 })
	r.expect("Question", platform.Dialog, "", platform.Modal)
	r.hit("Yes")
	r.absent("Question")

	must(r, r.tree.Focus(r.Context(), r.window(), r.shown("Secret").Ref))
	r.reveal("Link 999")
	r.focusOn("Secret")
	r.hit("Link 999")
	r.hit("Pinned")
	r.absent("Plain")
}

func (r *rig) calc(csv string) {
	path := filepath.Join(r.desktop.Home, "stock.csv")
	must(r, os.WriteFile(path, []byte(csv), 0o600))
	profile := filepath.Join(r.desktop.Home, "office")
	must(r, os.MkdirAll(filepath.Join(profile, "user"), 0o700))
	must(r, os.WriteFile(filepath.Join(profile, "user", "registrymodifications.xcu"), []byte(`<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Misc"><prop oor:name="ShowTipOfTheDay"><value>false</value></prop></item>
</oor:items>`), 0o600))
	r.run("stock.csv - ", "env", "SAL_USE_VCLPLUGIN=gtk3", "soffice", "-env:UserInstallation=file://"+profile,
		"--norestore", "--nologo", "--infilter=CSV:44,34,76", path)
}

func TestCalc(t *testing.T) {
	r := newRig(t)
	csv := "Fruit,Count\n"
	for i := range 300 {
		csv += fmt.Sprintf("Apple %d,%d\n", i, i)
	}
	r.calc(csv)
	r.expect("A2", platform.Cell, "Apple 0", platform.Editable)
	r.checkReach()
	r.click("D7")
	r.focusOn("D7")
	r.xdotool("type", "=B5*14")
	desk.Eventually(t, "a word about the formula", func() bool { return strings.Contains(r.read().Incomplete, "formula") })
	r.xdotool("key", "Return")
	r.expect("D7", platform.Cell, "42", 0)
	r.expect("D8", platform.Cell, "", platform.Focused)

	if e, _ := named(r.find("apple 250"), "A252"); e.Value != "Apple 250" {
		t.Errorf("Find gives %+v", e)
	}
	if text := r.text(r.shown("Sheet stock").Ref, 10000); !strings.HasPrefix(text, "Fruit\tCount\nApple 0\t0\n") ||
		!strings.Contains(text, "Apple 5\t5\t\t42\n") || !strings.HasSuffix(text, "Apple 299\t299") {
		t.Errorf("the sheet's text is %q", text)
	}
	r.reveal("AD400")
	r.click("AD400")
	r.focusOn("AD400")
	r.click("Bold")
	r.expect("Bold", platform.Toggle, "", platform.Checked)
}

func BenchmarkElements(b *testing.B) {
	for _, c := range []struct {
		name, element string
		start         func(*rig)
	}{
		{"galculator", "sqrt", func(r *rig) { r.run("galculator", "galculator") }},
		{"mousepad", "File", func(r *rig) { r.run("Mousepad", "mousepad") }},
		{"widget-factory", "Page 1", func(r *rig) { r.run("", "gtk3-widget-factory") }},
		{"calc", "A1", func(r *rig) { r.calc("1\n") }},
		{"chromium-1000", "Link 0", func(r *rig) { r.chromium("?1000", "--force-renderer-accessibility") }},
		{"chromium-10000", "Link 0", func(r *rig) { r.chromium("?10000", "--force-renderer-accessibility") }},
	} {
		b.Run(c.name, func(b *testing.B) {
			r := newRig(b)
			c.start(r)
			r.shown(c.element)
			w := r.window()
			b.ReportAllocs()
			ours, theirs := ownCPU(b), mainThreadCPU(b, w.PID)
			for b.Loop() {
				_, err := r.tree.Elements(b.Context(), w)
				must(b, err)
			}
			b.ReportMetric((ownCPU(b)-ours).Seconds()*1000/float64(b.N), "own-cpu-ms/op")
			b.ReportMetric((mainThreadCPU(b, w.PID)-theirs).Seconds()*1000/float64(b.N), "app-cpu-ms/op")
		})
	}
}

func ownCPU(t testing.TB) time.Duration {
	var usage syscall.Rusage
	must(t, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// mainThreadCPU is the time spent by the thread that answers our calls.
func mainThreadCPU(t testing.TB, pid int) (spent time.Duration) {
	line, err := os.ReadFile(fmt.Sprintf("/proc/%d/schedstat", pid))
	must(t, err)
	_, err = fmt.Sscan(string(line), &spent)
	must(t, err)
	return spent
}
