package win32

import (
	"errors"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Everything here belongs in a single-threaded apartment, as the shell expects.

// Shortcut is what a .lnk file starts.
type Shortcut struct{ Target, Arguments, Folder string }

// ReadShortcut reads a .lnk file.
func ReadShortcut(path string) (Shortcut, error) {
	link, err := create(CLSID_ShellLink, IID_IShellLinkW, CLSCTX_INPROC_SERVER)
	if err != nil {
		return Shortcut{}, err
	}
	defer link.release()
	file, err := link.get(IUnknown_QueryInterface, uintptr(unsafe.Pointer(guid(IID_IPersistFile))))
	if err != nil {
		return Shortcut{}, err
	}
	defer file.release()
	if err := file.call(IPersistFile_Load, uintptr(unsafe.Pointer(windows.StringToUTF16Ptr(path))), 0); err != nil {
		return Shortcut{}, err
	}
	var target, arguments, folder [2048]uint16
	err = errors.Join(
		link.call(IShellLinkW_GetPath, uintptr(unsafe.Pointer(&target)), uintptr(len(target)), 0, 0),
		link.call(IShellLinkW_GetArguments, uintptr(unsafe.Pointer(&arguments)), uintptr(len(arguments))),
		link.call(IShellLinkW_GetWorkingDirectory, uintptr(unsafe.Pointer(&folder)), uintptr(len(folder))),
	)
	return Shortcut{windows.UTF16ToString(target[:]), windows.UTF16ToString(arguments[:]), windows.UTF16ToString(folder[:])}, err
}

// StartApps gives the name of everything in the Start menu, by application user model id.
func StartApps() (map[string]string, error) {
	folder, err := shellItem("shell:AppsFolder")
	if err != nil {
		return nil, err
	}
	defer folder.release()
	items, err := folder.get(IShellItem_BindToHandler, 0, uintptr(unsafe.Pointer(guid(BHID_EnumItems))), uintptr(unsafe.Pointer(guid(IID_IEnumShellItems))))
	if err != nil {
		return nil, err
	}
	defer items.release()
	names := map[string]string{}
	for {
		item, err := receive(func(out *unsafe.Pointer) error {
			var fetched uint32
			return items.call(IEnumShellItems_Next, 1, uintptr(unsafe.Pointer(out)), uintptr(unsafe.Pointer(&fetched)))
		})
		if errors.Is(err, errNull) {
			return names, nil
		}
		if err != nil {
			return names, err
		}
		names[displayName(item, SIGDN_PARENTRELATIVEPARSING)] = displayName(item, SIGDN_NORMALDISPLAY)
		item.release()
	}
}

func shellItem(name string) (*object, error) {
	units, err := windows.UTF16PtrFromString(name)
	if err != nil {
		return nil, err
	}
	return receive(func(out *unsafe.Pointer) error {
		return shell32.call("SHCreateItemFromParsingName", uintptr(unsafe.Pointer(units)), 0, uintptr(unsafe.Pointer(guid(IID_IShellItem))), uintptr(unsafe.Pointer(out))).hresult()
	})
}

func displayName(item *object, form uintptr) string {
	var name *uint16
	if item.call(IShellItem_GetDisplayName, form, uintptr(unsafe.Pointer(&name))) != nil {
		return ""
	}
	defer windows.CoTaskMemFree(unsafe.Pointer(name))
	return windows.UTF16PtrToString(name)
}

func withActivator(id string, f func(manager *object, id *uint16, pid *uint32) error) (int, error) {
	manager, err := create(CLSID_ApplicationActivationManager, IID_IApplicationActivationManager, CLSCTX_LOCAL_SERVER)
	if err != nil {
		return 0, err
	}
	defer manager.release()
	var pid uint32
	err = f(manager, windows.StringToUTF16Ptr(id), &pid)
	return int(pid), err
}

// ActivateApplication starts a Store app, and gives its process id.
func ActivateApplication(id, arguments string) (int, error) {
	units, err := windows.UTF16PtrFromString(arguments)
	if err != nil {
		return 0, err
	}
	return withActivator(id, func(manager *object, id *uint16, pid *uint32) error {
		return manager.call(IApplicationActivationManager_ActivateApplication, uintptr(unsafe.Pointer(id)), uintptr(unsafe.Pointer(units)), AO_NOERRORUI, uintptr(unsafe.Pointer(pid)))
	})
}

// ActivateFor hands a Store app a file, or else a URL.
func ActivateFor(id, target string, isFile bool) (int, error) {
	item, err := shellItem(target)
	if err != nil {
		return 0, err
	}
	defer item.release()
	array, err := receive(func(out *unsafe.Pointer) error {
		return shell32.call("SHCreateShellItemArrayFromShellItem", uintptr(item.this), uintptr(unsafe.Pointer(guid(IID_IShellItemArray))), uintptr(unsafe.Pointer(out))).hresult()
	})
	if err != nil {
		return 0, err
	}
	defer array.release()
	return withActivator(id, func(manager *object, id *uint16, pid *uint32) error {
		if isFile {
			return manager.call(IApplicationActivationManager_ActivateForFile, uintptr(unsafe.Pointer(id)), uintptr(array.this),
				uintptr(unsafe.Pointer(windows.StringToUTF16Ptr("open"))), uintptr(unsafe.Pointer(pid)))
		}
		return manager.call(IApplicationActivationManager_ActivateForProtocol, uintptr(unsafe.Pointer(id)), uintptr(array.this), uintptr(unsafe.Pointer(pid)))
	})
}
