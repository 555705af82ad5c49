package attention

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/windows"
)

// toastScript is fixed. The text comes from the environment and goes into text nodes, so it is
// never read as PowerShell or as XML. A toast needs the id of an installed app, and takes PowerShell's.
const toastScript = `$ErrorActionPreference = 'Stop'; ` +
	`$manager = [Windows.UI.Notifications.ToastNotificationManager, Windows.UI.Notifications, ContentType = WindowsRuntime]; ` +
	`$layout = [Windows.UI.Notifications.ToastTemplateType, Windows.UI.Notifications, ContentType = WindowsRuntime]::ToastText02; ` +
	`$xml = $manager::GetTemplateContent($layout); ` +
	`$xml.SelectSingleNode('//text[1]').InnerText = $env:DESKHAND_ALERT_TITLE; ` +
	`$xml.SelectSingleNode('//text[2]').InnerText = $env:DESKHAND_ALERT_TEXT; ` +
	`$toast = [Windows.UI.Notifications.ToastNotification, Windows.UI.Notifications, ContentType = WindowsRuntime]::new($xml); ` +
	`$app = '{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\WindowsPowerShell\v1.0\powershell.exe'; ` +
	`$manager::CreateToastNotifier($app).Show($toast)`

// powerShell finds Windows PowerShell; later versions cannot load WinRT types.
func powerShell() (string, error) {
	system, err := windows.GetSystemDirectory()
	if err != nil {
		return "", err
	}
	return exec.LookPath(filepath.Join(system, `WindowsPowerShell\v1.0\powershell.exe`))
}

func (desktop) Reachable() bool { return true }

func (desktop) check(context.Context) error {
	_, err := powerShell()
	return err
}

func (d desktop) Send(ctx context.Context, alert Alert) (string, error) {
	program, err := powerShell()
	if err != nil {
		return "", notSent(err)
	}
	cmd := exec.CommandContext(ctx, program, "-NoProfile", "-NonInteractive", "-Command", toastScript)
	cmd.Env = append(os.Environ(), "DESKHAND_ALERT_TITLE="+alert.Title, "DESKHAND_ALERT_TEXT="+d.body(alert))
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
	return "", runNotifier(cmd)
}
