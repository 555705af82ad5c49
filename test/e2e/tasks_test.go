//go:build linux && tasks

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"deskhand/test/desk"
)

// Each of these makes only calls that an agent could have chosen from the answers before them.
// Four more tasks, which `make test-full` runs too, are in browser_test.go and office_test.go.

func TestTaskFirefoxBooking(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	a := withFirefox(t, s).onTask()
	a.do("app_launch", `{"name":"browser","open":%s}`, js(s.url+"/tasks/booking.html")).has(`text "Guest"`, `radio "Double"`).lacks(`label "Nights`)
	guest, nights := vary("Zoë 王", "Ada Lovelace", "O'Neill"), vary("3", "12", "2", "7")
	booking := fmt.Sprintf(`{"steps":[{"action":"type","label":"Guest","text":%q},{"action":"click","label":"Double"},
		{"action":"type","label":"Nights","text":%q,"replace":true},{"action":"menu","path":["Breakfast","Full"]},
		{"action":"click","label":"Book"}]}`, guest, nights)
	a.approve(a.heldAs("pay", "computer_batch", booking))
	a.do("computer_batch", booking).has("Book for 3 nights?")
	a.approve(a.heldAs("pay", "computer_click", `{"label":"OK"}`))
	a.do("computer_click", `{"label":"OK"}`).has("Thank you")
	s.gets(t, fmt.Sprintf(`/booked {"breakfast":["Full"],"guest":[%q],"nights":[%q],"room":["double"]}`, guest, nights))
}

func TestTaskFirefoxTabs(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	a := withFirefox(t, s).onTask()
	a.do("app_launch", `{"name":"browser","open":%s}`, js(s.url+"/tasks/parts.html")).has(`link "catalogue"`)
	a.do("computer_click", `{"label":"catalogue"}`).has(`tab "Catalogue" selected`, `link "Hinges"`)
	a.do("computer_click", `{"label":"Hinges"}`).has("at the foot of the page")
	code := a.do("screen_read", `{}`).numbers(`Brass hinge\tH-(\d+)`)[0] + vary(0, 1, 1000)
	a.do("computer_batch", `{"steps":[{"action":"click","label":"Parts"},{"action":"type","label":"Part code","text":"H-%d","submit":true}]}`, code).has("Thank you")
	s.gets(t, fmt.Sprintf(`/asked {"code":["H-%d"]}`, vary(4471, 4472, 5471)))
}

func TestTaskWriterMinutes(t *testing.T) {
	t.Parallel()
	a := start(t, options{}).onTask()
	path := filepath.Join(t.TempDir(), "minutes.odt")
	// It wraps, and Writer would correct its quotes and dashes if they came as keys.
	const long = `The budget -- all of it 😀 -- was "agreed" after a debate that went on for most of the afternoon and some of the evening.`
	draft, title, last := vary("Draft", "Outline"), vary("Minutes", "Protokoll", "会议纪要"), vary("Next meeting in May", "No further meeting")
	a.do("app_launch", `{"name":"LibreOffice Writer"}`).has(`text "Paragraph Style"`)
	a.do("computer_type", `{"text":%s}`, js(draft+"\n"+long+"\n"+last)).has(`value="Draft"`, `value="Next meeting in May"`)
	a.do("computer_batch", `{"steps":[{"action":"type","label":"The budget","text":" Nobody objected."},
		{"action":"type","label":%q,"text":%q,"replace":true},
		{"action":"type","label":"Paragraph Style","text":"Heading 1","replace":true,"submit":true},
		{"action":"key","key":"ctrl+s"}]}`, draft, title).has(`text "Name:"`)
	a.do("computer_type", `{"label":"Name","text":%s,"replace":true,"submit":true}`, js(path)).has("closed")
	documentHolds(t, path, `text:outline-level="1">`+title+"</text:h>", "The budget -- all of it 😀 -- was &quot;agreed&quot; after",
		"the evening. Nobody objected.</text:p>", ">"+last+"</text:p>")
}

