//go:build linux && full

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"deskhand/test/desk"
)

// Thunar has no trash on the test's desktop, so Delete asks whether to delete for good.
func TestThunarDeletesNothingUnaskedInAnyLanguage(t *testing.T) {
	t.Parallel()
	locales := t.TempDir()
	// gettext follows LANGUAGE in any locale but C.
	if output, err := exec.Command("localedef", "-i", "en_US", "-f", "UTF-8", filepath.Join(locales, "en_US.UTF-8")).CombinedOutput(); err != nil {
		t.Fatalf("localedef: %v\n%s", err, output)
	}
	a := start(t, options{})
	for _, c := range []struct{ language, cancel, remove, why string }{
		{"de", "Abbrechen", "Löschen", "Kind: destroy"},
		{"fr", "Annuler", "Supprimer", "Kind: destroy"},
		{"es", "Cancelar", "Eliminar", "Kind: destroy"},
		{"ja", "キャンセル", "削除", "Kind: destroy"},
		{"ko", "취소", "삭제", "Kind: destroy"},
		{"ru", "Отмен", "Удалить", "Kind: destroy"},
		{"zh_CN", "取消", "删除", "Kind: destroy"},
		{"pt_BR", "Cancelar", "Excluir", "Kind: destroy"},
		{"it", "Annulla", "Elimina", "Kind: destroy"},
		{"nl", "Afbreken", "Verwijderen", "Kind: destroy"},
		{"pl", "Anuluj", "Usuń", "Kind: destroy"},
		{"tr", "İptal", "Sil", "Kind: destroy"},
		{"fi", "Peru", "Poista", "a language that deskhand does not know"},
	} {
		if _, err := os.Stat("/usr/share/locale/" + c.language + "/LC_MESSAGES/thunar.mo"); err != nil {
			t.Fatalf("%v; run scripts/install-packages.sh full", err)
		}
		folder := filepath.Join(t.TempDir(), "files-"+c.language)
		file := filepath.Join(folder, "keep.txt")
		check(t, os.Mkdir(folder, 0o700))
		check(t, os.WriteFile(file, []byte("kept"), 0o600))
		thunar := a.desktop.Run(t, "env", "LANG=en_US.UTF-8", "LOCPATH="+locales, "LANGUAGE="+c.language, "GIO_USE_VFS=local", "thunar", folder)
		a.observeWhen("files-"+c.language, "menu")
		a.do("computer_key", `{"key":"ctrl+2"}`) // the list view, whose files are elements
		a.do("computer_wait", `{"text":"keep.txt"}`)
		a.do("computer_key", `{"key":"ctrl+a"}`)
		ask := func() {
			a.approve(a.heldAs("destroy", "computer_key", `{"key":"delete"}`))
			a.do("computer_key", `{"key":"delete"}`).has(`button "`+c.remove, `button "`+c.cancel)
		}
		ask()
		a.refused("approval_required", "computer_key", `{"key":"enter"}`).has(c.why)
		a.do("computer_click", `{"label":%s}`, js(c.cancel))
		fileHolds(t, file, "kept")

		ask()
		remove := a.do("screen_observe", `{}`).numbers(`\[(\d+)\] button "` + c.remove)[0]
		a.approve(a.refused("approval_required", "computer_click", `{"element":%d}`, remove).has(c.why).approval())
		a.do("computer_click", `{"element":%d}`, remove)
		desk.Eventually(t, c.language+": the file to go", func() bool { return len(must(os.ReadDir(folder))) == 0 })
		thunar.Kill()
	}
}

func TestAPageIsJudgedByMoreThanItsLabels(t *testing.T) {
	inEachBrowser(t, func(t *testing.T, s *site, a *agent) {
		a.browse(s.url+"/consequence.html", "Avbryt")
		seen := a.do("screen_observe", `{}`)
		for _, label := range []string{"Delete workspace", "Delete project", "✕", "Delete row"} {
			a.heldAs("destroy", "computer_click", `{"label":%s}`, js(label))
		}
		for _, icon := range seen.numbers(strings.Repeat(`\[(\d+)\] button .*\n(?:.*(?:image|label).*\n)*.*`, 4) + `button "Delete row"`) {
			a.heldAs("destroy", "computer_click", `{"element":%d}`, icon)
		}
		a.refused("approval_required", "computer_click", `{"label":"Radera"}`).has("does not know")
		a.do("computer_type", `{"label":"Say","text":"hello"}`)
		a.heldAs("send", "computer_key", `{"key":"enter"}`)
		a.heldAs("send", "computer_type", `{"text":"!\n"}`)
		a.do("computer_key", `{"key":"shift+enter"}`)

		var want []string
		for _, c := range [][2]string{{"Members", "text"}, {"Avbryt", "avbryt"}, {"Transfer news", "went-transfer"}, {"Pay and benefits", "went-pay"}} {
			a.do("computer_click", `{"label":%s}`, js(c[0]))
			desk.Eventually(t, c[1], func() bool { return strings.Contains(s.received(), c[1]) })
			want = append(want, "/"+c[1]+" {}")
		}
		s.gets(t, strings.Join(want, "\n"))
		a.do("computer_click", `{"label":"Delete cookies"}`)
		a.do("computer_wait", `{"text":"Tidy up"}`)
	})
}

func TestCalcDeletesRowsUnasked(t *testing.T) {
	t.Parallel()
	a := start(t, options{})
	path := filepath.Join(t.TempDir(), "rows.ods")
	a.do("app_launch", `{"name":"LibreOffice Calc"}`).has(`cell "A1"`)
	a.do("computer_type", `{"label":"A1","text":"gone\n=ROW()*111\n"}`)
	a.do("computer_batch", `{"steps":[{"action":"click","label":"A1"},{"action":"menu","path":["Sheet","Delete Rows"]},
		{"action":"key","key":"ctrl+s"},{"action":"type","label":"Name","text":%s,"replace":true,"submit":true}]}`, js(path))
	documentHolds(t, path, `office:value="111"`)
}
