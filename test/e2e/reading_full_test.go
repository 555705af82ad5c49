//go:build linux && full

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"deskhand/test/desk"
)

func TestXfceTerminalGivesItsScrollback(t *testing.T) {
	t.Parallel()
	terminalGivesItsScrollback(t, "xfce4-terminal")
}

// pdfOf writes a PDF with a page for each text, and a line on it for each of that text's.
func pdfOf(t *testing.T, pages []string) string {
	objects := []string{"<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"}
	var kids string
	for _, text := range pages {
		content := "BT /F 12 Tf 60 760 Td 20 TL (" + strings.ReplaceAll(text, "\n", ") Tj T* (") + ") Tj ET"
		objects = append(objects, fmt.Sprintf("<</Length %d>>stream\n%s\nendstream", len(content), content),
			fmt.Sprintf("<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F 3 0 R>>>>/Contents %d 0 R>>", len(objects)+1))
		kids += fmt.Sprintf("%d 0 R ", len(objects))
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Count %d/Kids[%s]>>", len(pages), kids)
	file := "%PDF-1.4\n"
	for i, object := range objects {
		file += fmt.Sprintf("%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	path := filepath.Join(t.TempDir(), "terms.pdf")
	check(t, os.WriteFile(path, []byte(file+"trailer<</Root 1 0 R>>\n"), 0o600))
	return path
}

func TestAPDFIsSearchedByPage(t *testing.T) {
	t.Parallel()
	pages := make([]string, 30)
	for i := range pages {
		pages[i] = "General terms\nNothing of note"
	}
	pages[22] = "General terms\nThe warranty lasts\nnine years"
	a := start(t, options{})
	a.do("app_launch", `{"name":"evince","open":%s}`, js(pdfOf(t, pages)))
	a.do("computer_wait", `{"text":"warranty","ms":30000}`).has("on page 23")
	a.do("screen_observe", `{"query":"lasts nine years"}`).has(`page 23: "The warranty lasts\nnine years"`)
	a.do("screen_read", `{}`).has("| [page 23]\n| General terms\n| The warranty")

	// The field acts only on Enter. The key for the next page shows where Evince really is.
	c := controls{agent: a}
	c.set("page-label-entry", "23").has(`to "23"`)
	a.do("computer_key", `{"key":"n"}`).has(`"page-label-entry" value="24"`)
	c.cannot("text_mismatch", "page-label-entry", "99").has(`shows "24"`)
}

func TestADatabaseBrowsersRowIsFoundAndChanged(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "parts.db")
	sql := func(statements ...string) string {
		const program = "import sqlite3, sys\nwith sqlite3.connect(sys.argv[1]) as db:\n for s in sys.argv[2:]: print(*db.execute(s))"
		return strings.TrimSpace(string(must(exec.Command("/usr/bin/python3", append([]string{"-c", program, path}, statements...)...).Output())))
	}
	sql("create table parts(id integer primary key, name text, stock int)",
		"with recursive n(i) as (select 1 union all select i+1 from n where i<300) insert into parts select i, 'part '||(7*i), 1000+i from n")
	a := start(t, options{})
	a.do("app_launch", `{"name":"sqlitebrowser","open":%s}`, js(path))
	a.do("computer_batch", `{"steps":[{"action":"wait","text":"CREATE TABLE parts"},{"action":"click","label":"Browse Data"},{"action":"wait","text":"part 14"}]}`)
	a.observeWhen("parts.db", `cell "part 14"`).has(`header "stock"`, `cell "1002"`)
	found := a.do("screen_observe", `{"query":"part 1750"}`).has(`(its row: "250" "part 1750" "1250")`)
	a.do("computer_click", `{"element":%d}`, found.element(`cell "part 1750"`)).has(`cell "1250"`)
	a.do("computer_batch", `{"steps":[{"action":"key","key":"f2"},{"action":"type","text":"hinge","replace":true,"submit":true},{"action":"key","key":"ctrl+s"}]}`)
	desk.Eventually(t, "the change", func() bool { return sql("select id from parts where name = 'hinge'") == "(250,)" })
}

func TestAPagesTablesChartsAndCards(t *testing.T) {
	t.Parallel()
	for name, open := range map[string]func(*testing.T, *site) *agent{
		"chromium": func(t *testing.T, _ *site) *agent { return withBrowser(t) },
		"firefox":  withFirefox,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSite(t)
			a := open(t, s)
			a.browse(s.url+"/board.html", "Mix paint")
			seen := a.observeWhen("Board", "Mix paint").has("canvas at (", "49 more like it", "in place of 1/3 they have 2/6 3/9", "29 more like it")

			a.do("computer_drag", `{"from_element":%d,"to_element":%d}`, seen.numbers(`\[(\d+)\] \w+ "Mix paint"`)[0], seen.numbers(`\[(\d+)\] \w+ "Wash brushes"`)[0]).
				numbers(`"Mix paint" is now under \[\d+\] heading "Done", after \[(\d+)\] \w+ "Wash brushes"`)
			s.gets(t, "/moved/done {}")

			// The last of a folded run is reached by its number.
			a.do("computer_click", `{"element":%d}`, seen.numbers(`29 more like it, \[\d+\]-\[(\d+)\]`)[0])
			desk.Eventually(t, "the swatch", func() bool { return strings.HasSuffix(s.received(), "/swatch/30 {}") })

			a.do("computer_select", `{"label":"Memo","text":"slanted"}`).has("selection: 7 characters in [", "]: italic")
			a.do("screen_observe", `{"query":"very bold words"}`).has(`"Some very bold words."`)
			for _, kind := range []string{"table", "grid"} {
				far := a.do("screen_observe", `{"query":"%s part 77"}`, kind).has(fmt.Sprintf(`(its row: "%s part 77" "Lima" "539 left")`, kind))
				a.do("computer_click", `{"element":%d}`, far.numbers(`\[(\d+)\] .* offscreen`)[0]).has(`"539 left"`)
				desk.Eventually(t, "the click", func() bool { return strings.HasSuffix(s.received(), "/"+kind+"/77 {}") })
				a.do("screen_observe", `{"query":"%s part 77"}`, kind).numbers(`\(its row:.* \[(\d+)\] "539 left"`)
			}
		})
	}
}

