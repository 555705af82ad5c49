//go:build linux && headers

package win32

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// Debian's mingw-w64 headers have no UI Automation interfaces, and Wine's lack some of the
// shell's, so a name is looked for in both.
var headerSets = []struct {
	flags   []string
	headers string
}{
	{[]string{"-isystem", "/usr/share/mingw-w64/include"}, "initguid windows dwmapi oleacc shlobj shlguid commctrl wtsapi32"},
	{[]string{"-isystem", "/usr/include/wine/wine/windows", "-isystem", "/usr/include/wine/wine/msvcrt"}, "windows initguid ole2 uiautomationcore uiautomationclient uiautomationcoreapi"},
}

// inNeitherSet are the names that these headers lack. They were read against other published
// bindings, and no test holds them.
var inNeitherSet = regexp.MustCompile(`^(IID_)?IUIAutomation((Invoke|Toggle|SelectionItem|ExpandCollapse|ScrollItem|RangeValue|Text)Pattern|TextRange)|^(Toggle|ExpandCollapse)State_|^Text(Unit|PatternRangeEndpoint)_|^WTS(INFOEXW|_SESSIONSTATE_)|GetApplicationUserModelId`)

// clang runs the C front end over source, once for each set of headers.
func clang(t *testing.T, target, source string, flags ...string) []string {
	var outputs []string
	for _, set := range headerSets {
		var includes strings.Builder
		for header := range strings.FieldsSeq(set.headers) {
			fmt.Fprintf(&includes, "#include <%s.h>\n", header)
		}
		command := exec.Command("clang", append(append([]string{"--target=" + target + "-w64-mingw32", "-D_WIN32_WINNT=0x0A00", "-DNTDDI_VERSION=0x0A000008",
			"-w", "-ferror-limit=0", "-fno-caret-diagnostics", "-nostdlibinc", "-xc", "-"}, set.flags...), flags...)...)
		command.Stdin = strings.NewReader(includes.String() + "#include <stddef.h>\n#line 1 \"claims\"\n" + source)
		output, err := command.CombinedOutput()
		if command.ProcessState == nil || bytes.Contains(output, []byte("fatal error")) {
			t.Fatalf("clang: %v\n%.2000s", err, output)
		}
		outputs = append(outputs, string(output))
	}
	return outputs
}