// folderOf makes a folder of files that each hold their own name.
func folderOf(t *testing.T, names ...string) string {
	folder := t.TempDir()
	for _, name := range names {
		check(t, os.WriteFile(filepath.Join(folder, name), []byte(name), 0o600))
	}
	return folder
}

func TestTaskThunarTidy(t *testing.T) {
	t.Parallel()
	a := start(t, options{}).onTask()
	folder := folderOf(t, "report.txt", "photo.txt", "notes.txt")
	box, renamed := vary("archive", "old files", "归档"), vary("报告 2026.txt", "summary.txt")
	a.do("app_launch", `{"name":"Thunar","open":%s}`, js(folder)).has(`group "Icon view" does not list what it shows`)
	photo := a.do("computer_menu", `{"path":["View","List View"]}`).element(`cell "photo.txt"`)
	archive := a.do("computer_batch", `{"steps":[{"action":"menu","path":["File","Create Folder"]},{"action":"type","text":%q,"submit":true},
		{"action":"right_click","label":"report.txt"},{"action":"click","label":"Rename"},
		{"action":"type","text":%q,"replace":true,"submit":true}]}`, box, renamed).element(`cell "archive"`)
	a.do("computer_drag", `{"from_element":%d,"to_element":%d}`, photo, archive)
	fileHolds(t, filepath.Join(folder, renamed), "report.txt")
	fileHolds(t, filepath.Join(folder, box, "photo.txt"), "photo.txt")
	fileHolds(t, filepath.Join(folder, "notes.txt"), "notes.txt")
}

func TestTaskQtLongFolder(t *testing.T) {
	t.Parallel()
	a := start(t, options{}).onTask()
	var names []string
	for i := range 400 {
		names = append(names, fmt.Sprintf("scan-%03d.txt", i))
	}
	folder := folderOf(t, names...)
	a.do("app_launch", `{"name":"PCManFM-Qt","open":%s}`, js(folder)).has(`item "scan-000.txt"`, `item "scan-003.txt"`)
	a.do("computer_right_click", `{"label":"scan-317.txt"}`).has(`menuitem "Rename"`).lacks(`cell "Places"`)
	name := vary("invoice", "tax return", "发票")
	a.do("computer_batch", `{"steps":[{"action":"click","label":"Rename"},{"action":"type","text":%q,"submit":true}]}`, name)
	fileHolds(t, filepath.Join(folder, name+".txt"), "scan-317.txt")
}

func TestTaskChineseEditor(t *testing.T) {
	t.Parallel()
	locales := t.TempDir()
	if output, err := exec.Command("localedef", "-i", "zh_CN", "-f", "UTF-8", filepath.Join(locales, "zh_CN.UTF-8")).CombinedOutput(); err != nil {
		t.Fatalf("localedef: %v\n%s", err, output)
	}
	desktop := desk.Start(t, desk.Options{Env: []string{"LANG=zh_CN.UTF-8", "LOCPATH=" + locales}})
	a := start(t, options{Desk: desktop}).onTask()
	path := filepath.Join(t.TempDir(), "清单.txt")
	check(t, os.WriteFile(path, []byte("苹果 3\n香蕉 5\n苹果汁 2\n"), 0o600))
	a.do("app_launch", `{"name":"文本编辑器","open":%s}`, js(path)).has(`button "菜单"`)
	a.do("computer_click", `{"label":"菜单"}`).has(`menuitem "查找/替换(F)…"`, `menuitem "保存(S)"`).lacks(`label "Ctrl+F"`)
	search := a.do("computer_click", `{"label":"查找/替换"}`).has(`button "搜索和替换`).element(`text "" value=""`)
	a.do("computer_batch", `{"steps":[{"action":"type","element":%d,"text":"苹果"},{"action":"click","label":"搜索和替换"}]}`, search).has(`button "全部替换(A)"`)
	fruit := vary("橙子", "西瓜", "pear")
	a.do("computer_batch", `{"steps":[{"action":"type","label":"替换","text":%q},{"action":"click","label":"全部替换"},{"action":"menu","path":["菜单","保存"]}]}`, fruit).has("橙子汁")
	fileHolds(t, path, fruit+" 3\n香蕉 5\n"+fruit+"汁 2\n")
}