func TestWriterSaysWhatIsUnsavedAndIsSearchedWhole(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "story.fodt")
	const same = "<text:p>The story goes on and on, for as long as anyone will listen.</text:p>"
	check(t, os.WriteFile(path, []byte(`<?xml version="1.0"?><office:document office:version="1.3" office:mimetype="application/vnd.oasis.opendocument.text"
		xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0" xmlns:text="urn:oasis:names:tc:opendocument:xmlns:text:1.0"><office:body><office:text>
		<text:p>The rent is overdue again.</text:p>`+strings.Repeat(same, 200)+`<text:p>A zebra walks in.</text:p></office:text></office:body></office:document>`), 0o600))
	a := start(t, options{})
	a.do("app_launch", `{"name":"LibreOffice Writer","open":%s}`, js(path))
	a.observeWhen("story.fodt", "more like it").has("overdue").lacks("unsaved", "zebra")
	a.do("screen_observe", `{"query":"zebra"}`).has(`line 202`, `"A zebra walks in."`)
	a.do("computer_select", `{"text":"overdue"}`).has("selection: 7 characters in [", "plain, font ", "12 pt")
	a.do("computer_key", `{"key":"ctrl+b"}`).has("]: bold, font ")
	a.do("computer_select", `{"text":"is overdue"}`).has("partly bold")
	a.do("computer_key", `{"key":"end"}`).lacks("selection:")
	a.savesAndSaysSo(path, `{"text":" Pay it."}`, "Pay it.")
	if !regexp.MustCompile(`(?s)fo:font-weight="bold".*>overdue</text:span>`).Match(must(os.ReadFile(path))) {
		t.Error("the word is not bold in the file")
	}
}

// spreadsheet writes a flat OpenDocument file, and gives its path.
func spreadsheet(t *testing.T, name, styles, tables string) string {
	t.Helper()
	document := `<?xml version="1.0"?><office:document office:version="1.3" office:mimetype="application/vnd.oasis.opendocument.spreadsheet"
		xmlns:fo="urn:oasis:names:tc:opendocument:xmlns:xsl-fo-compatible:1.0"`
	for _, space := range []string{"office", "text", "table", "style"} {
		document += fmt.Sprintf(` xmlns:%s="urn:oasis:names:tc:opendocument:xmlns:%[1]s:1.0"`, space)
	}
	document += `><office:automatic-styles>` + styles + `</office:automatic-styles><office:body><office:spreadsheet>` + tables + `</office:spreadsheet></office:body></office:document>`
	path := filepath.Join(t.TempDir(), name)
	check(t, os.WriteFile(path, []byte(document), 0o600))
	return path
}

