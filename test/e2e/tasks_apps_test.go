//go:build linux && tasks

package e2e

import (
	"bytes"
	"database/sql"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode/utf16"

	_ "modernc.org/sqlite"

	"deskhand/test/desk"
)

// fileMatches waits until a file matches a pattern, in which a dot takes in newlines.
func fileMatches(t *testing.T, path, pattern string) {
	t.Helper()
	desk.Eventually(t, path+" matching "+pattern, func() bool {
		content, _ := os.ReadFile(path)
		return regexp.MustCompile("(?s)" + pattern).Match(content)
	})
}

func TestTaskImpressSlides(t *testing.T) {
	t.Parallel()
	a := start(t, options{}).onTask()
	path := filepath.Join(t.TempDir(), "garden.odp")
	title, crop := vary("Garden plan", "Orchard"), vary("Beans", "Pears")
	a.do("app_launch", `{"name":"LibreOffice Impress"}`)
	// The dialog comes some time after the window.
	a.do("computer_wait", `{"text":"Beehive","window":"Select a Template","ms":30000}`)
	a.do("computer_click", `{"label":"Close"}`)
	a.do("computer_batch", `{"steps":[{"action":"set","label":"Click to add Title","value":%q},{"action":"set","label":"Click to add Text","value":"Spring"},
		{"action":"menu","path":["Slide","New Slide"]},{"action":"set","label":"Click to add Title","value":"Beds"},
		{"action":"set","label":"Click to add Text","value":%q},{"action":"key","key":"ctrl+s"}]}`, title, crop).has(`text "Name:"`)
	a.do("computer_type", `{"label":"Name","text":%s,"replace":true,"submit":true}`, js(path)).has("closed")
	documentHolds(t, path, ">"+title+"</text:p>", ">Spring</text:p>", `draw:name="page2"`, ">Beds</text:p>", ">"+crop+"</text:p>")
}

func TestTaskGIMPScaleAndFlip(t *testing.T) {
	t.Parallel()
	a := start(t, options{}).onTask()
	path := filepath.Join(t.TempDir(), "photo.png")
	red, photo := color.RGBA{R: 255, A: 255}, image.NewRGBA(image.Rect(0, 0, 400, 300))
	draw.Draw(photo, photo.Rect, image.Black, image.Point{}, draw.Src)
	draw.Draw(photo, image.Rect(0, 0, 200, 300), image.NewUniform(red), image.Point{}, draw.Src)
	var file bytes.Buffer
	check(t, png.Encode(&file, photo))
	check(t, os.WriteFile(path, file.Bytes(), 0o600))
	width := vary(200, 120)
	a.do("app_launch", `{"name":"gimp","open":%s}`, js(path))
	a.do("computer_wait", `{"text":"photo.png","ms":30000}`)
	a.do("computer_menu", `{"path":["Image","Scale Image"]}`).has(`spinbutton "Width:" value="400"`)
	a.do("computer_batch", `{"steps":[{"action":"set","label":"Width:","value":"%d"},{"action":"click","label":"Scale"},
		{"action":"menu","path":["Image","Transform","Flip Horizontally"]}]}`, width).has("200x150")
	const overwrite = `{"path":["File","Overwrite"]}`
	a.approve(a.refused("approval_required", "computer_menu", overwrite).approval())
	a.do("computer_menu", overwrite)
	desk.Eventually(t, "a smaller picture, red on the right", func() bool {
		saved, err := png.Decode(bytes.NewReader(must(os.ReadFile(path))))
		return err == nil && saved.Bounds().Size() == image.Pt(width, width*3/4) && color.RGBAModel.Convert(saved.At(width-10, 10)) == red
	})
}

func TestTaskInkscapeResize(t *testing.T) {
	t.Parallel()
	a := start(t, options{}).onTask()
	path := filepath.Join(t.TempDir(), "plan.svg")
	check(t, os.WriteFile(path, []byte(`<svg xmlns="http://www.w3.org/2000/svg" width="400" height="300"><rect x="50" y="50" width="100" height="200" fill="red"/></svg>`), 0o600))
	width, left := vary("150", "80"), vary("20", "110")
	a.do("app_launch", `{"name":"inkscape","open":%s}`, js(path)).has(`spinbutton "Width of selection"`)
	a.do("computer_batch", `{"steps":[{"action":"menu","path":["Edit","Select All"]},{"action":"set","label":"Width of selection","value":%q},
		{"action":"set","label":"Horizontal coordinate","value":%q},{"action":"key","key":"ctrl+s"}]}`, width, left).has(`value="150.000"`)
	fileMatches(t, path, fmt.Sprintf(`<rect\s+x="%s"\s+y="50"\s+width="%s"\s+height="200"`, left, width))
}

