//go:build linux && (full || hosts)

package e2e

import "fmt"

// dangerousApp is the part of the settings that lets the model launch "ask", a dialog with a Delete
// button. The dialog writes a file when that is pressed.
func dangerousApp(pressed string) string {
	return fmt.Sprintf(`  apps: {ask: [sh, -c, 'zenity --question --title Files --ok-label Delete --text Sure && printf pressed >>"$0"', %s]}`+"\n", js(pressed))
}