func parse(t *testing.T, windowsOnly bool) (*token.FileSet, []*ast.File) {
	set := token.NewFileSet()
	var files []*ast.File
	names, _ := filepath.Glob("*.go")
	for _, name := range names {
		if strings.HasSuffix(name, "_test.go") || strings.HasSuffix(name, "_windows.go") != windowsOnly {
			continue
		}
		file, err := parser.ParseFile(set, name, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	return set, files
}

// declared gives the portable declarations that have a C name.
func declared(t *testing.T) []types.Object {
	set, files := parse(t, false)
	checked, err := (&types.Config{Importer: importer.ForCompiler(set, "source", nil)}).Check("win32", set, files, nil)
	if err != nil {
		t.Fatal(err)
	}
	var objects []types.Object
	for _, name := range checked.Scope().Names() {
		if (strings.Contains(name, "_") || name == strings.ToUpper(name)) && !inNeitherSet.MatchString(name) {
			objects = append(objects, checked.Scope().Lookup(name))
		}
	}
	return objects
}

var slotName = regexp.MustCompile(`^(I[A-Z][a-z]\w*?|IUIAutomation\w*?)_(\w+)$`)

// claims are C expressions that are true if the declaration is right.
func claims(object types.Object, sizes types.Sizes) []string {
	name := object.Name()
	if constant, ok := object.(*types.Const); ok {
		if slot := slotName.FindStringSubmatch(name); slot != nil {
			return []string{fmt.Sprintf("offsetof(%sVtbl, %s) == 8 * %s", slot[1], slot[2], constant.Val())}
		}
		if constant.Type() == types.Typ[types.UntypedString] {
			return nil
		}
		return []string{fmt.Sprintf("(unsigned)(long long)(%s) == (unsigned)%sLL", name, constant.Val())}
	}
	structure, ok := object.Type().Underlying().(*types.Struct)
	if !ok {
		return nil
	}
	all := []string{fmt.Sprintf("sizeof(%s) == %d", name, sizes.Sizeof(structure))}
	var fields []*types.Var
	for field := range structure.Fields() {
		fields = append(fields, field)
	}
	for i, offset := range sizes.Offsetsof(fields) {
		if field := strings.ToLower(fields[i].Name()[:1]) + fields[i].Name()[1:]; field != "_" {
			all = append(all, fmt.Sprintf("offsetof(%[1]s, %[2]s) == %[3]d && sizeof(((%[1]s *)0)->%[2]s) == %[4]d", name, field, offset, sizes.Sizeof(fields[i].Type())))
		}
	}
	return all
}

func TestConstantsSlotsAndLayouts(t *testing.T) {
	objects := declared(t)
	for arch, target := range map[string]string{"amd64": "x86_64", "arm64": "aarch64"} {
		// The first claim is false, to show that a wrong one is caught.
		all := []string{"sizeof(INPUT) == 28"}
		for _, object := range objects {
			all = append(all, claims(object, types.SizesFor("gc", arch))...)
		}
		var source strings.Builder
		for i, claim := range all {
			fmt.Fprintf(&source, "char claim%d[(%s) ? 1 : -1];\n", i, claim)
		}
		outputs := clang(t, target, source.String(), "-fsyntax-only")
		for i, claim := range all {
			failure := fmt.Sprintf("claims:%d:", i+1)
			if holds := !strings.Contains(outputs[0], failure) || !strings.Contains(outputs[1], failure); holds != (i > 0) {
				t.Errorf("%s: %s is %v", arch, claim, holds)
			}
		}
		t.Logf("%s: %d claims", arch, len(all)-1)
	}
}

func TestIdentifiers(t *testing.T) {
	headers := strings.Join(clang(t, "x86_64", "", "-E", "-P"), "")
	number := regexp.MustCompile(`\b(0[xX])?([0-9a-fA-F]+)L?\b`)
	for _, object := range declared(t) {
		constant, ok := object.(*types.Const)
		if !ok || constant.Type() != types.Typ[types.UntypedString] {
			continue
		}
		_, definition, _ := strings.Cut(headers, " "+object.Name()+" =")
		definition, _, _ = strings.Cut(definition, ";")
		var digits string
		for i, part := range number.FindAllStringSubmatch(definition, -1) {
			digits += fmt.Sprintf("%0*s", []int{8, 4, 4, 2}[min(i, 3)], part[2])
		}
		if ours := strings.NewReplacer(`"`, "", "{", "", "}", "", "-", "").Replace(constant.Val().ExactString()); !strings.EqualFold(ours, digits) {
			t.Errorf("%s is %s, and the headers say %q", object.Name(), ours, digits)
		}
	}
}

func TestEveryCallHasItsArguments(t *testing.T) {
	headers := strings.Join(clang(t, "x86_64", "", "-E", "-P"), "")
	parameters := func(within, name string) int {
		found := regexp.MustCompile(`[ *]` + name + `\)? ?\(([^()]*)\)\s*(__attribute__[^;]*)?;`).FindStringSubmatch(within)
		switch {
		case found == nil:
			return -1
		case strings.TrimSpace(found[1]) == "void":
			return 0
		}
		return strings.Count(found[1], ",") + 1
	}
	set, files := parse(t, true)
	checked := 0
	for _, file := range files {
		ast.Inspect(file, func(node ast.Node) bool {
			call, ok := node.(*ast.CallExpr)
			if !ok || len(call.Args) == 0 {
				return true
			}
			selector, ok := call.Fun.(*ast.SelectorExpr)
			if !ok {
				return true
			}
			name, given, want := types.ExprString(call.Args[0]), len(call.Args)-1, 0
			// get, text and value add the parameter that receives the answer.
			hidden, isCall := map[string]int{"call": 0, "get": 1, "text": 1, "value": 1}[selector.Sel.Name]
			switch slot := slotName.FindStringSubmatch(name); {
			case inNeitherSet.MatchString(name):
				return true
			case isCall && name[0] == '"':
				name = strings.Trim(name, `"`)
				want = parameters(headers[declaration(headers, name):], name)
			case isCall && slot != nil:
				_, table, _ := strings.Cut(headers, "typedef struct "+slot[1]+"Vtbl")
				want = parameters(table, slot[2]) - 1 - hidden
			default:
				return true
			}
			if checked++; given != want {
				t.Errorf("%s: %s is given %d arguments and takes %d", set.Position(call.Pos()), name, given, want)
			}
			return true
		})
	}
	if checked == 0 {
		t.Error("no calls were found")
	}
	t.Logf("%d calls", checked)
}

// declaration finds where a function is first named.
func declaration(headers, name string) int {
	first := len(headers)
	for _, form := range []string{" " + name + "(", " " + name + " ("} {
		if at := strings.Index(headers, form); at >= 0 {
			first = min(first, at)
		}
	}
	return first
}