// A reading goes by a sheet's pixels for how far its cells are used. Each sheet here has one value, far from the cursor.
func TestCalcListsCellsThatHardlyShow(t *testing.T) {
	t.Parallel()
	var styles, tables string
	for name, properties := range map[string]string{
		"centred": `<style:table-cell-properties style:text-align-source="fix" style:vertical-align="middle"/><style:paragraph-properties fo:text-align="center"/>`,
		"filled":  `<style:table-cell-properties fo:background-color="#ffff00"/>`,
		"pale":    `<style:text-properties fo:color="#fafafa"/>`,
		"white":   `<style:text-properties fo:color="#ffffff"/>`,
	} {
		styles += fmt.Sprintf(`<style:style style:name=%q style:family="table-cell">%s</style:style>`, name, properties)
	}
	cells := [][2]string{
		{"_", ""}, {".", ""}, {"|", ""}, {"-", `table:style-name="filled"`}, {"faint", `table:style-name="pale"`},
		{"merged", `table:style-name="centred" table:number-columns-spanned="3" table:number-rows-spanned="5"`},
		{"unseen", `table:style-name="white"`},
	}
	for i, cell := range cells {
		tables += fmt.Sprintf(`<table:table table:name="S%d"><table:table-row table:number-rows-repeated="11"><table:table-cell/></table:table-row><table:table-row>
			<table:table-cell table:number-columns-repeated="5"/><table:table-cell %s><text:p>%s</text:p></table:table-cell></table:table-row></table:table>`, i, cell[1], cell[0])
	}
	a := start(t, options{})
	a.do("app_launch", `{"name":"LibreOffice Calc","open":%s}`, js(spreadsheet(t, "marks.fods", styles, tables)))
	a.observeWhen("marks.fods", `"F12" value="_"`)
	for _, cell := range cells[1 : len(cells)-1] {
		a.do("computer_key", `{"key":"ctrl+pagedown"}`)
		a.do("screen_observe", `{}`).has(`"F12" value=` + js(cell[0]))
	}
	a.do("computer_key", `{"key":"ctrl+pagedown"}`)
	a.do("screen_observe", `{"query":"unseen"}`).has(`"F12" value="unseen"`)
	a.do("screen_observe", `{"query":"F12"}`).has(`"F12" value="unseen"`)
	a.do("computer_set", `{"label":"F12","value":""}`).lacks("already")
	a.do("screen_observe", `{"query":"unseen"}`).has("nothing matches")
}

func TestCalcWithFrozenPanesAndSmallRows(t *testing.T) {
	t.Parallel()
	var rows string
	for i := range 90 {
		rows += fmt.Sprintf(`<table:table-row><table:table-cell><text:p>row %d</text:p></table:table-cell></table:table-row>`, i+1)
	}
	path := spreadsheet(t, "panes.fods", "", `<table:table table:name="Rows">`+rows+`</table:table>`)
	a := start(t, options{})
	a.do("app_launch", `{"name":"LibreOffice Calc","open":%s}`, js(path))
	a.observeWhen("panes.fods", `value="row 2"`)
	a.do("computer_menu", `{"path":["View","View Grid Lines"]}`).lacks("no visible change")

	// One frozen row and column make four panes, of which three are one cell thin.
	a.do("computer_click", `{"label":"B2"}`)
	a.do("computer_menu", `{"path":["View","Freeze Rows and Columns"]}`)
	cells := []string{"AD80", "A70", "C1", "B2"}
	for _, cell := range cells {
		a.do("computer_set", `{"label":%q,"value":"in %[1]s"}`, cell)
	}
	a.do("computer_menu", `{"path":["View","Zoom","50%%"]}`)
	seen := a.do("screen_observe", `{"maxElements":500}`)
	for row := 1; row <= 50; row++ {
		seen.has(fmt.Sprintf(`"A%d" value="row %[1]d"`, row))
	}
	a.do("computer_key", `{"key":"ctrl+s"}`)
	desk.Eventually(t, "the file to have the cells, in their order", func() bool {
		return regexp.MustCompile(`(?s)row 1<.*in C1<.*row 2<.*in B2<.*row 3<.*row 69<.*in A70<.*row 71<.*row 80<.*in AD80<.*row 81<`).Match(must(os.ReadFile(path)))
	})
}

func TestCalcSaysWhatIsUnsavedAndGivesAMatchsRow(t *testing.T) {
	t.Parallel()
	var rows string
	for i := range 90 {
		rows += fmt.Sprintf(`<table:table-row><table:table-cell><text:p>part %d</text:p></table:table-cell><table:table-cell><text:p>%d left</text:p></table:table-cell></table:table-row>`, i+1, 7*(i+1))
	}
	path := spreadsheet(t, "stock.fods", "", `<table:table table:name="Stock">`+rows+`</table:table>`)
	a := start(t, options{})
	a.do("app_launch", `{"name":"LibreOffice Calc","open":%s}`, js(path))
	a.observeWhen("stock.fods", `value="14 left"`).lacks("unsaved")
	a.do("screen_observe", `{"query":"part 77"}`).has(`cell "A77"`, `(its row: "part 77" "539 left")`)
	a.do("screen_observe", `{"query":"part 9"}`).has(`"B9" value="63 left")`)
	a.savesAndSaysSo(path, `{"label":"C1","text":"Counted","submit":true}`, "Counted")
}

// savesAndSaysSo types into a document and saves it. It must be called unsaved until the file has the text, and no longer.
func (a *agent) savesAndSaysSo(path, typing, text string) {
	a.t.Helper()
	holds := func() bool { return strings.Contains(string(must(os.ReadFile(path))), text) }
	a.do("computer_type", "%s", typing)
	a.observeWhen(filepath.Base(path), " unsaved\n")
	if holds() {
		a.t.Fatal("it was saved already")
	}
	a.do("computer_key", `{"key":"ctrl+s"}`)
	desk.Eventually(a.t, "it to be saved", func() bool {
		return !strings.Contains(a.do("screen_observe", `{"maxElements":1}`).Text, "unsaved")
	})
	if !holds() {
		a.t.Error("it is called saved, and the file lacks the text")
	}
}