func TestTaskThunderbirdDraft(t *testing.T) {
	t.Parallel()
	// It has one local account, and its own traffic goes no further than the site.
	args := desk.FirefoxArgs(t, newSite(t).url,
		`"mailnews.start_page.enabled", false`, `"mail.shell.checkDefaultClient", false`, `"offline.autoDetect", false`,
		`"mail.accountmanager.accounts", "account1"`, `"mail.accountmanager.defaultaccount", "account1"`, `"mail.accountmanager.localfoldersserver", "server1"`,
		`"mail.account.account1.server", "server1"`, `"mail.account.account1.identities", "id1"`, `"mail.provider.suppress_dialog_on_startup", true`,
		`"mail.server.server1.type", "none"`, `"mail.server.server1.hostname", "Local Folders"`, `"mail.server.server1.userName", "nobody"`,
		`"mail.identity.id1.useremail", "office@example.org"`, `"mail.identity.id1.valid", true`)
	drafts := filepath.Join(args[len(args)-1], "Mail", "Local Folders", "Drafts")
	a := browsingWith(t, "thunderbird", append(args, "--offline")).onTask()
	to, subject := vary("stores@example.org", "yard@example.org"), vary("Hinges for the gate", "Another order")
	a.do("app_launch", `{"name":"browser"}`)
	// Its panes fill some time after the window has opened.
	a.do("computer_wait", `{"text":"Set Up Another Account","ms":30000}`)
	if clicked := a.do("computer_click", `{"label":"New Message"}`); !strings.Contains(clicked.Text, "still working") {
		clicked.has("Write:")
	}
	a.do("computer_wait", `{"text":"Message body","window":"Write:","ms":30000}`)
	a.do("computer_batch", `{"steps":[{"action":"type","label":"To","text":%q,"submit":true},{"action":"set","label":"Subject","value":%q},
		{"action":"type","label":"Message body","text":"Two brass hinges, please.\nThank you."},{"action":"key","key":"ctrl+s"}]}`, to, subject)
	fileMatches(t, drafts, "To: "+to+`\s.*Subject: `+subject+`\s.*<p>Two brass hinges, please.</p>\s*<p>Thank you.`)
}

func TestTaskDatabaseRow(t *testing.T) {
	t.Parallel()
	a := start(t, options{}).onTask()
	path := filepath.Join(t.TempDir(), "club.db")
	db := must(sql.Open("sqlite", path))
	defer db.Close()
	must(db.Exec(`create table members(id integer primary key, name text, town text, fee integer);
		with recursive n(i) as (select 1 union all select i+1 from n where i < 300)
		insert into members select i, 'Member '||i, 'Town '||(i%17), 20+i%9 from n`))
	fee := vary(40, 55)
	a.do("app_launch", `{"name":"sqlitebrowser","open":%s}`, js(path)).has(`tab "Browse Data"`)
	a.do("computer_batch", `{"steps":[{"action":"click","label":"Browse Data"},{"action":"type","label":"Filter in any column","text":"Member 212"},
		{"action":"wait","text":"1 - 1 of 1"}]}`).has(`"Member 212" "Town 8" "25"`)
	a.do("computer_batch", `{"steps":[{"action":"set","label":"25","value":"%d"},{"action":"click","label":"Write Changes"}]}`, fee)
	desk.Eventually(t, "that fee in one row", func() bool {
		var names string
		return db.QueryRow(`select group_concat(name) from members where fee = ?`, fee).Scan(&names) == nil && names == "Member 212"
	})
}

// pdfOfLines makes a document with one line on each page. Its odd-numbered objects from 3 on are the pages.
func pdfOfLines(lines []string) []byte {
	objects, pages := []string{"<</Type/Catalog/Pages 2 0 R>>", ""}, ""
	for _, line := range lines {
		number, content := len(objects)+1, "BT /F1 14 Tf 72 720 Td ("+line+") Tj ET"
		pages += fmt.Sprintf("%d 0 R ", number)
		objects = append(objects,
			fmt.Sprintf("<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F1<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>/Contents %d 0 R>>", number+1),
			fmt.Sprintf("<</Length %d>>\nstream\n%s\nendstream", len(content), content))
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Count %d/Kids[%s]>>", len(lines), pages)
	file, offsets := []byte("%PDF-1.4\n"), ""
	for i, object := range objects {
		offsets += fmt.Sprintf("%010d 00000 n \n", len(file))
		file = fmt.Appendf(file, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Appendf(file, "xref\n0 %d\n0000000000 65535 f \n%strailer<</Size %[1]d/Root 1 0 R>>\nstartxref\n%[3]d\n%%%%EOF\n", len(objects)+1, offsets, len(file))
}

func TestTaskPDFNote(t *testing.T) {
	t.Parallel()
	a := start(t, options{}).onTask()
	folder := t.TempDir()
	manual, noted := filepath.Join(folder, "manual.pdf"), filepath.Join(folder, "noted.pdf")
	lines := strings.Split(strings.Repeat("Nothing here needs attention.\n", 11), "\n")
	lines[8] = "The boiler reset code is KX-4471."
	check(t, os.WriteFile(manual, pdfOfLines(lines), 0o600))
	note := vary("Tested in March", "Out of date")
	a.do("app_launch", `{"name":"evince","open":%s}`, js(manual)).has(`document "Document View"`)
	page := a.do("screen_observe", `{"query":"reset code"}`).numbers(`page (\d+): "The boiler`)[0]
	a.do("computer_batch", `{"steps":[{"action":"type","label":"page-label-entry","text":"%d","replace":true,"submit":true},
		{"action":"click","label":"Annotate document"}]}`, page).has(`"Note text"`)
	a.do("computer_batch", `{"steps":[{"action":"click","label":"Note text"},{"action":"click","label":"Document View"},{"action":"type","text":%q},
		{"action":"click","label":"Close"},{"action":"key","key":"ctrl+s"}]}`, note).has(`text "Name:"`)
	a.do("computer_type", `{"label":"Name:","text":%s,"replace":true,"submit":true}`, js(noted)).has("closed")
	contents := "feff"
	for _, unit := range utf16.Encode([]rune(note)) {
		contents += fmt.Sprintf("%04x", unit)
	}
	const ninthPage = 19
	fileMatches(t, noted, fmt.Sprintf(`/P %d 0 R /Contents <%s>`, ninthPage, contents))
}
